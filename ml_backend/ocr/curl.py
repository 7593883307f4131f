"""How a page's lines bend, as they do near the fold or under a camera. Lengths are in letter sizes."""

from dataclasses import dataclass

import numpy as np

from ml_backend.ocr.boxes import Array, Boxes

_KNOT_STEP = 6  # across the page
_NEIGHBOURS = (1.0, 5.0)  # how far apart two letters are whose levels are compared
_SAME_HEIGHT = 0.15
_TOLERANCES = (0.6, 0.4, 0.25, 0.2)
"""Each round fits the pairs of letters that the last one brought this near to one level."""
_MOST_FOLLOWERS = 8  # a letter is compared with so many of the next lower ones in its strip of the page
_STIFFNESS = 2.0
_FEWEST_PAIRS = 300
_SLIGHTEST = 0.7  # a page whose lines rise and fall by less is flat
_RISE_PERCENTILES = (0.5, 99.5)  # of the letters, between which that rise is measured
_ANCHORING = 1e-3  # how firmly the page as a whole is kept where it is


@dataclass(frozen=True)
class Curl:
    """The bend of a page's lines.

    At each knot across the page, print at level y lies `drop + stretch * y` lower than on a flat page.
    """

    knots: tuple[float, ...] = (0.0,)
    drop: tuple[float, ...] = (0.0,)
    stretch: tuple[float, ...] = (0.0,)

    def flattened(self, x: Array, y: Array) -> Array:
        drop, stretch = self._at(x)
        return np.asarray(y - drop - stretch * y)

    def curled(self, x: Array, y: Array) -> Array:
        drop, stretch = self._at(x)
        return np.asarray((y + drop) / (1 - stretch))

    def _at(self, x: Array) -> tuple[Array, Array]:
        return np.interp(x, self.knots, self.drop), np.interp(x, self.knots, self.stretch)


def find_curl(letters: Boxes, size: float) -> Curl:
    """The smooth bend that puts neighbouring letters of one height on one level. `letters` have no skew."""
    first, second = _neighbours(letters, size)
    if len(first) < _FEWEST_PAIRS:
        return Curl()
    knots = np.linspace(letters.x.min(), letters.x.max(), 2 + int(letters.span / (_KNOT_STEP * size)))
    middle, reach = float(letters.y.mean()), float(letters.y.std()) + size
    near = (1 - np.abs(letters.x[:, None] - knots) / (knots[1] - knots[0])).clip(0)
    levels = ((letters.y - middle) / reach)[:, None]
    terms, across = np.hstack([near, near * levels]), near[second] - near[first]
    steps, falls = np.hstack([across, across * levels[first]]), letters.y[second] - letters.y[first]
    bending = np.diff(np.eye(len(knots)), 2, axis=0)
    stiffness = np.kron(np.eye(2), _STIFFNESS * bending.T @ bending + _ANCHORING * np.eye(len(knots)))
    fit = np.zeros(terms.shape[1])
    for tolerance in _TOLERANCES:
        level = np.abs(falls - steps @ fit) < tolerance * size
        fit = np.linalg.solve(steps[level].T @ steps[level] + stiffness, steps[level].T @ falls[level])
    if np.ptp(np.percentile(terms @ fit, _RISE_PERCENTILES)) < _SLIGHTEST * size:
        return Curl()
    drop, stretch = fit[: len(knots)], fit[len(knots) :] / reach
    return Curl(tuple(knots), tuple(drop - stretch * middle), tuple(stretch))


def _neighbours(letters: Boxes, size: float) -> tuple[Array, Array]:
    """The places of pairs of letters that stand near each other in what may be one line."""
    order = np.lexsort((letters.y, letters.x // (2 * _NEIGHBOURS[1] * size)))
    shifted = np.lexsort((letters.y, (letters.x + _NEIGHBOURS[1] * size) // (2 * _NEIGHBOURS[1] * size)))
    first, second = np.hstack(
        [(each[:-step], each[step:]) for each in (order, shifted) for step in range(1, _MOST_FOLLOWERS)]
    )
    across = np.abs(letters.x[first] - letters.x[second]) / size
    is_pair = (
        (_NEIGHBOURS[0] < across)
        & (across < _NEIGHBOURS[1])
        & (np.abs(letters.y[first] - letters.y[second]) < size)
        & (np.abs(letters.height[first] - letters.height[second]) < _SAME_HEIGHT * size)
    )
    return first[is_pair], second[is_pair]
