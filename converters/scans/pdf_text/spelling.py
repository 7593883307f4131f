"""From the forms in which letters are drawn to the characters with which they are written."""

import unicodedata
from functools import cache

import regex

from converters.scans.pdf_text.painting import UNNAMED
from converters.scans.pdf_text.shapes.repertoire import MARKS

SPACING_ACCENTS = {
    # Each with the mark that it is above a letter, and below one.
    **{
        sign: MARKS[mark][::2]
        for sign, mark in zip("`´ˆ^˜~¯ˉ", "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304", strict=True)
    },
    **{
        sign: MARKS[mark][::2]
        for sign, mark in zip("˘˙.¨˚˝ˇ", "\u0306\u0307\u0307\u0308\u030a\u030b\u030c", strict=True)
    },
    **{sign: MARKS[mark][::2] for sign, mark in zip(",¸˛_", "\u0313\u0327\u0328\u0304", strict=True)},
}

_PRESENTATION_FORM = regex.compile(r"[\ufb00-\ufb06\ufb13-\ufb4f\ufb50-\ufd3d\ufe70-\ufefc\u2f00-\u2fd5]")
"""Ligatures, the joined forms of Arabic letters, and Kangxi radicals, which fonts draw with a Han letter."""
_NO_CHARACTER = regex.compile(r"[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}--[\t\n\r]]", regex.V1)
_UNSEEN = regex.compile(r"[\p{Bidi_Control}\u200b\u2060\ufeff]")

# Stand-ins for a while, from a range that is never part of a text.
_DRAWN_FIRST, _REPH = "\ufdd0", "\ufdd1"
_CONSONANT = r"[\p{InSC=Consonant}\p{InSC=Vowel_Independent}\p{InSC=Consonant_Placeholder}]\p{InSC=Nukta}?"
_VIRAMA = r"[\p{InSC=Virama}\p{InSC=Invisible_Stacker}]"
_CONJUNCT = rf"{_CONSONANT}(?:{_VIRAMA}\u200d?{_CONSONANT})*\p{{InSC=Consonant_Medial}}*"
_BEFORE_ITS_CONSONANT = regex.compile(r"(?=\p{M})\p{InPC=Left}|\u103c|\u17d2\u179a|\u0d4d\u0d30")
_RA = regex.compile(r"^(\p{M}*)([\u0930\u09b0\u09f0\u0ab0\u0b30\u0cb0]\p{InSC=Virama})(\p{M}*)$")
_SYLLABLE = regex.compile(
    rf"(?:{_DRAWN_FIRST}(?P<first>[^{_DRAWN_FIRST}]+){_DRAWN_FIRST})*(?P<body>{_CONJUNCT})"
    rf"(?P<signs>\p{{M}}*)(?:{_REPH}(?P<reph>..)(?P<more>\p{{M}}*))?"
)
_SPLIT_AM = regex.compile(
    r"([\u0e48-\u0e4b\u0ec8-\u0ecb]?)[\u0e4d\u0ecd]([\u0e48-\u0e4b\u0ec8-\u0ecb]?)([าາ])"
)
_SIGNS_IN_GREEK = regex.compile(r"(?<=\p{Greek})[µ∆]|[µ∆](?=\p{Greek})")


@cache
def characters(claim: str) -> str:
    """What a font or an ActualText calls a glyph, as text."""
    unfolded = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]).strip(), claim)
    return _NO_CHARACTER.sub(UNNAMED, _UNSEEN.sub("", unfolded))


@cache
def marked_for_reordering(text: str, has_width: bool) -> str:
    """One glyph's text, with stand-ins around whatever `as_written` must move.

    Indic scripts draw some vowels before their consonant, and a first `r` after it.
    """
    if (first := _BEFORE_ITS_CONSONANT.match(text)) and not regex.match(
        r"\p{M}", rest := text[first.end() :]
    ):
        return f"{_DRAWN_FIRST}{first[0]}{_DRAWN_FIRST}{rest}"
    if (ra := _RA.match(text)) and (ra[1] or ra[3] or not has_width):
        signs = "".join(marked_for_reordering(sign, has_width) for sign in ra[1] + ra[3])
        return ra[2] + signs if _DRAWN_FIRST in signs else f"{signs}{_REPH}{ra[2]}"
    return text


def needs_reordering(text: str) -> bool:
    return _DRAWN_FIRST in text or _REPH in text


def as_written(word: str) -> str:
    """A word's glyphs, each of them `marked_for_reordering`, in the order in which they are typed."""
    if word.isascii():
        return word
    if needs_reordering(word):
        word = _SYLLABLE.sub(_reordered, word).replace(_DRAWN_FIRST, "").replace(_REPH, "")
    word = word.replace("\u093e\u0947", "\u094b").replace("\u093e\u0948", "\u094c")  # Drawn in two parts.
    word = _SPLIT_AM.sub(lambda am: am[1] + am[2] + chr(ord(am[3]) + 1), word)
    return _SIGNS_IN_GREEK.sub(lambda sign: {"µ": "μ", "∆": "Δ"}[sign[0]], word)


def _reordered(syllable: regex.Match[str]) -> str:
    first = "".join(reversed(syllable.captures("first")))
    return (syllable["reph"] or "") + syllable["body"] + first + syllable["signs"] + (syllable["more"] or "")
