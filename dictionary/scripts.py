"""Graphemes, and the scripts (ISO 15924) that text is written in."""

from collections import Counter
from functools import cache

import regex
from fontTools import unicodedata as tables

_GRAPHEME = regex.compile(r"\X")
_RIGHT_TO_LEFT = regex.compile(r"(?=\p{L})[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_NO_SCRIPT = frozenset({"Zyyy", "Zinh", "Zzzz"})

MIRRORED = dict(zip("()[]{}<>«»‹›⟨⟩", ")(][}{><»«›‹⟩⟨", strict=True))
"""The signs that face the other way in right-to-left text."""


def graphemes(text: str) -> list[str]:
    return _GRAPHEME.findall(text)


@cache
def script_of(grapheme: str) -> str | None:
    """A grapheme's script. None for digits, punctuation and whatever else all scripts share."""
    return next((code for code in map(tables.script, grapheme) if code not in _NO_SCRIPT), None)


def word_script(word: str) -> str | None:
    """Phonetic spellings borrow Greek letters, so one Latin letter makes a word Latin."""
    scripts = [script for script in map(script_of, word) if script]
    return "Latn" if "Latn" in scripts else scripts[0] if scripts else None


def script_counts(text: str) -> Counter[str]:
    """Code points by script."""
    return Counter(code for code in map(script_of, text) if code)


def dominant_script(text: str) -> str | None:
    counts = script_counts(text)
    return max(counts, key=counts.__getitem__) if counts else None


def script_name(code: str) -> str:
    return str(tables.script_name(code, default=code))


def is_script_name(name: str) -> bool:
    return tables.script_code(name, default=None) is not None


def has_right_to_left(text: str) -> bool:
    return _RIGHT_TO_LEFT.search(text) is not None
