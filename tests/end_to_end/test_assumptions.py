"""What Label Studio, and a proxy in front of it, do that could cost a correction."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import httpx
import pytest
from httpx import Response

from dictionary.page import Span
from headword import sample
from label_configs.kinds import Kind
from studio.client import Client, StudioError
from studio.store.annotations import Provenance
from studio.store.tasks import Purpose
from tests.end_to_end.book import ONE, THREE, TWO
from tests.label_studio import sign_up
from tests.proxy import HANG_UP, Proxy


@pytest.fixture
def proxy(desk, monkeypatch):
    with Proxy(desk.client.url) as running:
        monkeypatch.setenv("LABEL_STUDIO_URL", running.url)
        yield running


@pytest.fixture
def proxied(proxy, imported):
    return imported


def corrected(desk, page):
    found = desk.store.pages.corrected(page)
    return found.transcript.text if found else ""


def act(desk, action, kind="transcript"):
    """One of the Data Manager's actions, on every task."""
    everything = {"selectedItems": {"all": True, "excluded": []}}
    desk.client.send("POST", "/api/dm/actions", everything, id=action, project=desk.project(kind))


def test_no_clock_hides_an_edit(proxied, proxy, demo, ask):
    proxy.clock_ahead = 3600
    annotation = proxied.correct(ONE, "rain", "rains")
    ask("status")
    proxied.correct(ONE, "rains", "rainy")
    ask("status")
    assert "rainy" in corrected(proxied, ONE)

    proxy.clock_ahead = -3600  # as if the server's own clock were set back
    proxied.correct(ONE, "rainy", "rained")
    file = demo.workspace.server_folder / "label_studio.sqlite3"
    with closing(sqlite3.connect(file, timeout=60)) as server, server:
        server.execute(
            "UPDATE task SET updated_at = datetime('now', '-1 hour') WHERE id = ?", [annotation["task"]]
        )
    ask("status")
    assert "rained" in corrected(proxied, ONE)
    assert not list((demo.workspace.server_folder / "export").glob(f"project-{annotation['project']}-*"))


def test_a_list_skips_no_task_when_an_earlier_one_goes(imported, monkeypatch):
    ids = [task["id"] for task in imported.tasks("transcript")]
    monkeypatch.setattr("studio.client._PAGE_SIZE", 1)
    listed = imported.client.tasks(imported.project("transcript"), "id")
    imported.client.delete(f"/api/tasks/{next(listed)['id']}/")
    assert [task["id"] for task in listed] == ids[1:]


def test_a_task_that_takes_a_deleted_ones_id_does_not_speak_for_its_page(imported, ask):
    imported.correct(THREE, "salt", "salty")
    imported.correct(ONE)
    ask("sync")
    last = max(imported.tasks("fields"), key=lambda task: task["id"])
    imported.annotate(last, imported.result(last))
    ask("status")
    before = imported.store.pages.corrected(THREE)
    imported.client.delete(f"/api/tasks/{last['id']}/")
    stranger = {"data": last["data"] | {"dictionary": "another"}, "annotations": [{"result": []}]}
    path = f"/api/projects/{imported.project('fields')}/import"
    assert imported.client.send("POST", path, [stranger], return_task_ids=True)["task_ids"] == [last["id"]]

    assert ask("restore")["annotations"] == 1
    assert before.spans and imported.store.pages.corrected(THREE) == before


def test_spans_on_a_task_that_the_store_forgot_stay_on_their_words(imported, ask):
    """As after the workspace was put back from a backup."""
    imported.correct(THREE)
    ask("sync")
    task, draft = imported.task("fields", THREE), imported.draft("fields", THREE)
    imported.correct(THREE, "pela", "a longer pela")
    start = draft.transcript.text.index("salt")
    imported.submit(task, replace(draft, spans=(Span(start, start + 4, "ge", "a"),)))
    imported.store.database.query("DELETE FROM tasks WHERE kind = 'fields'")

    ask("sync")
    page = imported.store.pages.corrected(THREE)
    assert "longer" in page.transcript.text
    assert [page.transcript.text[span.start : span.end] for span in page.spans] == ["salt"]


