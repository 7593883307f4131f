import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from converters import mudidi
from converters.page_folder import page_files, page_from_json, page_to_json, read_folder, write_page
from dictionary.book import join
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, NoteKind
from dictionary.page import Flag, Origin, Page, Span
from dictionary.transcript import Transcript
from headword.jobs.convert import convert

PAGE = Page(
    "p1",
    Transcript.of(["<b>aba</b> dog", "<b>ulu</b> swim"], "12", "foot"),
    spans=(Span(0, 3, "lx", "a"), Span(4, 7, "ge", "b"), Span(8, 11, "lx", "c"), Span(12, 16, "ge", "d")),
    flags=(Flag(2, 0, 3, NoteKind.TEXT(text="odd")),),
    stage1=Origin(corrected=True),
    stage2=Origin("local"),
)


@pytest.fixture
def folder(tmp_path):
    write_page(tmp_path / "in", join([PAGE])[0])
    return tmp_path / "in"


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8-sig", newline="\r\n")


def entries(folder):
    convert(folder, folder.parent / "out.jsonl")
    lines = (folder.parent / "out.jsonl").read_text(encoding="utf-8").splitlines()
    return {one["id"]: [field["value"] for field in one["fields"]] for one in map(json.loads, lines)}


@given(st.text(), st.text(st.characters(exclude_categories=())))
def test_json_is_lossless(text, reply):
    page = replace(join([PAGE])[0], notes=(NoteKind.TEXT(text=text),), stage1=Origin(reply=reply, cost=0.1))
    assert page_from_json(page_to_json(page).encode().decode()) == page


def test_the_json_has_version_draft_and_flags(folder):
    data = json.loads((folder / "p1.json").read_text(encoding="utf-8"))
    assert (data["version"], data["draft"]) == (1, True)
    assert data["flags"] == [{"line": 2, "start": 0, "end": 3, "reason": "odd"}]
    assert read_folder(folder) == join([PAGE])
    with pytest.raises(HeadwordError, match="version 2"):
        page_from_json(json.dumps(data | {"version": 2}))


def test_an_edited_txt_wins_and_keeps_layout_spans_and_ids(folder):
    before = entries(folder)
    edit(folder / "p1.txt", "aba</b> dog", "ába</b> dog\nadded")
    (page,) = read_folder(folder)
    assert page.transcript == Transcript.of(["<b>ába</b> dog\nadded", "<b>ulu</b> swim"], "12", "foot")
    assert page.flags == (Flag(3, 0, 3, NoteKind.TEXT(text="odd")),)
    after = entries(folder)
    assert list(after) == list(before)
    assert [values[0] for values in after.values()] == ["ába", "ulu"]


def test_an_edited_mdf_wins_even_through_another_folder_and_a_new_join(folder, tmp_path):
    before = list(entries(folder))
    edit(folder / "p1.mdf", "\\lx aba", "\\lx new\n\\ge eel\n\\lx abá")
    (tmp_path / "rules.yaml").write_text("", encoding="utf-8")
    convert(folder, tmp_path / "copy", rules=tmp_path / "rules.yaml")
    after = entries(tmp_path / "copy")
    assert list(after.values()) == [["new", "eel"], ["abá", "dog"], ["ulu", "swim"]]
    assert list(after)[1:] == before
    assert len(join(read_folder(tmp_path / "copy"))[0].entries) == 3
    assert (tmp_path / "copy/copy.mdf").exists()


def test_strays_and_whole_book_files_are_no_pages(tmp_path):
    names = (
        "p2.gold.txt p2.source.txt p2.model-labelled.mdf p10.txt README.txt notes.txt rules.yaml entries.tsv"
    )
    make(
        tmp_path,
        dict.fromkeys(f"{names} b1884.mdf b1884.txt b1884.lift .headword/p3.txt p4.json".split(), "x"),
    )
    make(tmp_path, {"vol2.mdf": "\\_sh v3.0\n"})
    found = page_files(tmp_path)
    assert list(found) == ["p2", "p10"]
    assert (found["p2"].txt.name, found["p2"].mdf) == ("p2.gold.txt", None)


