"""A real Label Studio for tests and benchmarks, and people at work in it through its API."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx

from converters.label_studio_export import decode
from dictionary.page import Origin
from label_configs.codec import fields, transcript
from label_configs.kinds import Kind
from studio.client import Client
from studio.local import server
from studio.store import Store
from studio.workspace import Workspace


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


SERVE_PORT = server.free_port("127.0.0.1", 20_000 + os.getpid() % 10_000)
"""The tests' Label Studio may call a `serve` on this port. The system never hands out one so low itself."""


def eventually(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.2)
    return value


def start(*arguments, **options):
    """A command in a process of its own."""
    return subprocess.Popen([sys.executable, "-m", "headword", *map(str, arguments)], **options)


@contextmanager
def running(command, workspace, *arguments):
    """`demo`, `up` or `serve`, once it says that it is ready. It ends as Ctrl-C would end it."""
    process = start(command, "--workspace", workspace, *arguments, stdout=subprocess.PIPE, encoding="utf-8")
    try:
        process.greeting = ""
        while "Ctrl-C stops it" not in process.greeting:
            line = process.stdout.readline()
            assert line, f"{command} ended with status {process.wait()}"
            process.greeting += line
        yield process
    finally:
        process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        try:
            process.communicate(timeout=90)
        finally:
            process.kill()


def sign_up(invitation, email, password="an annotator's password"):
    """Follow an invitation link, and return a client with the new account's token."""
    url = invitation.partition("/user/")[0]
    with httpx.Client(trust_env=False) as http:
        http.get(invitation)
        form = {
            "email": email,
            "password": password,
            "csrfmiddlewaretoken": http.cookies.get("csrftoken", ""),
        }
        http.post(invitation, data=form)
        reply = http.get(f"{url}/api/current-user/token")
    return Client(url, reply.json()["token"], local=True) if reply.is_success else None


@contextmanager
def signed_in(url, email, password):
    """An HTTP client with a browser's session, on one of the server's own pages."""
    with httpx.Client(base_url=url, headers={"Origin": url}, trust_env=False, timeout=60) as http:
        http.get("/user/login/")
        token = http.cookies.get("csrftoken", "")
        http.post("/user/login/", data={"email": email, "password": password, "csrfmiddlewaretoken": token})
        yield http


class Desk:
    """One dictionary as a person sees it: everything here is read from Label Studio."""

    def __init__(self, client, workspace, name):
        self.client, self.workspace, self.name = client, workspace, name

    @property
    def store(self):
        return Store(Workspace(self.workspace), self.name)

    def project(self, kind):
        return self.store.projects[Kind(kind)].id

    def tasks(self, kind, page=None):
        found = self.client.listing("/api/tasks", "tasks", project=self.project(kind), fields="all")
        return [task for task in found if page in (None, task["data"].get("page"))]

    def task(self, kind, page=""):
        """The newest, or None."""
        return max(self.tasks(kind, page), key=lambda task: task["data"]["round"], default=None)

    def drafted_task(self, kind, page=""):
        """The newest, once it has a draft."""
        return eventually(lambda: (task := self.task(kind, page)) and task["predictions"] and task)

    def result(self, task):
        [prediction] = task["predictions"]
        return prediction["result"]

    def draft(self, kind, page):
        task = self.task(kind, page)
        return decode(task, self.result(task), Origin())

    def notes(self, kind, page=""):
        result = self.result(self.task(kind, page))
        return "\n".join(item["value"]["text"][0] for item in result if item["from_name"] == "notes")

    def annotate(self, task, result, **more):
        body = {"result": result, "lead_time": 90, **more}
        return self.client.send("POST", f"/api/tasks/{task['id']}/annotations/", body)

    def correct(self, page, old="", new="", kind="transcript"):
        """Submit a text screen, from its last submission or else its draft, with one replacement."""
        task = self.task(kind, page)
        mine = [one for one in task["annotations"] if not one["was_cancelled"]]
        text = json.dumps(mine[-1]["result"] if mine else self.result(task), ensure_ascii=False)
        old, new = (json.dumps(part, ensure_ascii=False)[1:-1] for part in (old, new))
        assert old in text
        result = json.loads(text.replace(old, new))
        if mine:
            return self.client.send("PATCH", f"/api/annotations/{mine[-1]['id']}/", {"result": result})
        return self.annotate(task, result)

    def submit(self, task, page):
        return self.annotate(task, (fields if task["data"]["kind"] == "fields" else transcript).encode(page))
