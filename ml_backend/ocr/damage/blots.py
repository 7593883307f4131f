"""Blots, and holes through which something dark shows. Lengths are in letter sizes."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, stretches
from ml_backend.ocr.damage.places import Damage
from ml_backend.ocr.layout import Block
from ml_backend.ocr.lines import Line
from ml_backend.ocr.marks import Marks

PIXELS = 8
"""To a letter size, in the reduced image on which blots are looked for."""
THINNEST = 1.1
"""No stroke of a letter is as thick."""
PAPER_PERCENTILE = 85
DARK, FLAT, SHARP = 0.72, 0.2, 0.22
"""As shares of the paper's brightness: how dark a blot is at least, how little it varies within, and how much
lighter it is around it. Print still shows through a stain, and a shadow has no edge."""
LIGHT_AROUND = 0.75
"""The share of a blot's outline that is so much lighter. A fold is sharp only where the page ends."""
SHADOW = 2
"""A patch within a stretch that is about as dark and this many times as long is part of a shadow."""
BULLET = 2.2
TOUCHING, NEAR = 0.25, 0.75
"""How near to print a patch of a bullet's size, and a larger one, must come to be a blot."""
LEAST_PRINT = 0.04
"""In square letter sizes: the ink within that reach."""
BEYOND_THE_END = 0.8
MIDDLE, EDGE = 0.2, 0.7
"""A blot that comes this near to a line's middle hides letters, or grazes them."""
FEWEST_MARKS = 3


def find_blots(grey: Array, marks: Marks, lines: Sequence[tuple[Line, Block]]) -> Iterator[Damage]:
    """`grey` is the image that the marks were found in."""
    scale = min(1.0, PIXELS / marks.size)
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    solid = _solid(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), marks, scale)
    for line, block in lines if solid.any() else ():
        if len(line.boxes) < FEWEST_MARKS or line.size > marks.size:
            continue  # Display type, whose strokes may be as thick.
        x, y = block.frame.in_image(line.boxes.x, line.boxes.y)
        level, reach = float(np.median(y - block.frame.slope * x)), BEYOND_THE_END * marks.size
        left, right = (x - line.boxes.width / 2).min() - reach, (x + line.boxes.width / 2).max() + reach
        columns = np.arange(max(0, int(left * scale)), min(size[0], int(right * scale)))
        middle = level + block.frame.slope * columns / scale
        hides, grazes = (
            _covered(solid, columns, middle * scale, each * marks.size * scale) for each in (MIDDLE, EDGE)
        )
        for start, end in stretches(grazes, bridge=PIXELS):
            edges = columns[start] / scale, (columns[end - 1] + 1) / scale
            yield Damage(line, *edges, float(middle[start]), bool(hides[start:end].any()))


def _covered(solid: Array, columns: Array, middle: Array, reach: float) -> Array:
    rows = np.round(middle + np.array([[-reach], [0], [reach]])).astype(int).clip(0, len(solid) - 1)
    return np.asarray(solid[rows, columns].any(axis=0))


def _solid(small: Array, marks: Marks, scale: float) -> Array:
    """The pixels of flat dark patches that have a sharp edge and run into print."""
    unit, paper = marks.size * scale, float(np.percentile(small, PAPER_PERCENTILE))
    disc = _disc(THINNEST * unit / 2)
    lightest, darkest = cv2.dilate(small, disc), cv2.erode(small, disc)
    seeds = ((lightest < DARK * paper) & (lightest - darkest < FLAT * paper)).view(np.uint8)
    solid = np.zeros(small.shape, bool)
    if not seeds.any():
        return solid
    # With a square too, so that the corners of a black square are not taken for print beside it.
    patches = cv2.dilate(seeds, np.ones_like(disc)) * (small < DARK * paper)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(patches)
    text = cv2.resize(
        marks.is_text[marks.labels].view(np.uint8) * 255, small.shape[::-1], interpolation=cv2.INTER_AREA
    )
    for label in np.unique(labels[seeds > 0]) if count > 1 else ():
        left, top, width, height, _ = stats[label].tolist()
        length = max(width, height)
        room = max(2 * PIXELS, SHADOW * length)
        window = np.s_[max(0, top - room) : top + height + room, max(0, left - room) : left + width + room]
        own = (labels[window] == label).view(np.uint8)
        reach = (TOUCHING if length < BULLET * unit else NEAR) * unit
        rim, near, around = (cv2.dilate(own, _disc(each)) > 0 for each in (1, 1 + reach, 1 + NEAR * unit))
        is_light = lightest[window] > np.median(small[window][own > 0]) + SHARP * paper
        outline = is_light[around & ~rim]
        is_sharp = outline.sum() > LIGHT_AROUND * outline.size and _length(~is_light, own) < SHADOW * length
        if is_sharp and text[window][near & ~rim].sum() / 255 > LEAST_PRINT * unit**2:
            solid[window] |= own > 0
    return solid


def _length(mask: Array, within: Array) -> int:
    """The longest side of the mask's connected parts that reach into `within`."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    parts = stats[np.unique(labels[mask & (within > 0)])]
    return int(parts[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(initial=0))


def _disc(radius: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2)
