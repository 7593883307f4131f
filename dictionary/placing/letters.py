"""A page reduced to its bare letters, so that a value is found whatever a model did to its spelling."""

import unicodedata
from bisect import bisect_left, bisect_right
from functools import cache

import regex

from dictionary.hyphens import UNSPACED
from dictionary.letters import folded_character
from dictionary.transcript import Transcript

_UNSPACED = regex.compile(UNSPACED)


@cache
def _kind(character: str) -> str | None:
    """A character's class. Neighbours of two classes may be in two fields with no space between them."""
    if _UNSPACED.match(character):
        return "unspaced"
    if character.isnumeric():
        return unicodedata.category(character)
    return None if unicodedata.category(character) in ("Lm", "Mn", "Mc") else "letter"


class Letters:
    """A transcript's bare letters as `key`. Positions count its characters, not the text's."""

    def __init__(self, transcript: Transcript) -> None:
        self.text = transcript.text
        self.styles = transcript.styles
        pieces = list(map(folded_character, self.text))
        self.key = "".join(pieces)
        self.offsets = [offset for offset, piece in enumerate(pieces) for _ in piece]
        """Where each position lies in the text."""
        self.breaks = [0, *self._breaks(), len(self.key)] if self.key else [0]
        """The positions at which a field can start or end."""
        self.is_break = frozenset(self.breaks)
        lines = {bisect_left(self.offsets, start) for start in transcript.line_starts}
        self.line_starts = sorted(lines - {len(self.key)})

    def stretch(self, start: int, end: int) -> tuple[int, int]:
        """The text from the first of these letters to the last, with its marks."""
        stop = self.offsets[end - 1] + 1
        while stop < len(self.text) and _is_mark(self.text[stop]):
            stop += 1
        return self.offsets[start], stop

    def gap_before(self, position: int) -> str:
        """The spaces and punctuation before a letter."""
        if position in (0, len(self.key)):
            return "\n"
        return self.text[self.offsets[position - 1] + 1 : self.offsets[position]]

    def breaks_within(self, start: int, end: int) -> list[int]:
        return self.breaks[bisect_left(self.breaks, start) : bisect_right(self.breaks, end)]

    def line_start(self, position: int) -> int:
        return self.line_starts[bisect_right(self.line_starts, position) - 1]

    def _breaks(self) -> list[int]:
        text, found = self.text, []
        for position, (before, offset) in enumerate(zip(self.offsets, self.offsets[1:], strict=False), 1):
            if before == offset:
                continue
            if offset - before > 1 and not all(map(_is_mark, text[before + 1 : offset])):
                found.append(position)
            elif not _is_mark(text[offset]):
                left, right = _kind(text[before]), _kind(text[offset])
                parted = "unspaced" in (left, right) or (right is not None and (left or "letter") != right)
                if parted or self.styles[before] != self.styles[offset]:
                    found.append(position)
        return found


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or character in "\u200c\u200d"
