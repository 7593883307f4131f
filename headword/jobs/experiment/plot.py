"""Error against cost, as SVG."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from evaluation.report import web
from evaluation.report.tables import printable

_WIDTH, _HEIGHT = 520, 300
_COLOURS = ("#1f5fa8", "#c2570c", "#2d8a4e", "#8a3fa0", "#a3841a", "#b03060", "#17808c", "#5d6878")


class Point(NamedTuple):
    name: str
    model: str
    cost: float
    error: float
    low: float
    high: float


def scatter(points: Sequence[Point], cost_label: str, error_label: str) -> str:
    """Points are numbered, since their names would overlap. Each model has a colour."""
    right, top = _end(max(point.cost for point in points)), _end(max(point.high for point in points))
    models = list(dict.fromkeys(point.model for point in points))
    marks = [
        {
            "name": printable(point.name),
            "colour": _COLOURS[models.index(point.model) % len(_COLOURS)],
            "x": round(_WIDTH * point.cost / right, 1),
            "y": [round(_HEIGHT * (1 - value / top), 1) for value in (point.error, point.low, point.high)],
        }
        for point in points
    ]
    ticks = [(step / 4, f"{right * step / 4:.3g}", f"{top * step / 4:.3g}") for step in range(5)]
    values = {"marks": marks, "ticks": ticks, "across": cost_label, "up": error_label}
    return web.render(Path(__file__).with_name("plot.svg"), width=_WIDTH, height=_HEIGHT, **values)


def _end(most: float) -> float:
    """Just above `most`, with round quarters."""
    unit = 4 * 10.0 ** math.floor(math.log10(most / 8)) if most > 0 else 1.0
    return unit * (most // unit + 1)
