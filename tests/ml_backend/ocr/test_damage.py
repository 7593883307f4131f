"""Blotted and torn print gets its sign and a flag, and sound print does not."""

from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw

from converters.inputs import read_pages
from converters.scans import open_source
from dictionary import markup
from dictionary.outcomes import FlagKind
from dictionary.settings import Settings
from ml_backend.calls import Caller
from ml_backend.ocr.damage import damage_of
from ml_backend.ocr.survey import Survey
from ml_backend.transcription import Transcriber
from tests.providers import database, server  # noqa: F401
from tests.sheets import Sheet, scanned
from tests.standin import transcript_json

POINT = 200 / 72
LINES = [
    "baka n. an office file, a fluffy waffle",
    "daru n. a canoe with one outrigger",
    "demo v. to carry it on the shoulder",
    "dila n. the edge of a garden plot",
    "doke adj. heavy, hard to lift up",
]


@cache
def full_page():
    sheet = Sheet()
    sheet.columns([36, 36])
    return sheet.image()


def painted(image, shape, points, shade):
    image = image.copy()
    getattr(ImageDraw.Draw(image), shape)([each * POINT for each in points], fill=shade)
    return image


def blotted():
    """Over the middle of the third line."""
    sheet = Sheet(220, 130)
    for row, line in enumerate(LINES):
        sheet.write(30, 40 + 14 * row, line)
    return painted(sheet.image(), "ellipse", (104, 58, 128, 72), 20)


def test_the_shadow_of_the_fold_beside_a_white_border_is_no_blot():
    grey = np.asarray(full_page()) * np.clip(0.3 + (np.arange(full_page().width) - 70) / 330, 0.3, 1)
    grey[:, :70] = 255
    assert not damage_of(Survey(scanned(Image.fromarray(grey.astype(np.uint8))), Settings()))


def test_a_fold_that_is_darkest_in_places_is_no_blot():
    grey = np.array(full_page())
    edge = int(np.flatnonzero((grey < 128).any(axis=0)).max()) + 4
    grey[:, edge : edge + 30] = 160
    grey[:, edge + 12 : edge + 18] = np.where(np.arange(len(grey)) % 150 < 60, 160, 40)[:, None]
    assert not damage_of(Survey(scanned(Image.fromarray(grey)), Settings()))


def damaged_words(page):
    flags = [flag for flag in page.flags if flag.reason.kind is FlagKind.DAMAGED]
    return [
        (flag.line, markup.plain(page.transcript.lines[flag.line])[flag.start : flag.end]) for flag in flags
    ]


@pytest.mark.parametrize(
    ("shape", "points", "shade"),
    [
        ("ellipse", (100, 265, 140, 300), 20),
        ("ellipse", (100, 265, 140, 300), 130),
        ("ellipse", (90, 262, 130, 305), 255),
        ("polygon", (0, 380, 0, 595, 215, 595), 255),
        ("polygon", (420, 370, 420, 595, 195, 595), 10),
    ],
    ids=["blot", "grey blot", "hole", "torn corner", "torn corner on black"],
)
def test_damage_is_found_where_it_is(shape, points, shade):
    found = damage_of(Survey(scanned(painted(full_page(), shape, points, shade)), Settings()))
    top, bottom = min(points[1::2]), max(points[1::2])
    assert len(found) >= 2 and all(top - 5 < one.middle / POINT < bottom + 5 for one in found)


def test_bullets_tables_initials_and_centred_lines_are_no_damage():
    sheet = Sheet()
    sheet.centre(60, "<b>M</b>", 48).columns([12], y=90)
    for row in range(5):
        y = 260 + 12.5 * row
        sheet.page.draw_rect((40, y - 7, 47, y), fill=0)
        sheet.write(51, y, sheet.prose(60)).write(160, y, sheet.prose(100))
        sheet.centre(y + 80, sheet.prose(100 + 40 * row))
    assert (
        damage_of(Survey(sheet.scan(), Settings()))
        == damage_of(Survey(scanned(full_page()), Settings()))
        == []
    )


def test_real_pages_that_are_whole(data):
    scans = ("scans/lanman/p140.png", "scans/macdonell/p120.jpg", "scans/foochow/p073.png")
    for name in (*scans, "books/lacombe/scans/p636.pdf"):
        assert damage_of(Survey(open_source(data / name)[0].load(), Settings())) == [], name


@pytest.mark.slow
def test_local_writes_the_sign_and_flags_the_words_beside_it(headword, tmp_path):
    blotted().save(tmp_path / "p1.png")
    assert headword("transcribe", tmp_path / "p1.png", "--out", tmp_path / "out").code == 0
    [page] = read_pages(tmp_path / "out", drafts=True)
    [(line, words)] = damaged_words(page)
    assert line == 2 and "\ufffd" in words and "demo" not in words
    assert page.transcript.text.count("\ufffd") == 1 and not page.notes


@pytest.mark.parametrize("written", ["on the", "\ufffd"])
def test_a_models_guess_under_a_blot_is_flagged(server, database, written):  # noqa: F811
    server.answer = lambda seen: transcript_json([line.replace("on the", written) for line in LINES])
    settings = Settings(model="gemini")
    [page] = Transcriber(settings, Caller(database, "book", settings)).read(scanned(blotted()))
    [(line, words)] = damaged_words(page)
    assert line == 2 and written in words and "demo" not in words
