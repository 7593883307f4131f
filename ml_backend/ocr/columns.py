"""Cutting a page's body into columns. A heading across the columns starts a new set of them."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, Boxes, Grid, stretches

CELLS = 4
"""Grid cells to a letter's size."""
NARROWEST = 6
"""A column is at least this many letter sizes wide. Sense numbers and bullets are not a column."""
MOST_GUTTERS = 11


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


def find_columns(letters: Boxes, size: float, top: float, bottom: float) -> list[Area]:
    """Areas in reading order, which together cover everything from `top` to `bottom`."""
    whole = Area(top=top, bottom=bottom)
    letters = letters[whole.holds(letters)]
    if len(letters) < 4:
        return [whole]
    grid = Grid(letters, size / CELLS)
    first, last = _band(grid)
    gutters = _column_gutters(grid.ink[first:last], partial=last - first < 0.9 * len(grid.ink))
    if not gutters:
        return [whole]
    start = grid.top + first * grid.cell if first else top
    end = grid.top + last * grid.cell if last < len(grid.ink) else bottom
    edges = [-np.inf, *(grid.left + (left + right) / 2 * grid.cell for left, right in gutters), np.inf]
    return [
        *(find_columns(letters, size, top, start) if first else []),
        *(Area(left, start, right, end) for left, right in pairwise(edges)),
        *(find_columns(letters, size, end, bottom) if end < bottom else []),
    ]


def find_gutters(ink: Array) -> list[tuple[int, int]]:
    """The upright strips of a grid that next to no line crosses."""
    cover = ink.sum(axis=0, dtype=float)
    reach = np.ones((1, 10 * CELLS + 1), np.uint8)
    before, after = (cv2.dilate(cover[None], reach, anchor=(at, 0))[0] for at in (10 * CELLS, 0))
    clear = (cover <= 0.12 * np.minimum(before, after)) | (cover <= 0.02 * np.maximum(before, after))
    found: list[tuple[int, int]] = []
    for left, right in stretches(clear, bridge=1):
        lowest = np.flatnonzero(cover[left:right] <= cover[left:right].min() + CELLS / 2)
        lines = [_count_lines(side) for side in (ink[:, :left], ink[:, right:])]
        # Spaces line up by chance over a few lines, so the fewer the lines, the wider a gutter must be.
        if min(lines) and max(lines) >= 3 and (right - left + 1) / CELLS * max(lines) >= 7:
            found.append((left + int(lowest[0]), left + int(lowest[-1]) + 1))
    return _without_slivers(found, ink.shape[1])


def _count_lines(ink: Array) -> int:
    """Roughly. Tight lines leave no blank row between them."""
    return sum(max(1, round((end - start) / (2.2 * CELLS))) for start, end in stretches(ink.any(axis=1)))


def _without_slivers(gutters: list[tuple[int, int]], width: int) -> list[tuple[int, int]]:
    """Of two gutters with too little between them, the wider stays."""
    kept: list[tuple[int, int]] = []
    for left, right in sorted(gutters, key=lambda gutter: gutter[0] - gutter[1]):
        others = [(0, 0), *kept, (width, width)]
        if all(max(left - end, start - right) >= NARROWEST * CELLS / 2 for start, end in others) and all(
            abs(right - end) >= NARROWEST * CELLS for _, end in others
        ):
            kept.append((left, right))
    return sorted(kept[:MOST_GUTTERS])


def _column_gutters(ink: Array, *, partial: bool) -> list[tuple[int, int]]:
    """Columns are evenly spaced, or full of running text. Other gutters part the cells of a table."""
    inked = np.flatnonzero(ink.any(axis=0))
    if not len(inked):
        return []
    offset, ink = int(inked[0]), ink[:, inked[0] : inked[-1] + 1]
    gutters, lines = find_gutters(ink), _count_lines(ink)
    if partial and len(ink) < 30 * CELLS:
        gutters = [
            (left, right) for left, right in gutters if min(right - left, 3 * CELLS) * lines >= 9 * CELLS
        ]
    edges = pairwise([(0, 0), *gutters, (ink.shape[1], 0)])
    running = [_is_running_text(ink[:, start:end]) for (_, start), (end, _) in edges]
    sure = [gutter for gutter, pair in zip(gutters, pairwise(running), strict=True) if all(pair)]
    chosen = max(
        _evenly_spaced(gutters, ink.shape[1], strict=not any(running) or not all(running[::2])), sure, key=len
    )
    return [(offset + left, offset + right) for left, right in chosen]


