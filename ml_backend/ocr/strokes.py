"""What a word's ink says about its typeface. Lengths are in letter sizes."""

from typing import NamedTuple

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, weighted_median
from ml_backend.ocr.strips import LETTER_HEIGHT, Strip
from ml_backend.ocr.words import Word

_BODY = (0.8, 0.15)
"""Stems are measured between these heights above the baseline, clear of serifs and bars."""
_LETTER_TOP, _LETTER_FOOT = 0.6, 0.4
"""A letter, unlike a stop or a raised sign, reaches above the one height and below the other."""
_FULL_INK = 90
"""The percentile of a word's ink that counts as its darkness."""
_STEM_EDGE = 0.4
"""Of that darkness."""
_UPRIGHT = 0.6
"""An edge counts towards the slant up to this tangent."""
_LEAST_EDGE = 0.2
"""Of the word's sharpest."""
_DIAGONAL_LETTERS = frozenset("vwxyAVWXY")
"""These have no stem to show their slant, but are symmetrical when upright."""
_FEWEST_PIXELS, _FEWEST_ROWS = 4, 3
"""Of ink, for a word to be measured and for a letter's axis to be found."""


class Strokes(NamedTuple):
    weight: float = 0.0
    """The mean width of all strokes."""
    stem: float = 0.0
    """The width of the upright ones."""
    slant: float = 0.0
    """Degrees that they lean to the right."""


def measure(strip: Strip, words: list[Word]) -> list[Strokes]:
    size = strip.size
    dark = strip.dark.astype(np.float32) / 255
    soft = cv2.GaussianBlur(dark, (0, 0), max(0.5, size / 20))
    across, down = (cv2.Scharr(soft, cv2.CV_32F, dx, 1 - dx, scale=1 / 32) for dx in (1, 0))
    edges = cv2.magnitude(across, down)
    top, bottom = (int(strip.baseline - height * size) for height in _BODY)
    found = []
    for word in words:
        left, right = _extent(strip, word)
        own = np.s_[:, left:right]
        ink = dark[own][dark[own] > strip.threshold / 255]
        if len(ink) < _FEWEST_PIXELS:
            found.append(Strokes())
            continue
        full = len(ink) * _FULL_INK // 100
        weight = 2 * float(dark[own].sum()) / max(float(edges[own].sum()), 1e-6)
        body, darkness = dark[max(0, top) : max(1, bottom), left:right], float(np.partition(ink, full)[full])
        if "".join(filter(str.isalnum, word.text)) in _DIAGONAL_LETTERS:
            slant = _slant_of_axis(body > _STEM_EDGE * darkness)
        else:
            slant = _slant(across[own], down[own], edges[own])
        found.append(Strokes(weight / size, _stem(body, darkness) / size, slant))
    return found


def _extent(strip: Strip, word: Word) -> tuple[int, int]:
    """A word's left and right edge, without its brackets and stops, which are often in another face."""
    boxes = strip.boxes[(word.left <= strip.boxes.x) & (strip.boxes.x < word.right)]
    top, foot = ((strip.baseline - edge) / strip.size for edge in (boxes.top, boxes.bottom))
    letters = boxes[(boxes.height > LETTER_HEIGHT * strip.size) & (top > _LETTER_TOP) & (foot < _LETTER_FOOT)]
    order = np.argsort(letters.x)
    opening = len(word.text) - len(word.text.lstrip("([{/"))
    closing = len(word.text.rstrip(".,;:")) - len(word.text.rstrip(".,;:").rstrip(")]}/"))
    if len(order) > opening + closing:
        boxes = letters[order[opening : len(order) - closing]]
    left, right = (boxes.left.min() - 1, boxes.right.max() + 2) if len(boxes) else (word.left, word.right)
    return max(0, int(left)), max(0, int(right))


def _stem(dark: Array, darkness: float) -> float:
    """The median width of the ink that a row of pixels crosses, to a fraction of a pixel."""
    padded = np.zeros((len(dark), dark.shape[1] + 2), np.float32)  # np.pad costs more than all the rest.
    padded[:, 1:-1] = np.minimum(dark / darkness, 1)
    inked = padded.ravel() > _STEM_EDGE
    changes = np.flatnonzero(inked[1:] != inked[:-1]) + 1
    starts, ends = changes[::2], changes[1::2]
    total = np.concatenate(([0], padded.cumsum()))
    widths = np.sort(total[ends + 1] - total[starts - 1])
    return float(widths[len(widths) // 4 : 3 * len(widths) // 4 + 1].mean()) if len(widths) else 0.0


def _slant(across: Array, down: Array, edges: Array) -> float:
    upright = (np.abs(down) < _UPRIGHT * np.abs(across)) & (edges > _LEAST_EDGE * edges.max())
    if not upright.any():
        return 0.0
    return float(np.degrees(np.arctan(weighted_median(down[upright] / across[upright], edges[upright] ** 2))))


def _slant_of_axis(ink: Array) -> float:
    """The slant of the line midway between each row's first and last ink, without a stop at the foot."""
    _, labels = cv2.connectedComponents(ink.view(np.uint8))
    ink = ink & np.isin(labels, labels[: len(ink) // 2])
    rows = np.flatnonzero(ink.any(axis=1))
    if len(rows) < _FEWEST_ROWS:
        return 0.0
    middles = (ink.argmax(axis=1) - ink[:, ::-1].argmax(axis=1))[rows] / 2
    return float(np.degrees(np.arctan(-np.polyfit(rows, middles, 1)[0])))
