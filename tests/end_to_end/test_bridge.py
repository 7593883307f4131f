"""The overlay's bridge, between a real Label Studio and a backend."""

import hashlib
import json
import threading
from contextlib import contextmanager

import httpx
import pytest
from flask import Flask, Response, jsonify, request

from ml_backend.web.app import serving
from studio.projects import authorization
from tests.label_studio import SERVE_PORT, sign_up, signed_in

SECRET = "the mirror's secret"


@pytest.fixture(scope="module")
def admin(demo):
    secrets = demo.workspace.secrets
    with signed_in(demo.client.url, secrets.email, secrets.password) as http:
        yield http


@contextmanager
def connected(demo, app):
    """The path of a project whose backend is `app`."""
    port, project = SERVE_PORT, demo.client.send("POST", "/api/projects/", {"title": "Bridged"})["id"]
    app.add_url_rule("/health", "health", lambda: jsonify(status="UP"))
    app.add_url_rule("/setup", "setup", lambda: jsonify(model_version="1"), methods=["POST"])
    login = {"auth_method": "BASIC_AUTH", "basic_auth_user": "headword", "basic_auth_pass": SECRET}
    backend = {"project": project, "title": "Headword", "url": f"http://127.0.0.1:{port}", **login}
    with serving(app, "127.0.0.1", port):
        demo.client.send("POST", "/api/ml/", backend)
        try:
            yield f"/headword/projects/{project}"
        finally:
            demo.client.delete(f"/api/projects/{project}/")


def test_the_backend_learns_who_is_asking_and_in_what_role(demo, admin):
    assert admin.get("/headword/me").json()["role"] == "admin"
    url = demo.client.url
    sign_up(url + demo.client.get("/api/invite")["invite_url"], "bridge@example.org", "a long password")
    with signed_in(url, "bridge@example.org", "a long password") as annotator:
        claim = json.dumps(admin.get("/headword/me").json())
        seen = annotator.get("/headword/me", headers={"X-Headword-User": claim}).json()
    assert (seen["email"], seen["role"]) == ("bridge@example.org", "annotator")


def test_a_stranger_is_sent_to_the_login(demo):
    with httpx.Client(base_url=demo.client.url, trust_env=False) as stranger:
        assert stranger.get("/headword/me").status_code == 401
        assert stranger.post("/headword/tasks/1/open", json={}).status_code == 401
        page = stranger.get("/headword/me?a=1", headers={"Accept": "text/html"})
        assert page.headers["Location"] == "/user/login/?next=/headword/me%3Fa%3D1"
        assert stranger.get("/headword/editor/main.js").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [{"Origin": ""}, {"Origin": "null"}, {"Origin": "http://example.org"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_a_form_on_another_site_is_refused(admin, headers):
    assert admin.post("/headword/me").status_code == 405
    assert admin.post("/headword/me", headers=headers).status_code == 403


def test_the_backends_own_routes_are_out_of_reach(admin):
    assert admin.get("/headword/%2e%2e/health").status_code == 404


def test_a_request_arrives_whole_with_the_secret_and_without_cookies(demo, admin):
    app = Flask("mirror")

    @app.route("/<path:path>", methods=["PUT"])
    def mirror(path):
        seen = {"path": path, "query": request.args, "headers": dict(request.headers)}
        reply = jsonify(digest=hashlib.sha256(request.get_data()).hexdigest(), **seen)
        reply.set_cookie("planted", "1")
        return reply, 201

    upload = bytes(range(256)) * 20_000
    user = admin.get("/headword/me").json()["id"]
    admin.cookies.set(f"headword_language_{user}", "fr")
    with connected(demo, app) as root:
        reply = admin.put(f"{root}/ŋ a%3Fb", params={"q": "é&?"}, content=upload)
    seen = reply.json()
    assert reply.status_code == 201 and "planted" not in admin.cookies
    assert seen["path"].endswith("/ŋ a?b") and seen["query"] == {"q": "é&?"}
    assert seen["digest"] == hashlib.sha256(upload).hexdigest()
    assert seen["headers"]["Authorization"] == authorization(SECRET) and "Cookie" not in seen["headers"]
    assert seen["headers"]["Accept-Language"] == "fr"


def test_a_download_starts_before_the_backend_has_finished_it(demo, admin):
    app, received = Flask("download"), threading.Event()

    @app.route("/<path:path>")
    def download(path):
        def parts():
            yield b"a" * 100_000
            yield b"in time" if received.wait(20) else b"too late"

        return Response(parts(), headers={"Content-Disposition": "attachment; filename=book.lift"})

    with connected(demo, app) as root, admin.stream("GET", f"{root}/book") as reply:
        chunks = reply.iter_raw()
        body = next(chunks)
        received.set()
        body += b"".join(chunks)
    assert body == b"a" * 100_000 + b"in time" and "book.lift" in reply.headers["Content-Disposition"]