def _evenly_spaced(gutters: list[tuple[int, int]], width: int, *, strict: bool) -> list[tuple[int, int]]:
    for count in range(len(gutters), 0, -1):
        if strict and (len(gutters) + 1) % (count + 1):
            continue  # If the columns are tables, each has as many cells as the next.
        for chosen in combinations(gutters, count):
            steps = np.diff([0, *(right for _, right in chosen)])
            if steps.max() <= 1.2 * steps.min() and width - chosen[-1][1] <= 1.3 * steps.max():
                return list(chosen)
    return []


def _is_running_text(ink: Array) -> bool:
    rows = ink[ink.any(axis=1)]
    if ink.shape[1] < 12 * CELLS or not len(rows):
        return False
    return bool(rows[:, int(0.7 * ink.shape[1]) :].any(axis=1).mean() > 0.45)


def _band(grid: Grid) -> tuple[int, int]:
    """The rows of the grid beside its longest gutter."""
    ink = grid.ink
    flanked = _flanked(ink, grid.widened(2 * grid.cell) == 0)
    best = flanked.max(axis=0)
    longest = max(stretches(best >= 0.98 * best.max()), key=lambda run: run[1] - run[0])
    # Dirt breaks up a narrow gutter, which still shows when the whole page is summed.
    left, right = max(
        find_gutters(ink), key=lambda gutter: best[gutter[0] : gutter[1]].max(), default=longest
    )
    middle = (left + right) // 2
    inside = int(flanked[:, left:right].max(axis=1).argmax())
    crossed = stretches(ink[:, max(0, middle - 1) : middle + 2].any(axis=1), 2.5 * CELLS)
    breaks = [(start, end) for start, end in crossed if _is_heading(ink, start, end, middle)]
    top = max((end for _, end in breaks if end <= inside), default=0)
    bottom = min((start for start, _ in breaks if start > inside), default=len(ink))
    gaps = stretches(~ink.any(axis=1))
    return top and _snapped(gaps, top, 1), bottom if bottom == len(ink) else _snapped(gaps, bottom, -1)


def _flanked(ink: Array, white: Array) -> Array:
    """For each cell, how many rows of the white above it have text on both sides."""
    columns, margin = np.arange(ink.shape[1]), NARROWEST * CELLS
    first, last = ink.argmax(axis=1), ink.shape[1] - ink[:, ::-1].argmax(axis=1)
    inked, counts = ink.any(axis=1)[:, None], []
    for beside in (columns > first[:, None] + margin, columns < last[:, None] - margin):
        total = np.cumsum(beside & inked, axis=0, dtype=np.int32)
        counts.append(total - np.maximum.accumulate(total * ~white, axis=0))
    return np.asarray(np.minimum(*counts))


def _is_heading(ink: Array, start: int, end: int, gutter: int) -> bool:
    """Whether what crosses the gutter here is meant to, unlike a blot, a figure or a line that is too long."""
    rows = ink[start:end]
    near = rows[:, max(0, gutter - 2 * CELLS) : gutter + 2 * CELLS + 1]
    lines = stretches(near.mean(axis=1) > 0.5)
    if len(lines) >= 2 and rows[:, gutter].mean() > 0.3 and _is_paragraph(rows, gutter):
        return True
    edge = ink.shape[1] // 8
    middle = ink[(3 * start + end) // 4 : (start + 3 * end) // 4 + 1]
    if not middle[:, :edge].any() and not middle[:, -edge:].any():
        return True
    above, below = ink[max(0, start - 2 * CELLS - 2) : max(0, start - 2)], ink[end + 2 : end + 2 * CELLS + 2]
    return not above.any() and not below.any()


def _is_paragraph(rows: Array, gutter: int) -> bool:
    """Lines of text cover the gutter about as much as they cover the rest of their width."""
    cover = rows.mean(axis=0)
    usual = float(np.percentile(cover, 60))
    return bool(
        cover[max(0, gutter - 2) : gutter + 3].min() > 0.5 * usual and cover[cover > 0].std() < 0.5 * usual
    )


def _snapped(gaps: list[tuple[int, int]], row: int, inwards: int) -> int:
    """The middle of the widest blank strip across the page that lies just inside a band's edge."""
    near = [
        ((end - start) // 3, -abs(start + end - 2 * row), (start + end) // 2)
        for start, end in gaps
        if (start + end - 2 * row) * inwards >= 0 and min(abs(start - row), abs(end - row)) < 4 * CELLS
    ]
    return max(near)[2] if near else row
