"""The connected pieces of ink on a page that may be text: no rules, figures, page edges or dirt."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, Boxes
from ml_backend.ocr.dirt import FAINTEST, without_dirt
from ml_backend.ocr.texture import find_texture

SMALLEST_LETTER = 1 / 500
"""Of the page's longer side: 0.6 mm on A4."""

# Lengths are in letter sizes.
_OF_OTSU = 0.9  # a little under Otsu's threshold keeps hairlines whole
_TALLEST_LETTERS_TO_A_PAGE = 12
_SHORTEST_RULE = 8
_THICKEST_RULE = 0.3
_LARGE_HEIGHT = 5  # a taller or wider mark may be a rule or a figure
_LARGE_WIDTH = 30
_TALLEST_INITIAL = 10
_SPECKS_TO_A_LETTER = 150  # by area; smaller marks are dust
_FRAME_FILL = 0.08  # a frame inks less of its box than this share
_BARE_RULE = 0.6  # a mark this thin touches no letter
_SMALLEST_FIGURE = 8
_FIGURE_FILL = 0.04  # without its straight lines, a figure still inks this share of its box
_SMALLEST_PIXELS = 3.0  # the height of a letter, however small the image
_PAGE_SHAPE = 3  # an image is a whole page if its sides differ by less than this factor,
_PAGE_MARKS, _PAGE_PIXELS = 30, 600  # and it has more marks than this, or a longer short side
_RULE_SHAPE = 12  # a rule is this many times as long as it is thick
_FLATTEST_WORD = 25  # width to height
_FRAME_PARTS = 8  # a frame is longer than one of so many equal parts of the page
_SLENDEREST_INITIAL = 5  # height to width
_LEAST_LETTER_INK = 0.25  # in letter sizes squared
_STRAIGHT_DOWN, _STRAIGHT_ACROSS = 4, 6  # a stroke this long is part of a rule
_UNBROKEN = 250  # of 255: the mean ink along such a stroke


@dataclass(frozen=True)
class Marks:
    dark: Array
    labels: Array
    """For each pixel, the id of its box; 0 for paper."""
    boxes: Boxes
    size: float
    threshold: float
    rules: Boxes
    """The horizontal ones."""
    is_speck: Array
    """By label. Too small to count in the layout, but it may be a faint vowel point."""

    @cached_property
    def is_text(self) -> Array:
        """For each label, whether its mark is among the `boxes`."""
        return np.bincount(self.boxes.ids, minlength=self.labels.max() + 1) > 0


def find_marks(dark: Array) -> Marks:
    threshold = max(
        FAINTEST, _OF_OTSU * cv2.threshold(np.ascontiguousarray(dark[::2, ::2]), 0, 1, cv2.THRESH_OTSU)[0]
    )
    ink = (dark > threshold).view(np.uint8)
    labels, boxes, areas = _components(ink)
    short, long = min(dark.shape), max(dark.shape)
    smallest = max(_SMALLEST_PIXELS, SMALLEST_LETTER * long)
    is_page = short > long / _PAGE_SHAPE and (len(boxes) > _PAGE_MARKS or short > _PAGE_PIXELS)
    tallest = long / _TALLEST_LETTERS_TO_A_PAGE if is_page else np.inf
    likely = boxes[
        (boxes.height >= smallest) & (boxes.height < tallest) & ~_slender(boxes, areas, dark.shape)
    ]
    texture = find_texture(ink, boxes, areas)
    likely = texture.strokes_among(likely)
    if not len(likely):
        return Marks(dark, labels, likely, smallest, threshold, likely, np.zeros(len(areas) + 1, bool))
    size = likely.letter_size()
    flat = _flat(boxes, areas, size)
    large = boxes[flat | (boxes.height > _LARGE_HEIGHT * size) | (boxes.width > _LARGE_WIDTH * size)]
    rules = boxes[flat]
    if len(large):
        freed = [_clear(ink, labels, large[np.array([index])], size) for index in range(len(large))]
        if any(freed):
            labels, boxes, areas = _components(ink)
            texture = find_texture(ink, boxes, areas)
            # A skewed rule comes apart from the one that it touched.
            flat = _flat(boxes, areas, size) & (boxes.width > _LARGE_WIDTH * size)
            rules, boxes = rules + boxes[flat], boxes[~flat]
        else:
            boxes = boxes[~np.isin(boxes.ids, large.ids)]
    is_speck = np.r_[False, areas <= size * size / _SPECKS_TO_A_LETTER]
    boxes = boxes[(boxes.height < _TALLEST_INITIAL * size) & ~is_speck[boxes.ids]]
    boxes = without_dirt(texture.text_among(boxes, size), size, dark, labels)
    return Marks(dark, labels, boxes, size, threshold, rules, is_speck)


