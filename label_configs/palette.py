"""The letters that an annotator's keyboard may lack."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

import regex

from dictionary import scripts

MOST_LETTERS = 120
_MOST_INFERRED = 30
_SPECIAL = regex.compile(r"(?![\x00-\x7f]$)[\p{L}\p{M}\p{Sk}\p{Co}'’]")
# Scripts with too many signs, or with an input method of their own.
_NOT_INFERRED = {"Hani", "Hang", "Hira", "Kana"}


def special_letters(alphabet: str, texts: Iterable[str] = ()) -> list[str]:
    """The alphabet's letters beyond ASCII, in its order, then the commonest others of the book's texts."""
    listed = list(dict.fromkeys(_letters(alphabet)))
    seen = Counter(letter for text in texts for letter in _letters(text) if letter not in listed)
    inferred = [letter for letter, _ in seen.most_common() if scripts.script_of(letter) not in _NOT_INFERRED]
    in_order = sorted(inferred[:_MOST_INFERRED], key=lambda letter: unicodedata.normalize("NFD", letter))
    return (listed + in_order)[:MOST_LETTERS]


def _letters(text: str) -> list[str]:
    # An alphabet shows a lone mark on a dotted circle or after a space.
    letters = (grapheme.lstrip("◌ \u00a0") for grapheme in scripts.graphemes(text))
    return [letter for letter in letters if _SPECIAL.match(letter)]
