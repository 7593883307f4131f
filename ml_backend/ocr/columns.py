"""Cutting a page's body into columns. A heading across the columns starts a new set of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ml_backend.ocr.bands import find_band
from ml_backend.ocr.boxes import Array, Boxes, Grid, inked_rows, stretches
from ml_backend.ocr.gutters import CELLS, NARROWEST, column_gutters

_CLEAR_OF_A_GUTTER = 0.45  # in letter sizes, from its middle to the nearest letter
_MANY_LINES, _CLEAR_IF_TALL = 10, 0.1  # beside so many, less room is no chance, and a gutter may drift
_FEW_LINES = 5  # in letter sizes, as are the next two
_SHORT_GUTTER = (0.8, 7)
_SHORT_COLUMN = 18
_WHOLE_BODY = 0.9  # a band with a smaller share of the body's height is partial
_FEWEST_LETTERS = 4  # fewer are never cut into columns
_DRIFTS_TRIED = 21  # places, up to a letter size to each side of a known gutter


@dataclass(frozen=True)
class Area:
    left: float = -np.inf
    top: float = -np.inf
    right: float = np.inf
    bottom: float = np.inf

    def holds(self, boxes: Boxes) -> Array:
        across = (self.left <= boxes.x) & (boxes.x < self.right)
        return np.asarray(across & (self.top <= boxes.y) & (boxes.y < self.bottom))

    @property
    def spans_page(self) -> bool:
        return bool(np.isinf(self.left) and np.isinf(self.right))


def find_columns(
    letters: Boxes, size: float, top: float, bottom: float, known: Sequence[float] = ()
) -> list[Area]:
    """Areas in reading order, which together cover everything from `top` to `bottom`.

    `known` are the gutters of the rest of the page. A line or two are too few to show their own.
    """
    whole = Area(top=top, bottom=bottom)
    letters = letters[whole.holds(letters)]
    if len(letters) < _FEWEST_LETTERS:
        return [whole]
    grid = Grid(letters, size / CELLS)
    first, last = find_band(grid)
    start = grid.top + first * grid.cell if first else top
    end = grid.top + last * grid.cell if last < len(grid.ink) else bottom
    gutters = column_gutters(grid.ink[first:last], partial=last - first < _WHOLE_BODY * len(grid.ink))
    cuts = [grid.left + (left + right) / 2 * grid.cell for left, right in gutters]
    if len(known) > len(cuts):
        cuts = _continued(known, letters[Area(top=start, bottom=end).holds(letters)], size) or cuts
    if not cuts:
        return [whole]
    return [
        *(find_columns(letters, size, top, start, cuts) if first else []),
        *(Area(left, start, right, end) for left, right in pairwise([-np.inf, *cuts, np.inf])),
        *(find_columns(letters, size, end, bottom, cuts) if end < bottom else []),
    ]


def last_columns(words: Boxes, size: float, top: float, bottom: float) -> list[Area]:
    """Two columns of which the second has only a line or two, as at a chapter's end. Empty for other pages.

    They show as one narrow gap after long lines, which is enough only where the boxes are exact.
    """
    words = words[Area(top=top, bottom=bottom).holds(words)]
    if len(words) < 2:
        return []
    is_high = words.y < words.y.min() + _FEW_LINES * size
    grid = Grid(words[is_high], size / CELLS)
    for start, _ in stretches(inked_rows(grid.ink.T), bridge=_SHORT_GUTTER[0] * CELLS)[1:]:
        cut = grid.left + start * grid.cell
        first = words[words.x < cut]
        is_clear = is_high[words.right > cut].all() and 0 < cut - first.right.max() < _SHORT_GUTTER[1] * size
        if is_clear and first.span > _SHORT_COLUMN * size:
            return [Area(-np.inf, top, cut, bottom), Area(cut, top, np.inf, bottom)]
    return []


def _continued(cuts: Sequence[float], letters: Boxes, size: float) -> list[float]:
    """Where these gutters run on between the letters. Empty unless all do."""
    if not len(letters) or letters.left.min() > cuts[0] - NARROWEST * size or letters.right.max() < cuts[0]:
        return []
    is_tall = np.ptp(letters.y) > _MANY_LINES * size
    places = np.add.outer(cuts, np.linspace(-size, size, _DRIFTS_TRIED) if is_tall else [0.0])
    room = (np.abs(letters.x - places[..., None]) - letters.width / 2).min(axis=2)
    if room.max(axis=1).min() <= (_CLEAR_IF_TALL if is_tall else _CLEAR_OF_A_GUTTER) * size:
        return []
    return [float(each[at]) for each, at in zip(places, room.argmax(axis=1), strict=True)]
