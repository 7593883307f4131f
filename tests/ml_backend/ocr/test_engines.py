import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from converters.scans import open_source
from dictionary import markup
from dictionary.errors import HeadwordError
from dictionary.markup import Style
from dictionary.page import Origin, Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from evaluation.method import Method
from evaluation.transcripts.score import score_transcript
from headword.sample import FOLDER
from ml_backend.engines.local import LocalEngine
from ml_backend.engines.tesseract import TesseractEngine
from ml_backend.ocr.faces import tagged
from ml_backend.ocr.words import Word, as_spelled, reading_order
from tests.sheets import Sheet, read

LOCAL = LocalEngine(Settings())
needs_tesseract = pytest.mark.usefixtures("needs_tesseract")


def body(reply):
    return [markup.plain(line) for column in reply["columns"] for line in column]


def error(lines, true):
    return Levenshtein.distance("\n".join(lines), "\n".join(true)) / len("\n".join(true))


def born_digital(sheet, folder):
    return open_source(sheet.save(folder / "sheet.pdf"))[0].load()


def from_html(html, height=40):
    sheet = Sheet(320, height)
    sheet.page.insert_htmlbox(sheet.page.rect + (10, 8, -10, 0), html, css="* {font-family: serif}")  # noqa: RUF005
    return sheet


@pytest.fixture(scope="module")
def sample():
    """Drafts and their corrections."""
    with ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(lambda page: read(LOCAL, page.load()), open_source(FOLDER / "pages")))
    pairs = []
    for reply, gold in zip(replies, sorted(FOLDER.glob("gold/*.txt")), strict=True):
        header, footer = ("\n".join(reply[part]) for part in ("header", "footer"))
        transcript = Transcript.of(map("\n".join, reply["columns"]), header, footer)
        draft = Page(gold.stem, transcript, stage1=Origin("local", reply=json.dumps(reply)))
        pairs.append((draft, Transcript.of([gold.read_text("utf-8")])))
    return pairs


def score(draft, gold):
    return score_transcript("\n".join(gold.lines), "\n".join(draft.transcript.lines), Method())


def test_the_sample_is_drafted_well_but_leaves_something_to_correct(sample):
    for number, (draft, gold) in enumerate(sample, 1):
        assert (len(draft.transcript.header), len(draft.transcript.columns)) == (1, 2)
        assert draft.transcript.printed_number == str(number)
        assert (
            len(draft.transcript.lines)
            == len(gold.lines)
            == len(json.loads(draft.stage1.reply)["geometry"]["lines"])
        )
        assert 0 < score(draft, gold).gcer < 0.04
        assert score(draft, gold).markup_f1 > 0.8
    assert "<b>biṭa</b> <i>n.</i> small crab." in sample[0][0].transcript.lines


@pytest.mark.parametrize("count", [1, 3])
def test_a_few_lines_alone(count):
    sheet = Sheet(220, 8 + 13 * count)
    lines = sheet.column(4, 13, 210, count)
    reply = read(LOCAL, sheet.scan(skew=0.5))
    assert (body(reply), reply["header"], reply["footer"], reply["notes"]) == (lines, [], [], [])


def test_a_blank_page_has_no_lines():
    reply = read(LOCAL, Sheet().scan(100))
    assert (reply["columns"], reply["notes"], reply["geometry"]["lines"]) == ([], [], [])


def test_dots_below_and_raised_numbers_come_from_the_ink():
    sheet = from_html("karṇa<sup>2</sup> the ear, paṭa a cloth, 1296")
    assert body(read(LOCAL, sheet.scan(300))) == ["karṇa² the ear, paṭa a cloth, 1296"]


def test_a_loose_cedilla_is_no_dot_below():
    sheet = Sheet(120, 30).write(10, 18, "la facon de dire")
    sheet.page.draw_circle((10 + sheet.width("la fa") + 2.3, 19.8), 0.5, fill=(0, 0, 0), width=0)
    assert body(read(LOCAL, sheet.scan(300))) == ["la façon de dire"]


@pytest.mark.parametrize(
    "words", ["жилище человека, шалаш для людей", "जल नदी का पानी और समुद्र", "בית ספר גדול מאוד"]
)
def test_an_unknown_script_is_drafted_with_the_way_out(words):
    reply = read(LOCAL, from_html(f"a house {words}").scan(300))
    assert "house" in body(reply)[0]
    assert "tesseract:LANGS" in reply["notes"][1]["arguments"]["advice"]
    assert "LLM" in reply["notes"][1]["arguments"]["advice"]


def table():
    sheet = Sheet(300, 120)
    rows = [
        ("alo", "a mat that is", "natte"),
        ("", "  woven", ""),
        ("bemu", "to float", "flotter sur"),
        ("", "", "  la mer"),
    ]
    for number, row in enumerate([*rows, ("dali", "to dig", "creuser"), ("ehu", "ashes", "cendres")]):
        for x, cell in zip((20, 90, 200), row, strict=True):
            sheet.write(x, 25 + 13 * number, cell)
    return sheet


def test_by_rows_a_line_breaks_only_where_a_cell_wraps(tmp_path):
    engine = LocalEngine(Settings(order="rows"))
    rows = ["alo a mat that is", "woven natte", "bemu to float flotter sur", "la mer"]
    for scan in (table().scan(300), born_digital(table(), tmp_path)):
        assert body(read(engine, scan)) == [*rows, "dali to dig creuser", "ehu ashes cendres"]


