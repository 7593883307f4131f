"""A MuPDF device that notes what a page paints.

PyMuPDF's text extraction guesses spaces and directions, and hides which glyph is which letter.
"""

import math
from typing import Any

import numpy as np
from pymupdf import mupdf

from converters.scans.pdf_text.fonts import Fonts
from converters.scans.pdf_text.ink import Pixels
from converters.scans.pdf_text.painting import (
    BLACK,
    ActualText,
    Colour,
    Glyph,
    Kind,
    Painting,
    Patch,
    Pen,
    Rect,
)
from dictionary.markup import Style

MOST_GLYPHS = 100_000
"""On one page. The densest dictionaries have 20,000."""
MOST_MASKS = 500
"""Fills on one page whose exact shape is noted."""
MASK_SIDE = 128
LEVEL = 0.02
"""The steepest slope at which text counts as level."""
SLANTED = 0.1
"""From this shear on, text is italic."""
HAIRLINE = 0.01
"""In ems. A thinner stroke around a glyph does not make it bold."""
SMALLEST = 1.5
"""In points. Smaller type cannot be read on paper."""
LETTER_BYTES = 180
"""MuPDF's size of a path with more curves than a bullet has."""

_CALLBACKS = (
    *("fill_text", "stroke_text", "clip_text", "clip_stroke_text", "ignore_text", "fill_path", "stroke_path"),
    *("fill_image", "fill_image_mask", "fill_shade", "clip_path", "clip_stroke_path", "clip_image_mask"),
    *("pop_clip", "begin_mask", "end_mask", "begin_group", "end_group", "begin_tile", "end_tile"),
    *("begin_metatext", "end_metatext"),
)


