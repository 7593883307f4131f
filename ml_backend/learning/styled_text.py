"""A transcript as one string that can be edited without losing its lines, columns or markup."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import regex

from dictionary import markup
from dictionary.markup import Run, Style
from dictionary.transcript import Transcript

HEADER, FOOTER = 0, 255
"""Parts of a page. Columns are the numbers between them, from 1."""

WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
TOKEN = regex.compile(r"\S+")
_SAME_STYLE = re.compile(rb"(.)\1*", re.DOTALL)


class Edit(NamedTuple):
    """Write `text` in place of characters `start` to `end`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class StyledText:
    text: str
    """The lines without tags, with a newline before and after each."""
    styles: bytes
    """A `Style` for each character."""
    parts: bytes
    """For each character: HEADER, FOOTER or its column. A line lies in the part of its first character."""

    @classmethod
    def of(cls, transcript: Transcript) -> "StyledText":
        columns = ((min(part, FOOTER - 1), lines) for part, lines in enumerate(transcript.columns, 1))
        text, styles, parts = ["\n"], bytearray(1), bytearray(1)
        for part, lines in [(HEADER, transcript.header), *columns, (FOOTER, transcript.footer)]:
            for line in lines:
                runs = markup.runs(line) if "<" in line else [Run(line, Style.PLAIN)]
                for run in [*runs, Run("\n", Style.PLAIN)]:
                    text.append(run.text)
                    styles += bytes([run.style]) * len(run.text)
            parts += bytes([part]) * (len(styles) - len(parts))
        return cls("".join(text), bytes(styles), bytes(parts))

    @cached_property
    def flat(self) -> str:
        """The text with spaces for line breaks, on which readings are compared."""
        return self.text.replace("\n", " ")

    @cached_property
    def lines(self) -> list[tuple[int, int]]:
        """Where each line starts and ends."""
        return [line.span() for line in re.finditer(r"[^\n]+", self.text)]

    def transcript(self) -> Transcript:
        parts: dict[int, str] = defaultdict(str)
        for start, end in self.lines:
            spans = (found.span() for found in _SAME_STYLE.finditer(self.styles, start, end))
            line = markup.write((self.text[a:b], markup.STYLES[self.styles[a]]) for a, b in spans)
            parts[self.parts[start]] += line + "\n"
        header, footer = parts.pop(HEADER, ""), parts.pop(FOOTER, "")
        return Transcript.of([parts[part] for part in sorted(parts)], header, footer)

    def edited(self, edits: Iterable[Edit]) -> "StyledText":
        """The text after edits that do not overlap. New text takes the style of what it replaces or joins."""
        text, styles, parts, done = [], bytearray(), bytearray(), 0
        for start, end, new in sorted(edits):
            model = start - 1 if start == end and not self.text[start - 1].isspace() else start
            model = min(model, len(self.text) - 1)
            kept = self.styles[start:end][: len(new)]
            text += [self.text[done:start], new]
            styles += self.styles[done:start] + kept.ljust(len(new), kept[-1:] or self.styles[model:][:1])
            parts += self.parts[done:start] + bytes([self.parts[model]]) * len(new)
            done = end
        if not text:
            return self
        return StyledText(
            "".join(text) + self.text[done:],
            bytes(styles + self.styles[done:]),
            bytes(parts + self.parts[done:]),
        )

    def rearranged(self, lines: Iterable[tuple[int, int, int]]) -> "StyledText":
        """The text whose lines are these stretches (start, end, part) of this one."""
        text, styles, parts = ["\n"], bytearray(1), bytearray(1)
        for start, end, part in lines:
            text.append(self.text[start:end] + "\n")
            styles += self.styles[start:end] + bytes(1)
            parts += bytes([part]) * (end - start + 1)
        return StyledText("".join(text), bytes(styles), bytes(parts))


def disjoint(edits: Iterable[Edit], gap: int = 0) -> list[Edit]:
    """The edits that neither overlap an earlier one nor come within `gap` characters of it."""
    taken: set[int] = set()
    kept = []
    for edit in edits:
        # Even numbers are the places between characters, so that two insertions at one place collide.
        places = range(2 * edit.start + 1, 2 * edit.end) or range(2 * edit.start, 2 * edit.start + 1)
        if taken.isdisjoint(places):
            taken.update(range(places.start - 2 * gap, places.stop + 2 * gap))
            kept.append(edit)
    return kept


def word_around(text: str, start: int, end: int) -> tuple[int, int]:
    """A stretch, widened over the letters and digits that touch it."""
    while start > 0 and in_word(text[start - 1]):
        start -= 1
    while end < len(text) and in_word(text[end]):
        end += 1
    return start, end


def token_around(text: str, start: int, end: int) -> tuple[int, int]:
    """A stretch, widened to the nearest white space on each side."""
    while start > 0 and not text[start - 1].isspace():
        start -= 1
    while end < len(text) and not text[end].isspace():
        end += 1
    return start, end


def widened(
    text: str, edits: Iterable[Edit], around: Callable[[str, int, int], tuple[int, int]]
) -> list[Edit]:
    """The same edits, in order, as edits of whole words or tokens. Those within one word become one."""
    groups: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        start, end = around(text, edit.start, edit.end)
        if groups and start <= groups[-1][1]:
            groups[-1] = groups[-1][0], end, [*groups[-1][2], edit]
        else:
            groups.append((start, end, [edit]))
    return [Edit(start, end, rewritten(text, start, end, own)) for start, end, own in groups]


@cache
def in_word(character: str) -> bool:
    return WORD.match(character) is not None


@cache
def is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def rewritten(text: str, start: int, end: int, edits: Iterable[Edit]) -> str:
    """A stretch of text after the edits, which lie within it and are in order."""
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join(pieces) + text[start:end]