def test_rewriting_removes_outdated_files(folder):
    write_page(folder, Page("p1", stage1=Origin(failure=FailureKind.BLOCKED(detail=""))))
    assert [path.name for path in folder.iterdir()] == ["p1.json"]


@pytest.mark.parametrize("page_id", ["../x", "/etc/x", "a\\b", "..", "C:x", "NUL", "p1.gold", "readme-1"])
def test_ids_stay_inside_the_folder(tmp_path, page_id):
    write_page(tmp_path / "in", replace(PAGE, id=page_id))
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {tmp_path / "in"}
    assert [page.id for page in read_folder(tmp_path / "in")] == [page_id]


def test_fields_before_the_first_headword_join_the_page_before_or_are_named(tmp_path):
    make(tmp_path / "in", {"p1.mdf": "\\lx a", "p2.mdf": "\\ge more\n\\lx b", "p4.mdf": "\\ge lost\n\\lx c"})
    assert list(entries(tmp_path / "in").values()) == [["a", "more"], ["b"], ["c"]]
    assert list(convert(tmp_path / "in", tmp_path / "a.mdf").loose_text) == ["p4"]


def test_convert_overwrites_neither_its_input_nor_an_edit(folder, tmp_path):
    for source, out in ((folder, folder), (folder, folder / "p1.mdf"), (folder / "p1.mdf", folder)):
        with pytest.raises(HeadwordError, match="never overwritten"):
            convert(source, out)
    convert(folder, tmp_path / "copy")
    convert(folder, tmp_path / "copy")
    edit(tmp_path / "copy/p1.txt", "dog", "hound")
    with pytest.raises(HeadwordError, match="edited"):
        convert(folder, tmp_path / "copy")


def test_an_export_names_what_nobody_reviewed(tmp_path, headword):
    def task(name, **annotation):
        result = [{"from_name": "left_text", "type": "textarea", "value": {"text": [f"text of {name}"]}}]
        return {"id": 1, "data": {"image": f"{name}.png"}, "annotations": [{"result": result, **annotation}]}

    make(
        tmp_path, {"a.json": json.dumps([task("p1")]), "b.json": json.dumps([task("p2", was_cancelled=True)])}
    )
    result = headword("convert", tmp_path / "a.json", tmp_path / "b.json", "--out", tmp_path / "out")
    assert "unreviewed or skipped: p2" in result.out
    assert [page.transcript.lines for page in read_folder(tmp_path / "out")] == [("text of p1",)]
    make(tmp_path, {"c.csv": '"annotation_id","image"\n1,p1.png\n'})
    assert "JSON" in headword("convert", tmp_path / "c.csv", "--out", tmp_path / "c").err


def test_the_mudidi_dataset_and_its_runs(tmp_path):
    tsv = "column_id\tline_number\ttext\nright\t1\tb\nleft\t1\ta\nheader\t\t7\n"
    make(
        tmp_path / "dictionaries/Na-English",
        {
            "Dictionary pages/page_3.png": "",
            "Alphabet list/alphabet.txt": "a ŋ",
            "dictionary_languages.yaml": "source: {language: Na}\ntargets: [{language: English}]",
            "Stage 1 Gold OCR/page_3/page_3_stage1_GOLD_flat.txt": "7\na\nb\n",
            "Stage 1 Gold OCR/page_3/page_3_stage1_GOLD.tsv": tsv,
            "Stage 2 MDF file/page_3/page_3.mdf.txt": "\\lx a",
            "Stage 2 Gold Cheat Sheet/parse-rules.json": "{}",
        },
    )
    (one,) = mudidi.dictionaries(tmp_path)
    assert (one.name, one.settings.alphabet, one.rules.name) == ("Na-English", "a ŋ", "parse-rules.json")
    (page,) = read_folder(one.folder)
    assert (page.id, page.transcript, page.entries[0].headword) == ("page_3", Transcript.of("ab", "7"), "a")
    make(tmp_path / "run", {"stage-1/flash/page_3/page_3_stage1.tsv": tsv})
    assert read_folder(tmp_path / "run")[0].stage1.corrected is False
