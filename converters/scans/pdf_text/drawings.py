"""Letters that are no glyphs: small pictures and outlines within a line."""

import numpy as np

from converters.scans.pdf_text.clusters import Cluster
from converters.scans.pdf_text.painting import UNNAMED, Kind, Patch, Rect
from dictionary.markup import Style
from dictionary.scan import Doubt

# In ems of the page's usual type.
HEIGHTS = (0.3, 1.6)
BESIDE = 1.2
"""How far from the text a drawn letter may be."""
TOUCHING = 0.25
MOST = 5000
"""A page with more outlines is a figure, or has all its text drawn."""


def drawn_letters(clusters: list[Cluster], patches: list[Patch]) -> tuple[list[Cluster], Rect | None]:
    """An unread cluster for each drawing that stands in a line, and the box around all other drawings."""
    boxes = [
        patch.box for patch in patches if patch.kind in (Kind.OUTLINE, Kind.IMAGE) and not patch.is_white
    ]
    inked = [cluster for cluster in clusters if cluster.text != " "]
    if not boxes or not inked:
        return [], None
    left, right, y, sizes = np.array([(c.left, c.right, c.y, c.pen.size) for c in inked]).T
    size, middle = float(np.median(sizes)), (left + right) / 2
    small = [box for box in boxes if box.height < HEIGHTS[1] * size] if len(boxes) < MOST else []
    letters, figures = [], list(set(boxes) - set(small))
    for box in _merged(small, TOUCHING * size):
        level = (box.top < y - 0.1 * size) & (y - 0.5 * size < box.bottom)
        if box.height < HEIGHTS[0] * size or (level & (box.left < middle) & (middle < box.right)).any():
            continue  # A rule, or a frame around text.
        gaps = np.where(level, np.maximum(left - box.right, box.left - right), np.inf)
        if gaps.min() < BESIDE * size:
            host = inked[int(gaps.argmin())]
            letters.append(
                Cluster(
                    UNNAMED, box.left, box.right, host.y, host.pen, Style.PLAIN, host.base, [], Doubt.UNKNOWN
                )
            )
        else:
            figures.append(box)
    return letters, _around(figures) if figures else None


def _merged(boxes: list[Rect], reach: float) -> list[Rect]:
    """The letters of a drawn word as one box."""
    done: list[Rect] = []
    growing: list[Rect] = []
    for box in sorted(boxes):
        done += [each for each in growing if each.right + reach < box.left]
        growing = [each for each in growing if each.right + reach >= box.left]
        level = [each for each in growing if each.top < box.bottom and box.top < each.bottom]
        growing = [each for each in growing if each not in level] + [_around([box, *level])]
    return done + growing


def _around(boxes: list[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))
