"""A PDF's own text, as `headword transcribe` drafts it."""

import unicodedata
from io import BytesIO
from pathlib import Path

import pymupdf
import pytest
from PIL import Image

from converters.inputs import read_pages
from converters.scans import open_source
from dictionary import markup
from dictionary.outcomes import FlagKind, NoteKind
from tests.sheets import Sheet

CASES = Path(__file__).with_name("pdf_cases")
FROM_THE_IMAGE = {
    "tipa-letters": ["[baŋɪ]", "[ʃəbɔ]"],
    "type3-ligatures-dropped": ["fila", "flat", "fish", "shuffle", "off", "fibres"],
}


@pytest.fixture
def transcribed(headword, tmp_path):
    def run(pdf, *options):
        outcome = headword("transcribe", pdf, "--out", tmp_path / "out", *options)
        assert outcome.code == 0, outcome.err
        return read_pages(tmp_path / "out", drafts=True)

    return run


def flagged(page):
    return [markup.plain(page.transcript.lines[flag.line])[flag.start : flag.end] for flag in page.flags]


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.pdf")))
def test_what_is_printed_is_read(transcribed, name):
    [page] = transcribed(CASES / f"{name}.pdf", *["--right-to-left"] * (name == "rtl-punctuation"))
    expected = unicodedata.normalize("NFC", (CASES / f"{name}.txt").read_text(encoding="utf-8"))
    assert list(page.transcript.lines) == expected.splitlines()
    assert flagged(page) == FROM_THE_IMAGE.get(name, [])
    assert all(flag.reason.kind is FlagKind.READ_FROM_IMAGE for flag in page.flags)


def test_a_line_knows_its_type_and_its_box_holds_all_its_ink(transcribed, tmp_path):
    sheet = Sheet(300, 200).write(20, 50, "<b>Égypte</b>").write(55, 50, "a land")
    sheet.page.insert_text((90, 50), "pays", fontname="helv", fontsize=9, color=(1, 0, 0))
    [line] = transcribed(sheet.save(tmp_path / "a.pdf"))[0].geometry.lines
    assert [(run.start, run.size, run.colour) for run in line.runs] == [
        (0, 10, ""),
        (7, 10, ""),
        (14, 9, "#ff0000"),
    ]
    assert len({run.font for run in line.runs}) == 3
    image = Image.open(BytesIO(open_source(tmp_path / "a.pdf")[0].load().data))
    _, top, _, bottom = image.convert("L").point(lambda grey: grey < 128).getbbox()
    assert 0 <= top - line.top < 8 and 0 <= line.bottom - bottom < 8


@pytest.mark.slow
def test_an_admin_can_have_a_pdf_read_as_images(transcribed):
    [page] = transcribed(CASES / "faux-bold-lost.pdf", "--no-pdf-text")
    assert "a trap for eels" in page.transcript.text and not any(line.runs for line in page.geometry.lines)


def test_a_readers_comments_and_underlines_are_no_part_of_the_text(transcribed, tmp_path):
    sheet = Sheet(300, 200).write(20, 50, "bata n. a stone")
    sheet.page.add_freetext_annot((100, 40, 200, 60), "check this")
    sheet.page.add_underline_annot(pymupdf.Rect(29, 42, 33, 52))
    assert transcribed(sheet.save(tmp_path / "a.pdf"))[0].transcript.lines == ("bata n. a stone",)


def test_a_gap_between_chinese_words_is_a_space(transcribed, tmp_path):
    sheet = Sheet(300, 200).write(20, 65, "a hill and a stream")
    for x, word in ((20, "山"), (36, "水火"), (63, "木")):
        sheet.page.insert_text((x, 50), word, fontname="china-s")
    assert transcribed(sheet.save(tmp_path / "a.pdf"))[0].transcript.lines[0] == "山 水火 木"


@pytest.mark.parametrize("counts", [[2, 2], [30, 2]])
def test_a_last_column_of_two_lines_is_a_column(transcribed, tmp_path, counts):
    sheet = Sheet(seed=2)
    columns = [[f"{sheet.prose(120)} n." for _ in range(count)] for count in counts]
    for x, column in zip((40, 52 + max(map(sheet.width, columns[0]))), columns, strict=True):
        for row, line in enumerate(column):
            sheet.write(x, 70 + 12.5 * row, line)
    [page] = transcribed(sheet.save(tmp_path / "a.pdf"))
    assert list(map(list, page.transcript.columns)) == columns


def test_a_picture_does_not_cost_a_page_its_own_text(transcribed, tmp_path):
    sheet, pictured = Sheet(), Sheet(300, 200)
    lines = sheet.column(40, 70, 300, 6)
    pictured.columns([12], y=30)
    sheet.page.insert_image((40, 200, 280, 360), stream=pictured.scan().data)
    [page] = transcribed(sheet.save(tmp_path / "a.pdf"))
    assert list(page.transcript.lines) == lines and page.notes[0].kind is NoteKind.TOO_FEW_LINES
