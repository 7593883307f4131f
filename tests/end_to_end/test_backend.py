"""The backend over HTTP."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from headword import sample
from headword.jobs.servers import serve
from label_configs.codec import transcript
from ml_backend.web.app import create_app
from ml_backend.workflow.runner import Runner
from studio.client import Client
from studio.projects import authorization
from studio.workspace import Workspace
from tests.end_to_end import book
from tests.end_to_end.book import ONE, THREE, TWO
from tests.label_studio import SERVE_PORT, eventually


@contextmanager
def backend(desk):
    with (
        serve(desk.workspace, port=SERVE_PORT) as running,
        httpx.Client(base_url=running.backend_url, trust_env=False, timeout=60) as http,
    ):
        http.auth = "headword", running.workspace.secrets.backend
        yield http


def predict(http, desk, *tasks):
    reply = http.post("/predict", json={"project": f"{desk.project('transcript')}.17", "tasks": tasks})
    return reply.json()["results"]


def lines_of(prediction):
    return list(transcript.decode("", prediction["result"]).transcript.lines)


@pytest.fixture
def undrafted(desk, provider, headword):
    """While we hold the drafting lock, only /predict drafts."""
    options = ["--name", desk.name, "--model", "openai", "--fields-model", "local", "--no-wait"]
    assert headword("import", sample.FOLDER / "pages", *options).code == 0
    with Workspace(desk.workspace).lock(desk.name, "drafting"):
        yield desk


def test_callers_need_the_secret_and_valid_json(desk):
    with backend(desk) as http:
        for route in ("/setup", "/predict", "/webhook"):
            for auth in (None, ("headword", "wrong"), ("headword", "wröng")):
                assert http.post(route, json={}, auth=auth).status_code == 401
        assert http.get("/health", auth=None).json() == {"status": "UP"}
        assert http.post("/setup", json={}).json() == {"model_version": "headword"}
        for body in (b"[]", b"{", b'{"tasks": 3}', b"[" * 100_000):
            assert (
                http.post("/predict", content=body, headers={"Content-Type": "application/json"}).status_code
                == 400
            )
        assert http.post("/predict", data={"tasks": "[]"}).status_code == 400
        assert http.post("/predict", json={"project": "9" * 40, "tasks": [{}]}).json() == {"results": [[]]}


def test_eight_requests_for_one_page_make_one_call_with_our_own_image(undrafted, provider, tmp_path):
    provider.answer = lambda seen: time.sleep(0.5) or book.answer(seen)
    task = undrafted.task("transcript", TWO)
    task["data"]["image"] = str(sample.FOLDER / "pages" / f"{ONE}.png")
    with backend(undrafted) as http, ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: predict(http, undrafted, task), range(8)))
        assert [lines_of(result) for [result] in results] == [book.lines(TWO)] * 8
        several = predict(
            http, undrafted, *undrafted.tasks("transcript"), {"data": {"page": "../secrets.yaml"}}
        )
        assert [bool(result) for result in several] == [False, True, False, False]
    assert [book.page_of(seen) for seen in provider.seen] == [TWO]


def test_opening_an_undrafted_page_in_label_studio_drafts_it(undrafted):
    with backend(undrafted):
        eventually(lambda: undrafted.store.projects["transcript"].backend_digest)
        opened = undrafted.client.get(f"/api/tasks/{undrafted.task('transcript', ONE)['id']}/")
    assert lines_of(opened["predictions"][0]) == book.lines(ONE)


def test_a_draft_that_misses_the_deadline_says_so_and_is_sent_later(undrafted, provider, ask):
    release = threading.Event()
    provider.answer = lambda seen: release.wait() and book.answer(seen)
    runner = Runner(
        Workspace(undrafted.workspace), Client(undrafted.client.url, undrafted.client.key, local=False)
    )
    body = {"project": undrafted.project("transcript"), "tasks": [undrafted.task("transcript", ONE)]}
    try:
        http = create_app(runner, "secret", deadline=0.1).test_client()
        reply = http.post("/predict", json=body, headers={"Authorization": authorization("secret")})
        assert "still being drafted" in str(reply.json["results"])
        release.set()
        eventually(lambda: undrafted.task("transcript", ONE)["predictions"])
    finally:
        release.set()
        runner.stop()
    assert len(provider.seen) == 1


def test_webhooks_may_be_lost_repeated_or_out_of_order(imported, monkeypatch):
    monkeypatch.setattr("ml_backend.workflow.runner._PERIOD_WITH_WEBHOOKS", 1)
    stale = imported.correct(ONE, "rain", "rains")
    imported.correct(ONE, "rains", "rainy")
    with backend(imported) as http:
        assert "rainy" in eventually(lambda: imported.task("fields", ONE))["data"]["html"]
        hook = {"action": "ANNOTATION_CREATED", "project": {"id": imported.project("transcript")}}
        for _ in range(3):
            assert http.post(
                "/webhook", json=hook | {"annotation": stale, "task": {"id": stale["task"]}}
            ).is_success

        eventually(lambda: imported.store.projects["transcript"].backend_digest)
        [ours] = imported.client.get("/api/webhooks/", project=imported.project("transcript"))
        assert httpx.post(ours["url"], json=hook, headers=ours["headers"], trust_env=False).is_success
        imported.client.send("DELETE", f"/api/webhooks/{ours['id']}/")
        imported.correct(THREE)
        eventually(lambda: imported.task("fields", THREE))
    assert len(imported.tasks("fields", ONE)) == 1


def test_the_same_correction_on_two_pages_reaches_the_third(desk, provider, headword):
    provider.answer = lambda seen: book.answer(seen).replace("<i>v.</i>", "<i>u.</i>")
    options = ["--name", desk.name, "--model", "openai", "--fields-model", "local"]
    assert headword("import", sample.FOLDER / "pages", *options).code == 0
    with backend(desk):
        for page in (ONE, TWO):
            desk.correct(page, "u.", "v.")
        eventually(lambda: list(desk.draft("transcript", THREE).transcript.lines) == book.lines(THREE))
    assert "u." in desk.draft("transcript", TWO).transcript.text and len(provider.seen) == 3