def record(drawing: Any, matrix: Any, fonts: Fonts) -> Painting:
    """What a page paints. `drawing` is its display list, and `matrix` turns it."""
    recorder = _Recorder(_rect((drawing.rect * matrix).normalize()), fonts)
    everything, cookie = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE), mupdf.FzCookie()
    mupdf.fz_run_display_list(drawing.this, recorder, mupdf.FzMatrix(*matrix), everything, cookie)
    mupdf.fz_close_device(recorder)
    # MuPDF goes on after an error, so text may be missing.
    recorder.painting.passed_over += MOST_GLYPHS * cookie.errors()
    return recorder.painting


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc, unused-ignore]
    def __init__(self, page: Rect, fonts: Fonts) -> None:
        super().__init__()
        for name in _CALLBACKS:
            getattr(self, f"use_virtual_{name}")()
        self.painting = Painting()
        self._fonts = fonts
        self._clips = [(page, True)]
        """Each with whether it lets all of its box through."""
        self._groups = [(1.0, True)]
        """Each group's opacity, and whether it is painted plainly over what lies below."""
        self._actual: list[ActualText | None] = [None]
        self._aside = 0
        """Above 0 while a mask or a pattern is painted, which is not on the page."""
        self._masks = 0
        self._rgb, self._conversion = mupdf.FzColorspace(mupdf.FzColorspace.Fixed_RGB), mupdf.FzColorParams()

    def fill_text(self, _: Any, text: Any, ctm: Any, space: Any, colour: Any, alpha: float, *__: Any) -> None:
        self._text(text, ctm, self._colour(space, colour), alpha)

    def stroke_text(
        self, _: Any, text: Any, stroke: Any, ctm: Any, space: Any, colour: Any, alpha: float, *__: Any
    ) -> None:
        width = stroke.linewidth * mupdf.ll_fz_matrix_expansion(ctm)
        self._text(text, ctm, self._colour(space, colour), alpha, width)

    def clip_text(self, _: Any, text: Any, ctm: Any, *__: Any) -> None:
        """Text that is filled with a pattern."""
        self._text(text, ctm, BLACK, 1)
        self._clip_inexactly()

    def ignore_text(self, _: Any, text: Any, *__: Any) -> None:
        self.painting.unpainted += sum(span.len for span in _spans(text))

    def fill_path(self, _: Any, *fill: Any) -> None:
        path, _, ctm, space, colour, alpha, _ = fill
        box = _rect(mupdf.ll_fz_bound_path(path, None, ctm)).within(self._clips[-1][0])
        is_rect, is_opaque = mupdf.ll_fz_path_is_rect(path, ctm), self._is_opaque(alpha)
        mask = None
        if is_opaque and not is_rect:
            is_opaque = min(box.width, box.height) > 2 * SMALLEST and self._masks < MOST_MASKS
            mask = _filled(box, *fill) if is_opaque else None
            self._masks += is_opaque
        kind = Kind.OUTLINE if mupdf.ll_fz_packed_path_size(path) > LETTER_BYTES else Kind.FILL
        self._patch(kind, box, min(self._colour(space, colour)) > 0.95, is_opaque, mask)

    def stroke_path(self, _: Any, path: Any, __: Any, ctm: Any, space: Any, colour: Any, *___: Any) -> None:
        box = _rect(mupdf.ll_fz_bound_path(path, None, ctm))
        self._patch(Kind.STROKE, box, min(self._colour(space, colour)) > 0.95)

    def fill_image(self, _: Any, image: Any, ctm: Any, alpha: float, *__: Any) -> None:
        is_opaque = self._is_opaque(alpha) and mupdf.ll_fz_is_rectilinear(ctm) and not image.use_colorkey
        self.painting.has_colour |= image.n > 1
        self._patch(Kind.IMAGE, _unit_square(ctm), is_opaque=bool(is_opaque))

    def fill_image_mask(self, _: Any, __: Any, ctm: Any, *___: Any) -> None:
        self._patch(Kind.IMAGE, _unit_square(ctm))

    def fill_shade(self, *_: Any) -> None:
        self.painting.has_colour = True
        self._patch(Kind.FILL, self._clips[-1][0])

    def clip_path(self, _: Any, path: Any, __: int, ctm: Any, *___: Any) -> None:
        box, is_exact = self._clips[-1]
        own = _rect(mupdf.ll_fz_bound_path(path, None, ctm))
        self._clips.append((own.within(box), is_exact and bool(mupdf.ll_fz_path_is_rect(path, ctm))))

    def _clip_inexactly(self, *_: Any) -> None:
        self._clips.append((self._clips[-1][0], False))

    clip_stroke_path = clip_stroke_text = clip_image_mask = _clip_inexactly

    def pop_clip(self, _: Any) -> None:
        _pop(self._clips)

    def begin_mask(self, *_: Any) -> None:
        self._aside += 1

    def end_mask(self, *_: Any) -> None:
        self._aside -= 1
        self._clip_inexactly()

    def begin_tile(self, *_: Any) -> int:
        self._patch(Kind.FILL, self._clips[-1][0])
        self._aside += 1
        return 0

    def end_tile(self, _: Any) -> None:
        self._aside -= 1

    def begin_group(self, *arguments: Any) -> None:
        *_, blend_mode, alpha = arguments
        opacity, is_plain = self._groups[-1]
        self._groups.append((opacity * alpha, is_plain and blend_mode == mupdf.FZ_BLEND_NORMAL))

    def end_group(self, _: Any) -> None:
        _pop(self._groups)

    def begin_metatext(self, _: Any, kind: int, text: str | None) -> None:
        is_new = kind == mupdf.FZ_METATEXT_ACTUALTEXT and self._actual[-1] is None
        self._actual.append(ActualText(text or "") if is_new else self._actual[-1])

    def end_metatext(self, _: Any) -> None:
        _pop(self._actual)

    def _text(self, text: Any, ctm: Any, colour: Colour, alpha: float, stroke: float = 0) -> None:
        opacity = alpha * self._groups[-1][0]
        for span in () if self._aside else _spans(text):
            font, matrix = self._fonts.get(span.font), mupdf.ll_fz_concat(span.trm, ctm)
            a, b, c, d = matrix.a * font.em, matrix.b * font.em, matrix.c * font.em, matrix.d * font.em
            flipped = font.is_type3 and a * d - b * c > 0
            if not opacity:
                self.painting.unpainted += span.len
            elif font.is_traced or span.wmode or len(self.painting.glyphs) > MOST_GLYPHS:
                self.painting.passed_over += span.len
            elif math.hypot(c, d) >= SMALLEST:
                self.painting.turns[round(math.degrees(math.atan2(b, a)) / 90) % 4 * 90] += span.len
                size = d if flipped else -d
                if a > 0 and size > 0 and abs(b) < LEVEL * a:
                    style = font.style | Style.ITALIC if abs(c) > SLANTED * size else font.style
                    pen = Pen(font, size, a, colour, opacity, stroke > HAIRLINE * size)
                    self._glyphs(span, ctm, pen, style, flipped)
                elif span.len == 1 and abs(b) < LEVEL * abs(a):
                    self._turned_letter(span, ctm)

    def _glyphs(self, span: Any, ctm: Any, pen: Pen, style: Style, flipped: bool) -> None:
        glyphs, items, outline = self.painting.glyphs, mupdf.FzTextSpan(span).items, pen.font.outline
        a, b, c, d, e, f = ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f
        clip, actual = self._clips[-1][0], self._actual[-1]
        for item in map(items, range(span.len)):
            number, code, x, y = item.gid, item.ucs, item.x, item.y
            letter = chr(code) if 0 <= code <= 0x10FFFF else ""
            if number >= 0:
                drawn, x, y = outline(number, flipped), x * a + y * c + e, x * b + y * d + f
                glyphs.append(
                    Glyph(letter, x, y, drawn.advance * pen.width, drawn.ink, pen, style, clip, actual)
                )
            elif glyphs:  # A further letter of a ligature.
                glyphs[-1].text += letter

    def _turned_letter(self, span: Any, ctm: Any) -> None:
        """Notes a lone turned glyph, such as an `e` that makes an `ə`, as a drawing."""
        item, matrix = mupdf.FzTextSpan(span).items(0), span.trm
        placed = mupdf.ll_fz_make_matrix(matrix.a, matrix.b, matrix.c, matrix.d, item.x, item.y)
        box = mupdf.ll_fz_bound_glyph(span.font, item.gid, mupdf.ll_fz_concat(placed, ctm))
        self._patch(Kind.OUTLINE, _rect(box))

    def _patch(
        self,
        kind: Kind,
        box: Rect,
        is_white: bool = False,
        is_opaque: bool = False,
        mask: Pixels | None = None,
    ) -> None:
        box = box.within(self._clips[-1][0])
        if not self._aside and box.width >= 0 and box.height >= 0:
            self.painting.patches.append(
                Patch(kind, box, len(self.painting.glyphs), is_white, is_opaque, mask)
            )

    def _is_opaque(self, alpha: float) -> bool:
        opacity, is_plain = self._groups[-1]
        return alpha * opacity > 0.9 and is_plain and self._clips[-1][1]

    def _colour(self, space: Any, colour: Any) -> Colour:
        if not space:
            return BLACK
        converted = mupdf.ll_fz_convert_color(
            space, colour, self._rgb.m_internal, None, self._conversion.internal()
        )
        red, green, blue = converted[:3]
        self.painting.has_colour |= max(red, green, blue) - min(red, green, blue) > 0.03
        return red, green, blue


