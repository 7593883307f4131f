"""Words as they lie on a line, and the order in which they are read."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Protocol, TypeVar

import regex

from dictionary.markup import Style
from dictionary.scripts import has_right_to_left
from ml_backend.ocr.strips import Strip

T = TypeVar("T")
UNREAD = "\ufffd"
"""Stands for ink in which nothing could be read, so that the annotator sees where it is."""
UNSPACED = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=SA}\uff00-\uff65]")
"""Scripts that put no space between words."""
_FORWARD = r"[\p{Bidi_Class=L}\p{Nd}]"
_UNTURNED = regex.compile(rf"{_FORWARD}+(?:[.,:/]{_FORWARD}+)*|.")
"""Numbers and Latin letters keep their order inside a right-to-left word."""


@dataclass(frozen=True)
class Word:
    text: str
    left: float
    """In pixels of its strip."""
    right: float
    confidence: float
    styles: tuple[Style, ...] = ()
    """Of each character, where the recogniser reads them. Otherwise they are judged from the strokes."""
    is_damaged: bool = False
    """Its print is blotted or torn."""


class Recogniser(Protocol):
    doubtful: float
    """A word of less confidence than this is likely to be wrong."""
    advice: str
    """What to do about a page that it cannot read."""
    version: str
    """Of a book's own model, whose confidence is the chance that a word is right. Empty for a stock model."""

    def read(self, strip: Strip) -> list[Word]:
        """The words of one line, in reading order. Called from several threads at once."""


def reading_order(words: Sequence[T], texts: Sequence[str], right_to_left: bool) -> list[T]:
    """Puts words, given from left to right, in the order in which they are read.

    Numbers and signs between two words that run against the book's direction go with them.
    """
    step = -1 if right_to_left else 1
    sides = [runs_right_to_left(text) for text in texts[::step]]
    lettered = [side for side in sides if side is not None]
    against, seen = [], 0
    for side in sides:
        around = [side] if side is not None else lettered[max(0, seen - 1) : seen + 1]
        between = side is not None or 0 < seen < len(lettered)
        against.append(between and all(each != right_to_left for each in around))
        seen += side is not None
    runs = groupby(zip(words[::step], against, strict=True), key=lambda pair: pair[1])
    return [word for turned, run in runs for word, _ in list(run)[:: -1 if turned else 1]]


def as_spelled(line: Sequence[Word]) -> list[Word]:
    """Turn words whose letters are in page order, left to right, as Tesseract gives them.

    A word without letters, such as a number and its comma, runs as most of its line does.
    """
    sides = [runs_right_to_left(word.text) for word in line]
    usual = sides.count(True) > sides.count(False)
    return [
        replace(word, text="".join(reversed(_UNTURNED.findall(word.text))))
        if (usual if side is None else side)
        else word
        for word, side in zip(line, sides, strict=True)
    ]


def runs_right_to_left(text: str) -> bool | None:
    """The direction of a text's letters; None if it has none."""
    if has_right_to_left(text):
        return True
    return False if any(unicodedata.bidirectional(letter) == "L" for letter in text) else None
