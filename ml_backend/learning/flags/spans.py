"""Flags as stretches of a page's text, and their conversion to and from flags on lines."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dictionary.outcomes import Outcome
from dictionary.page import Flag
from ml_backend.learning.alignment import Offsets, differences
from ml_backend.learning.styled_text import StyledText

_LONGEST_QUOTE = 30


class FlagSpan(NamedTuple):
    """A stretch of a `StyledText`, and why to look at it."""

    start: int
    end: int
    reason: Outcome

    @property
    def offers_reading(self) -> bool:
        """Whether the annotator can accept another text in place of exactly this stretch."""
        return "reading" in self.reason.kind.parameters


def shortened(text: str) -> str:
    """Text to quote in a flag or a note."""
    return f"{text[: _LONGEST_QUOTE - 1]}…" if len(text) > _LONGEST_QUOTE else text


def to_flags(styled: StyledText, spans: Iterable[FlagSpan]) -> list[Flag]:
    """One flag for each place: the first that offers a reading, or else the first given.

    Neighbours with the same reason share a flag, unless it offers a reading.
    """
    taken: set[int] = set()
    kept: list[FlagSpan] = []
    for span in sorted(spans, key=lambda span: not span.offers_reading):
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            kept.append(span)
    joined: list[FlagSpan] = []
    for span in sorted(kept):
        follows = joined and styled.text[joined[-1].end : span.start] == " "
        if follows and joined[-1].reason == span.reason and not span.offers_reading:
            span = span._replace(start=joined.pop().start)
        joined.append(span)
    return [_flag(styled, span) for span in joined]


def moved(spans: Sequence[FlagSpan], old: StyledText, new: StyledText) -> Iterator[FlagSpan]:
    """The spans on the same words of a text that was made from `old`.

    One that offers a reading is dropped if its text has changed, since that reading no longer fits.
    """
    offsets = Offsets(differences(old.flat, new.flat) if spans else [])
    for span in spans:
        start, end = offsets.span(span.start, span.end)
        if not span.offers_reading or new.text[start:end] == old.text[span.start : span.end]:
            yield FlagSpan(start, end, span.reason)


def carried(flags: Sequence[Flag], old: StyledText, new: StyledText) -> list[Flag]:
    """A reading's own flags, on the same words of the draft that was made from it."""
    if old.text == new.text:
        return list(flags)
    on_no_line = [flag for flag in flags if not 0 <= flag.line < len(old.lines)]
    return on_no_line + [_flag(new, span) for span in moved(to_spans(old, flags), old, new) if new.lines]


def to_spans(styled: StyledText, flags: Iterable[Flag]) -> list[FlagSpan]:
    """The spans of those flags that are on a line of the text."""
    starts = dict(enumerate(start for start, _ in styled.lines))
    return [
        FlagSpan(starts[flag.line] + flag.start, starts[flag.line] + flag.end, flag.reason)
        for flag in flags
        if flag.line in starts
    ]


def _flag(styled: StyledText, span: FlagSpan) -> Flag:
    """The flag of a span, cut off at the end of its first line."""
    line = min(bisect_right(styled.lines, span.start, key=lambda line: line[1]), len(styled.lines) - 1)
    start, end = styled.lines[line]
    first, last = (min(max(place, start), end) - start for place in span[:2])
    return Flag(line, first, last, span.reason)
