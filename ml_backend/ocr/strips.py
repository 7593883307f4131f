"""One line's image: straight, and without its neighbours' ink. Lengths are in letter sizes unless said."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, Boxes
from ml_backend.ocr.lines import Line
from ml_backend.ocr.marks import Marks
from ml_backend.ocr.skew import Frame

LETTER_HEIGHT = 0.55
"""A lower mark is a dot, an accent or a dash."""
ON_BASELINE = 0.15
"""Letters whose feet are this near one another stand on one line."""
_SMALL_TYPE = 16
"""Pixels. Below this letter size, the grey rim around a neighbour's ink is thinner."""
_LEAST_FOR_A_SLOPE, _LEAST_FOR_A_BEND = (10, 12), (20, 25)
"""A line needs so many letters, over so long a span."""
_FIT_TOLERANCES = (0.35, 0.2, 0.12)
"""Each round fits the curve to the letters that lie this near the last one."""
_FIT_LEAST_LETTERS, _FIT_LEAST_SPAN = 6, 0.6
"""The letters near the curve must be so many, over this share of the line."""
_ABOVE, _BELOW = (0.9, 1.8), (0.8, 1.5)
"""The least and the most that a strip reaches from the line's middle."""
_MARGIN = 0.1


@dataclass(frozen=True)
class Strip:
    dark: Array
    boxes: Boxes
    """Its marks, in its own pixels."""
    size: float
    threshold: float
    page_spread: float = 0.0
    """The `usual_spread` of its page's lines, or 0 for a strip on its own."""

    @cached_property
    def baseline(self) -> float:
        letters = self.boxes.letters(self.size)
        feet = np.sort((letters if len(letters) else self.boxes).bottom)
        level = np.searchsorted(feet, feet + ON_BASELINE * self.size, side="right") - np.arange(len(feet))
        first = int(level.argmax())
        return float(np.median(feet[first : first + level[first]]))


def cut_strip(marks: Marks, line: Line, frame: Frame) -> Strip:
    size = line.size
    boxes = marks.boxes[np.searchsorted(marks.boxes.ids, line.boxes.ids)]
    left, right = int(boxes.left.min() - size / 2), int(boxes.right.max() + size / 2) + 1
    x = np.arange(left, right, dtype=np.float32)
    curve = _middle(boxes, size, frame.slope)
    level = boxes.y - np.polyval(curve, boxes.x)
    above, below = _reach(level - boxes.height / 2, level + boxes.height / 2, size)
    y = (np.polyval(curve, x) + np.arange(-above, below)[:, None]).astype(np.float32)
    across = np.broadcast_to(x, y.shape).copy()
    dark = cv2.remap(marks.dark, across, y, cv2.INTER_LINEAR)
    labels = cv2.remap(marks.labels.view(np.float32), across, y, cv2.INTER_NEAREST).view(np.int32)
    # A mark that reaches the middle of this line holds one of its letters, though it may hang from another.
    middle = labels[max(0, above - int(size / 5)) : above + int(size / 5) + 1]
    belongs = np.zeros_like(marks.is_text)
    belongs[middle] = belongs[boxes.ids] = True
    own = (belongs & marks.is_text)[labels]
    halo = np.ones((3, 3) if size < _SMALL_TYPE else (5, 5), np.uint8)
    foreign = cv2.dilate(((dark > marks.threshold) & ~own & ~marks.is_speck[labels]).view(np.uint8), halo)
    dark[foreign > cv2.dilate(own.view(np.uint8), halo[:3, :3])] = 0
    return Strip(
        dark,
        Boxes(boxes.x - left, level + above, boxes.width, boxes.height, boxes.ids),
        size,
        marks.threshold,
    )


def _middle(boxes: Boxes, size: float, slope: float) -> Array:
    """The polynomial that the line's middle follows. Its bend comes from the letters' feet, or their heads
    in a script that hangs from a bar: whichever line up better."""
    letters = boxes.letters(size) if len(boxes.letters(size)) else boxes
    curve = np.array([0, slope, 0])
    needs = (_LEAST_FOR_A_SLOPE, _LEAST_FOR_A_BEND)
    if degree := sum(len(letters) >= count and letters.span > span * size for count, span in needs):
        fits = [
            _fit(letters.x, edge - slope * letters.x, size, degree) for edge in (letters.bottom, letters.top)
        ]
        share, bend = max(fits, key=lambda fit: fit[0])
        if share > 0.5:
            curve = np.polyadd(curve, bend)
    return np.asarray(np.polyadd(curve, [np.median(letters.y - np.polyval(curve, letters.x))]))


def _fit(x: Array, y: Array, size: float, degree: int) -> tuple[float, Array]:
    """The share of points on the curve, and the curve."""
    curve, before = np.array([np.median(y)]), np.zeros(len(x), bool)
    for tolerance in _FIT_TOLERANCES:
        near = np.abs(y - np.polyval(curve, x)) < tolerance * size + 0.5
        if near.any() and np.array_equal(near, before):
            continue  # The same points give the same curve.
        if len(np.unique(x[near])) < _FIT_LEAST_LETTERS or np.ptp(x[near]) < _FIT_LEAST_SPAN * np.ptp(x):
            return 0.0, curve
        curve, before = np.polyfit(x[near], y[near], degree), near
    return float(near.mean()), curve


def _reach(tops: Array, bottoms: Array, size: float) -> tuple[int, int]:
    """Pixels above and below the middle. A line without descenders keeps their room, so that its letters
    come out as large as the next line's."""
    above = np.clip(-tops.min() / size, *_ABOVE) + _MARGIN
    below = np.clip(bottoms.max() / size, *_BELOW) + _MARGIN
    return round(above * size + 1), round(below * size + 1)
