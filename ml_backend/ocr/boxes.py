"""Many rectangles at once. Layout works on these, whether they hold ink or a PDF's words."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Lengths are in letter sizes.
SHORTEST_LETTER = 0.55  # lower marks are dots, accents and dashes
_NARROWEST_LETTER = 0.2
_SLENDEREST_LETTER = 9  # height to width
_LOWEST_BARE = 0.3
_MANY_BARE = 0.2  # of all marks, by their size
_WIDEST_COUNTED = 3  # times its height: a wider box weighs no more in judging the letter size
SHAPELY = 3
"""A letter's height is less than this many times its width. A taller mark may be a piece of a streak."""


@dataclass(frozen=True)
class Boxes:
    x: Array
    """Centres."""
    y: Array
    width: Array
    height: Array
    ids: Array
    """What each box stands for, kept through every selection."""

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, chosen: Array) -> "Boxes":
        return Boxes(
            self.x[chosen], self.y[chosen], self.width[chosen], self.height[chosen], self.ids[chosen]
        )

    def __add__(self, other: "Boxes") -> "Boxes":
        return Boxes(*(np.r_[getattr(self, each.name), getattr(other, each.name)] for each in fields(self)))

    @classmethod
    def of(cls, left: Array, top: Array, width: Array, height: Array) -> "Boxes":
        return cls(left + width / 2, top + height / 2, width, height, np.arange(len(left)))

    @cached_property
    def left(self) -> Array:
        return np.asarray(self.x - self.width / 2)

    @cached_property
    def right(self) -> Array:
        return np.asarray(self.x + self.width / 2)

    @cached_property
    def top(self) -> Array:
        return np.asarray(self.y - self.height / 2)

    @cached_property
    def bottom(self) -> Array:
        return np.asarray(self.y + self.height / 2)

    @cached_property
    def span(self) -> float:
        """The width from the leftmost edge to the rightmost."""
        return float(self.right.max() - self.left.min())

    def letters(self, size: float) -> "Boxes":
        """The boxes that may be letters: no dots, accents, dashes or slivers of a broken rule."""
        return self[
            (self.height >= SHORTEST_LETTER * size)
            & (self.width >= _NARROWEST_LETTER * size)
            & (self.height < _SLENDEREST_LETTER * self.width)
        ]

    def letter_size(self) -> float:
        """The height of the common letter or word: the unit of every distance in layout."""
        weights = np.minimum(self.width, _WIDEST_COUNTED * self.height) * np.sqrt(self.height)
        size = weighted_median(self.height, weights)
        # Where most letters carry tall signs, as in Burmese, the bare ones must not pass for accents.
        is_bare = (_LOWEST_BARE * size < self.height) & (self.height < SHORTEST_LETTER * size)
        if weights[is_bare].sum() > _MANY_BARE * weights.sum():
            return float(np.sqrt(size * weighted_median(self.height[is_bare], weights[is_bare])))
        return size


class Grid:
    """Boxes painted on a coarse raster, where neighbours are cheap to find."""

    def __init__(self, boxes: Boxes, cell: float) -> None:
        self.cell = cell
        self.left, self.top = float(boxes.left.min()), float(boxes.top.min())
        x0, x1 = self.column(boxes.left), self.column(boxes.right) + 1
        y0, y1 = self.row(boxes.top), self.row(boxes.bottom) + 1
        corners = np.zeros((y1.max() + 1, x1.max() + 1), np.float32)
        for rows, columns, sign in ((y0, x0, 1), (y0, x1, -1), (y1, x0, -1), (y1, x1, 1)):
            np.add.at(corners, (rows, columns), np.float32(sign))
        self.ink: Array = (cv2.integral(corners, sdepth=cv2.CV_32F)[1:-1, 1:-1] > 0.5).view(np.uint8)
        self._centres = self.row(boxes.y), self.column(boxes.x)

    def column(self, x: Array) -> Array:
        return ((x - self.left) / self.cell).astype(int)

    def row(self, y: Array) -> Array:
        return ((y - self.top) / self.cell).astype(int)

    def widened(self, across: float, down: float = 0) -> Array:
        kernel = np.ones((round(down / self.cell) | 1, round(across / self.cell) | 1), np.uint8)
        return cv2.dilate(self.ink, kernel)

    def clusters(self, across: float, down: float = 0) -> Array:
        """For each box, a number shared by all that it reaches through gaps no larger than these."""
        labels = cv2.connectedComponents(self.widened(across, down), connectivity=4)[1]
        return np.asarray(labels[self._centres])


def groups(labels: Array) -> list[Array]:
    """The positions of each label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(labels) else []


def inked_rows(ink: Array) -> Array:
    return np.asarray(ink.any(axis=1))


def stretches(flags: Array, bridge: float = 0) -> list[tuple[int, int]]:
    """Start and end of each run of true values. Runs at most `bridge` apart are one."""
    where = np.flatnonzero(flags)
    if not len(where):
        return []
    breaks = np.flatnonzero(np.diff(where) > bridge + 1)
    starts, ends = where[np.r_[0, breaks + 1]], where[np.r_[breaks, -1]] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def weighted_median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    total = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(total, total[-1] / 2)]])
