"""What a word's ink says about its typeface."""

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, weighted_median
from ml_backend.ocr.measures import Strokes
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import Word


def measure(strip: Strip, words: list[Word], indent: float) -> list[Strokes]:
    size = strip.size
    dark = strip.dark.astype(np.float32) / 255
    soft = cv2.GaussianBlur(dark, (0, 0), max(0.5, size / 20))
    across, down = (cv2.Scharr(soft, cv2.CV_32F, dx, 1 - dx, scale=1 / 32) for dx in (1, 0))
    edges = cv2.magnitude(across, down)
    body = slice(max(0, int(strip.baseline - 0.8 * size)), max(1, int(strip.baseline - 0.15 * size)))
    found = []
    for word in words:
        left, right = _extent(strip, word)
        own = np.s_[:, left:right]
        ink = dark[own][dark[own] > strip.threshold / 255]
        if len(ink) < 4:
            found.append(Strokes(0, 0, 0, 0, 0, 0))
            continue
        darkness = float(np.partition(ink, int(0.9 * len(ink)))[int(0.9 * len(ink))])
        weight = 2 * float(dark[own].sum()) / max(float(edges[own].sum()), 1e-6)
        stem = _stem(dark[body, left:right], darkness)
        slant = _slant(across[own], down[own], edges[own])
        values = weight / size, stem / size, slant, darkness, (right - left) / size, indent + left / size
        found.append(Strokes(*(round(value, 3) for value in values)))
    return found


def _extent(strip: Strip, word: Word) -> tuple[int, int]:
    """Without the brackets and stops around it, which are often in another face."""
    boxes = strip.boxes[(word.left <= strip.boxes.x) & (strip.boxes.x < word.right)]
    tall = boxes[boxes.height > 0.55 * strip.size]
    letters = tall[
        (tall.top < strip.baseline - 0.6 * strip.size) & (tall.bottom > strip.baseline - 0.4 * strip.size)
    ]
    order = np.argsort(letters.x)
    opening = len(word.text) - len(word.text.lstrip("([{/"))
    closing = len(word.text.rstrip(".,;:")) - len(word.text.rstrip(".,;:").rstrip(")]}/"))
    if len(order) > opening + closing:
        boxes = letters[order[opening : len(order) - closing]]
    left, right = (boxes.left.min() - 1, boxes.right.max() + 2) if len(boxes) else (word.left, word.right)
    return max(0, int(left)), max(0, int(right))


def _stem(dark: Array, darkness: float) -> float:
    """The median width of the ink that a row of pixels crosses, to a fraction of a pixel."""
    flat = np.pad(np.minimum(dark / darkness, 1), ((0, 0), (1, 1))).ravel()
    changes = np.flatnonzero(np.diff(flat > 0.4)) + 1
    starts, ends = changes[::2], changes[1::2]
    total = np.r_[0, np.cumsum(flat)]
    widths = np.sort(total[ends + 1] - total[starts - 1])
    return float(widths[len(widths) // 4 : 3 * len(widths) // 4 + 1].mean()) if len(widths) else 0.0


def _slant(across: Array, down: Array, edges: Array) -> float:
    upright = (np.abs(down) < 0.6 * np.abs(across)) & (edges > 0.2 * edges.max())
    if not upright.any():
        return 0.0
    return float(np.degrees(np.arctan(weighted_median(down[upright] / across[upright], edges[upright] ** 2))))
