"""From the letters that a model found along a line to words, with what the ink shows and the model lacks:
dots and bars under letters, raised digits, and the true gaps between words."""

import unicodedata
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from dictionary.scripts import script_of
from ml_backend.ocr.boxes import Array, Boxes, stretches
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import UNREAD, UNSPACED, Word

_DOT_BELOW, _BAR_BELOW = "\u0323", "\u0331"
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Letter(NamedTuple):
    text: str
    x: float
    confidence: float
    space: float
    """The chance, by the model, of a space before it."""


def marks_below(strip: Strip) -> Boxes:
    """Dots and bars that lie free under a letter which stands on the baseline."""
    boxes, size, baseline = strip.boxes, strip.size, strip.baseline
    low = (boxes.top > baseline) & (boxes.top < baseline + 0.45 * size) & (boxes.height < 0.45 * size)
    dot = (np.minimum(boxes.width, boxes.height) > 0.14 * size) & (boxes.height < 1.4 * boxes.width)
    bar = (boxes.width > np.maximum(2.2 * boxes.height, 0.45 * size)) & (boxes.width < 1.6 * size)
    found = boxes[low & ((dot & (boxes.width < 1.6 * boxes.height)) | bar)]
    letters = boxes[boxes.height > 0.55 * size]
    over = (letters.left - 0.2 * size < found.x[:, None]) & (found.x[:, None] < letters.right + 0.2 * size)
    within = (letters.left < found.x[:, None]) & (found.x[:, None] < letters.right)
    standing = np.abs(letters.bottom - baseline) < 0.15 * size
    return found[np.flatnonzero((over & standing).any(axis=1) & ~(within & ~standing).any(axis=1))]


def erased(dark: Array, marks: Boxes) -> Array:
    """The model has no dotted letters and drops those it meets, so it is shown the bare ones."""
    dark = dark.copy()
    for left, top, right, bottom in zip(marks.left, marks.top, marks.right, marks.bottom, strict=True):
        dark[max(0, round(top) - 1) : round(bottom) + 2, max(0, round(left) - 2) : round(right) + 2] = 0
    return dark


def with_marks_below(letters: list[Letter], marks: Boxes) -> list[Letter]:
    letters = list(letters)
    for x, width, height in zip(marks.x, marks.width, marks.height, strict=True) if letters else ():
        index = int(np.argmin([abs(letter.x - x) for letter in letters]))
        letter, mark = letters[index], _BAR_BELOW if width > 2 * height else _DOT_BELOW
        if script_of(letter.text) == "Latn" and mark not in unicodedata.normalize("NFD", letter.text):
            letters[index] = letter._replace(text=unicodedata.normalize("NFC", letter.text + mark))
    return letters


def with_raised_digits(letters: list[Letter], strip: Strip) -> list[Letter]:
    """Homograph numbers are often raised, and the model reads them as plain digits."""
    marks = strip.boxes[(strip.boxes.height > 0.5 * strip.size) & (strip.boxes.width > 0.15 * strip.size)]
    # The top of a broken digit is high too, but has ink beneath it.
    low = (strip.dark[max(0, int(strip.baseline - 0.3 * strip.size)) :] > strip.threshold).sum(axis=0)
    middles = zip(
        (marks.x - marks.width / 3).astype(int), (marks.x + marks.width / 3).astype(int), strict=True
    )
    raised = np.array([not low[left : right + 1].any() for left, right in middles])
    if not raised.any():
        return letters
    return [
        letter._replace(text=letter.text.translate(_RAISED))
        if letter.text.isdigit()
        and raised[np.maximum(marks.left - letter.x, letter.x - marks.right).argmin()]
        else letter
        for letter in letters
    ]


def with_unread(letters: list[Letter], strip: Strip) -> list[Letter]:
    """The model passes over words of a script that it lacks. A sign keeps their place."""
    missed = [Letter(UNREAD, (start + end) / 2, 0.0, 0.5) for start, end in _unread(letters, strip)]
    return sorted(letters + missed, key=lambda letter: letter.x)


def unread_share(letters: list[Letter], strip: Strip) -> float:
    return sum(end - start for start, end in _unread(letters, strip)) / int(strip.dark.shape[1])


def _unread(letters: list[Letter], strip: Strip) -> list[tuple[int, int]]:
    height, width = strip.dark.shape
    unread = np.zeros(width, bool)
    marks = strip.boxes.letters(strip.size)
    for left, right in zip(marks.left, marks.right, strict=True):
        unread[int(left) : int(right)] = True
    for letter in letters:
        unread[max(0, int(letter.x - height / 2)) : int(letter.x + height / 2)] = False
    return [(start, end) for start, end in stretches(unread, bridge=strip.size) if end - start > strip.size]


def words_of(letters: list[Letter], strip: Strip) -> list[Word]:
    if not letters:
        return []
    gaps = _gaps(letters, strip)
    starts = [index for index in range(1, len(letters)) if _is_space(letters, gaps, index)]
    cuts = [0.0, *(gaps[index - 1][1] for index in starts), float(strip.dark.shape[1])]
    runs = (letters[start:end] for start, end in pairwise([0, *starts, len(letters)]))
    return [
        Word("".join(letter.text for letter in run), left, right, fmean(letter.confidence for letter in run))
        for run, (left, right) in zip(runs, pairwise(cuts), strict=True)
    ]


def _gaps(letters: list[Letter], strip: Strip) -> list[tuple[float, float]]:
    """Between each two letters, the widest white: its width in letter sizes, and its middle."""
    white = np.array(stretches(strip.dark.max(axis=0) <= strip.threshold)[1:-1]).reshape(-1, 2)
    gaps = [(0.0, (one.x + other.x) / 2) for one, other in pairwise(letters)]
    places = np.searchsorted([letter.x for letter in letters], white.mean(axis=1)) - 1
    for place, (start, end) in zip(places.tolist(), white.tolist(), strict=True):
        if 0 <= place < len(gaps):
            gaps[place] = max(gaps[place], ((end - start) / strip.size, (start + end) / 2))
    return gaps


def _is_space(letters: list[Letter], gaps: list[tuple[float, float]], index: int) -> bool:
    before, letter, gap = letters[index - 1], letters[index], gaps[index - 1][0]
    if UNREAD in (before.text, letter.text):
        return gap > 0.25
    if UNSPACED.search(before.text + letter.text):
        return letter.space > 0.5 or gap > 1.5
    near = [width for width, _ in gaps[max(0, index - 4) : index - 1] + gaps[index : index + 3]]
    usual = median(near) if near else 0.0
    if before.text.isalpha() and letter.text.isalpha() and usual > 0.25 and gap < 1.4 * usual:
        return letter.space > 0.98  # A letter-spaced word.
    if letter.text in ",.;:!?)]":
        return letter.space > 0.9
    return letter.space > 0.5 or (letter.space > 0.02 and gap > usual + 0.25) or gap > usual + 0.8
