"""The punctuation at a field's two ends: which of it is part of the field."""

import unicodedata

import regex

from dictionary import markers
from dictionary.entry import Field
from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.numbers import NUMBER_MARKERS

_APOSTROPHES = "'’‘`´"
_ALIKE = str.maketrans(
    dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys(HYPHENS + "–—", "-")
)
PLACEHOLDERS = "~⁓∼〜～"
_OPENS_WORD = "-=*√†°¿¡ˈˌ" + PLACEHOLDERS
_CLOSES_WORD = "-=.?!…°。？！।॥" + PLACEHOLDERS
_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "（": "）", "【": "】", "“": "”", "«": "»"}
_PLACEHOLDER_BEFORE = regex.compile(rf"(?r)[{PLACEHOLDERS}]\s?")
_PLACEHOLDER_AFTER = regex.compile(rf" [{PLACEHOLDERS}](?![\p{{L}}])")


def as_given(text: str, stretch: tuple[int, int], limits: tuple[int, int], value: str) -> tuple[int, int]:
    """Widen from a field's letters over the punctuation that the reply gave it too."""
    start, end = stretch
    lettered = [index for index, character in enumerate(value) if fold(character)]
    if not lettered:
        return stretch
    start -= _shared(text[limits[0] : start][::-1], value[: lettered[0]][::-1])
    return start, end + _shared(text[end : limits[1]], value[lettered[-1] + 1 :])


def as_printed(text: str, stretch: tuple[int, int], limits: tuple[int, int], field: Field) -> tuple[int, int]:
    """Widen over what the reply left out but the print attaches: no model may drop an affix's hyphen."""
    if field.marker in NUMBER_MARKERS:
        return stretch
    (start, end), (low, high) = stretch, limits
    marker = markers.marker(field.marker)
    # An apostrophe at one end of a vernacular word is a letter; at both ends it is a quotation mark.
    quoted = start > low and end < high and text[start - 1] in _APOSTROPHES and text[end] in _APOSTROPHES
    letters = _APOSTROPHES if marker.slot in ("vernacular", "phonetic") and not quoted else ""
    while (
        start > low
        and text[start - 1] in _OPENS_WORD + letters
        and not text[max(start - 2, 0) : start - 1].isalnum()
    ):
        start -= 1
    closers = "" if text[end - 1].isnumeric() else _CLOSES_WORD + letters
    while end < high and text[end] in closers and not text[end + 1 : end + 2].isalnum():
        end += 1
    if marker.slot == "vernacular":
        before, after = _PLACEHOLDER_BEFORE.match(text, low, start), _PLACEHOLDER_AFTER.match(text, end, high)
        start, end = before.start() if before else start, after.end() if after else end
    return balanced(text, start, end, limits)


def balanced(text: str, start: int, end: int, limits: tuple[int, int]) -> tuple[int, int]:
    """Widen over the partner of a bracket, if it comes next."""
    for opener, closer in _CLOSER_OF.items():
        unclosed = text.count(opener, start, end) - text.count(closer, start, end)
        if unclosed > 0 and end < limits[1] and text[end] == closer:
            end += 1
        elif unclosed < 0 and start > limits[0] and text[start - 1] == opener:
            start -= 1
    return start, end


def _shared(printed: str, given: str) -> int:
    """How far into `printed` the signs of `given` go, spaces aside."""
    signs = [
        sign for sign in given.translate(_ALIKE) if not sign.isspace() and not unicodedata.combining(sign)
    ]
    reached = matched = 0
    for index, sign in enumerate(printed.translate(_ALIKE)):
        if sign.isspace():
            continue
        if matched == len(signs) or sign != signs[matched]:
            break
        reached, matched = index + 1, matched + 1
    return reached
