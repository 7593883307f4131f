"""One line's image: straight, and without its neighbours' ink."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, Boxes
from ml_backend.ocr.lines import Line
from ml_backend.ocr.marks import Marks
from ml_backend.ocr.skew import Frame


@dataclass(frozen=True)
class Strip:
    dark: Array
    boxes: Boxes
    """Its marks, in its own pixels."""
    size: float
    threshold: float

    @cached_property
    def baseline(self) -> float:
        letters = self.boxes.letters(self.size)
        feet = np.sort((letters if len(letters) else self.boxes).bottom)
        company = np.searchsorted(feet, feet + 0.15 * self.size, side="right") - np.arange(len(feet))
        first = int(company.argmax())
        return float(np.median(feet[first : first + company[first]]))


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
    halo = np.ones((3, 3) if size < 16 else (5, 5), np.uint8)
    foreign = cv2.dilate(((dark > marks.threshold) & ~own).view(np.uint8), halo)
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
    if len(letters) >= 10 and letters.span > 12 * size:
        degree = 2 if len(letters) >= 20 and letters.span > 25 * size else 1
        fits = [
            _fit(letters.x, edge - slope * letters.x, size, degree) for edge in (letters.bottom, letters.top)
        ]
        share, bend = max(fits, key=lambda fit: fit[0])
        if share > 0.5:
            curve = np.polyadd(curve, bend)
    return np.asarray(np.polyadd(curve, [np.median(letters.y - np.polyval(curve, letters.x))]))


def _fit(x: Array, y: Array, size: float, degree: int) -> tuple[float, Array]:
    """The share of points on the curve, and the curve."""
    curve = np.array([np.median(y)])
    for tolerance in (0.35, 0.2, 0.12):
        near = np.abs(y - np.polyval(curve, x)) < tolerance * size + 0.5
        if len(np.unique(x[near])) < 6 or np.ptp(x[near]) < 0.6 * np.ptp(x):
            return 0.0, curve
        curve = np.polyfit(x[near], y[near], degree)
    return float(near.mean()), curve


def _reach(tops: Array, bottoms: Array, size: float) -> tuple[int, int]:
    """Pixels above and below the middle. A line without descenders keeps their room, so that its letters
    come out as large as the next line's."""
    margin = 0.1 * size + 1
    above = np.clip(-tops.min(), 0.9 * size, 1.8 * size) + margin
    below = np.clip(bottoms.max(), 0.8 * size, 1.5 * size) + margin
    return round(above), round(below)
