"""GlotOCR Bench's two images of a sentence: clean, and as from a worn book."""

from enum import StrEnum

import cv2
import numpy as np

from evaluation.probe.drawing import wear
from evaluation.probe.drawing.font_files import SIZE
from evaluation.probe.drawing.glyphs import Glyph, Pixels, Stamp, stamp
from evaluation.probe.drawing.layout import LINE_WIDTH, Layout

PADDING = 40
MIN_HEIGHT = 150
_ASCENT, _DESCENT, _LEADING = SIZE, SIZE // 3, 6


class Variant(StrEnum):
    CLEAN = "clean"
    DEGRADED = "degraded"


def draw(layout: Layout, variant: Variant, seed: int) -> bytes:
    """A PNG file. The same seed gives the same pixels."""
    random = np.random.default_rng(seed)
    worn = random if variant is Variant.DEGRADED else None
    ink = _page([_line(glyphs, worn) for glyphs in layout.glyphs()], layout.right_to_left, worn)
    if worn:
        image = wear.worn(255 - _enlarged(ink, 1.2), random)
    else:
        image = wear.rotated(255 - _enlarged(ink, 1.05), random.uniform(-1, 1))
    return cv2.imencode(".png", image)[1].tobytes()


def preview(file: bytes) -> bytes:
    """A smaller JPEG file, for a report."""
    image = np.asarray(cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_GRAYSCALE))
    small = cv2.resize(image, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _line(glyphs: list[Glyph], worn: np.random.Generator | None) -> list[Stamp]:
    """Uneven spacing comes between clusters, so that marks stay on their letters."""
    stamps, pen, cluster = [], 0.0, None
    for glyph in glyphs:
        if worn and glyph.cluster != cluster:
            pen += worn.uniform(-2, 4)
        cluster = glyph.cluster
        ink, x, y = stamp(glyph, pen)
        if ink.size:
            stamps.append(Stamp(wear.unevenly_inked(ink, worn) if worn else ink, x, y))
        pen += glyph.advance
    return stamps


def _page(lines: list[list[Stamp]], right_to_left: bool, worn: np.random.Generator | None) -> Pixels:
    """Sized by the ink, so that nothing is clipped and tall stacks never touch the next line."""
    lines = [line for line in lines if line]
    edges = [(min(s.x for s in line), max(s.x + s.ink.shape[1] for s in line)) for line in lines]
    width = max(LINE_WIDTH, *(right - left for left, right in edges)) + 2 * PADDING
    bend = worn.uniform(-0.0002, 0.0001) if worn else 0.0
    placed, y = [], 0
    for line, (left, right) in zip(lines, edges, strict=True):
        y += max(_ASCENT, *(_LEADING - each.y for each in line))
        shift = width - PADDING - right if right_to_left else PADDING - left
        baseline = y + (int(worn.integers(-3, 4)) if worn else 0)
        placed += [
            Stamp(ink, x + shift, baseline + top + round(bend * (x + shift - width / 2) ** 2))
            for ink, x, top in line
        ]
        y += max(_DESCENT, *(each.y + each.ink.shape[0] for each in line))
    return _stamped(placed, width)


def _stamped(stamps: list[Stamp], width: int) -> Pixels:
    top = min(each.y for each in stamps)
    inked = max(each.y + each.ink.shape[0] for each in stamps) - top
    page = np.zeros((max(MIN_HEIGHT, inked + 2 * PADDING), width), np.uint8)
    down = (len(page) - inked) // 2 - top
    for ink, x, y in stamps:
        place = page[y + down : y + down + ink.shape[0], x : x + ink.shape[1]]
        np.maximum(place, ink, out=place)
    return page


def _enlarged(ink: Pixels, factor: float) -> Pixels:
    return np.pad(ink, [(round(side * (factor - 1) / 2),) * 2 for side in ink.shape])
