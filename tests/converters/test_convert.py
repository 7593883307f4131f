import json
import shutil

import pytest
from lxml import etree

from converters import mdf
from converters.page_folder import page_files, write_page
from converters.writers import SUFFIXES
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind
from dictionary.page import Origin, Page, Span
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword import sample
from headword.jobs.convert import convert
from label_configs.codec import fields, transcript
from tests.labelled import write_book

WRITERS = [suffix for suffix in SUFFIXES if suffix != ".pdf"]
GOLD = sample.FOLDER / "gold"
PAGES = ["page-0001", "page-0002", "page-0003"]


def text(path):
    return path.read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("name", ["book", "lanman1884", "page-1884"])
def test_a_folder_has_the_whole_book_beside_its_pages(tmp_path, name):
    convert(GOLD, tmp_path / name)
    copy = shutil.copytree(tmp_path / name, tmp_path / "renamed")
    assert text(copy / f"{name}.txt") == "".join(text(GOLD / f"{page}.txt") for page in PAGES)
    assert len(mdf.parse(text(copy / f"{name}.mdf")).entries) == convert(GOLD, tmp_path / "a.mdf").entries
    assert list(page_files(copy)) == PAGES


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_book_written_into_its_folder_is_no_page_but_one_added_by_hand_is(tmp_path, suffix):
    convert(GOLD, tmp_path)
    convert(tmp_path, tmp_path / f"v2{suffix}")
    (tmp_path / "preface-1.txt").write_text("typed by hand\n", encoding="utf-8")
    assert list(page_files(tmp_path)) == [*PAGES, "preface-1"]


@pytest.mark.parametrize("name", ["out.mdf", "out.txt"])
def test_an_edit_of_the_whole_book_is_not_overwritten(tmp_path, name):
    convert(GOLD, tmp_path / "out")
    (tmp_path / "out" / name).write_text("\\lx corrected\n", encoding="utf-8")
    with pytest.raises(HeadwordError, match=name):
        convert(GOLD, tmp_path / "out")
    assert text(tmp_path / "out" / name) == "\\lx corrected\n"
    convert(GOLD, tmp_path / "out", overwrite=True)
    assert "corrected" not in text(tmp_path / "out" / name)


def test_a_folder_of_transcripts_alone_reads_back_as_its_pages(tmp_path):
    write_page(tmp_path / "in", Page("p1", Transcript.of(["aba dog"])))
    convert(tmp_path / "in", tmp_path / "run2")
    assert list(page_files(tmp_path / "run2")) == ["p1"]


def test_a_book_named_like_its_only_page_is_not_read_twice(tmp_path):
    (tmp_path / "dict1.mdf").write_text("\\lx a\n", encoding="utf-8")
    convert(tmp_path / "dict1.mdf", tmp_path / "dict2")
    assert convert(tmp_path / "dict2", tmp_path / "a.lift").entries == 1


def task(page, kind, *, skipped=False):
    codec = transcript if kind == "transcript" else fields
    data = {"kind": kind, "page": page.id, "round": 1, "transcript": fields.text_data(page.transcript)}
    return {"data": data, "annotations": [{"result": codec.encode(page), "was_cancelled": skipped}]}


def test_two_exports_make_one_book_with_the_later_transcript(tmp_path, headword):
    spans = Span(0, 3, "lx", "a"), Span(4, 7, "ge", "b")
    first, second = (Page(name, Transcript.of(["aba dog"]), spans=spans) for name in ("p1", "p2"))
    retyped = Page("p1", Transcript.of(["abá dog"]))
    exports = {
        tmp_path / "fields.json": [task(first, "fields"), task(second, "fields")],
        tmp_path / "texts.json": [task(retyped, "transcript"), task(second, "transcript", skipped=True)],
    }
    for path, tasks in exports.items():
        path.write_text(json.dumps(tasks), encoding="utf-8")
    result = json.loads(headword("convert", *exports, "--out", tmp_path / "a.mdf", "--json").out)
    assert result["left_out"] == {"p2": "unreviewed or skipped"}
    assert text(tmp_path / "a.mdf").endswith("\n\\lx abá\n\\ge dog\n\\st incomplete\n")


def test_every_sense_of_a_draft_has_the_status_in_lift(tmp_path):
    entries = mdf.parse("\\lx a\n\\sn 1\n\\ge b\n\\sn 2\n\\ge c\n\\se d\n\\ge e").entries
    write_book([Page("p1", entries=entries, stage2=Origin("local"))], tmp_path / "a.lift", Settings(), "t")
    assert etree.parse(tmp_path / "a.lift").xpath("//sense/trait[@name='status']/@value") == ["draft"] * 3


def test_a_failed_page_is_named_and_sets_the_exit_status(tmp_path, headword):
    write_page(tmp_path / "in", Page("p1", Transcript.of(["aba dog"])))
    write_page(tmp_path / "in", Page("p2", stage1=Origin("local", failure=FailureKind.BLOCKED(detail=""))))
    result = headword("convert", tmp_path / "in", "--out", tmp_path / "a.txt")
    assert (result.code, text(tmp_path / "a.txt")) == (1, "aba dog\n")
    assert "failed: blocked: p2" in result.out


