"""Page folders as version 0.2.0 wrote them from the sample book, with a stand-in for the model.

`transcribed`: page 2's .txt was edited and page 3 failed. `labelled`: page 1's .mdf and page 2's .txt were
edited. `converted` is what 0.2.0 made of `labelled`.
"""

import json
import shutil
from pathlib import Path

import pytest

from converters.page_folder.record import Record
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from headword import sample
from headword.jobs.convert import convert
from headword.jobs.label import label
from headword.jobs.transcribe import transcribe
from tests.providers import server  # noqa: F401

# ruff: noqa: F811 - the imported fixture is named again as an argument

RELEASED = Path(__file__).parents[1] / "released" / "page-folders-0.2.0"
FIRST, SECOND, THIRD = PAGES = ["page-0001", "page-0002", "page-0003"]


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "old")


def text(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", [".txt", ".mdf"])
@pytest.mark.parametrize("name", ["labelled", "converted"])
def test_they_convert_to_the_same_text_and_mdf(old, name, suffix):
    convert(old / name, old / f"book{suffix}")
    assert text(old / f"book{suffix}") == text(RELEASED / "converted" / f"converted{suffix}")


def test_transcribe_knows_its_drafts_from_edits_and_pays_for_nothing(old, server):
    folder, scans, settings = old / "transcribed", sample.FOLDER / "pages", Settings(model="openai")
    result = transcribe(scans, folder, settings)
    assert (result.kept, result.other_model, list(result.failed)) == ([FIRST, SECOND], [], [THIRD])
    assert transcribe(scans, folder, settings, learn_from=folder).drafted == [FIRST]
    assert "outcomes" in json.loads(text(folder / f"{FIRST}.json"))
    assert text(folder / f"{SECOND}.txt") == text(RELEASED / "transcribed" / f"{SECOND}.txt")
    assert not server.seen

    server.answer = lambda seen: json.dumps({"header": [], "columns": [["ñāla n. eel"]], "footer": []})
    assert transcribe(scans, folder, settings, retry_failed=True).drafted == [THIRD]


def test_label_knows_its_drafts_from_edits(old):
    folder = old / "labelled"
    (old / "in").mkdir()
    for page in PAGES:
        (old / "in" / f"{page}.txt").write_text("<b>aba</b> <i>n.</i> water.\n", encoding="utf-8")
    assert Record(folder, "label").is_ours(folder / "rules.yaml")
    result = label(old / "in", folder)
    assert (result.kept, result.drafted) == ([FIRST, SECOND], [THIRD])
    assert "heard in the north" in text(folder / f"{FIRST}.mdf")
    assert text(folder / f"{SECOND}.txt") == text(RELEASED / "labelled" / f"{SECOND}.txt")


def test_convert_replaces_its_own_files_and_no_edit(old):
    edited = shutil.copytree(old / "converted", old / "copy" / "converted")
    convert(old / "labelled", old / "converted")
    (edited / f"{THIRD}.mdf").write_text("\\lx mine\n", encoding="utf-8")
    with pytest.raises(HeadwordError, match=rf"\({THIRD}.mdf\)"):
        convert(old / "labelled", edited)
