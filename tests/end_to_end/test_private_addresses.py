"""The local Label Studio calls the backend, and no other private address. Every server here is the test's."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from studio.client import StudioError
from tests.label_studio import SERVE_PORT, Desk, eventually


@contextmanager
def listening(port=0, redirect=""):
    """A server on loopback, with the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302 if redirect else 200)
            self.send_header("Location", redirect)
            self.end_headers()

    with HTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def test_the_guard_is_on_for_all_but_the_backend(demo):
    desk, backend = Desk(demo.client, demo.workspace.path, "sample"), demo.workspace.servers.backend_url
    eventually(lambda: desk.store.projects["transcript"].backend_digest)
    project = desk.project("transcript")
    assert [one["state"] for one in demo.client.get("/api/ml/", project=project)] == ["CO"]
    assert [one["url"] for one in demo.client.get("/api/webhooks/", project=project)] == [
        f"{backend}/webhook"
    ]

    def fetch(url):
        demo.client.request("POST", f"/api/projects/{project}/import", data={"url": f"{url}/tasks.json"})

    with listening() as (other, asked), listening(SERVE_PORT, f"{other}/tasks.json") as (allowed, passed):
        for attempt in (
            lambda: demo.client.send("POST", "/api/ml/", {"project": project, "url": other}),
            lambda: demo.client.send("POST", "/api/webhooks/", {"project": project, "url": other}),
            lambda: fetch(other),
            lambda: fetch(allowed),
        ):
            with pytest.raises(StudioError, match="reserved network address"):
                attempt()
    assert asked == [] and "/tasks.json" in passed
