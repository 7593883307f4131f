"""From the stock model's letters to words, with what the ink shows and that model lacks.

That is dots and bars under letters, raised digits, and the true gaps between words. A book's own recogniser
needs none of this. Lengths are in letter sizes.
"""

import unicodedata
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from dictionary.scripts import script_of
from ml_backend.ocr.boxes import Array, Boxes, stretches
from ml_backend.ocr.strips import LETTER_HEIGHT, ON_BASELINE, Strip
from ml_backend.ocr.words import UNREAD, UNSPACED, Word

_DOT_BELOW, _BAR_BELOW, _CEDILLA = "\u0323", "\u0331", "\u0327"
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARK_DEPTH = 0.45
"""A mark under a letter starts within this of the baseline, and is less high than this."""
_SMALLEST_DOT = 0.14
_DOT_SHAPES = (1 / 1.4, 1.6)
"""The least and the most of a dot's width over its height."""
_BAR_SHAPE, _BAR_WIDTHS = 2.2, (0.45, 1.6)
_MARK_OVERHANG = 0.2
"""How far beside its letter a mark's middle may be."""
_SMALLEST_DIGIT = (0.5, 0.15)
"""Its height and width."""
_RAISED_BY = 0.3
"""A raised digit has no ink below this height above the baseline."""
_NARROW_SPACE, _WIDE_SPACE, _UNSPACED_GAP = 0.25, 0.8, 1.5
"""By so much a gap exceeds those around it: with the model's faintest hint, with none, and within Han."""
_MIXED_GAP = 0.4
"""The least gap that is a space between Han and a letter of a spaced script."""
_SPACED_OUT = 1.4
"""In a letter-spaced word, a gap of less than this many times the usual is still within the word."""
_FAINT_SPACE, _SPACE_BEFORE_STOP, _SPACE_IN_SPACED_WORD = 0.02, 0.9, 0.98
"""The model's chance of a space that it takes, in each of those places."""
_LIKELY_SPACE = 0.5
"""From this chance on, it is a space anywhere else."""
_GAPS_COMPARED = 3
"""On each side of a gap."""


class Letter(NamedTuple):
    text: str
    x: float
    confidence: float
    space: float
    """The chance, by the model, of a space before it."""


def marks_below(strip: Strip) -> Boxes:
    """Dots and bars that lie free under a letter which stands on the baseline."""
    boxes, size, baseline = strip.boxes, strip.size, strip.baseline
    depth, shape = _MARK_DEPTH * size, boxes.width / boxes.height
    low = (boxes.top > baseline) & (boxes.top < baseline + depth) & (boxes.height < depth)
    dot = (np.minimum(boxes.width, boxes.height) > _SMALLEST_DOT * size) & _within(shape, _DOT_SHAPES)
    found = boxes[low & (dot | ((shape > _BAR_SHAPE) & _within(boxes.width / size, _BAR_WIDTHS)))]
    letters, overhang = boxes[boxes.height > LETTER_HEIGHT * size], _MARK_OVERHANG * size
    over = _within(found.x[:, None], (letters.left - overhang, letters.right + overhang))
    within = _within(found.x[:, None], (letters.left, letters.right))
    standing = np.abs(letters.bottom - baseline) < ON_BASELINE * size
    return found[np.flatnonzero((over & standing).any(axis=1) & ~(within & ~standing).any(axis=1))]


def _within(values: Array, limits: tuple[Array | float, Array | float]) -> Array:
    return np.asarray((limits[0] < values) & (values < limits[1]))


def erased(dark: Array, marks: Boxes) -> Array:
    """A copy of a line's image without these marks. The model drops a letter that has a dot below it."""
    dark = dark.copy()
    for left, top, right, bottom in zip(marks.left, marks.top, marks.right, marks.bottom, strict=True):
        dark[max(0, round(top) - 1) : round(bottom) + 2, max(0, round(left) - 2) : round(right) + 2] = 0
    return dark


def with_marks_below(letters: list[Letter], marks: Boxes) -> list[Letter]:
    letters = list(letters)
    for x, width, height in zip(marks.x, marks.width, marks.height, strict=True) if letters else ():
        index = int(np.argmin([abs(letter.x - x) for letter in letters]))
        letter, mark = letters[index], _BAR_BELOW if width > 2 * height else _DOT_BELOW
        if letter.text in "cCçÇ":  # A worn cedilla comes loose, and is far commoner than a dot there.
            mark = _CEDILLA
        if script_of(letter.text) == "Latn" and mark not in unicodedata.normalize("NFD", letter.text):
            letters[index] = letter._replace(text=unicodedata.normalize("NFC", letter.text + mark))
    return letters


def with_raised_digits(letters: list[Letter], strip: Strip) -> list[Letter]:
    """The letters with ² for a 2 that is printed raised, and so on. The model reads such digits as plain."""
    height, width = (least * strip.size for least in _SMALLEST_DIGIT)
    marks = strip.boxes[(strip.boxes.height > height) & (strip.boxes.width > width)]
    # The top of a broken digit is high too, but has ink beneath it.
    low = (strip.dark[max(0, int(strip.baseline - _RAISED_BY * strip.size)) :] > strip.threshold).sum(axis=0)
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
    """The letters with `UNREAD` wherever the model passed over ink, such as a word of another script."""
    missed = [Letter(UNREAD, (start + end) / 2, 0.0, _LIKELY_SPACE) for start, end in _unread(letters, strip)]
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
        return gap > _NARROW_SPACE
    if UNSPACED.search(before.text + letter.text):
        is_mixed = all(map(str.isalpha, pair := (before.text, letter.text))) and not all(
            map(UNSPACED.match, pair)
        )
        return letter.space > _LIKELY_SPACE or gap > (_MIXED_GAP if is_mixed else _UNSPACED_GAP)
    around = gaps[max(0, index - 1 - _GAPS_COMPARED) : index - 1] + gaps[index : index + _GAPS_COMPARED]
    near = [width for width, _ in around]
    usual = median(near) if near else 0.0
    if (
        before.text.isalpha()
        and letter.text.isalpha()
        and usual > _NARROW_SPACE
        and gap < _SPACED_OUT * usual
    ):
        return letter.space > _SPACE_IN_SPACED_WORD
    if letter.text in ",.;:!?)]":
        return letter.space > _SPACE_BEFORE_STOP
    wider_by = _NARROW_SPACE if letter.space > _FAINT_SPACE else _WIDE_SPACE
    return letter.space > _LIKELY_SPACE or gap > usual + wider_by
