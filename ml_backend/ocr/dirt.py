"""Marks that are the size of letters but are not text: specks, stains, the fold and the page's edges."""

from dataclasses import replace

import cv2
import numpy as np

from ml_backend.ocr.boxes import SHAPELY, Array, Boxes, Grid, groups

FAINTEST = 42
"""Darkness below this is never ink. Print that shows through from the back is mostly fainter."""

# Lengths are in letter sizes.
_CLUSTER_ACROSS = 2.5  # marks this near each other stand or fall together
_CLUSTER_DOWN = 1.5
_SHORTEST_WORD = 2.5
_LETTERS_OF_A_PAGE = 100  # with fewer, a streak cannot be told from text
_LETTERS_IN_A_STREAK = 0.3  # at most this share of its marks
_SHOW_THROUGH = 1.5  # times `FAINTEST`: print whose darkest point is lighter is on the back
_CUT_OFF_WIDTH = 5  # of the facing page's print, at the image's side
_CUT_OFF_HEIGHT = 3
_SMALLEST_PAGE = 25  # a smaller image is a cutting, whose text may touch its edge
_THICKEST_STROKE = 0.42  # of a letter's height
_JOINED_WORD, _THICKEST_IN_A_WORD = 1.5, 0.7  # a wider mark is several letters, whose strokes run together
_TALLEST_WORD = 2.2
_SOLID = 0.6  # of its width: a thicker mark is one stroke, as I is
_SHORTEST_STEM = 0.9
_FEWEST_IN_A_WORD = 3  # letters
_MOST_LONE_MARKS = 6  # a streak has more marks than this
_TALLEST_SHAPELY = 3
_FEWEST_IN_A_LINE = 8  # so many letters at the image's top or bottom are a line, and not cut off another page
_MARKS_EXAMINED = 5  # the tallest of a cluster
_LETTERS_TO_A_PAGE = 300  # along its longer side: a lower mark is too small for a lone letter


def without_dirt(boxes: Boxes, size: float, dark: Array, labels: Array) -> Boxes:
    """The boxes without those of dirt. Whatever lies near a word is kept. The rest must look like letters."""
    if not len(boxes):
        return boxes
    is_letter = np.isin(boxes.ids, boxes.letters(size).ids)
    in_word = _in_words(boxes, is_letter, size)
    keep = ~_in_streaks(boxes, is_letter, in_word, size)
    clusters = np.zeros(len(boxes), int)
    if keep.any():
        clusters[keep] = Grid(boxes[keep], size / 2).clusters(_CLUSTER_ACROSS * size, _CLUSTER_DOWN * size)
    keep &= np.isin(clusters, clusters[is_letter & keep])
    candidates = np.flatnonzero(keep)
    for members in groups(clusters[candidates]):
        cluster = candidates[members]
        letters = boxes[cluster[is_letter[cluster]]]
        keep[cluster] = _is_on_the_page(letters, size, dark) and (
            in_word[cluster].any() or _are_letters(letters, size, labels)
        )
    return boxes[keep]


def _in_words(boxes: Boxes, is_letter: Array, size: float) -> Array:
    """For each box, whether it is one of several letters that stand side by side."""
    found = np.zeros(len(boxes), bool)
    letters = boxes[is_letter]
    if len(letters):
        runs = Grid(replace(letters, height=letters.height / 3), size / 3).clusters(size)
        counts, widths = np.bincount(runs), np.bincount(runs, letters.width)
        enough = (counts >= _FEWEST_IN_A_WORD) & (widths > _SHORTEST_WORD * size)
        found[is_letter] = enough[runs]
    return found


def _in_streaks(boxes: Boxes, is_letter: Array, in_word: Array, size: float) -> Array:
    """For each box, whether it is in an upright strip with no word and few marks shaped like letters."""
    found = np.zeros(len(boxes), bool)
    words = boxes[in_word]
    if len(words) < _LETTERS_OF_A_PAGE:
        return found
    cells = (boxes.x / size).astype(int) + 1
    worded = np.bincount(cells[in_word], minlength=cells.max() + 2) > 0
    outside = np.flatnonzero(~(worded[cells - 1] | worded[cells] | worded[cells + 1]))
    if len(outside):
        shapely = is_letter & (boxes.height < np.minimum(SHAPELY * boxes.width, _TALLEST_SHAPELY * size))
        flat = replace(boxes[outside], y=np.zeros(len(outside)))
        for members in groups(Grid(flat, size / 2).clusters(size)):
            found[outside[members]] = (
                len(members) > _MOST_LONE_MARKS and shapely[outside[members]].mean() < _LETTERS_IN_A_STREAK
            )
    return found


def _is_on_the_page(letters: Boxes, size: float, dark: Array) -> bool:
    """False for print that shows through from the back, or that the image's edge cuts off the facing page."""
    height, width = dark.shape
    left, right = int(letters.left.min()), int(letters.right.max())
    top, bottom = int(letters.top.min()), int(letters.bottom.max())
    if dark[top:bottom, left:right].max() < _SHOW_THROUGH * FAINTEST:
        return False
    at_side = min(left, width - right) < 2 and right - left < _CUT_OFF_WIDTH * size
    at_end = (
        min(top, height - bottom) < 2
        and bottom - top < _CUT_OFF_HEIGHT * size
        and len(letters) < _FEWEST_IN_A_LINE
    )
    return min(height, width) < _SMALLEST_PAGE * size or not (at_side or at_end)


def _are_letters(letters: Boxes, size: float, labels: Array) -> bool:
    """Whether one of the tallest marks is made of strokes, as a letter is and a speck is not.

    A plain I or 1 is solid too, and is told by its shape.
    """
    for index in np.argsort(-letters.height)[:_MARKS_EXAMINED]:
        width, height = letters.width[index], letters.height[index]
        window = labels[int(letters.top[index]) :, int(letters.left[index]) :][: int(height), : int(width)]
        own = np.pad(window == letters.ids[index], 1).view(np.uint8)
        thickness = 2 * float(cv2.distanceTransform(own, cv2.DIST_L2, 3).max()) - 1
        is_word = width > _JOINED_WORD * height and _SHORTEST_STEM < height / size < _TALLEST_WORD
        if (
            height > max(labels.shape) / _LETTERS_TO_A_PAGE
            and thickness < (_THICKEST_IN_A_WORD if is_word else _THICKEST_STROKE) * height
            and (thickness < _SOLID * width or height > _SHORTEST_STEM * size)
        ):
            return True
    return False