def test_a_task_that_the_server_cannot_return_is_named(proxied, proxy, headword, ask, monkeypatch):
    """A stock server fails like this on half a surrogate pair, which ours returns."""
    monkeypatch.setattr("studio.client._PAUSES", ())
    proxied.correct(ONE)
    broken = proxied.correct(TWO, "reed", "reed\ud808")["task"]
    proxy.intercept = lambda seen: seen.has("fields=all", f"{broken}]") and Response(500)
    outcome = headword("sync", proxied.name)
    assert outcome.code == 2 and f"task {broken} (transcript {TWO})" in outcome.err
    proxy.intercept = lambda seen: None
    ask("status")
    assert corrected(proxied, ONE) and "reed\ufffd" in corrected(proxied, TWO)


def test_drafts_and_views_come_back_after_bulk_deletions(imported, ask):
    project = imported.project("transcript")
    imported.client.delete(f"/api/projects/{imported.project('rules')}/")  # which pauses Django's signals
    ask("restore")
    imported.client.send("DELETE", f"/api/projects/{project}/model-versions/", {"model_version": "headword"})
    ask("sync")
    assert len(imported.client.get(f"/api/projects/{project}/next/")["predictions"]) == 1

    act(imported, "predictions_to_annotations")
    ask("status")
    assert corrected(imported, TWO)
    act(imported, "delete_tasks_annotations")
    ask("status")
    assert not corrected(imported, TWO)

    act(imported, "delete_tasks")
    assert ask("restore")["tasks"] == 3
    assert len(imported.client.get("/api/dm/views/", project=project)) == 2


def test_requests_fit_a_proxys_limits_and_survive_a_lost_reply(proxied, proxy, headword, ask):
    store = proxied.store
    for page in (ONE, TWO, THREE):
        task = store.tasks.add(Kind.TRANSCRIPT, page, Purpose.NEW)
        store.submit(task, {"result": [{"from_name": "unused", "value": "x" * 400_000}]}, Provenance.IMPORTED)
    proxy.once("POST", "/import", do=lambda seen: proxy.forward(seen) and HANG_UP)
    assert headword("sync", proxied.name).code == 2
    ask("sync")
    tasks = proxied.tasks("transcript")
    assert len(tasks) == 6 and all(task["data"]["image"].startswith("/studio/data/") for task in tasks)

    client = Client(proxy.url, proxied.client.key, local=False)
    assert not list(client.tasks(proxied.project("transcript"), "id", range(10**8, 10**8 + 250)))
    assert max(len(seen.body) for seen in proxy.seen) < 2**20
    assert max(len(seen.target) for seen in proxy.seen) < 2048


def test_an_import_that_is_only_queued_is_explained(desk, proxy, headword):
    proxy.intercept = lambda seen: seen.has("POST", "/import") and Response(201, json={"import": 1})
    outcome = headword("import", sample.FOLDER / "pages", "--name", desk.name, "--no-wait")
    assert outcome.code == 2 and "Community edition" in outcome.err


def test_a_personal_token_is_renewed_until_it_is_revoked(desk, proxy):
    invitation = f"{desk.client.url}/user/signup/?token={desk.client.get('/api/invite')['token']}"
    owner = sign_up(invitation, "tokens@example.org")
    token = owner.send("POST", "/api/token/", {})["token"]
    client, expired = Client(proxy.url, token, local=False), set()
    proxy.intercept = lambda seen: seen.headers.get("Authorization") in expired and Response(401)
    proxy.once("/token/refresh", do=lambda seen: Response(502, html="<h1>Bad Gateway</h1>"))
    client.check()

    expired.add(proxy.seen[-1].headers["Authorization"])
    with ThreadPoolExecutor(4) as pool:
        people = list(pool.map(client.get, ["/api/current-user/whoami"] * 4))
    assert [person["email"] for person in people] == ["tokens@example.org"] * 4

    owner.send("POST", "/api/token/blacklist/", {"refresh": token})
    expired.update(seen.headers.get("Authorization", "") for seen in proxy.seen)
    with pytest.raises(StudioError, match="refused the access token"):
        client.check()


def test_a_browser_can_keep_label_studios_own_files(demo):
    first = httpx.get(url := f"{demo.client.url}/react-app/main.js", trust_env=False)
    assert first.is_success and not {"vary", "set-cookie"} & first.headers.keys()
    again = httpx.get(url, headers={"If-Modified-Since": first.headers["Last-Modified"]}, trust_env=False)
    assert again.status_code == 304
