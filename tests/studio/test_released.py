"""What a release stored opens whole. Each file in `released` was written by one, against the stand-in.

Store 3 has corrections in both stages, an edited submission, second readings, a replacement, a note, an
imported draft and a failed page.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import headword
from label_configs.kinds import Kind
from studio.store import Store
from studio.store.tasks import DraftKind
from studio.workspace import Workspace

RELEASED = Path(__file__).with_name("released")
KEPT = {
    "annotations": "id, dictionary, kind, page, round, state, remote, stamp, skipped, seconds, body",
    "tasks": "dictionary, kind, page, round, purpose, remote, work, version, sent_version, text, draft",
    "pages": "dictionary, id, introduction, fingerprint, file, url, corrected, readings, text_layer",
    "dictionaries": "name, key, server",
    "projects": "dictionary, kind, id, created",
    **dict.fromkeys(("calls", "replies", "replacements", "replaced_pages"), "*"),
}


def rows(path):
    with closing(sqlite3.connect(path)) as store:
        return {
            table: set(store.execute(f"SELECT {columns} FROM {table}")) for table, columns in KEPT.items()
        }


def released(name, tmp_path, change=""):
    space = Workspace(tmp_path / "workspace")
    space.folder("Book").mkdir(parents=True)
    shutil.copy(RELEASED / "settings.yaml", space.folder("Book"))
    with closing(sqlite3.connect(space.path / "store.sqlite")) as connection:
        connection.executescript((RELEASED / f"{name}.sql").read_text(encoding="utf-8") + change)
    return space


@pytest.mark.parametrize("name", sorted(path.stem for path in RELEASED.glob("*.sql")))
def test_an_earlier_workspace_keeps_every_row_and_exports_as_it_did(name, tmp_path):
    space = released(name, tmp_path)
    before = rows(space.path / "store.sqlite")
    assert rows(space.database.path) == before

    result = headword.export(space.path, "Book", tmp_path / "out", offline=True)
    assert result.to_recheck == ["page-0002"] and "page-0003" in result.left_out
    for exported in [*RELEASED.glob(f"{name}.mdf"), *RELEASED.glob(f"{name}.txt")]:
        assert (tmp_path / "out" / f"Book{exported.suffix}").read_bytes() == exported.read_bytes()
    assert rows(space.database.path)["annotations"] == before["annotations"]


def test_the_state_of_0_2_0_is_carried_over(tmp_path):
    space = released("store-3", tmp_path, "INSERT INTO notes VALUES ('Book/halt/fields', 'No budget.');")
    store = Store(space, "Book")
    assert space.servers.stopped_cleanly and space.servers.local_url.endswith(":46495")
    assert space.servers.backend_port == 37757 and store.record.sample_page == "page-0001"
    assert "lx" in store.record.markers and store.halts == {Kind.FIELDS: "No budget."}
    assert [task.draft_kind for task in store.tasks.newest_by_page(Kind.TRANSCRIPT).values()] == [
        *(DraftKind.MODEL, DraftKind.SUBMITTED, DraftKind.MODEL, DraftKind.IMPORTED, DraftKind.FAILURE)
    ]

    [status] = headword.status(space.path).dictionaries
    assert list(status.pages.values()) == [
        *(
            "second reading",
            "fields to recheck",
            "transcript to correct",
            "transcript to correct",
            "draft failed",
        )
    ]
    assert status.rules == "submitted" and "blocked" in status.failures["page-0005"]
    assert [(one.page, one.text) for one in store.questions.all()] == [("page-0002", "Is nuro right?")]
    assert [(one.kept, one.other) for one in headword.disagreements(space.path, "Book")] == [
        ("<b>lira</b> <i>v.</i> song", "<b>lira</b> <i>v.</i> sing")
    ]


def test_a_failure_that_a_voters_draft_hid_comes_to_light(tmp_path):
    failed = {"format": "headword-page", "version": 1, "id": "page-0003", "stage1": {"failure": "blocked: x"}}
    readings = f"json_array('{json.dumps(failed)}', json_extract(readings, '$[0]'))"
    space = released("store-3", tmp_path, f"UPDATE pages SET readings = {readings} WHERE id = 'page-0003';")
    [status] = headword.status(space.path).dictionaries
    assert (status.pages["page-0003"], status.failures["page-0003"]) == (
        "transcript to correct",
        "blocked: x",
    )