def _components(ink: Array) -> tuple[Array, Boxes, Array]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink, connectivity=8)
    left, top, width, height, areas = stats[1:].T.astype(float)
    return labels, Boxes(left + width / 2, top + height / 2, width, height, np.arange(1, len(stats))), areas


def _flat(boxes: Boxes, areas: Array, size: float) -> Array:
    """Which of the boxes are horizontal rules."""
    is_thin = (areas < _THICKEST_RULE * size * boxes.width) & (boxes.height < boxes.width / _RULE_SHAPE)
    return np.asarray(is_thin & (boxes.width > _SHORTEST_RULE * size))


def _slender(boxes: Boxes, areas: Array, shape: tuple[int, ...]) -> Array:
    """Which of the boxes are rules or frames, at any skew."""
    long = np.maximum(boxes.width, boxes.height)
    frame = (areas < _FRAME_FILL * boxes.width * boxes.height) & (long > max(shape) / _FRAME_PARTS)
    return np.asarray(
        frame | (boxes.height > _RULE_SHAPE * boxes.width) | (boxes.width > _FLATTEST_WORD * boxes.height)
    )


def _clear(ink: Array, labels: Array, mark: Boxes, size: float) -> bool:
    """Take a rule or a figure out of the ink. True if that changed more than this one mark."""
    window = np.s_[int(mark.top[0]) : int(mark.bottom[0]), int(mark.left[0]) : int(mark.right[0])]
    own = (labels[window] == mark.ids[0]).view(np.uint8)
    if min(own.shape) < _BARE_RULE * size:
        ink[window][own.view(bool)] = 0
        return False
    rest = own & ~_straight(own, size)
    left = cv2.countNonZero(rest)
    if min(own.shape) > _SMALLEST_FIGURE * size and left > max(
        _FIGURE_FILL * own.size, cv2.countNonZero(own) / 2
    ):
        outline = cv2.convexHull(cv2.findNonZero(own))
        ink[window][cv2.fillConvexPoly(own, outline, (1,)).view(bool)] = 0
        return True
    if max(own.shape) < _TALLEST_INITIAL * size and own.shape[0] < _SLENDEREST_INITIAL * own.shape[1]:
        return True  # A section's initial.
    # Letters that touch the rule stay.
    keep = left > _LEAST_LETTER_INK * size * size
    ink[window][(own & ~rest if keep else own).view(bool)] = 0
    return keep


def _straight(own: Array, size: float) -> Array:
    """The pixels of a mark that lie in long upright or level strokes."""
    found = np.zeros_like(own)
    down, across = int(_STRAIGHT_DOWN * size) | 1, int(_STRAIGHT_ACROSS * size) | 1
    for shape, slack in (((down, 1), (1, 3)), ((1, across), (3, 1))):
        thick = cv2.dilate(own, np.ones(slack, np.uint8))
        # A mean over the window costs the same at any length, unlike an erosion.
        mean = cv2.blur(thick * np.uint8(255), shape[::-1], borderType=cv2.BORDER_CONSTANT)
        core = (mean > _UNBROKEN).view(np.uint8)
        reach = cv2.boxFilter(core, -1, shape[::-1], normalize=False)
        found |= cv2.dilate((reach > 0).view(np.uint8), np.ones(slack, np.uint8))
    return found