def test_by_rows_a_speck_in_an_empty_cell_breaks_no_row():
    sheet = table()
    sheet.page.draw_circle((30, 61), 0.6, fill=(0, 0, 0))
    assert "bemu to float flotter sur" in body(read(LocalEngine(Settings(order="rows")), sheet.scan(300)))


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_text_layer_is_read_exactly(tmp_path, rotation):
    sheet = Sheet().write(40, 45, "<b>alo</b>").write(350, 45, "<i>two words</i>").centre(560, "12")
    columns = sheet.columns([36, 36, 9])
    if rotation:
        turned = Sheet(595, 420)
        turned.page.show_pdf_page(turned.page.rect, sheet.document, rotate=rotation)
        turned.page.set_rotation(rotation)
        sheet = turned
    reply = read(LOCAL, born_digital(sheet, tmp_path))
    assert (reply["header"], reply["columns"], reply["footer"]) == (
        ["<b>alo</b> <i>two words</i>"],
        columns,
        ["12"],
    )


def test_a_right_to_left_text_layer(tmp_path):
    lines = ["בית ספר big school גדול", "מים חיים 12 נהר"]
    sheet = from_html("".join(f'<div dir="rtl">{line}</div>' for line in lines), 60)
    assert body(read(LocalEngine(Settings(right_to_left=True)), born_digital(sheet, tmp_path))) == lines


def test_text_drawn_as_outlines_is_not_lost_to_a_text_layer(tmp_path):
    sheet = Sheet(200, 120)
    lines = sheet.column(20, 20, 160, 5)
    outlines = pymupdf.open("svg", sheet.page.get_svg_image().encode()).convert_to_pdf()
    sheet.document = pymupdf.open("pdf", outlines)
    sheet.page = sheet.document[0]
    scan = born_digital(sheet.write(20, 82.5, "real text"), tmp_path)
    assert scan.text_layer
    assert error(body(read(LOCAL, scan)), [*lines, "real text"]) < 0.02


@pytest.mark.parametrize(
    ("on_page", "right_to_left", "read_as"),
    [
        ("a אב 1 גד b 2", False, "a גד 1 אב b 2"),
        ("a 1 b אב 2 גד", True, "גד 2 אב a 1 b"),
        ("1 2", True, "2 1"),
    ],
)
def test_words_of_two_directions(on_page, right_to_left, read_as):
    assert reading_order(on_page.split(), on_page.split(), right_to_left) == read_as.split()


@given(st.lists(st.tuples(st.text("ac([]),.1", min_size=1), st.sampled_from([Style(n) for n in range(4)]))))
def test_tags_change_no_letter(words):
    texts = [text for text, _ in words]
    assert markup.plain(tagged(texts, [style for _, style in words])) == " ".join(texts)


@needs_tesseract
def test_tesseract_reads_columns_and_typefaces_from_two_threads(capfd):
    sheet = Sheet(300, 150)
    columns = sheet.columns([7, 7], y=20, left=20)
    sheet.write(20, 107.5, "<b>basket</b> <i>light</i> rain")
    engine, scan = TesseractEngine("eng", Settings()), sheet.scan(300, skew=1)
    with ThreadPoolExecutor(2) as pool:
        reply, again = pool.map(lambda _: read(engine, scan), range(2))
    assert reply == again
    assert error(body(reply), [*columns[0], "basket light rain", *columns[1]]) < 0.02
    assert reply["columns"][0][-1] == "<b>basket</b> <i>light</i> rain"
    assert capfd.readouterr() == ("", "")


@needs_tesseract
def test_a_missing_language_is_refused_when_the_engine_is_built(tmp_path, monkeypatch):
    with pytest.raises(HeadwordError, match=r"no model for xyz.*holds.*eng.*TESSDATA_PREFIX"):
        TesseractEngine("eng+xyz", Settings())
    with pytest.raises(HeadwordError, match="does not name languages"):
        TesseractEngine("../eng", Settings())
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(HeadwordError, match="no model for eng"):
        TesseractEngine("eng", Settings())
    (tmp_path / "eng.traineddata").write_bytes(b"half a download")
    with pytest.raises(HeadwordError, match="cannot load eng"):
        TesseractEngine("eng", Settings())


def test_missing_tesserocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "tesserocr", None)
    with pytest.raises(HeadwordError, match="needs the tesserocr package"):
        TesseractEngine("eng", Settings())


@pytest.mark.slow
def test_lanman_scan(data):
    folder = data / "scans" / "lanman"
    reply = read(LOCAL, open_source(folder / "lanman-p140-145.pdf", "4")[0].load())
    gold = markup.plain((folder / "p143.gold.txt").read_text("utf-8")).splitlines()
    assert error([*map(markup.plain, reply["header"]), *body(reply)], gold) < 0.07
    assert reply["notes"] == []


@pytest.mark.parametrize("name", ["yuanga", "japhug"])
def test_born_digital_books(data, name):
    folder = data / "born-digital" / name
    for page in open_source(folder / f"{name}.pdf", "1,5,11"):
        gold = markup.plain((folder / f"page-{page.id[-2:]}.gold.txt").read_text("utf-8")).splitlines()
        assert error(body(read(LOCAL, page.load())), gold) < 0.01


@pytest.mark.parametrize(
    ("on_page", "spelled"),
    [
        ([",1948", "12-\u05d1", "\u05d2\u05d1\u05d0"], ["1948,", "\u05d1-12", "\u05d0\u05d1\u05d2"]),
        (["see", "also", "12,", "\u05d1\u05d0"], ["see", "also", "12,", "\u05d0\u05d1"]),
    ],
)
def test_right_to_left_words_are_turned_into_their_spelling(on_page, spelled):
    assert [word.text for word in as_spelled([Word(text, 0, 0, 1) for text in on_page])] == spelled
