"""Short stretches of a page's lines, cut out to judge which way up they are.

Lengths are in letter sizes unless said.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

HEIGHT, WIDTH = 48, 384
"""Pixels of a sample."""
MOST_SAMPLES = 12
PAPER_WINDOW = 1 / 40
"""Of the page's longer side: the reach within which ink is darker than its paper by `INK_CONTRAST`."""
INK_CONTRAST = 25
SMALLEST_LETTER, LARGEST_LETTER = 4, 1 / 12
"""In pixels, and as a share of the page."""
LETTER_ASPECT = 1.2
BRIDGE = 0.7
"""Marks this near each other make a run: the letters of a word, but not those of two lines."""
SHORTEST_RUN = 3
RUN_HEIGHTS = (0.7, 3.4)
USUAL_HEIGHT = 80
"""A percentile."""
ROOM = 1.25
"""A sample is this many times as high as its run."""
STOP_SIDES = (0.1, 0.5)
"""The least and the most width and height of a full stop or a comma."""
STOP_REACH = 0.8
"""How far around one the letters beside it are looked at."""
OFF_CENTRE = 0.15


@dataclass(frozen=True)
class Lines:
    """What lies in level rows on a grey page."""

    grey: Array
    ink: Array
    size: float

    @classmethod
    def both_ways(cls, grey: Array) -> "tuple[Lines, Lines]":
        """The lines of the page as it is, and of the page turned a quarter to the left."""
        window = max(3, int(max(grey.shape) * PAPER_WINDOW) | 1)
        ink = cv2.adaptiveThreshold(
            grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, INK_CONTRAST
        )
        size = _letter_size(ink)
        turned = (cv2.rotate(each, cv2.ROTATE_90_COUNTERCLOCKWISE) for each in (grey, ink))
        return cls(grey, ink, size), cls(next(turned), next(turned), size)

    @cached_property
    def runs(self) -> Array:
        """Left, top, width and height of each row of letters."""
        bridge = np.ones((1, int(BRIDGE * self.size) | 1), np.uint8)
        boxes = _boxes(cv2.morphologyEx(self.ink, cv2.MORPH_CLOSE, bridge))
        width, height = boxes[:, 2] / self.size, boxes[:, 3] / self.size
        is_long = (width > 2 * height) & (width > SHORTEST_RUN)
        return np.asarray(boxes[is_long & (RUN_HEIGHTS[0] < height) & (height < RUN_HEIGHTS[1])])

    @property
    def length(self) -> int:
        return int(self.runs[:, 2].sum())

    @cached_property
    def samples(self) -> Array:
        """Around runs from all over the page. The highest, which may join two lines, are passed over."""
        usual = self.runs[self.runs[:, 3] <= np.percentile(self.runs[:, 3], USUAL_HEIGHT)]
        chosen = np.unique(np.linspace(0, len(usual) - 1, MOST_SAMPLES).astype(int))
        return np.array([self._sample(*box) for box in usual[chosen].tolist()])

    @cached_property
    def stops(self) -> tuple[int, int]:
        """How many dots stand free at the feet of the letters beside them, and how many at their heads.

        The first are full stops and commas, in nearly any script. Upside down, they are the second.
        """
        boxes = _boxes(self.ink)
        sides = boxes[:, 2:] / self.size
        dots = boxes[(sides.min(axis=1) > STOP_SIDES[0]) & (sides.max(axis=1) < STOP_SIDES[1])]
        low = high = 0
        reach = round(STOP_REACH * self.size)
        for left, top, width, height in dots.tolist():
            rows = self.ink[max(0, top - reach) : top + height + reach]
            if top < reach or rows[:, left : left + width].sum() > width * height:
                continue  # An accent or a vowel point.
            beside = rows[:, max(0, left - reach) : left + width + reach].sum(axis=1, dtype=float)
            level = (np.arange(len(beside)) - reach - (height - 1) / 2) / self.size
            if beside.sum() > 2 * width * height:
                middle = float(np.average(level, weights=beside))
                low, high = low + (middle < -OFF_CENTRE), high + (middle > OFF_CENTRE)
        return low, high

    def _sample(self, left: int, top: int, width: int, height: int) -> Array:
        high = max(2, round(ROOM * height))
        middle = left + width / 2, top + height / 2 - 0.5
        piece = cv2.getRectSubPix(self.grey, (high * WIDTH // HEIGHT, high), middle)
        method = cv2.INTER_AREA if high > HEIGHT else cv2.INTER_LINEAR
        return cv2.resize(piece, (WIDTH, HEIGHT), interpolation=method)


def _letter_size(ink: Array) -> float:
    """From the marks' shorter sides, which suits joined scripts too. Dust and dots weigh little."""
    sides = _boxes(ink)[:, 2:]
    longer = sides.max(axis=1, initial=0)
    likely = sides[(longer >= SMALLEST_LETTER) & (longer < LARGEST_LETTER * max(ink.shape))]
    if not len(likely):
        return SMALLEST_LETTER
    shorter = np.sort(likely.min(axis=1))
    return LETTER_ASPECT * float(shorter[np.searchsorted(shorter.cumsum(), shorter.sum() / 2)])


def _boxes(ink: Array) -> Array:
    """From outlines, which are found several times as fast as areas."""
    outlines = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = [] if outlines[1] is None else outlines[1][0, :, 3] < 0
    boxes = [cv2.boundingRect(each) for each, is_outer in zip(outlines[0], outer, strict=True) if is_outer]
    return np.array(boxes, int).reshape(-1, 4)
