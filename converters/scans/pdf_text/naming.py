"""What a PDF says that each glyph is, by its font and by any ActualText around it."""

import unicodedata
from itertools import groupby
from operator import attrgetter

import regex

from converters.scans.pdf_text.painting import UNNAMED, ActualText, Glyph
from converters.scans.pdf_text.spelling import characters
from dictionary.scan import Doubt
from dictionary.scripts import has_right_to_left

KASHIDA_REACH = 40
"""How many glyphs may be painted between an Arabic letter and a stroke that lengthens it."""
THICKEST_KASHIDA, JOINED = 0.16, 0.1
"""In ems."""
ARCH_TOP, ARCH_REACH = 0.7, 0.15
"""In ems: how high an Indic `i` reaches at least, and how far beyond its own room."""

_JOINERS = "\u200c\u200d"
_ARCHED_SCRIPT = regex.compile(r"[\u0900-\u0aff]|(?P<tamil>\p{Tamil})")
_POINT_FIRST = regex.compile(r"^(\p{Mn}+)(\p{Hebrew})(?<=\p{L})")
"""Some fonts name a letter with its point in the order in which they are drawn."""
_SHAPING_AID = regex.compile(r"\u034f|\u200d(?=\p{M})")
"""Fonts put these into the names of some forms. Nobody typed them."""


def name_glyphs(glyphs: list[Glyph]) -> list[Glyph]:
    """Give each its characters, and keep an ActualText only where it says more than the glyphs do."""
    for glyph in glyphs:
        if glyph.actual and not glyph.ink and glyph.actual.text in tuple(_JOINERS):
            # Chromium paints a joiner as a space, and takes its width back.
            glyph.text, glyph.advance, glyph.actual = glyph.actual.text, 0, None
        if glyph.actual and len(glyph.actual.text.split()) == 1:
            glyph.word = glyph.actual
        text = characters(glyph.text)
        text = text if text.isascii() else _POINT_FIRST.sub(r"\2\1", _SHAPING_AID.sub("", text))
        # A soft hyphen that is drawn is a printed hyphen.
        glyph.text = text.replace("\xad", "-") if glyph.ink else text if text in _JOINERS else " "
    _name_arches(glyphs)
    for actual, members in groupby(glyphs, attrgetter("actual")):
        if actual and not _says_more(actual, own := list(members)):
            for glyph in own:
                glyph.actual = None
    return [
        glyph
        for glyph in _without_kashidas(glyphs)
        if glyph.ink or (glyph.text and (glyph.advance or glyph.text != " "))
    ]


def _name_arches(glyphs: list[Glyph]) -> None:
    """Names the Indic vowel signs `i` and `ī` by their shape.

    Indic fonts have the signs for `i` and `ī` in many widths, which XeTeX leaves unnamed. Each arches over
    its consonant: `i` from the left and `ī` from the right, but in Tamil `i` from the right.
    """
    for at, glyph in enumerate(glyphs):
        ink = glyph.ink
        if glyph.text != UNNAMED or glyph.actual or not glyph.has_width or not ink or ink.top < ARCH_TOP:
            continue
        is_first = ink.right - glyph.advance / glyph.pen.width > ARCH_REACH
        beside = (
            glyphs[at + 1 : at + 2] if is_first else glyphs[at - 1 : at] if ink.left < -ARCH_REACH else []
        )
        if beside and (script := _ARCHED_SCRIPT.match(beside[0].text)):
            # Unicode gives them the same places in each of these scripts' blocks.
            short_i = ord(script[0]) & ~0x7F | 0x3F
            glyph.text, glyph.doubt = chr(short_i + (not is_first and not script["tamil"])), Doubt.MISNAMED


def _without_kashidas(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs without the unnamed strokes that justify Arabic. Each widens the letter to its left."""
    strokes = set()
    for at in sorted(
        (at for at, glyph in enumerate(glyphs) if _is_stroke(glyph)), key=lambda at: glyphs[at].x
    ):
        stroke, slack = glyphs[at], JOINED * glyphs[at].pen.size
        for letter in glyphs[max(0, at - KASHIDA_REACH) : at + KASHIDA_REACH]:
            is_arabic = has_right_to_left(letter.actual.text if letter.actual else letter.text)
            touches = (
                letter.x < stroke.x < letter.x + letter.advance + slack and abs(letter.y - stroke.y) < slack
            )
            if is_arabic and touches and letter.has_width:
                letter.advance = max(letter.advance, stroke.x + stroke.advance - letter.x)
                strokes.add(stroke)
                break
    return [glyph for glyph in glyphs if glyph not in strokes] if strokes else glyphs


def _is_stroke(glyph: Glyph) -> bool:
    ink = glyph.ink
    if not ink or ink.top > THICKEST_KASHIDA or ink.bottom < -THICKEST_KASHIDA or glyph.actual:
        return False
    is_unnamed = glyph.text in (" ", UNNAMED) or glyph.text.isascii()  # Without a name, its code is taken.
    return is_unnamed and ink.left <= 0 and glyph.has_width and glyph.text != "_"


def _says_more(actual: ActualText, glyphs: list[Glyph]) -> bool:
    """Whether an ActualText is to be taken in place of the names of its glyphs."""
    text, claimed = characters(actual.text).strip(), "".join(glyph.text for glyph in glyphs).strip()
    first = glyphs[0]
    if not any(glyph.ink for glyph in glyphs) or any(
        abs(glyph.y - first.y) > first.pen.size for glyph in glyphs
    ):
        return False
    if not any(unicodedata.category(each)[0] in "LM" for each in text):
        return bool(text and (UNNAMED in claimed or not claimed)) or (not text and claimed not in "-‐")
    is_simple = not has_right_to_left(text) and not any(unicodedata.category(each)[0] == "M" for each in text)
    # Chromium gives a ligature that reaches into the next span only its first letters.
    return not (
        is_simple
        and (
            text.casefold() == claimed.casefold()
            or (text.isascii() and claimed.isalpha() and text in claimed)
        )
    )
