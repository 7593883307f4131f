"""Accepting, history, removal and backups, against the real Label Studio."""

import json
import sqlite3
from contextlib import closing

import pytest

from headword import sample
from tests.end_to_end.book import ONE, THREE, TWO
from tests.label_studio import Desk, sign_up

PAGES = sample.FOLDER / "pages"


@pytest.fixture
def drafted(desk, headword):
    """Two pages with imported drafts, which is quicker than a model's."""
    options = ["--name", desk.name, "--pages", "1-2", "--drafts", sample.FOLDER / "gold"]
    assert headword("import", PAGES, *options).code == 0
    return desk


@pytest.fixture(scope="module")
def second_account(demo):
    token = demo.client.get("/api/invite")["token"]
    return sign_up(f"{demo.client.url}/user/signup/?token={token}", "repairs@example.org")


def test_an_accepted_page_is_corrected_only_once_someone_edits_it(drafted, ask):
    assert ask("accept", "--pages", "1")["accepted"] == [ONE]
    task = drafted.task("transcript", ONE)
    assert task["is_labeled"] and task["annotations"][0]["last_action"] == "accepted"
    assert ask("status")["accepted"] == [ONE] and drafted.task("fields", ONE)

    drafted.correct(ONE, "river mouth", "river's mouth")
    assert ask("status")["accepted"] == []
    assert [one["how"] for one in ask("history", "1")["versions"]] == ["accepted", "submitted"]
    ask("history", "1", "--restore", 1)
    assert "river mouth" in drafted.store.pages.corrected(ONE).transcript.text


def test_restore_keeps_every_reader_and_every_skip(drafted, second_account, ask):
    colleague, task = Desk(second_account, drafted.workspace, drafted.name), drafted.task("transcript", ONE)
    both = [one.annotate(task, drafted.result(task)) for one in (drafted, colleague)]
    colleague.annotate(drafted.task("transcript", TWO), [], was_cancelled=True)
    ask("status")
    for annotation in both:
        drafted.client.send("DELETE", f"/api/annotations/{annotation['id']}/")
    assert ONE in ask("status")["problems"][0]

    def state():
        tasks = {task["data"]["page"]: task for task in drafted.tasks("transcript")}
        authors = sorted(one["completed_by"] for one in tasks[ONE]["annotations"])
        return (
            authors,
            tasks[TWO]["is_labeled"],
            tasks[TWO]["cancelled_annotations"],
            ask("status")["pages"][TWO],
        )

    expected = sorted(one["completed_by"] for one in both), False, 1, "transcript skipped"
    ask("restore", "--annotations")
    assert state() == expected
    drafted.client.send("DELETE", f"/api/projects/{drafted.project('transcript')}/")
    ask("restore")
    assert state() == expected


def test_work_that_label_studio_lost_still_counts_and_is_named(drafted, demo, ask):
    """Its rows are set back as putting its database back would."""
    drafted.correct(ONE, "river mouth", "river's mouth")
    task, file = drafted.task("transcript", ONE)["id"], demo.workspace.server_folder / "label_studio.sqlite3"
    with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as server:
        [earlier] = server.execute("SELECT result, updated_at FROM task_completion WHERE task_id = ?", [task])
        ask("status")
        drafted.correct(ONE, "river's mouth", "estuary")
        ask("status")
        server.execute(
            "UPDATE task_completion SET result = ?, updated_at = ? WHERE task_id = ?", [*earlier, task]
        )
        server.execute("UPDATE task SET updated_at = ? WHERE id = ?", [earlier[1], task])
    [problem] = ask("sync")["problems"]
    assert ONE in problem and "estuary" in drafted.store.pages.corrected(ONE).transcript.text
    ask("restore")
    assert "estuary" in str(drafted.task("transcript", ONE)["annotations"]) and not ask("status")["problems"]


def test_unsubmitted_work_on_a_removed_page_comes_back_among_its_versions(drafted, ask, export, headword):
    task = drafted.task("transcript", ONE)
    typed = json.loads(json.dumps(drafted.result(task)).replace("river mouth", "estuary"))
    drafted.client.send("POST", f"/api/tasks/{task['id']}/drafts", {"result": typed})

    assert headword("backup", "--restore", ask("remove", "--pages", "1", "--yes")["copy"]).code == 0
    [version] = ask("history", ONE)["versions"]
    assert (version["how"], version["counts"]) == ("unsubmitted", False) and version["author"]
    assert not drafted.task("transcript", ONE)["total_annotations"] and not ask("status")["problems"]
    ask("history", ONE, "--restore", 1)
    assert "estuary" in export()[f"{ONE}.txt"]


def test_what_was_removed_comes_back_from_its_copy(drafted, ask, export, headword):
    drafted.correct(ONE, "river mouth", "river's mouth")
    before, project = export(), drafted.project("transcript")
    assert headword("remove", drafted.name, "--pages", "1").code == 2

    copy = ask("remove", "--pages", "1", "--yes")["copy"]
    assert list(ask("status")["pages"]) == [TWO] and not drafted.tasks("transcript", ONE)
    assert json.loads(headword("backup", "--restore", copy, "--json").out)["restored"] == {
        drafted.name: [ONE]
    }
    assert export() == before and drafted.task("transcript", ONE)["total_annotations"] == 1

    copy = ask("remove", "--yes")["copy"]
    assert drafted.client.get("/api/projects/", ids=str(project))["results"] == []
    assert headword("status", drafted.name).code == 2
    assert headword("backup", "--restore", copy).code == 0
    assert export() == before and len(drafted.tasks("transcript")) == 2


def test_a_workspace_that_is_put_back_takes_up_the_pages_imported_since(drafted, headword, export, tmp_path):
    assert headword("backup", "--out", tmp_path / "backup.zip").code == 0
    options = ["--name", drafted.name, "--pages", "3", "--drafts", sample.FOLDER / "gold"]
    assert headword("import", PAGES, *options).code == 0
    drafted.correct(THREE, "<i>n.</i>", "<i>noun</i>")

    drafted.workspace.rename(tmp_path / "lost")
    assert headword("backup", "--restore", tmp_path / "backup.zip").code == 0
    assert "<i>noun</i>" in export()[f"{THREE}.txt"]
    assert drafted.store.pages.scan(THREE).data == (PAGES / f"{THREE}.png").read_bytes()
