"""The text that a born-digital PDF page shows, word by word."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pymupdf

from dictionary.markup import Style
from dictionary.scan import TextBox

SPACE = 0.1
"""The least gap between words, in ems. TeX writes no spaces, and squeezes them to little more than this."""
BODY = 0.7
"""A box reaches from the baseline up this many ems. The heights that fonts declare overlap the next line."""

_FLAGS = (
    pymupdf.TEXT_PRESERVE_WHITESPACE
    | pymupdf.TEXT_MEDIABOX_CLIP
    | pymupdf.TEXT_INHIBIT_SPACES
    | pymupdf.TEXT_COLLECT_STYLES
)
_BOLD, _FILLED, _STROKED = 8, 16, 32
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|^(CM|SF|EC)(BX|B\d|SSBX)|-Medi(Ital)?$", re.IGNORECASE)
_ITALIC_NAME = re.compile(r"ital|obli|slant|kursiv|-(Bold)?It$|^(CM|SF|EC)(BX)?(TI|SL|BI)", re.IGNORECASE)
_OCR_FONT = re.compile(r"Fd\d+|GlyphLessFont")
"""Acrobat's ClearScan shows its OCR in fonts traced from the scan."""
# Older TeX draws an accent as a character of its own, over the letter.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)


def text_layer(page: pymupdf.Page, scale: float) -> tuple[TextBox, ...]:
    """Words in pixels of the page drawn at `scale`. A word that changes style is several boxes.

    Empty for a scan, and where the fonts do not say which letters they draw.
    """
    drawn = page.get_bboxlog()
    if not any(kind in ("fill-text", "stroke-text") for kind, _ in drawn):
        return ()
    to_pixels = page.rotation_matrix * pymupdf.Matrix(scale, scale)
    glyphs = list(_glyphs(page, to_pixels))
    words = _words(_accents_joined(glyphs))
    if _is_scan(drawn, abs(page.rect)) or not _is_unicode("".join(word.text for word in words)):
        return ()
    return tuple(words)


def _is_scan(drawn: list[tuple[str, Any]], page_area: float) -> bool:
    """Whether the text is mostly invisible, lies under an image, or is a mere stamp on one."""
    shown: list[pymupdf.Rect] = []
    hidden = pictured = 0.0
    for kind, corners in drawn:
        box = pymupdf.Rect(corners)
        if kind in ("fill-text", "stroke-text"):
            shown.append(box)
        elif kind == "ignore-text":
            hidden += abs(box)
        elif kind in ("fill-image", "fill-imgmask") and abs(box) > page_area / 200:
            pictured += abs(box)
            covered = [abs(text & box) > abs(text) / 2 for text in shown]
            hidden += sum(abs(text) for text, under in zip(shown, covered, strict=True) if under)
            shown = [text for text, under in zip(shown, covered, strict=True) if not under]
    visible = sum(map(abs, shown))
    return hidden > visible or (pictured > page_area / 3 and visible < pictured / 10)


def _is_unicode(text: str) -> bool:
    unknown = sum(letter == "\ufffd" or unicodedata.category(letter) in ("Cc", "Co", "Cn") for letter in text)
    letters = sum(unicodedata.category(letter)[0] in "LMN" or letter in ". " for letter in text)
    return unknown <= len(text) / 10 and letters >= len(text) / 2


def _glyphs(page: pymupdf.Page, to_pixels: pymupdf.Matrix) -> Iterator[TextBox]:
    a, b, c, d, e, f = to_pixels
    scale = (a * a + b * b) ** 0.5
    for block in page.get_text("rawdict", flags=_FLAGS)["blocks"]:
        for line in block.get("lines", ()):
            if line["dir"][0] * a + line["dir"][1] * c < 0.95 * scale:
                continue  # A watermark, or a label up the margin.
            for span in filter(_is_visible, line["spans"]):
                style, height = _style(span), BODY * span["size"] * scale
                for glyph in span["chars"]:
                    x0, y0, x1, y1 = glyph["bbox"]
                    left, right = sorted((x0 * a + y0 * c + e, x1 * a + y1 * c + e))
                    baseline = glyph["origin"][0] * b + glyph["origin"][1] * d + f
                    # A soft hyphen that is drawn is a printed hyphen.
                    text = glyph["c"].replace("\xad", "-")
                    yield TextBox(text, left, baseline - height, right, baseline, style)


def _is_visible(span: dict[str, Any]) -> bool:
    painted = span["char_flags"] & (_FILLED | _STROKED) and span["alpha"]
    return bool(painted) and not _OCR_FONT.match(span["font"])


def _style(span: dict[str, Any]) -> Style:
    bold = (
        span["flags"] & pymupdf.TEXT_FONT_BOLD
        or span["char_flags"] & _BOLD
        or _BOLD_NAME.search(span["font"])
    )
    italic = span["flags"] & pymupdf.TEXT_FONT_ITALIC or _ITALIC_NAME.search(span["font"])
    return (Style.BOLD if bold else Style.PLAIN) | (Style.ITALIC if italic else Style.PLAIN)


def _accents_joined(glyphs: list[TextBox]) -> list[TextBox]:
    joined: list[TextBox] = []
    for glyph in glyphs:
        pair = [joined[-1], glyph] if joined else []
        for accent, letter in (pair, pair[::-1]) if pair else ():
            over = letter.left < (accent.left + accent.right) / 2 < letter.right
            if accent.text in _ACCENTS and letter.text[0].isalpha() and over and _level(accent, letter):
                base = "i" if letter.text == "ı" else letter.text
                joined[-1] = replace(letter, text=base + _ACCENTS[accent.text])
                break
        else:
            joined.append(glyph)
    return joined


def _level(one: TextBox, other: TextBox) -> bool:
    return one.top < other.bottom and other.top < one.bottom


def _words(glyphs: list[TextBox]) -> list[TextBox]:
    """In the file's order. A box's text ends in a space where its word ends."""
    words: list[TextBox] = []
    for glyph in glyphs:
        last = words[-1] if words and not words[-1].text.endswith(" ") else None
        if last is None:
            if not glyph.text.isspace():
                words.append(glyph)
            continue
        gap = max(glyph.left - last.right, last.left - glyph.right)
        em = (glyph.bottom - glyph.top) / BODY
        is_mark = unicodedata.category(glyph.text[0])[0] == "M" and gap < em
        if glyph.text.isspace() or not (is_mark or (gap < SPACE * em and _level(last, glyph))):
            words[-1] = replace(last, text=last.text + " ")
            if not glyph.text.isspace():
                words.append(glyph)
        elif is_mark or glyph.style == last.style:
            left, right = min(last.left, glyph.left), max(last.right, glyph.right)
            words[-1] = TextBox(last.text + glyph.text, left, last.top, right, last.bottom, last.style)
        else:
            words.append(glyph)
    return words
