"""An annotator at the editor, in Chromium."""

import re
import shutil
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SIGHT = Path(__file__).with_name("sight.js")
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def find_chromium():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)
        yield browser
        browser.close()


class Annotator:
    """One person's browser. Offsets count the code points of the text on the screen."""

    def __init__(self, browser, url, email, password, size=(1366, 768)):
        self.url, self._login = url, (email, password)
        self.context = browser.new_context(viewport=dict(zip(("width", "height"), size, strict=True)))
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(path=SIGHT)
        self.requests, self.errors = [], []
        self.new_tab()
        self.sign_in(self.page)

    def new_tab(self):
        self.page = self.context.new_page()
        self.page.on("request", lambda request: self.requests.append(request.url))
        self._unanswered = set()
        self.page.on("request", lambda request: self._unanswered.add(request))
        for answered in ("requestfinished", "requestfailed"):
            self.page.on(answered, lambda request: self._unanswered.discard(request))
        self.page.on("pageerror", self._note_error)
        self.page.on("dialog", lambda dialog: dialog.accept())

    def _note_error(self, error):
        if "/headword/editor/" in (error.stack or ""):  # Label Studio has errors of its own
            self.errors.append(error.stack)

    def sign_in(self, page):
        page.goto(f"{self.url}/user/login/")
        page.fill("#email", self._login[0])
        page.fill("#password", self._login[1])
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: "/user/login" not in url, wait_until="commit")

    def end_login(self):
        """Every answer brings the session's cookie back, so it is cleared until none is on its way."""
        while any(cookie["name"] == "sessionid" for cookie in self.context.cookies()):
            self.context.clear_cookies()
            for request in list(self._unanswered):
                request.response()

    def go(self, project, task=None):
        """A task by its id, as a click on its row does; without one, Label All Tasks."""
        address = f"{self.url}/projects/{project}/data?{f'task={task}' if task else 'labeling=1'}"
        self.page.goto(address, wait_until="commit")

    def open(self, project, task=None):
        self.go(project, task)
        self.wait_for_editor()

    def show(self, desk, kind, page=""):
        task = desk.drafted_task(kind, page)
        self.open(desk.project(kind), task["id"])
        return task

    def wait_for_editor(self):
        self.page.wait_for_selector(".hw-footer")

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

    def lines(self):
        """The drawn lines that are not blank, with their styles written as tags."""

        def tagged(runs):
            for tags, same in groupby(runs, lambda run: run["tags"]):
                text = "".join(run["text"] for run in same)
                yield "".join([*(f"<{tag}>" for tag in tags), text, *(f"</{tag}>" for tag in tags[::-1])])

        return [line for line in ("".join(tagged(runs)) for runs in self.see("runs")) if line.strip()]

    def labels(self):
        """The drawn fields as (marker, words), once for each line that they are on."""
        return [
            (marker, "".join(run["text"] for run in same))
            for runs in self.see("runs")
            for marker, same in groupby(runs, lambda run: run.get("marker"))
            if marker
        ]

    def find(self, words):
        start = self.see("text").index(words)
        return start, start + len(words)

    def click_at(self, offset, *, after=True, count=1):
        self.see("reveal", offset)
        self.page.mouse.click(*self.see("point", offset, after), click_count=count)

    def drag(self, start, end):
        self.see("reveal", start)
        self.page.mouse.move(*self.see("point", start, True))
        self.page.mouse.down()
        self.page.mouse.move(*self.see("point", end, False), steps=2)
        self.page.mouse.up()

    def click_in(self, words):
        start, end = self.find(words)
        self.click_at((start + end) // 2)

    def select(self, words):
        self.drag(*self.find(words))
        assert tuple(self.see("selection")) == self.find(words)

    def retype(self, old, new):
        self.select(old)
        self.type(new)

    def relabel(self, words, key):
        self.click_in(words)
        self.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        """A button of the editor, by the start of its text."""
        self.page.locator(
            ".hw-editor button:visible", has_text=re.compile(f"^{re.escape(name)}")
        ).first.click()

    def notice(self, name):
        return self.page.locator(f".hw-notice[data-name={name}]")

    def wait_until(self, state):
        """For the status line to say: untouched, saving, saved, local or submitted."""
        expect(self.page.locator(".hw-status")).to_have_attribute("data-state", state)

    def submit(self):
        with self.page.expect_response(re.compile(r"/headword/tasks/\d+/submit")) as reply:
            self.press("Control+Enter")
        assert reply.value.ok, reply.value.text()
