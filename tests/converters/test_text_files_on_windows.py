"""Windows replaces no file that is open. These tests stand in for that refusal on any system."""

import sys
from pathlib import Path

import pytest

from converters import text_files
from dictionary.errors import HeadwordError


@pytest.fixture
def held(tmp_path, monkeypatch):
    """A file that is open elsewhere for this many tries."""

    def hold(tries):
        refusals, replace = iter(range(tries)), Path.replace

        def refusing(partial, target):
            if next(refusals, None) is not None:
                raise PermissionError(13, "Access is denied")
            return replace(partial, target)

        monkeypatch.setattr(Path, "replace", refusing)
        monkeypatch.setattr(sys, "platform", "win32")
        monkeypatch.setattr(text_files.time, "sleep", lambda seconds: None)
        (tmp_path / "book.csv").write_bytes(b"old")
        return tmp_path / "book.csv"

    return hold


def test_a_passing_reader_is_waited_for(held):
    text_files.write_file(path := held(2), "new")
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_named_and_kept(held, tmp_path):
    with pytest.raises(HeadwordError, match=r"book\.csv.*another program"):
        text_files.write_file(held(99), "new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
