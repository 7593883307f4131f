"""Curled pages, shadowed edges, word lists, narrow gutters, odd running heads and tall scripts."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from dictionary.settings import Settings
from ml_backend.ocr.boxes import Boxes
from ml_backend.ocr.cropping import column_scans
from ml_backend.ocr.line_boxes import find_print
from ml_backend.ocr.lines import find_lines
from ml_backend.ocr.survey import Survey
from tests.ml_backend.ocr.test_layout import counts, headed, inked_lines
from tests.sheets import Sheet, scanned


def curled(image):
    """Near the right edge, the top lines rise and the bottom lines fall."""
    y, x = np.mgrid[: image.height, : image.width].astype(np.float32)
    y += (x / image.width - 0.55).clip(0) ** 2 * 450 * (1 - 2 * y / image.height)
    return Image.fromarray(cv2.remap(np.asarray(image), x, y, cv2.INTER_LINEAR, borderValue=255))


def test_lines_that_curl_into_the_fold():
    sheet = Sheet().write(40, 55, "abeng").write(360, 55, "dolu")
    sheet.columns([36, 36], y=80)
    scan = scanned(curled(sheet.image()))
    assert counts(scan) == [1, 36, 36, 0]
    assert inked_lines(column_scans(Survey(scan, Settings()))[1]) == 36
    _, head = find_print(scan, Settings()).unpaired[0]
    assert head.top == pytest.approx(
        np.flatnonzero((np.asarray(curled(sheet.image())) < 99).any(axis=1))[0], abs=3
    )


@pytest.mark.parametrize("skew", [0, 1.3])
def test_a_wide_gap_does_not_bend_the_rows_of_a_table(skew):
    sheet = Sheet()
    for row in range(36):
        sheet.write(30, 70 + 12.5 * row, sheet.prose(60)).write(270, 70 + 12.5 * row, sheet.prose(120))
    assert counts(sheet.scan(skew=skew), order="rows") == [0, 36, 0]


def test_the_shadow_of_the_books_edge_is_not_print_but_a_note_in_the_margin_is():
    sheet = headed().write(5, 195, "note")
    sheet.columns([36, 36])
    image, chance = sheet.image(), np.random.default_rng(1)
    draw = ImageDraw.Draw(image)
    for x, y, width, height in chance.uniform((1095, 0, 1, 1), (1150, image.height, 4, 7), (2200, 4)):
        draw.ellipse((x, y, x + width, y + height), fill=0)
    assert counts(scanned(image)) == [1, 36, 36, 1]
    lines = [line for _, line in find_print(scanned(image), Settings()).unpaired]
    assert min(line.left for line in lines) < 20
    assert max(line.right for line in lines) < 1090


@pytest.mark.parametrize("seed", range(3))
def test_a_word_list_in_two_ragged_columns(seed):
    sheet = headed(seed=seed)
    for x in (40, 217):
        for row in range(36):
            sheet.write(
                x, 70 + 12.5 * row, sheet.prose(160 if row % 12 == 5 else sheet.random.uniform(30, 125))
            )
    assert counts(sheet.scan()) == [1, 36, 36, 1]


def justified(sheet, x, rows, width):
    for row in rows:
        text = sheet.prose(width + 60).replace(" ", "")
        while sheet.width(text) > width:
            text = text[:-1]
        sheet.write(x + width - sheet.width(text), 70 + 12.5 * row, text)


def test_a_column_with_columns_of_its_own():
    sheet = headed()
    justified(sheet, 40, range(33), 77)
    justified(sheet, 124, range(33), 77)
    justified(sheet, 40, range(33, 36), 161)
    justified(sheet, 215, range(36), 161)
    assert counts(sheet.scan()) == [1, 36, 36, 1]


def test_a_narrow_gutter_that_drifts():
    sheet = headed()
    for row in range(36):
        drift = 3 * (20 < row < 26)
        justified(sheet, 40, [row], 166 + drift)
        justified(sheet, 211 + drift, [row], 166 - drift)
    assert counts(sheet.scan()) == [1, 36, 36, 1]


@pytest.mark.parametrize(("level", "middle"), [(20, ""), (36, "12")])
def test_a_running_head_below_a_stamp(level, middle):
    sheet = Sheet().centre(level, "A Dictionary of the Language of the Island, 1920")
    sheet.write(40, 47, "ABE").centre(47, middle).write(360, 47, "DOL")
    sheet.columns([36, 36])
    assert counts(sheet.scan()) == [2, 36, 36, 0]


def test_guide_words_over_the_columns_and_a_page_number_close_under_them():
    sheet = Sheet().write(110, 57, "abeng").write(290, 57, "dolu").write(110, 520, "480")
    sheet.columns([36, 36])
    assert counts(sheet.scan()) == [1, 36, 36, 1]


def test_a_lone_bold_word_of_joined_letters_is_not_dirt():
    sheet = Sheet()
    sheet.columns([20, 20])
    image = sheet.image()
    draw = ImageDraw.Draw(image)
    draw.line((200, 1100, 250, 1100), fill=0, width=3)
    for x in (200, 218, 236):
        draw.ellipse((x, 1101, x + 11, 1112), fill=0)
        draw.line((x + 12, 1100, x + 12, 1117), fill=0, width=3)
    assert inked_lines(scanned(image)) == 41


def boxes(*marks):
    """Each is left, top, width and height."""
    return Boxes.of(*np.array(marks, float).T)


def test_signs_stacked_far_from_the_line_belong_to_it():
    letters = [(12 * place, 36 * row, 10, 10) for row in range(8) for place in range(40)]
    signs = [(20 + 45 * place, 36 * 3 + 16.5, 9, 9) for place in range(9)]
    lines = find_lines(boxes(*letters, *signs), 10)
    assert [len(line.boxes) for line in lines] == [40, 40, 40, 49, 40, 40, 40, 40]


def test_a_short_word_of_touching_letters_is_a_line_in_tight_print():
    letters = [(12 * place, 16 * row, 10, 10) for row in range(8) for place in range(40) if row != 3]
    assert len(find_lines(boxes(*letters, (20, 48, 30, 9.5)), 10)) == 8


def test_bare_letters_count_where_most_carry_tall_signs():
    marks = boxes(*[(0, 0, 17, 17)] * 40, *[(0, 0, 20, 35)] * 40)
    assert len(marks.letters(marks.letter_size())) == 80
