"""Which way up a page's marks look most like the letters of some script, as MuPDF's own fonts draw them."""

from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np
import pymupdf
from pymupdf import mupdf

from converters.scans.pdf import MUPDF
from converters.scans.pdf_text.ink import EM_PIXELS, draw_glyph
from converters.scans.pdf_text.shapes.features import edge_directions
from converters.scans.turning.samples import Array, Lines

ALPHABETS = {
    "Latin": range(0x41, 0x7B),
    "Greek": range(0x391, 0x3CA),
    "Cyrillic": range(0x410, 0x450),
    "Armenian": range(0x531, 0x587),
    "Hebrew": range(0x5D0, 0x5EB),
    "Arabic, in all its forms": range(0xFE80, 0xFEFD),
    "Gujarati": range(0xA85, 0xABA),
    "Odia": range(0xB05, 0xB3A),
    "Tamil": range(0xB85, 0xBBA),
    "Telugu": range(0xC05, 0xC3A),
    "Kannada": range(0xC85, 0xCBA),
    "Malayalam": range(0xD05, 0xD3A),
    "Sinhala": range(0xD85, 0xDC7),
    "Thai": range(0xE01, 0xE45),
    "Lao": range(0xE81, 0xEC5),
    "Tibetan": range(0xF40, 0xF69),
    "Myanmar": range(0x1000, 0x1022),
    "Georgian": range(0x10D0, 0x10F1),
    "Ethiopic": range(0x1200, 0x1358),
    "Cherokee": range(0x13A0, 0x13F5),
    "Khmer": range(0x1780, 0x17A4),
}
"""Scripts whose letters hang from one line, or differ only in how they are turned, are left out."""
HAN = range(0x4E00, 0x9FA6, 30)
"""A sample. Among the parts of these is something like any letter, so they are tried last."""
SIDES = (0.6, 3.0)
"""In letter sizes: the longer side of a mark that may be one letter."""
THINNEST = 0.3
"""In letter sizes: the least shorter side of such a mark."""
LETTER_SIZE = 0.45
"""A letter size in the fonts that are drawn, in ems."""
FEWEST_MARKS, MOST_MARKS = 40, 200
LEAST_LEAD = 0.015
"""In likeness, which is at most 1. In an unknown script, some way up leads by up to half this."""
STANDARD_ERRORS = 3.5
"""The lead must also be this many times its standard error over the marks."""


def turns_by_letters(lines: Lines) -> int | None:
    """How many quarter turns to the left set the lines upright. None unless one way clearly leads."""
    marks = _marks(lines.ink, lines.size, MOST_MARKS)
    if len(marks) < FEWEST_MARKS:
        return None
    shapes = [
        edge_directions([np.ascontiguousarray(np.rot90(mark, turns)) for mark in marks]) for turns in range(4)
    ]
    for alphabets in (ALPHABETS.values(), [HAN]):
        if (turns := _leader(np.array([_likeness(each, alphabets) for each in shapes]))) is not None:
            return turns
    return None


def _leader(likeness: Array) -> int | None:
    """The way up that clearly fits best, if any. `likeness` has a row for each, and a column per mark."""
    best = int(likeness.mean(axis=1).argmax())
    leads = likeness[best] - np.delete(likeness, best, axis=0)
    least = np.maximum(LEAST_LEAD, STANDARD_ERRORS * leads.std(axis=1) / likeness.shape[1] ** 0.5)
    return best if (leads.mean(axis=1) > least).all() else None


def _likeness(shapes: Array, alphabets: Iterable[range]) -> Array:
    """How like its nearest letter each mark is, in the alphabet that suits them best."""
    each = np.array([(shapes @ _shapes(codes).T).max(axis=1) for codes in alphabets])
    return np.asarray(each[each.mean(axis=1).argmax()])


def _marks(ink: Array, size: float, most: int) -> list[Array]:
    """Pictures of up to `most` marks that may be one letter each, from all over the page."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink)
    sides = boxes[1:, 2:4] / size
    longer, shorter = sides.max(axis=1), sides.min(axis=1)
    likely = 1 + np.flatnonzero((SIDES[0] < longer) & (longer < SIDES[1]) & (shorter > THINNEST))
    chosen = likely[np.linspace(0, len(likely) - 1, min(most, len(likely))).astype(int)]
    return [
        (labels[top : top + height, left : left + width] == label).view(np.uint8) * 255
        for label, (left, top, width, height, _) in zip(chosen, boxes[chosen].tolist(), strict=True)
    ]


@cache
def _shapes(codes: range) -> Array:
    with MUPDF:
        font = pymupdf.Font("tiro").this
        marks = [mark for code in codes for mark in _drawn(font, code)]
    return edge_directions(marks or [np.zeros((1, 1), np.uint8)])


def _drawn(font: mupdf.FzFont, code: int) -> list[Array]:
    """The marks of one character, in whichever font has it."""
    glyph, found = mupdf.fz_encode_character_with_fallback(font, code, 0, 0)
    ink = draw_glyph(found, glyph) if glyph else None
    return _marks((ink.pixels > 127).view(np.uint8), LETTER_SIZE * EM_PIXELS, MOST_MARKS) if ink else []
