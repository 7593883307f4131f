"""Several people over months: nothing that they do is lost or overwritten."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from dictionary.page import Span
from dictionary.transcript import Transcript
from tests.end_to_end import book
from tests.end_to_end.book import ONE, THREE, TWO
from tests.label_studio import Desk, sign_up
from tests.proxy import Proxy


@pytest.fixture(scope="session")
def invitation(demo):
    return f"{demo.client.url}/user/signup/?token={demo.client.get('/api/invite')['token']}"


@pytest.fixture(scope="session")
def second_account(invitation):
    return sign_up(invitation, "second@example.org")


@pytest.fixture
def colleague(imported, second_account):
    return Desk(second_account, imported.workspace, imported.name)


def label(desk, ask, *pages):
    for page in pages:
        desk.correct(page)
    ask("sync")
    for page in pages:
        desk.annotate(task := desk.task("fields", page), desk.result(task))


def test_only_invited_people_get_an_account(invitation, second_account):
    assert second_account.get("/api/current-user/whoami")["email"] == "second@example.org"
    assert sign_up(invitation.partition("?")[0], "stranger@example.org") is None


def test_skipped_and_unreviewed_pages_never_pass_as_corrected(imported, colleague, ask, export, tmp_path):
    label(imported, ask, ONE)
    skipped, started = (imported.task("transcript", page) for page in (TWO, THREE))
    imported.annotate(skipped, imported.result(skipped), was_cancelled=True)
    colleague.client.send("POST", f"/api/tasks/{started['id']}/drafts", {"result": imported.result(started)})

    assert f"{THREE}.txt" in export("--drafts")
    assert json.loads((tmp_path / "out" / f"{THREE}.json").read_text(encoding="utf-8"))["draft"]
    files = export()
    assert set(files) == {f"{ONE}.txt", f"{ONE}.mdf", f"{imported.name}.txt", f"{imported.name}.mdf"}
    result = ask("export", "--out", tmp_path / "again", codes=(0, 1))
    assert result["left_out"] == {TWO: "transcript skipped", THREE: "transcript to correct"}
    assert "ding seeds" not in files[f"{ONE}.mdf"]


def test_an_export_never_overwrites_a_file_that_was_edited(imported, ask, export, headword, tmp_path):
    label(imported, ask, THREE)
    export()
    edited = tmp_path / "out" / f"{imported.name}.mdf"
    edited.write_text("\\lx mine\n", encoding="utf-8")
    outcome = headword("export", imported.name, "--out", tmp_path / "out")
    assert outcome.code == 2 and edited.name in outcome.err
    assert edited.read_text(encoding="utf-8") == "\\lx mine\n"


def test_a_correction_teaches_only_the_untouched_pages(desk, provider, headword, colleague, ask):
    started = desk.task("transcript", TWO)
    colleague.client.send("POST", f"/api/tasks/{started['id']}/drafts", {"result": []})
    ask("lessons", "--add", "cloud", "mist")
    ask("sync")
    assert "mist" in desk.draft("transcript", THREE).transcript.text
    assert desk.result(desk.task("transcript", TWO)) == desk.result(started)
    assert len(provider.seen) == 3


def test_a_second_reader_and_their_disagreements(imported, colleague, ask, export):
    imported.correct(TWO, "reed", "reeds")
    assert ask("review", "--send", "2")["sent"] == [TWO]
    assert ask("status")["pages"][TWO] == "second reading"
    assert "reeds" in colleague.draft("transcript", TWO).transcript.text
    colleague.correct(TWO, "sing", "song")

    assert export()[f"{TWO}.txt"].count("reeds") == export()[f"{TWO}.txt"].count("song") == 1
    [found] = ask("review", codes=(1,))["disagreements"]
    assert (found["kept"], found["other"]) == ("<b>lira</b> <i>v.</i> song", "<b>lira</b> <i>v.</i> sing")

    [first] = imported.tasks("transcript", TWO)[0]["annotations"]
    imported.client.send("PATCH", f"/api/annotations/{first['id']}/", {"ground_truth": True})
    colleague.correct(TWO, "song", "sung")
    assert "sing" in export()[f"{TWO}.txt"]


def test_a_replacement_has_a_preview_and_a_way_back(imported, ask, export, provider):
    label(imported, ask, TWO)
    before = export()
    [change] = ask("replace", "cloud", "clōud")["changes"]
    assert change["after"] == "<b>kerna</b> <i>n.</i> clōud" and export() == before

    number = ask("replace", "cloud", "clōud", "--apply")["id"]
    ask("sync")
    assert export() == {name: text.replace("cloud", "clōud") for name, text in before.items()}
    assert "clōud" in imported.draft("transcript", THREE).transcript.text

    imported.correct(TWO, "reed", "reeds")
    ask("replace", "--undo", number)
    ask("sync")
    assert export() == {name: text.replace("reed", "reeds") for name, text in before.items()}
    assert "cloud" in imported.draft("transcript", THREE).transcript.text
    assert len(provider.seen) == 3


def test_deleted_projects_are_rebuilt_with_their_annotations(imported, colleague, ask, export, headword):
    label(imported, ask, ONE, TWO)
    first = imported.task("transcript", TWO)
    colleague.submit(first, replace(imported.draft("transcript", THREE), id=TWO))
    imported.correct(TWO, "salt", "salty")
    ask("sync")
    before = export()
    for kind in ("transcript", "fields"):
        imported.client.send("DELETE", f"/api/projects/{imported.project(kind)}/")

    assert "headword restore" in ask("status")["problems"][0]
    assert headword("sync", imported.name).code == 2
    assert export() == before
    assert ask("restore")["annotations"] == 5
    assert export() == before and ask("status")["problems"] == []
    authors = {one["completed_by"] for one in imported.task("transcript", TWO)["annotations"]}
    assert len(authors) == 2 and len(imported.tasks("transcript")) == 3
    for task in imported.tasks("fields"):
        image = imported.client._http.get(
            imported.client.url + task["data"]["image"],
            headers={"Authorization": f"Token {imported.client.key}"},
        )
        assert image.content.startswith(b"\x89PNG")


def test_another_servers_users_are_not_taken_for_the_authors(imported, colleague, ask, monkeypatch):
    author = colleague.correct(ONE)["completed_by"]
    ask("status")
    imported.client.send("DELETE", f"/api/projects/{imported.project('transcript')}/")
    with Proxy(imported.client.url) as elsewhere:
        monkeypatch.setenv("LABEL_STUDIO_URL", elsewhere.url)
        assert ask("restore")["annotations"] == 1
    assert imported.task("transcript", ONE)["annotations"][0]["completed_by"] != author


def test_deleted_tasks_and_annotations_can_be_brought_back(imported, ask, export):
    imported.correct(ONE, "rain", "rains")
    annotation = imported.correct(TWO, "reed", "reeds")
    before = export()
    imported.client.send("DELETE", f"/api/tasks/{imported.task('transcript', ONE)['id']}/")
    imported.client.send("DELETE", f"/api/annotations/{annotation['id']}/")

    files = export()
    assert files[f"{ONE}.txt"] == before[f"{ONE}.txt"] and f"{TWO}.txt" not in files
    ask("restore", "--annotations")
    assert export() == before
    assert [task["total_annotations"] for task in imported.tasks("transcript", ONE)] == [1]


def test_unreadable_rules_come_back_and_the_last_valid_ones_apply(imported, ask, export):
    label(imported, ask, THREE)
    valid = {"from_name": "rules", "to_name": "pages", "type": "textarea"}
    text = "values:\n  - {printed: salt, means: sea salt}\n"
    imported.annotate(imported.task("rules"), [valid | {"value": {"text": [text]}}])
    ask("sync")
    imported.correct("", "sea salt}", "rock salt", kind="rules")
    ask("sync")
    assert "line" in imported.notes("rules") and "earlier rules" in ask("status")["problems"][0]
    assert "\\ge sea salt\n" in export()[f"{THREE}.mdf"]

    imported.correct("", "rock salt", "rock salt}", kind="rules")
    assert "\\ge rock salt\n" in export()[f"{THREE}.mdf"] and ask("status")["problems"] == []


def test_repeated_relabelling_is_proposed_on_the_rules_screen(imported, ask):
    imported.correct("", kind="rules")
    for page in (ONE, TWO, THREE):
        imported.correct(page)
    ask("sync")
    for page in (ONE, TWO, THREE):
        draft = imported.draft("fields", page)
        spans = tuple(replace(span, marker="de") if span.marker == "ge" else span for span in draft.spans)
        imported.submit(imported.task("fields", page), replace(draft, spans=spans))
    ask("sync")
    ask("sync")
    assert len(imported.tasks("rules")) == 2 and "suggest new rules" in imported.notes("rules")
    imported.correct("", "  use: no", "  use: yes", kind="rules")
    ask("sync")
    assert len(imported.tasks("rules")) == 2 and ask("status")["problems"] == []


def test_a_span_outside_the_text_is_reported_and_stops_nothing(imported, ask, export):
    label(imported, ask, ONE)
    imported.correct(TWO)
    ask("sync")
    broken = replace(imported.draft("fields", TWO), spans=(Span(5, 5000, "lx", "a"),))
    imported.submit(imported.task("fields", TWO), broken)
    assert "does not fit" in ask("status")["failures"][TWO]
    assert export()[f"{ONE}.txt"].splitlines() == book.lines(ONE)


def test_undoing_a_replacement_leaves_lines_that_were_right_all_along(imported, colleague, ask, export):
    page = replace(imported.draft("transcript", ONE), transcript=Transcript.of(["ŋa\nx\nña"]), flags=())
    imported.submit(task := imported.task("transcript", ONE), page)
    number = ask("replace", "ñ", "ŋ", "--apply")["id"]
    imported.correct(ONE, "ŋa\nx", "new\nŋa\nx")

    started = colleague.client.send("POST", f"/api/tasks/{task['id']}/drafts", {"result": []})
    assert ONE in ask("replace", "--undo", number, codes=(1,))["left"]
    colleague.client.send("DELETE", f"/api/drafts/{started['id']}/")
    ask("replace", "--undo", number)
    assert export()[f"{ONE}.txt"].splitlines() == ["new", "ŋa", "x", "ña"]


def test_the_copy_of_a_deleted_submission_is_only_a_draft(imported, ask, tmp_path):
    annotation = imported.correct(TWO)
    ask("review", "--send", TWO)
    imported.client.send("DELETE", f"/api/annotations/{annotation['id']}/")
    assert TWO in ask("export", "--out", tmp_path / "out", "--drafts", codes=(0, 1))["drafts"]


def test_a_submission_counts_although_label_studios_counter_missed_it(imported, demo, export):
    """That happens when we edit a task at the moment of a Submit."""
    annotation = imported.correct(TWO, "reed", "reeds")
    with (
        closing(sqlite3.connect(demo.workspace.server_folder / "label_studio.sqlite3", timeout=60)) as server,
        server,
    ):
        server.execute("UPDATE task SET total_annotations = 0 WHERE id = ?", [annotation["task"]])
    assert "reeds" in export()[f"{TWO}.txt"]
