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
    "tex-accents": ["[t͡ʃan̩]", "[d̪am̥]"],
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


LINES = [
    "daru n. a canoe with one outrigger",
    "demo v. to carry on the shoulder",
    "dila n. the edge of a plot",
]


def three_lines(sheet=None, x=40):
    sheet = sheet or Sheet(300, 200)
    for row, line in enumerate(LINES):
        sheet.write(x, 60 + 12 * row, line)
    return sheet


def renamed(path, text, names):
    """A page of `text`, in a font that calls some of its letters by other `names`."""
    document = pymupdf.open()
    page, font = (
        document.new_page(width=300, height=100),
        pymupdf.Font(script=pymupdf.mupdf.UCDN_SCRIPT_LATIN),
    )
    page.insert_font("Village", fontbuffer=font.buffer)
    page.insert_text((20, 50), text, fontname="Village")
    letters = sorted(set(text))
    pairs = " ".join(
        f"<{font.has_glyph(ord(each)):04x}> <{ord(names.get(each, each)):04x}>" for each in letters
    )
    table = (
        f"1 begincodespacerange <0000> <ffff> endcodespacerange {len(letters)} beginbfchar {pairs} endbfchar"
    )
    names_xref = int(document.xref_get_key(page.get_fonts()[0][0], "ToUnicode")[1].split()[0])
    document.update_stream(names_xref, f"begincmap {table} endcmap".encode())
    document.save(path)
    return path


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("baŋa", {"ŋ": "N"}),
        ("baʈa", {"ʈ": "t"}),
        ("baχa", {"χ": "x"}),
        ("baḍa", {"ḍ": "∂"}),
        ("dɪnʊ", {"ɪ": "I", "ʊ": "U"}),
    ],
)
def test_an_old_font_is_caught_by_one_letter(transcribed, tmp_path, word, names):
    [page] = transcribed(renamed(tmp_path / "a.pdf", f"{word} some grown cakes", names))
    assert page.transcript.lines == (f"{word} some grown cakes",) and flagged(page) == [word]


def test_a_symbol_fonts_plain_letters_are_not_flagged(transcribed, tmp_path):
    names = {letter: chr(0xF000 + ord(letter)) for letter in "1abdel"} | {"ŋ": "\uf04e"}
    [page] = transcribed(renamed(tmp_path / "a.pdf", "baŋa 1 ladle", names))
    assert page.transcript.lines == ("baŋa 1 ladle",) and flagged(page) == ["baŋa"]


def test_the_lines_beside_a_large_initial_are_not_raised(transcribed, tmp_path):
    sheet = three_lines().write(26, 68, "2", 22)
    [page] = transcribed(sheet.save(tmp_path / "a.pdf"))
    assert page.transcript.text.replace("2", "").split() == " ".join(LINES).split()


def test_a_word_is_whole_though_its_baseline_wavers(transcribed, tmp_path):
    sheet, x = Sheet(300, 200), 20
    for text, y, size in (("puf", 50.4, 10), ("31", 46, 8), (" a note on a word", 50, 10)):
        sheet.write(x, y, text, size)
        x += sheet.width(text, size)
    assert transcribed(sheet.save(tmp_path / "a.pdf"))[0].transcript.lines == ("puf³¹ a note on a word",)


def test_only_a_rule_under_a_letter_or_two_is_part_of_the_spelling(transcribed, tmp_path):
    sheet = three_lines()
    sheet.page.insert_text((40, 100), "山水", fontname="china-s", fontsize=10)
    for left, right, y in (
        (40 + sheet.width("da"), 40 + sheet.width("dar"), 61.5),
        (10, 49, 75),
        (40, 50, 102),
    ):
        sheet.page.draw_line((left, y), (right, y), width=0.5)
    [page] = transcribed(sheet.save(tmp_path / "a.pdf"))
    assert page.transcript.lines == (LINES[0].replace("daru", "daṟu"), *LINES[1:], "山水")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("草稿", {"fontname": "china-s", "fontsize": 50}),
        ("DRAFT COPY", {"fontsize": 24, "morph": (pymupdf.Point(50, 85), pymupdf.Matrix(4))}),
    ],
)
def test_a_short_or_tilted_watermark_is_left_out(transcribed, tmp_path, text, options):
    sheet = three_lines()
    sheet.page.insert_text((50, 85), text, color=(0.8, 0.8, 0.8), **options)
    assert list(transcribed(sheet.save(tmp_path / "a.pdf"))[0].transcript.lines) == LINES


def test_a_white_heading_on_a_band_is_no_watermark_and_a_hairline_no_bold(transcribed, tmp_path):
    sheet = three_lines()
    sheet.page.draw_rect((30, 10, 200, 45), fill=0)
    sheet.page.insert_text((40, 38), "Plants", fontsize=30, color=1, render_mode=2, border_width=0.005)
    assert list(transcribed(sheet.save(tmp_path / "a.pdf"))[0].transcript.lines) == ["Plants", *LINES]


def test_a_picture_of_paper_is_no_scan_but_a_small_picture_with_its_ocr_is(tmp_path):
    paper, sheet = BytesIO(), Sheet(300, 200)
    Image.new("RGB", (300, 200), "ivory").save(paper, "PNG")
    sheet.page.insert_image(sheet.page.rect, stream=paper.getvalue())
    assert open_source(three_lines(sheet).save(tmp_path / "a.pdf"))[0].load().text_layer
    sheet = Sheet().write(40, 560, "From an archive")
    sheet.page.insert_image((0, 0, 300, 200), stream=three_lines().scan().data)
    sheet.page.insert_text((40, 60), LINES, render_mode=3)
    assert not open_source(sheet.save(tmp_path / "b.pdf"))[0].load().text_layer


def test_narrow_letters_with_full_width_names_are_plain_words(transcribed, tmp_path):
    sheet, x, text = Sheet(300, 200), 20, "a canoe and a hen"
    for letter in text:
        if letter != " ":
            sheet.page.insert_text((x, 50), chr(ord(letter) + 0xFEE0), fontname="china-s", fontsize=10)
        x += 5.6
    assert transcribed(sheet.save(tmp_path / "a.pdf"))[0].transcript.lines == (text,)


def test_a_space_in_tight_type_is_kept(transcribed, tmp_path):
    sheet, x = Sheet(300, 200), 20
    for letter in "uninhabited mountainside":
        sheet.write(x, 50, letter)
        x += sheet.width(letter) - 0.8
    assert transcribed(sheet.save(tmp_path / "a.pdf"))[0].transcript.lines == ("uninhabited mountainside",)
