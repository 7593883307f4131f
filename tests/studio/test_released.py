"""What a release stored opens whole. Each file in `released` was written by one, against the stand-in."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import headword
from studio.workspace import Workspace

RELEASED = Path(__file__).with_name("released")


def rows(path):
    with closing(sqlite3.connect(path)) as store:
        tables = [name for (name,) in store.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {table: store.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


@pytest.mark.parametrize("dump", sorted(RELEASED.glob("*.sql")), ids=lambda path: path.stem)
def test_an_earlier_workspace_keeps_every_row_and_exports_as_it_did(dump, tmp_path):
    space = Workspace(tmp_path / "workspace")
    space.folder("Book").mkdir(parents=True)
    shutil.copy(RELEASED / "settings.yaml", space.folder("Book"))
    with closing(sqlite3.connect(store := space.path / "store.sqlite")) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
    before = rows(store)

    result = headword.export(space.path, "Book", tmp_path / "out", offline=True)
    assert result.to_recheck == ["page-0002"] and list(result.left_out) == ["page-0003"]
    assert (tmp_path / "out" / "Book.mdf").read_bytes() == dump.with_suffix(".mdf").read_bytes()
    assert rows(store) == before
