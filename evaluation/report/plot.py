"""A table of figures as an SVG plot: a panel per column, a row per run, each figure a dot on its interval."""

import math
from typing import NamedTuple

from evaluation.report.tables import Figure, Table, printable
from evaluation.report.web import render

_PANEL, _GAP, _ROW, _TOP = 160, 36, 22, 34
"""Pixels: a panel's width, the gap between panels, a row's height, and the room for headings."""
_LONGEST_NAME = 72


class Dot(NamedTuple):
    row: int
    x: float
    low: float
    high: float
    figure: Figure


class Panel(NamedTuple):
    heading: str
    ticks: list[tuple[float, str]]
    dots: list[Dot]


def plot(table: Table) -> str:
    """Rows are named by their first cell. The result stands alone as a file, or inside HTML."""
    names = [_shortened(printable(str(row[0]))) for row in table.rows]
    columns = zip(table.headings, zip(*table.rows, strict=True), strict=False)
    panels = [panel for heading, cells in columns if (panel := _panel(heading, cells))]
    left = 24 + 7.5 * max(map(len, names), default=0)
    sizes = {"panel_width": _PANEL, "step": _PANEL + _GAP, "row_height": _ROW, "top": _TOP, "left": left}
    return render("plot.svg", title=printable(table.title), names=names, panels=panels, **sizes)


def _panel(heading: str, cells: tuple[object, ...]) -> Panel | None:
    points = [
        (row, cell.value, *(cell.interval or (cell.value, cell.value)), cell)
        for row, cell in enumerate(cells)
        if isinstance(cell, Figure) and cell.value is not None
    ]
    if not points:
        return None
    end = _round_up(max(max(value, high) for _, value, _, high, _ in points))
    scale = _PANEL / end
    dots = [
        Dot(row, value * scale, low * scale, high * scale, cell) for row, value, low, high, cell in points
    ]
    return Panel(printable(heading), [(_PANEL * share, f"{end * share:g}") for share in (0, 0.5, 1)], dots)


def _round_up(value: float) -> float:
    if value <= 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if step * power >= value - 1e-12)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else "…" + name[1 - _LONGEST_NAME :]
