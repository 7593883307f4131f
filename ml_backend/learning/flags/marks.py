"""Flags before they are tied to lines."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dictionary.outcomes import Outcome
from dictionary.page import Flag
from ml_backend.learning.alignment import Offsets, differences
from ml_backend.learning.sheet import Sheet

_LONGEST_QUOTE = 30


class Mark(NamedTuple):
    """A stretch of a sheet's text, and why to look at it."""

    start: int
    end: int
    reason: Outcome


def shortened(text: str) -> str:
    return f"{text[: _LONGEST_QUOTE - 1]}…" if len(text) > _LONGEST_QUOTE else text


def flags_of(sheet: Sheet, marks: Iterable[Mark]) -> list[Flag]:
    """One flag for each place, with the first reason given. Neighbours with one reason share a flag."""
    taken: set[int] = set()
    kept: list[Mark] = []
    for mark in marks:
        if taken.isdisjoint(range(mark.start, mark.end)):
            taken.update(range(mark.start, mark.end))
            kept.append(mark)
    joined: list[Mark] = []
    for mark in sorted(kept):
        if joined and joined[-1].reason == mark.reason and sheet.text[joined[-1].end : mark.start] == " ":
            mark = mark._replace(start=joined.pop().start)
        joined.append(mark)
    return [_flag(sheet, mark) for mark in joined]


def carried(flags: Iterable[Flag], old: Sheet, new: Sheet) -> Iterator[Flag]:
    """A reading's own flags, on the same words of the draft that was made from it."""
    offsets = None
    for flag in flags:
        if old.text == new.text or not 0 <= flag.line < len(old.lines):
            yield flag
        elif new.lines:
            offsets = offsets or Offsets(differences(old.flat, new.flat))
            at = old.lines[flag.line][0]
            yield _flag(new, Mark(*offsets.span(at + flag.start, at + flag.end), flag.reason))


def _flag(sheet: Sheet, mark: Mark) -> Flag:
    line = min(bisect_right(sheet.lines, mark.start, key=lambda line: line[1]), len(sheet.lines) - 1)
    start, end = sheet.lines[line]
    first, last = (min(max(place, start), end) - start for place in mark[:2])
    return Flag(line, first, last, mark.reason)
