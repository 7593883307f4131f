"""Straightening a page's boxes, which is far cheaper than turning its image."""

from dataclasses import dataclass, field, replace

import numpy as np

from ml_backend.ocr.boxes import Array, Boxes
from ml_backend.ocr.curl import Curl, find_curl

MAX_SLOPE = 0.14
"""8 degrees."""

_ROUGH_SLOPES = 29  # how many are tried
_FINE_RANGE = 0.008  # around the best rough slope
_MOST_SHEAR = 0.024  # between the slope of the lines and the lean of the margins
_STRIP_WIDTH = 30  # in letter sizes
_SHORTEST_MARGIN = 25  # in letter sizes; a shorter text shows no lean
_SAMPLED_LETTERS = 2000
_FEWEST_LETTERS = 8
_FINE_SLOPES, _LEANS = 9, 17  # how many are tried
_WIDEST_COUNTED = 3  # in letter sizes: a wider mark weighs no more
_LEVELS, _PLACES = 6, 4  # to a letter size, in counting letters down the page and across it


@dataclass(frozen=True)
class Frame:
    """Coordinates in which lines are level, margins plumb and reading goes from left to right."""

    slope: float = 0.0
    lean: float = 0.0
    """Apart from `slope`, because a camera or a sheet feeder also shears a page."""
    direction: int = 1
    curl: Curl = field(default_factory=Curl)

    def place(self, x: Array, y: Array) -> tuple[Array, Array]:
        across = self.direction * (x + self.lean * y)
        return across, self.curl.flattened(across, y - self.slope * x)

    def straighten(self, boxes: Boxes) -> Boxes:
        x, y = self.place(boxes.x, boxes.y)
        return replace(boxes, x=x, y=y)

    def in_image(self, x: Array, y: Array) -> tuple[Array, Array]:
        y = self.curl.curled(x, y)
        across = (self.direction * x - self.lean * y) / (1 + self.lean * self.slope)
        return across, y + self.slope * across


def find_frame(letters: Boxes, size: float, direction: int) -> Frame:
    if len(letters) < _FEWEST_LETTERS:
        return Frame(direction=direction)
    slope = _slope(letters[np.arange(0, len(letters), 1 + len(letters) // _SAMPLED_LETTERS)], size)
    flat = Frame(slope, _lean(letters, size, slope), direction)
    return replace(flat, curl=find_curl(flat.straighten(letters), size))


def _slope(letters: Boxes, size: float) -> float:
    """The slope at which letters stand most sharply in lines. Columns need not align, so it uses strips."""
    strip = ((letters.x - letters.x.min()) / (_STRIP_WIDTH * size)).astype(int)
    weights = np.minimum(letters.width, _WIDEST_COUNTED * size)

    def sharpness(slope: float) -> float:
        level = (letters.y + letters.height / 4 - slope * letters.x) / (size / _LEVELS)
        level -= level.min()
        counts = np.bincount(level.astype(int) + strip * (int(level.max()) + 4), weights)
        return float(np.square(np.convolve(counts, (1, 2, 1))).sum()) * (1 - abs(slope) / 2)

    rough = max(np.linspace(-MAX_SLOPE, MAX_SLOPE, _ROUGH_SLOPES), key=sharpness)
    return float(max(rough + np.linspace(-_FINE_RANGE, _FINE_RANGE, _FINE_SLOPES), key=sharpness))


def _lean(letters: Boxes, size: float, slope: float) -> float:
    """The lean at which the margins are sharpest."""
    if np.ptp(letters.y) < _SHORTEST_MARGIN * size:
        return slope
    left, right = letters.left, letters.right

    def sharpness(lean: float) -> float:
        shift = lean * letters.y
        origin = (left + shift).min()
        starts, ends = (((edge + shift - origin) / (size / _PLACES)).astype(int) for edge in (left, right))
        cover = np.cumsum(np.bincount(starts, minlength=ends.max() + 1) - np.bincount(ends))
        steps = np.convolve(cover, (1, 1, 1, -1, -1, -1))
        return float((np.abs(steps) ** 3.0).sum())

    return float(max(slope + np.linspace(-_MOST_SHEAR, _MOST_SHEAR, _LEANS), key=sharpness))
