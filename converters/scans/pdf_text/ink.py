"""What one glyph of a font draws."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymupdf import mupdf

EM_PIXELS = 64
"""The size at which a glyph is drawn to be measured."""
_MOST_EMS = 4
"""A glyph is cut off this far from its origin."""
_INKED = 64
"""Of 255: the least coverage of a pixel that counts as ink."""

Pixels = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Ink:
    """A picture cropped to its ink, and its edges in ems from the glyph's origin. Up is positive."""

    pixels: Pixels
    left: float
    right: float
    top: float
    bottom: float

    @classmethod
    def cropped(cls, pixels: Pixels, left: float, top: float) -> "Ink | None":
        """A picture cut down to its ink; None if it is blank. `left` and `top` are the whole picture's."""
        inked = pixels >= _INKED
        rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
        if not len(rows):
            return None
        y0, y1, x0, x1 = int(rows[0]), int(rows[-1]) + 1, int(columns[0]), int(columns[-1]) + 1
        across, down = (left + x0 / EM_PIXELS, left + x1 / EM_PIXELS), (y0 / EM_PIXELS, y1 / EM_PIXELS)
        return cls(pixels[y0:y1, x0:x1].copy(), *across, top - down[0], top - down[1])

    @cached_property
    def id(self) -> str:
        """The same for this glyph in every subset of its font, and so in every volume of a book."""
        return hashlib.sha256(f"{self.left} {self.top}".encode() + self.pixels.tobytes()).hexdigest()[:10]

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def bands(self) -> list["Ink"]:
        """Its parts between blank rows, from the top down."""
        inked = (self.pixels >= _INKED).any(axis=1)
        edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2).tolist()
        parts = (Ink.cropped(self.pixels[a:b], self.left, self.top - a / EM_PIXELS) for a, b in edges)
        return [part for part in parts if part]


def draw_glyph(font: Any, glyph: int, across: float = 1, up: float = 1, slant: float = 0) -> Ink | None:
    """Glyph number `glyph` of a MuPDF font, scaled and slanted. None for a space."""
    matrix = mupdf.FzMatrix(across * EM_PIXELS, 0, slant * EM_PIXELS, -up * EM_PIXELS, 0, 0)
    reach = _MOST_EMS * EM_PIXELS
    scissor = mupdf.FzIrect(-reach, -reach, reach, reach)
    drawn = mupdf.ll_fz_render_glyph_pixmap(font.m_internal, glyph, matrix.internal(), scissor.internal(), 8)
    if not drawn:
        return None
    pixmap = mupdf.FzPixmap(drawn)
    if not drawn.w or not drawn.h:
        return None
    samples = np.frombuffer(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8)
    coverage = samples.reshape(drawn.h, drawn.w, drawn.n)[:, :, -1]
    return Ink.cropped(coverage, drawn.x / EM_PIXELS, -drawn.y / EM_PIXELS)
