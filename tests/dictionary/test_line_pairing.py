import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from converters.page_folder import page_from_json, page_to_json, read_folder, write_page
from dictionary.geometry import Geometry, PrintedLine, TypeRun
from dictionary.line_pairing import pair_lines, paired
from dictionary.page import Page
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.ocr.line_boxes import find_print
from tests.sheets import Sheet

LINES = ("<b>aba</b> water of the river", "and of the sea", "<b>beni</b> a small house", "<b>doro</b> yam")
READ = Geometry(
    400,
    300,
    tuple(PrintedLine(10, 20 * n, 10 + 8 * len(line), 20 * n + 15) for n, line in enumerate(LINES)),
    is_read=True,
)


def tops(geometry):
    return [line and line.top // 20 for line in geometry.lines]


@pytest.mark.parametrize("skew", [0, 2])
def test_a_reading_without_boxes_is_paired_with_the_print(skew):
    sheet = Sheet()
    left, right = sheet.columns([30, 20])
    geometry = find_print(sheet.scan(skew=skew), Settings())
    printed = [line for _, line in geometry.unpaired]
    assert list(paired(geometry, (), left + right).lines) == printed
    assert list(paired(geometry, (), left[:8]).lines) == printed[:8]
    short = min(range(30), key=lambda index: len(left[index]))
    skipping = paired(geometry, (), left[:short] + left[short + 1 :] + right)
    assert skipping.unpaired == ((short, printed[short]),)
    assert {round(line.indent / 2) for line in printed} == {0, 1} and printed[0].indent < 0.5
    assert printed[0].slope == pytest.approx(-skew / 57, abs=0.004)


def test_boxes_are_in_pixels_of_the_scan_also_from_right_to_left():
    sheet = Sheet()
    sheet.columns([30, 20])
    file = io.BytesIO()
    ImageOps.mirror(sheet.image(dpi=400)).save(file, "PNG")
    geometry = find_print(Scan("p", file.getvalue()), Settings(right_to_left=True))
    first = geometry.unpaired[0][1]
    assert (geometry.width, geometry.height) == Image.open(file).size
    assert (first.right * 72 / 400, first.bottom * 72 / 400) == pytest.approx((420 - 40, 71), abs=2)
    assert first.indent < 0.5


def test_lines_keep_their_print_when_they_are_corrected_moved_or_typed_again():
    moved = (LINES[2], "<b>doŋo</b> yam", LINES[0], LINES[1])
    assert tops(paired(READ, LINES, moved)) == [2, 3, 0, 1]
    without = paired(READ, LINES, (LINES[0], *LINES[2:]))
    assert tops(without) == [0, 2, 3]
    assert paired(without, (LINES[0], *LINES[2:]), LINES) == READ
    assert tops(paired(READ, LINES, (*LINES[:2], "an invented line of text", *LINES[2:]))) == [
        0,
        1,
        None,
        2,
        3,
    ]


def test_the_type_of_a_line_moves_with_its_letters():
    runs = (TypeRun(0, 3, "Bold"), TypeRun(4, 9, "Roman", colour="#0000ff"))
    geometry = Geometry(9, 9, (PrintedLine(0, 0, 9, 9, runs=runs),), is_read=True)
    [line] = paired(geometry, ["<b>aba</b> water"], ["<b>ʔabaa</b> water"]).lines
    assert line.runs[0].start == 0 and line.runs[1] == replace(runs[1], start=6, end=11)


def test_geometry_is_in_the_json_and_follows_an_edit_of_the_text_file(tmp_path):
    page = Page("p", Transcript(columns=(LINES,)), geometry=READ)
    assert page_from_json(page_to_json(page)) == page
    write_page(tmp_path, page)
    (tmp_path / "p.txt").write_text("\n".join(LINES[1:]), "utf-8")
    [edited] = read_folder(tmp_path)
    assert tops(edited.geometry) == [1, 2, 3]
    assert page_from_json(page_to_json(edited)).geometry == edited.geometry


@given(
    st.lists(st.text(max_size=20), max_size=8),
    st.lists(st.tuples(st.integers(0, 99), st.text(max_size=9)), max_size=8),
)
def test_no_print_is_given_twice(texts, printed):
    for readings in ((), [text for _, text in printed]):
        partners = pair_lines(texts, [length for length, _ in printed], readings)
        given_print = [at for at in partners if at is not None]
        assert len(partners) == len(texts) and len(set(given_print)) == len(given_print)
        assert set(given_print) <= set(range(len(printed)))
