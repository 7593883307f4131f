import pytest

from converters.page_folder import record
from converters.page_folder.record import Record
from converters.text_files import write_file
from dictionary.errors import HeadwordError


def write(folder, *, stop_after=2):
    files = [folder / "a.txt", folder / "b.txt"]
    for path in files[:stop_after]:
        Record(folder, "export").write(path, "ours\n")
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


@pytest.mark.parametrize("replaced", [False, True])
def test_a_run_killed_around_a_write_leaves_no_edit_and_hides_none(tmp_path, monkeypatch, replaced):
    def killed(path, content):
        write_file(path if replaced else tmp_path / "lost", content)
        raise KeyboardInterrupt

    files = write(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(record, "write_file", killed)
        Record(tmp_path, "export").write(files[0], "newer")
    Record(tmp_path, "export").refuse_edits(files)
    for path in files:
        path.write_bytes(b"mine\n")
    with pytest.raises(HeadwordError, match=r"\(a.txt.*b.txt\)"):
        Record(tmp_path, "export").refuse_edits(files)


def test_putting_back_what_an_earlier_run_wrote_is_an_edit(tmp_path):
    files = write(tmp_path)
    Record(tmp_path, "export").write(files[0], "newer\n")
    files[0].write_bytes(b"ours\n")
    assert [Record(tmp_path, "export").is_ours(path) for path in files] == [False, True]


def test_commands_share_a_log_that_stays_short_and_outlives_a_torn_line(tmp_path):
    files, log = write(tmp_path), tmp_path / ".headword" / "written.jsonl"
    log.write_bytes(log.read_bytes() + b'\n["a.txt", {"0')
    for number in range(30):
        Record(tmp_path, "label").write(files[1], str(number))
    assert list(map(Record(tmp_path, "export").writer, files)) == ["export", "label"]
    assert Record(tmp_path, "export").files() == files[:1]
    assert log.read_bytes().count(b"\n") < 20
