"""Telling the running head and the foot of a page from its body."""

from dataclasses import replace

import numpy as np

from ml_backend.ocr.boxes import Array, Boxes, Grid, stretches
from ml_backend.ocr.columns import CELLS


def body_limits(letters: Boxes, rules: Boxes, size: float) -> tuple[float, float]:
    """Where the body starts and ends. When in doubt a line stays in the body, where it gets its fields."""
    if not len(letters):
        return -np.inf, np.inf
    pitch = _pitch(Grid(letters, size / CELLS).ink)
    top = _head_end(letters, rules.y, size, pitch)
    bottom = -_head_end(replace(letters, y=-letters.y), np.empty(0), size, pitch)
    return (top, bottom) if top < bottom else (-np.inf, np.inf)


def _pitch(ink: Array) -> float:
    """From one line to the next, in cells. It is measured in strips, as columns need not align."""
    steps = [
        np.diff([(start + end) / 2 for start, end in stretches(strip.mean(axis=1) > 0.3)])
        for strip in np.array_split(ink, max(1, ink.shape[1] // (8 * CELLS)), axis=1)
    ]
    every = np.concatenate(steps)
    every = every[every > 1.1 * CELLS]
    return float(np.percentile(every, 40)) if len(every) else 2.5 * CELLS


def _head_end(letters: Boxes, rules: Array, size: float, pitch: float) -> float:
    grid = Grid(letters, size / CELLS)
    rows = stretches(grid.ink.any(axis=1))
    end = -np.inf
    if len(grid.ink) < 5 * pitch:
        return end
    for index, ((top, bottom), (following, _)) in enumerate(zip(rows[:3], rows[1:], strict=False)):
        row, body = grid.ink[top:bottom].any(axis=0), grid.ink[following:]
        speck = row.sum() < 2.5 * CELLS
        if bottom - top > 1.7 * pitch or (bottom - top > 3 * CELLS and row.sum() < 5 * CELLS):
            break  # Several lines, or a section's initial.
        ruled = (
            (rules > grid.top + bottom * grid.cell - size)
            & (rules < grid.top + following * grid.cell + size / 2)
        ).any()
        if (ruled and row.mean() < 0.8) or _stands_apart(
            row, body, (following - bottom + 1.6 * CELLS) / pitch
        ):
            end = grid.top + (bottom + following) / 2 * grid.cell
        if not speck and not (index == 0 and _is_corner_note(row)):
            break
    return end


def _is_corner_note(row: Array) -> bool:
    """A page number on a line of its own, above the running head."""
    inked = np.flatnonzero(row)
    return bool(inked[-1] - inked[0] < 5 * CELLS)


def _stands_apart(row: Array, body: Array, distance: float) -> bool:
    """`distance` to the body is in lines."""
    pieces = stretches(row, bridge=3 * CELLS)
    if sum(end - start for start, end in pieces) > 0.7 * len(row):
        return False
    # Body lines start where many others do: at a column's margin or its indent.
    starts = np.zeros(len(row))
    wide = np.pad(body.cumsum(axis=1, dtype=np.int32), ((0, 0), (CELLS + 2, 0)))
    starts = ((body > 0) & (wide[:, CELLS + 1 : -1] == wide[:, : -CELLS - 2])).sum(axis=0)
    usual = np.convolve(starts, np.ones(5), "same") > 0.15 * body.any(axis=1).sum()
    if not all(usual[start] for start, _ in pieces):
        return distance > (1.0 if len(pieces) > 2 else 1.2)
    gaps = sorted(end - start for start, end in stretches(~body.any(axis=1)))
    widest = gaps[-2] if len(gaps) > 1 else 0
    return (
        distance > 1.6
        and distance * CELLS > 0
        and bool(distance * _pitch(body) - 1.6 * CELLS > 1.25 * widest)
    )
