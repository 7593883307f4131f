"""Which of a page's glyphs a reader sees as its text."""

from itertools import compress, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from converters.scans.pdf_text.ink import Pixels
from converters.scans.pdf_text.painting import Glyph, Kind, Painting, Patch
from dictionary.markup import Style

Array = NDArray[Any]

WHITE = 0.94
"""From this paleness on, type does not show on white paper."""
CONTRAST = 20
"""Of 255: the least difference within a glyph's box at which the glyph shows."""
INK_IN_TEXT = 0.6
"""Text inks less than this share of its room. Any further ink is in an image, which is then no mere paper."""
REPEAT = 0.09
"""In ems. A glyph this near to its like is that glyph struck again."""
PALER = 0.25
"""A watermark is at least this much paler than the text over or under it."""
LARGER = 2.5
"""Or else this many times larger."""
BANNER = 36
"""In points: a size that is large even on a page with no other text."""


def visible_glyphs(painting: Painting, picture: Pixels, scale: float) -> list[Glyph]:
    """The glyphs that are not hidden, repeated or part of a watermark. `picture` is the drawn page."""
    glyphs = painting.glyphs
    if not glyphs:
        return []
    boxes = np.array([glyph.bounds for glyph in glyphs])
    shown = ~_hidden(painting, boxes, picture, scale)
    shown[shown] = ~_repeated(list(compress(glyphs, shown)))
    if shown.any():
        shown[shown] = ~_watermark(list(compress(glyphs, shown)), boxes[shown])
    return list(compress(glyphs, shown))


def is_scan(painting: Painting, visible: list[Glyph], picture: Pixels, scale: float) -> bool:
    """Whether the text is traced, is mostly invisible, lies under an image, or is a mere stamp on one."""
    if painting.passed_over > len(visible) / 10 or (painting.pictured and painting.unpainted > len(visible)):
        return True
    page_area = picture.shape[0] * picture.shape[1] / scale**2
    if not painting.may_be_a_scan(page_area):
        return False
    hidden = painting.unpainted + len(painting.glyphs) - len(visible)
    written = sum(glyph.advance * glyph.pen.size for glyph in visible)
    is_sparse = written < painting.pictured / 10
    return hidden > len(visible) or (is_sparse and _inked(picture) * page_area >= INK_IN_TEXT * written)


def _inked(picture: Pixels) -> float:
    """The share of the page that stands out from its paper."""
    grey = picture[::3, ::3].min(axis=2).astype(np.int16)
    return float(np.mean(np.abs(grey - np.median(grey)) > 2 * CONTRAST))


def _hidden(painting: Painting, boxes: Array, picture: Pixels, scale: float) -> Array:
    """For each glyph, whether it is clipped, painted over, or of the colour of its ground."""
    glyphs = painting.glyphs
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    hidden = ~_inside(x, y, np.array([glyph.clip for glyph in glyphs]).T)
    touched, on_colour = np.zeros((2, len(glyphs)), bool)
    for patch in painting.patches:
        if patch.kind is not Kind.STROKE and (inside := _under(patch, x, y)).any():
            touched |= inside
            hidden[: patch.after] |= inside[: patch.after] & patch.is_opaque
            on_colour[patch.after :][inside[patch.after :]] = not patch.is_white
    hidden |= (np.array([glyph.pen.paleness for glyph in glyphs]) > WHITE) & ~on_colour
    for index in np.flatnonzero(touched & ~hidden):
        if glyphs[index].ink:
            left, top, right, bottom = (max(0, int(edge)) for edge in boxes[index] * scale + (-1, -1, 2, 2))
            around = picture[top:bottom, left:right]
            hidden[index] = not around.size or np.ptp(around, axis=(0, 1)).max() < CONTRAST
    return hidden


def _inside(x: Array, y: Array, box: Any) -> Array:
    return np.asarray((box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3]))


def _under(patch: Patch, x: Array, y: Array) -> Array:
    box, mask = patch.box, patch.mask
    inside = _inside(x, y, box)
    if mask is not None:
        rows = ((y[inside] - box.top) / box.height * (len(mask) - 1)).astype(int)
        columns = ((x[inside] - box.left) / box.width * (len(mask) - 1)).astype(int)
        inside[inside] = mask[rows, columns] > 127
    return inside


def _repeated(glyphs: list[Glyph]) -> Array:
    """For each glyph, whether it repeats an earlier one. That one may become bold.

    A font without a bold gets one by stroking its glyphs, or by striking them twice.
    """
    repeated = np.zeros(len(glyphs), bool)
    places = np.array([(id(glyph.ink), glyph.x, glyph.y, glyph.pen.size) for glyph in glyphs]).reshape(-1, 4)
    order = np.lexsort((places[:, 1], places[:, 0]))
    for step in range(1, len(order)):
        ones, others = order[:-step], order[step:]
        apart = np.abs(places[ones] - places[others])
        level = (apart[:, 0] == 0) & (apart[:, 1] < REPEAT * places[ones, 3])
        if not level.any():
            break
        same = level & (apart[:, 2:].max(axis=1) < REPEAT * places[ones, 3])
        for first, again in np.sort([ones[same], others[same]], axis=0).T:
            repeated[again] = True
            if _thickens(glyphs[first], glyphs[again]):
                glyphs[first].style |= Style.BOLD
    return repeated


def _thickens(first: Glyph, again: Glyph) -> bool:
    """Whether a second strike makes a glyph bold. A copy in another colour is a shadow."""
    is_shifted = abs(first.x - again.x) + abs(first.y - again.y) > 0.004 * first.pen.size
    return first.pen.colour == again.pen.colour and (is_shifted or again.pen.stroked)


def _watermark(glyphs: list[Glyph], boxes: Array) -> Array:
    """For each glyph, whether it is in a watermark.

    That is words that are much paler or larger than the text and lie across it, or that are both.
    """
    sizes, paleness = np.array([(glyph.pen.size, glyph.pen.paleness) for glyph in glyphs]).T
    is_large = sizes > min(LARGER * np.median(sizes), BANNER)
    is_pale = paleness > np.median(paleness) + PALER
    inked = np.array([glyph.ink is not None for glyph in glyphs])
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    found, odd = np.zeros(len(glyphs), bool), is_large | is_pale
    for _, run in groupby(np.flatnonzero(odd).tolist(), key=lambda at: (glyphs[at].pen, round(glyphs[at].y))):
        own = np.array([at for at in run if inked[at]], int)
        if len(own) < 3 and not (len(own) and is_pale[own[0]] and is_large[own[0]]):
            continue  # A section's letter, or a drop capital.
        level = np.flatnonzero(inked & (boxes[own, 1].min() < y) & (y < boxes[own, 3].max()))
        weaker = level[(paleness[level] < paleness[own[0]] - PALER) | (sizes[level] * LARGER < sizes[own[0]])]
        crossed = _inside(x[weaker, None], y[weaker, None], boxes[own].T).any(axis=0).sum()
        letters = {glyphs[at].text.casefold() for at in own}
        # White type that shows is a heading on a dark band.
        is_banner = is_large[own[0]] and 0.5 < paleness[own[0]] <= WHITE and len(letters) > 3
        found[own] = is_banner or crossed >= max(2, len(own) / 4)
    return found
