"""The letters that an annotator's keyboard may lack."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

import regex
from rapidfuzz.distance import Indel

from dictionary import markup, scripts
from dictionary.transcript import Transcript

MOST_LETTERS = 120
_MOST_INFERRED = 30
_SPECIAL = regex.compile(r"(?![\x00-\x7f]$)[\p{L}\p{M}\p{Sk}\p{Co}'’]")
_SIGN = regex.compile(r"(?![\x00-\x7f\ufffd])[\p{L}\p{M}\p{N}\p{P}\p{S}\p{Co}]")
# Scripts with too many signs, or with an input method of their own.
_NOT_INFERRED = {"Hani", "Hang", "Hira", "Kana"}


def keys(alphabet: str, typed: str = "") -> list[str]:
    """The palette: the alphabet's letters beyond ASCII, their capitals, then the signs that people typed."""
    letters = _letters(alphabet)
    capitals = (unicodedata.normalize("NFC", letter.title()) for letter in letters)
    # The capital of ß is two letters, and that of ı is on every keyboard.
    single = [capital for capital in capitals if _letters(capital) == [capital]]
    return list(dict.fromkeys([*letters, *single, *typed.split()]))[:MOST_LETTERS]


def with_typed(known: str, draft: Transcript, corrected: Transcript) -> str:
    """Adds the signs that a correction put into a draft to `known`, which has spaces between its signs.

    Signs are only ever added at the end, so that no key moves. A draft's own signs may be misreadings.
    """
    before, after = (markup.plain(" ".join(transcript.lines)) for transcript in (draft, corrected))
    typed = (after[step.dest_pos] for step in Indel.editops(before, after) if step.tag == "insert")
    signs = (sign for sign in typed if _SIGN.match(sign) and scripts.script_of(sign) not in _NOT_INFERRED)
    return " ".join(dict.fromkeys([*known.split(), *signs]))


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
