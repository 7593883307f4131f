"""An annotator in Chromium."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_SIGHT = Path(__file__).with_name("sight.js")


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
        self.page.add_init_script(path=_SIGHT)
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

    @contextmanager
    def without_script(self):
        """As on a Label Studio that Headword did not start."""
        self.page.route("**/headword/editor/*.js", lambda route: route.abort())
        try:
            yield
        finally:
            self.page.unroute_all()

    def see(self, what, *arguments):
        """A function of `sight.js`, once the screen has been drawn anew."""
        return self.page.evaluate(
            "([what, more]) => sight.settled().then(() => sight[what](...more))", [what, arguments]
        )

    def wait_for_scan(self):
        self.page.wait_for_function("sight.scan()")
        self.page.evaluate("new Promise(requestIdleCallback)")

    def click_on(self, start, end):
        """Offsets count the code points of the fields screen's text."""
        self.page.mouse.click(*self.see("stretch", start, end)["middle"])

    def drag_over(self, start, end):
        stretch = self.see("stretch", start, end)
        self.page.mouse.move(*stretch["from"])
        self.page.mouse.down()
        self.page.mouse.move(*stretch["to"], steps=2)
        self.page.mouse.up()

    def find(self, text):
        """The offsets of some words of the fields screen, which are scrolled into view."""
        start = self.page.locator(".hw-text .lsf-htx-richtext").text_content().index(text)
        self.see("scrollTo", start)
        return start, start + len(text)

    def relabel(self, text, hotkey):
        self.click_on(*self.find(text))
        expect(self.page.locator(".hw-value input").first).to_be_visible(timeout=20_000)
        self.page.keyboard.press(hotkey)

    def deselect(self):
        self.page.keyboard.press("u")

    def add_span(self, text, hotkey):
        self.page.keyboard.press(hotkey)
        self.drag_over(*self.find(text))

    def submit(self, key=None):
        def is_submission(response):
            return "/annotations" in response.url and response.request.method in ("POST", "PATCH")

        with self.page.expect_response(is_submission) as reply:
            if key:
                self.page.keyboard.press(key)
            else:
                self.page.locator("button[name=submit]").first.click()
        assert reply.value.ok, reply.value.text()
