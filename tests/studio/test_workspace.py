import sqlite3

import pytest

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from studio.store import Store
from studio.store.database import Database
from studio.workspace import Workspace


def test_settings_come_back_as_they_were_saved(tmp_path):
    changes = {"alphabet": "no\n  ŋ: *a #b ", "guidelines": "12", "languages": {"national": {"tag": "no"}}}
    settings = Settings().changed(changes | {"max_cost": 2.5, "voters": ["local"], "flex": True})
    Workspace(tmp_path).save_settings("book", settings)
    assert Workspace(tmp_path).settings("book") == settings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("modle: local", "modle"),
        ("order: rows\norder: columns", "line 2"),
        ("model: [", "line 1"),
        ("max_cost: -1", "max_cost"),
    ],
)
def test_a_mistake_in_the_settings_is_named(text, cause, tmp_path):
    space = Workspace(tmp_path)
    space.save_settings("book", Settings())
    (space.folder("book") / "settings.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(HeadwordError, match=f"settings.yaml.*{cause}"):
        space.settings("book")


def test_a_full_disk_damages_nothing(tmp_path):
    database = Database(tmp_path / "store.sqlite")
    database.query("INSERT INTO halts VALUES ('kept', 'fields', 'why')")
    database.query(f"PRAGMA max_page_count = {database.query('PRAGMA page_count')[0][0]}")
    with pytest.raises(HeadwordError, match="full"), database.transaction():
        database.query("DELETE FROM halts")
        database.query("INSERT INTO halts VALUES ('large', 'fields', ?)", "x" * 2**20)
    assert [row[0] for row in Database(database.path).query("SELECT dictionary FROM halts")] == ["kept"]
    assert database.query("PRAGMA integrity_check")[0][0] == "ok"


def test_a_store_from_a_later_release_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "store.sqlite").execute("PRAGMA user_version = 999")
    with pytest.raises(HeadwordError, match="newer Headword"):
        Database(tmp_path / "store.sqlite")


def test_an_unknown_format_is_refused_before_anything_is_exported(tmp_path, headword):
    outcome = headword(
        "export", "book", "--out", tmp_path / "out", "--format", "docx", "--workspace", tmp_path
    )
    assert outcome.code == 2 and "no format 'docx'" in outcome.err


def test_asking_about_a_workspace_creates_nothing(tmp_path, headword):
    for command in (["status"], ["status", "book"], ["export", "book", "--out", tmp_path / "out"]):
        assert headword(*command, "--workspace", tmp_path / "none").code == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [("Con", "Windows"), ("aux.1", "Windows"), ("SĀMOA", "spelling"), ("Sa\u0304moa", "spelling")],
)
def test_a_name_that_some_system_cannot_keep_apart_is_refused(name, cause, tmp_path):
    space = Workspace(tmp_path)
    Store(space, "Sāmoa").create("")
    with pytest.raises(HeadwordError, match=cause):
        space.check_new_name(name)
    space.check_new_name("Conibo")
    Store(space, name).create("")
    space.check_new_name(name)
