"""The text that a born-digital PDF page shows, word by word."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pymupdf
import regex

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
_UNSPACED = regex.compile(r"(?!\p{Ps})[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff65]")
_CIRCLED = {
    unicodedata.normalize("NFKC", sign): sign
    for sign in map(chr, [*range(0x2460, 0x2469), *range(0x24B6, 0x24EA)])
}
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
    words = _words(_overprints_joined(glyphs))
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
    a, b, c, d, e, f = (float(to_pixels[index]) for index in range(6))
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
    painted = span["char_flags"] & (_FILLED | _STROKED) and span["alpha"] and span["size"] > 0.5
    return bool(painted) and not _OCR_FONT.match(span["font"])


def _style(span: dict[str, Any]) -> Style:
    bold = (
        span["flags"] & pymupdf.TEXT_FONT_BOLD
        or span["char_flags"] & _BOLD
        or _BOLD_NAME.search(span["font"])
    )
    italic = span["flags"] & pymupdf.TEXT_FONT_ITALIC or _ITALIC_NAME.search(span["font"])
    return (Style.BOLD if bold else Style.PLAIN) | (Style.ITALIC if italic else Style.PLAIN)


def _overprints_joined(glyphs: list[TextBox]) -> list[TextBox]:
    joined = glyphs[:1]
    for glyph in glyphs[1:]:
        if one := _overprinted(joined[-1], glyph) or _overprinted(glyph, joined[-1]):
            joined[-1] = one
        else:
            joined.append(glyph)
    return joined


def _overprinted(sign: TextBox, letter: TextBox) -> TextBox | None:
    """TeX draws an accented letter or a circled number as two characters, one over the other."""
    if sign.text in _ACCENTS and letter.text[0].isalpha():
        if letter.left < (sign.left + sign.right) / 2 < letter.right and _level(sign, letter):
            return replace(letter, text=letter.text.replace("ı", "i") + _ACCENTS[sign.text])
    elif sign.text in "\u20dd○◯" and letter.text in _CIRCLED and _level(sign, letter):
        width = max(sign.right - sign.left, (sign.bottom - sign.top) / BODY * (sign.text == "\u20dd"))
        if sign.left < (letter.left + letter.right) / 2 < sign.left + width:
            return replace(letter, text=_CIRCLED[letter.text], left=sign.left, right=sign.left + width)
    return None


def _level(one: TextBox, other: TextBox) -> bool:
    return one.top < other.bottom and other.top < one.bottom


def _words(glyphs: list[TextBox]) -> list[TextBox]:
    """In the file's order. A box's text ends in a space where its word ends."""
    words: list[TextBox] = []
    for glyph in glyphs:
        last = words[-1] if words and not words[-1].text.endswith(" ") else None
        if last and (glyph.text.isspace() or not _adjoins(last, glyph)):
            words[-1] = replace(last, text=last.text + " ")
        elif last and (glyph.style == last.style or _is_mark(glyph)):
            left, right = min(last.left, glyph.left), max(last.right, glyph.right)
            words[-1] = TextBox(last.text + glyph.text, left, last.top, right, last.bottom, last.style)
            continue
        if not glyph.text.isspace():
            words.append(glyph)
    return words


def _adjoins(word: TextBox, glyph: TextBox) -> bool:
    ems = max(glyph.left - word.right, word.left - glyph.right) * BODY / (glyph.bottom - glyph.top)
    if _is_mark(glyph):
        return ems < 1
    # Chinese and Japanese lines are justified by spreading their characters.
    spread = _UNSPACED.match(word.text[-1]) and _UNSPACED.match(glyph.text)
    return ems < (0.7 if spread else SPACE) and _level(word, glyph)


def _is_mark(glyph: TextBox) -> bool:
    return unicodedata.category(glyph.text[0]) in ("Mn", "Mc")
