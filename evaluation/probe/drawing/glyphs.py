"""HarfBuzz turns characters into glyphs, and FreeType turns glyphs into pixels."""

import ctypes
import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, combinations
from typing import NamedTuple, cast

import freetype
import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from evaluation.probe.drawing.font_files import SIZE, SUBPIXELS, Font

Pixels = NDArray[np.uint8]

_FREETYPE = threading.Lock()
_MARK_ON_MARK, _MARK_ON_LETTER = 0.35, 0.75


class Glyph(NamedTuple):
    """Lengths are in pixels, and `y` counts upwards."""

    font: Font
    id: int
    cluster: int
    """Where its characters start in the text."""
    advance: float
    x: float
    y: float


class Stamp(NamedTuple):
    """A glyph's ink and its top left corner, with `y` counted down from the baseline."""

    ink: Pixels
    x: int
    y: int


def shape(font: Font, text: str, script: str, right_to_left: bool, offset: int = 0) -> list[Glyph]:
    """From left to right. `offset` is added to each glyph's cluster."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.script = script
    buffer.direction = "rtl" if right_to_left else "ltr"
    buffer.language = "und"  # Otherwise the machine's locale would choose letter forms.
    buffer.flags = hb.BufferFlags.BOT | hb.BufferFlags.EOT
    hb.shape(font.shaper, buffer)
    return [
        Glyph(
            font,
            info.codepoint,
            info.cluster + offset,
            place.x_advance / SUBPIXELS,
            place.x_offset / SUBPIXELS,
            place.y_offset / SUBPIXELS,
        )
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    ]


def stamp(glyph: Glyph, pen: float = 0.0) -> Stamp:
    """For a glyph that has a `bitmap`."""
    ink, x, y = cast(Stamp, bitmap(glyph.font, glyph.id))
    return Stamp(ink, x + round(pen + glyph.x), y - round(glyph.y))


def hides_a_mark(cluster: Sequence[Glyph]) -> bool:
    """A font without rules for stacking prints one mark on top of another. Marks may touch their letter."""
    pens = accumulate((glyph.advance for glyph in cluster), initial=0.0)
    stamps = [(stamp(glyph, pen), not glyph.advance) for glyph, pen in zip(cluster, pens, strict=False)]
    return any(
        _overlap(first, second) > (_MARK_ON_MARK if first_is_mark and second_is_mark else _MARK_ON_LETTER)
        for (first, first_is_mark), (second, second_is_mark) in combinations(stamps, 2)
        if first_is_mark or second_is_mark
    )


def _overlap(first: Stamp, second: Stamp) -> float:
    """As a share of the smaller one's ink."""
    x, y = max(first.x, second.x), max(first.y, second.y)
    one, other = (each.ink[y - each.y :, x - each.x :] for each in (first, second))
    height, width = np.minimum(one.shape, other.shape)
    shared = np.minimum(one[:height, :width], other[:height, :width]).sum()
    return float(shared and shared / min(first.ink.sum(), second.ink.sum()))


@lru_cache(maxsize=16_384)
def bitmap(font: Font, glyph: int) -> Stamp | None:
    """None where FreeType cannot draw it."""
    with _FREETYPE:
        try:
            face = _face(font)
            face.load_glyph(
                glyph, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
            )
        except (freetype.FT_Exception, OSError):
            return None
        drawn = face.glyph.bitmap
        # The `buffer` property builds a list, pixel by pixel.
        data = ctypes.string_at(drawn._FT_Bitmap.buffer, drawn.rows * drawn.pitch)
        ink = np.frombuffer(data, np.uint8).reshape(drawn.rows, drawn.pitch)[:, : drawn.width]
        return Stamp(ink, face.glyph.bitmap_left, -face.glyph.bitmap_top)


@lru_cache(maxsize=64)
def _face(font: Font) -> freetype.Face:
    if str(font.path).isascii():
        face = freetype.Face(str(font.path), font.index)
    else:  # On Windows, FreeType cannot open such a path itself.
        with font.path.open("rb") as file:
            face = freetype.Face(file, font.index)
    face.set_pixel_sizes(0, SIZE)
    return face
