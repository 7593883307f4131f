"""Rectangles on a scan: around an entry's lines, and over those that must not be seen."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from dictionary.geometry import Geometry, PrintedLine
from dictionary.transcript import Transcript

_PADDING_LINES = 0.25
"""Around an entry's print, in line heights."""
_COVER_MARGIN_LINES = 0.5
"""How far a cover reaches beyond its column on each side, in line heights."""
_MAX_SHIFT_LINES = 2
"""How far from its own print a line is taken to be paired, at worst."""


class Box(NamedTuple):
    """A rectangle, in pixels of the scan."""

    left: int
    top: int
    right: int
    bottom: int


def around(lines: Sequence[PrintedLine]) -> Box:
    return Box(
        min(line.left for line in lines),
        min(line.top for line in lines),
        max(line.right for line in lines),
        max(line.bottom for line in lines),
    )


class Columns:
    """A page's body as it is printed. A column also ends where the print jumps up the page."""

    def __init__(self, transcript: Transcript, geometry: Geometry) -> None:
        self._geometry = geometry
        self._body = range(len(transcript.header), len(transcript.header) + len(transcript.body))
        self._columns: list[dict[int, PrintedLine]] = []
        numbers = (number for number, column in enumerate(transcript.columns) for _ in column)
        last: tuple[int, PrintedLine] | None = None
        for index, number in zip(self._body, numbers, strict=True):
            if line := geometry.lines[index]:
                if last is None or number != last[0] or line.bottom < last[1].top:
                    self._columns.append({})
                self._columns[-1][index] = line
                last = number, line
        self._boxes = [around(list(column.values())) for column in self._columns]

    def crops(self, lines: range) -> list[Box]:
        """For each column that these lines are in, their print at the column's full width."""
        found = []
        for column, box in zip(self._columns, self._boxes, strict=True):
            if own := [column[index] for index in lines if index in column]:
                _, top, _, bottom = around(own)
                padding = round(_PADDING_LINES * (own[0].bottom - own[0].top))
                found.append(
                    self._widened(Box(box.left, top - padding, box.right, bottom + padding), padding)
                )
        return found

    def in_doubt(self, hidden: Collection[int]) -> set[int]:
        """The neighbours of these lines whose boxes may really hold the print of these lines.

        Where lines were paired with print by length alone, each that found no partner may shift others.
        """
        geometry, body = self._geometry, self._body
        unpaired = sum(not geometry.lines[index] for index in body)
        unpaired += sum(body.start < index < body.stop for index, _ in geometry.unpaired)
        shift = 0 if geometry.is_read else min(unpaired, _MAX_SHIFT_LINES)
        near = {index + step for index in hidden for step in range(-shift, shift + 1)}
        return {index for index in near if index in body and index not in hidden}

    def covers(self, hidden: Collection[int]) -> list[Box] | None:
        """What to paint over so that no print of these lines shows; None if that cannot be told.

        A cover reaches from the last line that stays to the next, so it also hides print that the
        transcript lacks. Running heads and footnotes may repeat an entry, so they are covered too.
        """
        if not self._columns:
            return None
        width, height = self._geometry.width, self._geometry.height
        found = [
            Box(0, 0, width, min(box.top for box in self._boxes)),
            Box(0, max(box.bottom for box in self._boxes), width, height),
        ]
        for is_hidden, lines in groupby(self._body, key=hidden.__contains__):
            if is_hidden:
                run = list(lines)
                if not any(self._geometry.lines[index] for index in run):
                    return None
                found += self._covers_of(range(run[0], run[-1] + 1), hidden)
        return found

    def _covers_of(self, run: range, hidden: Collection[int]) -> Iterable[Box]:
        # Where an end of the run has no print of its own, it may lie in the neighbouring line's column.
        printed = self._geometry.lines
        reach = range(run.start - (not printed[run.start]), run.stop + (not printed[run.stop - 1]))
        for column, box in zip(self._columns, self._boxes, strict=True):
            if touched := [line for index, line in column.items() if index in reach]:
                own = [line for index, line in column.items() if index in run]
                shown = {index: line for index, line in column.items() if index not in hidden}
                top = max((line.bottom for index, line in shown.items() if index < run.start), default=0)
                below = (line.top for index, line in shown.items() if index >= run.stop)
                bottom = min(below, default=self._geometry.height)
                top, bottom = (
                    min([top, *(one.top for one in own)]),
                    max([bottom, *(one.bottom for one in own)]),
                )
                margin = round(_COVER_MARGIN_LINES * (touched[0].bottom - touched[0].top))
                yield self._widened(Box(box.left, top, box.right, bottom), margin)

    def _widened(self, box: Box, margin: int) -> Box:
        width, height = self._geometry.width, self._geometry.height
        return Box(
            max(0, box.left - margin),
            max(0, box.top),
            min(width, box.right + margin),
            min(height, box.bottom),
        )
