"""The fonts of a PDF. Each glyph is drawn once for the book."""

import re
from collections import OrderedDict
from dataclasses import dataclass
from statistics import median
from typing import Any

from pymupdf import Document, mupdf

from converters.scans.pdf_text.ink import Ink, draw_glyph
from dictionary.markup import Style

MOST_FONTS = 200
"""Kept at a time. Some files embed every font anew for each page."""
USUAL_ADVANCE = 0.52
"""In ems: that of a font's median glyph."""
BOLD_WEIGHT = 600

_SUBSET = re.compile(r"^[A-Z]{6}\+|-Identity-H$")
_BOLD = re.compile(
    r"bold|black(?!letter)|heavy|demi|^(CM|SF|EC)(BX|B\d|SSBX|BI)|-Medi(Ital)?$|[tx]ipa(b|sb)", re.I
)
_ITALIC = re.compile(
    r"ital|obli|slant|kursiv|-(Bold)?It$|^(CM|SF|EC)(BX|SS)?(TI|SL|BI)|[tx]ipa(sl|it|bs)", re.I
)
_NUMBERED = re.compile(r"(CIDFont\+)?[A-Z]{0,2}\d*|(TT|MSTT)\w*\d\w*|Type3.*|Unnamed.*")
_PHONETIC = re.compile(r"^(TeX-)?[tx]ipa|SIL(Doulos|Sophia|Manuscript).?IPA|^Ipa-sam|^wsuipa", re.I)
_MATHEMATICAL = re.compile(r"^CM(B?SY|MI)|Math(Symbols|Italic)|^(MTSY|[tp]x(sy|mi))")
_TYPE3 = re.compile(r"Type3 \((\d+) 0 R\)")
_TRACED = re.compile(r"Fd\d+|GlyphLessFont")


@dataclass(frozen=True, eq=False)
class Outline:
    ink: Ink | None
    """None for a space."""
    advance: float
    """In ems."""


class Font:
    """One of a PDF's fonts: its name, its style, and the outlines of its glyphs."""

    def __init__(self, font: Any, document: Document) -> None:
        self._font = font
        self._outlines: dict[tuple[int, bool], Outline] = {}
        name = mupdf.fz_font_name(font)
        described = _descriptor(name, document)
        self.name: str = _SUBSET.sub("", described.get("FontName", name).removeprefix("/"))
        self.is_type3 = bool(font.m_internal.t3procs)
        self.is_nameless = _NUMBERED.fullmatch(_SUBSET.sub("", name)) is not None
        """Its name is a serial number, or that of a font from which it was thickened."""
        self.is_mathematical = _MATHEMATICAL.search(self.name) is not None
        """It calls itself italic, but its signs are upright."""
        self.is_traced = _TRACED.match(self.name) is not None
        """Acrobat's ClearScan shows its OCR in fonts traced from the scan."""
        self.lies = _PHONETIC.search(self.name) is not None
        """It is known to name letters wrongly, or has been caught doing so on some page."""
        weight, angle = (_number(described.get(key, "")) for key in ("FontWeight", "ItalicAngle"))
        bold = mupdf.fz_font_is_bold(font) or _BOLD.search(self.name) or weight >= BOLD_WEIGHT
        italic = mupdf.fz_font_is_italic(font) or _ITALIC.search(self.name) or angle
        self.style = (Style.BOLD if bold else Style.PLAIN) | (Style.ITALIC if italic else Style.PLAIN)
        self.em = self._guessed_em() if self.is_type3 else 1.0
        """How many of its own units make an em."""

    def outline(self, glyph: int, flipped: bool) -> Outline:
        """What a glyph draws. A Type 3 font may be upside down, and be `flipped` back by the page."""
        if not (known := self._outlines.get((glyph, flipped))):
            ink = draw_glyph(self._font, glyph, 1 / self.em, (-1 if flipped else 1) / self.em)
            known = self._outlines[glyph, flipped] = Outline(ink, self._advance(glyph) / self.em)
        return known

    def _advance(self, glyph: int) -> float:
        return float(mupdf.fz_advance_glyph(self._font, glyph, 0))

    def _guessed_em(self) -> float:
        """The units in a Type 3 font's em, judged by its glyphs' widths.

        Bitmap fonts from dvips count in printer's dots.
        """
        usual = median([abs(width) for glyph in range(256) if (width := self._advance(glyph))] or [1])
        return 1.0 if 0.15 < usual < 1.5 else usual / USUAL_ADVANCE


class Fonts:
    """The fonts of one document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._known: OrderedDict[int, Font] = OrderedDict()

    def get(self, pointer: Any) -> Font:
        """The font for one of MuPDF's pointers. Each is kept, so that no other font can take its address."""
        address = int(pointer.this)
        if address not in self._known:
            self._known[address] = Font(mupdf.FzFont(mupdf.ll_fz_keep_font(pointer)), self._document)
            if len(self._known) > MOST_FONTS:
                self._known.popitem(last=False)
        return self._known[address]


def _descriptor(name: str, document: Document) -> dict[str, str]:
    """What the PDF says of a Type 3 font. Browsers make several of these from one OpenType font."""
    if not (found := _TYPE3.fullmatch(name)) or not 0 < int(found[1]) < document.xref_length():
        return {}
    keys = ("FontName", "FontWeight", "ItalicAngle")
    values = {key: document.xref_get_key(int(found[1]), f"FontDescriptor/{key}") for key in keys}
    return {key: value for key, (kind, value) in values.items() if kind in ("name", "int", "float")}


def _number(value: str) -> float:
    return float(value) if re.fullmatch(r"-?\d*\.?\d+", value) else 0
