"""An annotator in Chromium."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Where a stretch of the text is on the screen. Offsets here are UTF-16, unlike Label Studio's.
_LOCATE = """(root, wanted) => {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const start = nodes.map(node => node.data).join("").indexOf(wanted), range = document.createRange();
  if (start < 0) throw new Error("not on the page: " + wanted);
  let at = 0;
  for (const node of nodes) {
    if (at <= start && start < at + node.length) range.setStart(node, start - at);
    const end = start + wanted.length;
    if (at < end && end <= at + node.length) range.setEnd(node, end - at);
    at += node.length;
  }
  const area = root.closest(".lsf-main-content .lsf-main-view, .lsf-main-content");
  area.scrollBy(0, range.getBoundingClientRect().top - innerHeight * 0.7);
  const box = range.getBoundingClientRect();
  return [box.left, box.right, (box.top + box.bottom) / 2];
}"""


def find_chromium():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)
        yield browser
        browser.close()


class Annotator:
    def __init__(self, browser, url, email, password):
        self.url = url
        self.page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
        self.page.set_default_timeout(60_000)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(f"{url}/user/login/")
        self.page.fill("#email", email)
        self.page.fill("#password", password)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def open(self, project, task=None):
        """A task by its id, as a click on its row does; without one, Label All Tasks."""
        self.page.goto(f"{self.url}/projects/{project}/data?{f'task={task}' if task else 'labeling=1'}")
        self.page.wait_for_selector(".hw-root textarea, .hw-root .htx-highlight")

    def column(self, index):
        return self.page.locator(".hw-columns [data-testid=htx-textbox-input]").nth(index)

    def select_in(self, box, text):
        box.click()
        select = "(box, text) => box.setSelectionRange(at = box.value.indexOf(text), at + text.length)"
        assert text in box.input_value()
        box.evaluate(select, text)

    def relabel(self, text, hotkey):
        left, right, middle = self._locate(text)
        self.page.mouse.click((left + right) / 2, middle)
        expect(self.page.locator(".hw-value input").first).to_be_visible(timeout=20_000)
        self.page.keyboard.press(hotkey)

    def deselect(self):
        self.page.keyboard.press("u")

    def add_span(self, text, hotkey):
        self.page.keyboard.press(hotkey)
        left, right, middle = self._locate(text)
        self.page.mouse.move(left + 1, middle)
        self.page.mouse.down()
        self.page.mouse.move(right - 1, middle, steps=4)
        self.page.mouse.up()

    def submit(self):
        def is_submission(response):
            return "/annotations" in response.url and response.request.method in ("POST", "PATCH")

        with self.page.expect_response(is_submission) as reply:
            self.page.locator("button[name=submit]").first.click()
        assert reply.value.ok, reply.value.text()

    def _locate(self, text):
        return self.page.locator(".hw-text .lsf-htx-richtext").evaluate(_LOCATE, text)
