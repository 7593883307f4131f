import subprocess
import sys

import pytest

from converters.page_folder.record import Record
from dictionary.errors import HeadwordError


def write(folder, *, stop_after=2):
    files = [folder / "a.txt", folder / "b.txt"]
    with Record(folder, "export").writing() as put:
        for path in files[:stop_after]:
            put(path, "ours\n")
        if stop_after < len(files):
            raise KeyboardInterrupt
    return files


def test_saving_again_with_other_line_ends_is_no_edit(tmp_path):
    files = write(tmp_path)
    files[0].write_bytes(b"\xef\xbb\xbfours\r\n")
    files[1].write_bytes(b"mine\n")
    with pytest.raises(HeadwordError, match=r"\(b.txt\)"):
        Record(tmp_path, "export").refuse_edits(files)


def test_an_edit_after_an_interrupted_run_is_noticed(tmp_path):
    files = write(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, stop_after=1)
    Record(tmp_path, "export").refuse_edits(files)
    files[1].write_bytes(b"mine\n")
    with pytest.raises(HeadwordError, match=r"\(b.txt\)"):
        Record(tmp_path, "export").refuse_edits(files)


def test_an_edit_that_an_interrupted_run_did_not_reach_stays_one(tmp_path):
    files = write(tmp_path)
    for path in files:
        path.write_bytes(b"mine\n")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, stop_after=1)
    with pytest.raises(HeadwordError, match=r"\(b.txt\)"):
        Record(tmp_path, "export").refuse_edits(files)


KILLED = """
import os, pathlib, sys
from converters.page_folder.record import Record
with Record(folder := pathlib.Path(sys.argv[1]), "export").writing() as put:
    put(folder / "a.txt", "newer")
    os._exit(9)
"""


def test_an_edit_after_a_killed_run_is_noticed(tmp_path):
    files = write(tmp_path)
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=False).returncode == 9
    Record(tmp_path, "export").refuse_edits(files)
    for path in files:
        path.write_bytes(b"mine\n")
    with pytest.raises(HeadwordError, match=r"\(a.txt.*b.txt\)"):
        Record(tmp_path, "export").refuse_edits(files)
