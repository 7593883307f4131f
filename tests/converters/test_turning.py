"""Scans that lie sideways or upside down."""

import random
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import pymupdf
import pytest
from PIL import Image

from benchmarks.round_trip.scripts import CYRILLIC
from converters.inputs import read_pages
from converters.scans import open_source
from converters.scans.turning import quarter_turns
from tests.sheets import Sheet


@cache
def upright_page():
    sheet = Sheet(260, 160)
    sheet.columns([8], y=35, left=25)
    return sheet.image()


def drawn(html):
    page = pymupdf.open().new_page(width=300, height=260)
    page.insert_htmlbox((20, 20, 280, 240), html)
    pixels = page.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY)
    return np.frombuffer(pixels.samples, np.uint8).reshape(pixels.height, pixels.width)


@pytest.mark.parametrize(("degrees", "name"), [(0, "a.png"), (90, "a.png"), (180, "a.pdf"), (270, "a.tif")])
def test_a_page_is_loaded_upright(tmp_path, degrees, name):
    upright_page().rotate(degrees, expand=True).save(tmp_path / name)
    scan = open_source(tmp_path / name)[0].load()
    shown = Image.open(BytesIO(scan.data)).convert("L").resize(upright_page().size)
    assert scan.is_turned == bool(degrees)
    assert np.abs(np.asarray(shown, int) - np.asarray(upright_page())).mean() < 3


def test_a_script_that_the_recogniser_lacks_is_turned_by_its_punctuation():
    chance = random.Random(1)
    page = drawn(" ".join(CYRILLIC.word(chance) + chance.choice(["", ",", "."]) for _ in range(80)))
    assert [quarter_turns(np.ascontiguousarray(np.rot90(page, -turns))) for turns in (0, 1, 2)] == [0, 1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    "letters", ["אבגדהוייייכלמנרשת", "ابتدرسعلمنهوي", "ཀགངདནབམརལས", "语言词典的是有说话在这个们来"]
)
def test_a_page_without_stops_is_turned_by_the_shapes_of_its_letters(letters):
    chance = random.Random(1)
    page = drawn(" ".join("".join(chance.choices(letters, k=3)) for _ in range(120)))
    assert [quarter_turns(np.ascontiguousarray(np.rot90(page, -turns))) for turns in range(4)] == [0, 1, 2, 3]


def test_chinese_in_upright_columns_and_a_blank_leaf_stay_as_they_are():
    chance = random.Random(1)
    rows = ("\u3000".join(chance.choices("山水火木人日月田石竹米鱼鸟马牛羊", k=10)) for _ in range(16))
    assert quarter_turns(drawn(f'<p style="line-height: 1">{"<br>".join(rows)}</p>')) == 0
    assert quarter_turns(np.full((900, 600), 255, np.uint8)) == quarter_turns(np.zeros((1, 1), np.uint8)) == 0


@pytest.mark.slow
def test_a_turned_picture_is_read_and_its_page_names_an_upright_copy(headword, tmp_path):
    upright_page().rotate(90, expand=True).save(tmp_path / "p1.png")
    assert headword("transcribe", tmp_path / "p1.png", "--out", tmp_path / "out").code == 0
    [page] = read_pages(tmp_path / "out", drafts=True)
    assert len(page.transcript.lines) == 8 and not page.notes
    assert (
        Image.open(Path(page.image)).size
        == (page.geometry.width, page.geometry.height)
        == upright_page().size
    )


@pytest.mark.slow
def test_a_turned_page_keeps_its_italic_abbreviations(headword, tmp_path):
    lines = ["daru <i>n.</i> a canoe with one outrigger", "demo <i>v.</i> to carry on the shoulder"] * 3
    sheet = Sheet(260, 160)
    for row, line in enumerate([*lines, "dura v. to wait for the low tide"]):
        sheet.write(25, 35 + 14 * row, line)
    sheet.image(300).rotate(180).save(tmp_path / "p1.png")
    assert headword("transcribe", tmp_path / "p1.png", "--out", tmp_path / "out").code == 0
    [page] = read_pages(tmp_path / "out", drafts=True)
    assert list(page.transcript.lines) == [*lines, "dura v. to wait for the low tide"]