def _spans(text: Any) -> list[Any]:
    spans, span = [], text.head
    while span:
        spans.append(span)
        span = span.next
    return spans


def _rect(box: Any) -> Rect:
    return Rect(box.x0, box.y0, box.x1, box.y1)


def _unit_square(ctm: Any) -> Rect:
    return _rect(mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, ctm))


def _pop(stack: list[Any]) -> None:
    """Drops the last item of a stack, but never the first, whatever a damaged page closes."""
    del stack[max(1, len(stack) - 1) :]


def _filled(box: Rect, *fill: Any) -> Pixels:
    """How much of its box a fill covers, stretched to a square. `fill` is as MuPDF's `fill_path` takes it."""
    grey = mupdf.FzColorspace(mupdf.FzColorspace.Fixed_GRAY)
    pixmap = mupdf.fz_new_pixmap(grey, MASK_SIDE, MASK_SIDE, mupdf.FzSeparations(), 1)
    mupdf.fz_clear_pixmap(pixmap)
    across, down = MASK_SIDE / box.width, MASK_SIDE / box.height
    device = mupdf.FzDevice(mupdf.FzMatrix(across, 0, 0, down, -box.left * across, -box.top * down), pixmap)
    mupdf.ll_fz_fill_path(device.m_internal, *fill)
    mupdf.fz_close_device(device)
    samples = np.frombuffer(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8)
    return samples.reshape(MASK_SIDE, MASK_SIDE, 2)[:, :, 1].copy()
