"""The part of a page that one set of columns fills, between whatever runs across them."""

import numpy as np

from ml_backend.ocr.boxes import Array, Grid, inked_rows, stretches
from ml_backend.ocr.gutters import CELLS, NARROWEST, find_gutters

# Lengths are in letter sizes.
_AS_LONG = 0.98  # of the longest white strip
_ONE_CROSSING = 3.5  # crossings of a gutter this near each other are one
_OFF_CENTRE = 0.08  # of the page's width, for both ends of a heading together
_TWO_LINES = 2.8
_FILLED_GUTTER = 0.6  # of the ink beside it, where a paragraph runs across
_DRIFTED_GUTTER = 0.4  # the same for the whitest strip nearby: a narrow gutter is seldom quite straight
_DENSE_ROW = 0.6  # the share of a window that a line of text covers
_HEADING_PARTS = 4  # a centred heading is narrower than one of so many equal parts of the page
_WIDEST_INITIAL = 3  # a heading this narrow needs no blank room above or below it
_BESIDE_A_GUTTER = 6  # how far to each side the ink is compared with the gutter's
_USUAL_INK_PERCENTILE = 60
_MARGIN_PARTS = 8  # a heading leaves the first and last of so many equal parts of the page blank
_SNAP_REACH = 4  # from a band's edge to a blank strip
_SNAP_STEP = 3  # in cells: blank strips are compared by their height in such steps


def find_band(grid: Grid) -> tuple[int, int]:
    """The first and last row of the grid beside its longest gutter."""
    ink = grid.ink
    flanked = _flanked(ink, grid.widened(2 * grid.cell) == 0)
    best = flanked.max(axis=0)
    longest = max(stretches(best >= _AS_LONG * best.max()), key=lambda run: run[1] - run[0])
    # Dirt breaks up a narrow gutter, which still shows when the whole page is summed.
    gutters = find_gutters(ink)
    breaks = _centred_headings(ink)
    middles = [(start + end) // 2 for start, end in gutters or [longest]]
    for middle in middles:
        crossed = stretches(inked_rows(ink[:, max(0, middle - 1) : middle + 2]), _ONE_CROSSING * CELLS)
        breaks += [
            (start, end)
            for start, end in crossed
            if _runs_across(ink, start, end, middle)
            and not any(_parts_text(ink[start:end], other) for other in middles if other != middle)
        ]
    if gutters:
        is_broken = np.zeros(len(ink), bool)
        for start, end in breaks:
            is_broken[start:end] = True
        inside = sum(max(stretches(~is_broken), key=lambda run: run[1] - run[0], default=(0, 0))) // 2
    else:
        inside = int(flanked[:, longest[0] : longest[1]].max(axis=1).argmax())
    top = max((end for _, end in breaks if end <= inside), default=0)
    bottom = min((start for start, _ in breaks if start > inside), default=len(ink))
    gaps = stretches(~inked_rows(ink))
    return top and _snapped(gaps, top, 1), bottom if bottom == len(ink) else _snapped(gaps, bottom, -1)


def _centred_headings(ink: Array) -> list[tuple[int, int]]:
    """The first and last row of each centred heading, such as an initial, with nothing beside it."""
    width, inked, found = ink.shape[1], inked_rows(ink), []
    for start, end in stretches(inked):
        left, right = np.flatnonzero(ink[start:end].any(axis=0))[[0, -1]]
        room = 2 * CELLS
        spaced = not inked[max(0, start - room) : start].any() or not inked[end : end + room].any()
        centred = abs(left + right - width) < _OFF_CENTRE * width and right - left < width / _HEADING_PARTS
        if centred and (spaced or right - left < _WIDEST_INITIAL * CELLS):
            found.append((start, end))
    return found


def _runs_across(ink: Array, start: int, end: int, gutter: int) -> bool:
    """Whether what crosses the gutter here is meant to, unlike a blot, a figure or an overlong line."""
    near = ink[start:end, max(0, gutter - _BESIDE_A_GUTTER * CELLS) : gutter + _BESIDE_A_GUTTER * CELLS + 1]
    if end - start > _TWO_LINES * CELLS and _count_dense(near) >= 2:
        usual = np.percentile(near.mean(axis=0), _USUAL_INK_PERCENTILE)
        filled = ink[start:end, max(0, gutter - 2) : gutter + 3].mean()
        whitest = ink[start:end, max(0, gutter - CELLS) : gutter + CELLS + 1].mean(axis=0).min()
        if filled > _FILLED_GUTTER * usual and whitest > _DRIFTED_GUTTER * usual:
            return True
    edge = ink.shape[1] // _MARGIN_PARTS
    middle = ink[(3 * start + end) // 4 : (start + 3 * end) // 4 + 1]
    if not middle[:, :edge].any() and not middle[:, -edge:].any():
        return True
    above, below = ink[max(0, start - 2 * CELLS - 2) : max(0, start - 2)], ink[end + 2 : end + 2 * CELLS + 2]
    return not above.any() and not below.any()


def _parts_text(ink: Array, gutter: int) -> bool:
    """Whether the gutter is white all through these rows, with print near it on both sides."""
    before, after = (
        ink[:, max(0, gutter - NARROWEST * CELLS) : gutter],
        ink[:, gutter : gutter + NARROWEST * CELLS],
    )
    return bool(before.any() and after.any() and not ink[:, gutter].any())


def _count_dense(ink: Array) -> float:
    """About how many lines of text run right through this window."""
    return float((ink.mean(axis=1) > _DENSE_ROW).sum() / CELLS)


def _flanked(ink: Array, white: Array) -> Array:
    """For each cell, how many rows of the white above it have text on both sides."""
    columns, margin = np.arange(ink.shape[1]), NARROWEST * CELLS
    first, last = ink.argmax(axis=1), ink.shape[1] - ink[:, ::-1].argmax(axis=1)
    inked, counts = inked_rows(ink)[:, None], []
    for beside in (columns > first[:, None] + margin, columns < last[:, None] - margin):
        total = np.cumsum(beside & inked, axis=0, dtype=np.int32)
        counts.append(total - np.maximum.accumulate(total * ~white, axis=0))
    return np.asarray(np.minimum(*counts))


def _snapped(gaps: list[tuple[int, int]], row: int, inwards: int) -> int:
    """The middle of the widest blank strip across the page that lies just inside a band's edge."""
    near = [
        ((end - start) // _SNAP_STEP, -abs(start + end - 2 * row), (start + end) // 2)
        for start, end in gaps
        if (start + end - 2 * row) * inwards >= 0
        and min(abs(start - row), abs(end - row)) < _SNAP_REACH * CELLS
    ]
    return max(near)[2] if near else row