def test_a_book_with_no_entries_is_a_valid_empty_file(tmp_path):
    for suffix in WRITERS:
        write_book([], tmp_path / f"a{suffix}", Settings(), "t")
    assert text(tmp_path / "a.txt") == text(tmp_path / "a.jsonl") == ""
    assert mdf.parse(text(tmp_path / "a.mdf")).entries == ()
    assert etree.parse(tmp_path / "a.lift").findall("entry") == []
    assert text(tmp_path / "a.csv").count("\n") == 1
    assert (
        json.loads(etree.HTML(text(tmp_path / "a.html")).findtext(".//script[@id='data']"))["entries"] == []
    )


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_is_replaced_only_if_we_wrote_it_and_nobody_edited_it(tmp_path, suffix):
    out = tmp_path / f"mine{suffix}"
    for _ in ("made elsewhere", "edited"):
        out.write_text("a year's work", encoding="utf-8")
        with pytest.raises(HeadwordError, match=r"mine\..*--overwrite"):
            convert(GOLD, out)
        assert text(out) == "a year's work"
        convert(GOLD, out, overwrite=True)
        convert(GOLD, out)


@pytest.mark.parametrize("others", [[], ["appendix1"]])
def test_files_named_by_letter_are_all_read(tmp_path, others):
    names = [*"abcdefghijklmnopqrstuvwxyz", *others]
    for name in names:
        (tmp_path / f"{name}.mdf").write_text(f"\\lx {name}\n", encoding="utf-8")
    assert sorted(convert(tmp_path, tmp_path / "out/all.lift").pages) == sorted(names)


@pytest.mark.parametrize("copy", ["{} - Copy", "{} (1)", "Copy of {}", "{} - Másolat", "{}_old", "{} copy 2"])
@pytest.mark.parametrize("suffixes", [[".mdf"], [".mdf", ".txt", ".json"]])
def test_a_copy_of_a_page_is_no_page_and_is_named(tmp_path, headword, copy, suffixes):
    convert(GOLD, folder := tmp_path / "pages")
    for suffix in suffixes:
        shutil.copy(folder / f"page-0001{suffix}", folder / (copy.format("page-0001") + suffix))
    (folder / "page-0002-left.txt").write_text("another page\n", encoding="utf-8")
    (folder / "extra.sfm").write_text("\\lx a\n", encoding="utf-8")
    result = convert(folder, tmp_path / "a.mdf")
    assert result.pages == [*PAGES[:2], "page-0002-left", PAGES[2]]
    assert len(result.passed_over) == len(suffixes) + 1
    for command in (("convert", folder, "--out", tmp_path / "a.mdf"), ("check", folder)):
        printed = headword(*command).out
        assert f"{copy.format('page-0001')}.mdf" in printed
        assert "extra.sfm" in printed


@pytest.mark.parametrize("suffix", [".lift", ".jsonl"])
def test_a_page_that_was_converted_alone_is_still_a_page(tmp_path, suffix):
    gold = shutil.copytree(GOLD, tmp_path / "gold")
    convert(gold / "page-0003.mdf", gold / f"page-0003{suffix}")
    assert list(page_files(gold)) == PAGES

    for letter in "abc":
        (tmp_path / f"{letter}.mdf").write_text(f"\\lx {letter}\n\\ps n\n\\ge thing\n", encoding="utf-8")
    convert(tmp_path / "a.mdf", tmp_path / f"a{suffix}")
    assert list(page_files(tmp_path)) == ["a", "b", "c"]


def test_a_whole_book_is_known_by_its_lift_file_without_the_record(tmp_path):
    convert(GOLD, tmp_path / "page-1884", formats=["lift"])
    copy = shutil.copytree(
        tmp_path / "page-1884", tmp_path / "copy", ignore=shutil.ignore_patterns(".*", "*.json")
    )
    assert list(page_files(copy)) == PAGES


def test_an_edit_of_the_whole_book_is_named_as_not_read(tmp_path):
    convert(GOLD, tmp_path / "out")
    assert convert(tmp_path / "out", tmp_path / "a.lift").passed_over == []
    book = tmp_path / "out" / "out.mdf"
    book.write_text(text(book) + "\\st restricted\n", encoding="utf-8")
    assert convert(tmp_path / "out", tmp_path / "a.lift").passed_over == [str(book)]


def test_a_folder_of_toolbox_files_is_told_to_name_them(tmp_path):
    (tmp_path / "a.sfm").write_text("\\lx a\n", encoding="utf-8")
    with pytest.raises(HeadwordError, match=r"Name its MDF files, such as .*a\.sfm"):
        convert(tmp_path, tmp_path / "out" / "a.lift")


def test_the_placeholder_tag_is_named_when_only_the_glosses_have_a_tag(tmp_path, headword):
    done = headword("convert", GOLD, "--out", tmp_path / "a.lift", "--language", "national=French:fr")
    assert "placeholder language tag" in done.err
