"""The upright strips of white on a page, and which of them part columns.

`ink` is a `Grid`'s raster, or some rows of one: 1 where a letter's box lies, with `CELLS` cells to the size
of a typical letter. A gutter is its left and right edge in those cells.
"""

from itertools import combinations, pairwise

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, inked_rows, stretches

CELLS = 4
"""Grid cells to a letter's size."""
NARROWEST = 6
"""A column is at least this many letter sizes wide. Sense numbers and bullets are not a column."""
MOST_GUTTERS = 11

_BESIDE = 10  # in letter sizes: how far to each side of a gutter its ink is compared
_FEWEST_LINES = 3  # on one side of a gutter
_CLEAR = 0.12  # a gutter has at most this share of the ink on each side of it
_RAGGED = 0.25  # of the ink that follows: two strips with no more than that between them are one
_CLEAR_ON_ONE_SIDE = 0.02  # or this share of the fuller side
_LEAST_GUTTER_AREA = 7  # its width in letter sizes, times the lines beside it
_SHORT_BAND = 30  # in letter sizes; a part of the page that is less tall needs `_LEAST_AREA_IF_SHORT`
_LEAST_AREA_IF_SHORT = 9
_WIDEST_COUNTED = 3  # in letter sizes, of a gutter's width towards that area
_USUAL_PITCH = 2.2  # in letter sizes, from line to line
_EVEN = 1.2  # the widest column against the narrowest
_EVEN_LAST = 1.3  # the last column against the widest of the others
_NARROWEST_PROSE = 22  # in letter sizes
_FULL_PAGE = 0.66  # the mean ink across a page against the most; the ragged cells of a table have less
_FULL_LINE = 0.7  # of a column's width
_FULL_LINES_OF_PROSE = 0.45  # the least share of a column's lines that are full, in running text
_MOST_INK_PERCENTILE = 90  # what counts as the most, for `_FULL_PAGE`


def find_gutters(ink: Array) -> list[tuple[int, int]]:
    """The upright strips of a grid that next to no line crosses."""
    cover = ink.sum(axis=0, dtype=float)  # how much ink each upright line of cells crosses
    reach = np.ones((1, _BESIDE * CELLS + 1), np.uint8)
    # The greatest cover within reach, to the left and to the right.
    before, after = (cv2.dilate(cover[None], reach, anchor=(at, 0))[0] for at in (_BESIDE * CELLS, 0))
    clear = (cover <= _CLEAR * np.minimum(before, after)) | (
        cover <= _CLEAR_ON_ONE_SIDE * np.maximum(before, after)
    )
    found: list[tuple[int, int]] = []
    for start, end in stretches(clear | (cover <= _RAGGED * after), bridge=1):
        # Ragged lines reach into the strip, so the gutter is its whitest part.
        parts = [(start + left, start + right) for left, right in stretches(clear[start:end], bridge=1)]
        if not parts:
            continue
        left, right = min(parts, key=lambda part: (cover[part[0] : part[1]].min(), -part[1]))
        lowest = np.flatnonzero(cover[left:right] <= cover[left:right].min() + CELLS / 2)
        lines = [_count_lines(side) for side in (ink[:, :left], ink[:, right:])]
        # Spaces line up by chance over a few lines, so the fewer the lines, the wider a gutter must be.
        area = (right - left + 1) / CELLS * max(lines)
        if min(lines) and max(lines) >= _FEWEST_LINES and area >= _LEAST_GUTTER_AREA:
            found.append((left + int(lowest[0]), left + int(lowest[-1]) + 1))
    return _without_slivers(found, ink.shape[1])


def column_gutters(ink: Array, *, partial: bool) -> list[tuple[int, int]]:
    """The gutters that part columns of text, and not the cells of a table.

    Columns are evenly spaced, or full of running text. `partial` says that `ink` is only some of the body's
    height, such as the part above a heading, where a few spaces may line up by chance.
    """
    inked = np.flatnonzero(ink.any(axis=0))
    if not len(inked):
        return []
    offset, ink = int(inked[0]), ink[:, inked[0] : inked[-1] + 1]
    gutters, lines = find_gutters(ink), _count_lines(ink)
    if partial and len(ink) < _SHORT_BAND * CELLS:
        gutters = [
            (left, right)
            for left, right in gutters
            if min(right - left, _WIDEST_COUNTED * CELLS) * lines >= _LEAST_AREA_IF_SHORT * CELLS
        ]
    edges = pairwise([(0, 0), *gutters, (ink.shape[1], 0)])
    running = [_is_running_text(ink[:, start:end]) for (_, start), (end, _) in edges]
    sure = [gutter for gutter, pair in zip(gutters, pairwise(running), strict=True) if all(pair)]
    tables = not all(running[::2])  # unless the first, third, fifth... strips are all running text
    chosen = max(_evenly_spaced(gutters, ink.shape[1], tables=tables), sure, key=len)
    cover = ink.sum(axis=0)
    if not chosen and not partial and cover.mean() > _FULL_PAGE * np.percentile(cover, _MOST_INK_PERCENTILE):
        chosen = _evenly_spaced(gutters, ink.shape[1], tables=False)  # One column has columns of its own.
    return [(offset + left, offset + right) for left, right in chosen]


def _count_lines(ink: Array) -> int:
    """About how many lines of text there are. Tight lines leave no blank row, so height counts too."""
    return sum(
        max(1, round((end - start) / (_USUAL_PITCH * CELLS))) for start, end in stretches(inked_rows(ink))
    )


def _without_slivers(gutters: list[tuple[int, int]], width: int) -> list[tuple[int, int]]:
    """The gutters that leave room for a column. Of two with too little between them, the wider stays."""
    kept: list[tuple[int, int]] = []
    for left, right in sorted(gutters, key=lambda gutter: gutter[0] - gutter[1]):
        others = [(0, 0), *kept, (width, width)]
        if all(max(left - end, start - right) >= NARROWEST * CELLS / 2 for start, end in others) and all(
            abs(right - end) >= NARROWEST * CELLS for _, end in others
        ):
            kept.append((left, right))
    return sorted(kept[:MOST_GUTTERS])


def _evenly_spaced(gutters: list[tuple[int, int]], width: int, *, tables: bool) -> list[tuple[int, int]]:
    """The most gutters that cut `width` into even columns. With `tables`, each column may be a table."""
    for count in range(len(gutters), 0, -1):
        if tables and (len(gutters) + 1) % (count + 1):
            continue  # If the columns are tables, each has as many cells as the next.
        for chosen in combinations(gutters, count):
            steps = np.diff([0, *(right for _, right in chosen)])
            if steps.max() <= _EVEN * steps.min() and width - chosen[-1][1] <= _EVEN_LAST * steps.max():
                return list(chosen)
    return []


def _is_running_text(ink: Array) -> bool:
    """Whether a strip is wide, and many of its lines reach nearly to its right edge."""
    rows = ink[inked_rows(ink)]
    if ink.shape[1] < _NARROWEST_PROSE * CELLS or not len(rows):
        return False
    return bool(rows[:, int(_FULL_LINE * ink.shape[1]) :].any(axis=1).mean() > _FULL_LINES_OF_PROSE)
