"""An annotator in the system's own Firefox, over WebDriver BiDi. Playwright drives only its own build."""

import json
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count

from websockets.sync.client import connect

from tests.browser import SIGHT, Annotator
from tests.label_studio import eventually, free_port

_KEYS = {"Control": "\ue009", "Enter": "\ue007", "Escape": "\ue00c", "F2": "\ue032"}


def find_firefox():
    return next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)


@contextmanager
def firefox_annotator(url, email, password):
    port = free_port()

    def socket():
        with suppress(OSError):
            return connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=60)

    with tempfile.TemporaryDirectory() as profile:
        options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", str(port)]
        process = subprocess.Popen([find_firefox(), *options], stderr=subprocess.DEVNULL)
        try:
            with eventually(socket) as connection:
                yield FirefoxAnnotator(connection, url, email, password)
        finally:
            process.terminate()
            process.wait()


class FirefoxAnnotator(Annotator):
    """It reads the screen as in Chromium. Only the ways to the browser differ."""

    def __init__(self, connection, url, email, password):
        self.url, self._connection, self._ids = url, connection, count(1)
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": 1366, "height": 768})
        self._send("script.addPreloadScript", functionDeclaration=f"() => {{ {SIGHT.read_text('utf-8')} }}")
        self._navigate("/user/login/")
        self._evaluate(f"email.value = {json.dumps(email)}; password.focus(); password.value = ''")
        self.type(password)
        self.press("Enter")
        self.wait_for("body:not(:has(#password))")

    def open(self, project, task=None):
        self._navigate(f"/projects/{project}/data?task={task}")
        self.wait_for(".hw-footer")

    def wait_for(self, selector, text=""):
        def is_there():
            with suppress(RuntimeError):  # the page is being replaced
                return self._evaluate(f"document.querySelector({selector!r})?.innerText.includes({text!r})")

        eventually(is_there)

    def wait_until(self, state):
        self.wait_for(f".hw-status[data-state={state}]")

    def submit(self):
        self.press("Control+Enter")
        self.wait_until("submitted")

    def see(self, what, *arguments):
        return self._evaluate(f"sight.settled().then(() => sight.{what}(...{json.dumps(arguments)}))")

    def drag(self, start, end):
        ends = self.see("point", start, True), self.see("point", end, False)
        first, last = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in ends)
        down, up = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        self._perform("pointer", [first, down, last, up])

    def type(self, text):
        self._perform("key", [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")])

    def press(self, *chords):
        for chord in chords:
            keys = [_KEYS.get(key, key) for key in chord.split("+")]
            self._perform(
                "key", [{"type": way, "value": key} for way in ("keyDown", "keyUp") for key in keys]
            )

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])

    def _navigate(self, path):
        self._send("browsingContext.navigate", context=self._tab, url=self.url + path, wait="interactive")

    def _evaluate(self, script):
        expression = (
            f"Promise.resolve(eval({json.dumps(script)})).then((value) => JSON.stringify(value ?? null))"
        )
        reply = self._send(
            "script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=True
        )
        if reply["type"] != "success":
            raise RuntimeError(reply)
        return json.loads(reply["result"]["value"])

    def _send(self, method, **parameters):
        number = next(self._ids)
        self._connection.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self._connection.recv(timeout=120))).get("id") != number:
            pass
        if reply["type"] == "error":
            raise RuntimeError(reply)
        return reply["result"]
