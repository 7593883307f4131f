"""One page's spans, as people draw them, sorted into the entries they belong to."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate

import regex

from dictionary import span_checks
from dictionary.hyphens import HYPHENS
from dictionary.page import ENTRY, Page, Span
from dictionary.settings import Order
from dictionary.span_ids import drafted_marker, is_drafted, numbers_headword

_ATTACHED = regex.compile(r"[\p{M}\u200c\u200d\p{Emoji_Modifier}\u1160-\u11ff]+")


@dataclass
class Group:
    """The fields that one entry has on one page, in printed order."""

    id: str = ""
    """Of the span that starts the entry; empty for fields that continue the page before."""
    fields: list[Span] = field(default_factory=list)
    headword_end: Span | None = None
    """The rest of a headword whose cell of a table wraps."""


def groups(page: Page, order: Order = Order.COLUMNS) -> list[Group]:
    """First the fields that continue the page before, which may be none; then each entry."""
    text, fields = page.transcript.text, _tidied(page)
    marks = _marked(page, fields)
    found = [Group()]
    has_headword = False
    for index, span in enumerate(fields):
        last = found[-1]
        if index in marks and span.marker != "se":
            found.append(Group(marks[index]))
            has_headword = False
        elif span.marker == "lx" and (has_headword or not last.id):
            alone = index + 1 == len(fields) or index + 1 in marks
            if (alone or order == Order.ROWS) and _wraps(text, last, span):
                last.headword_end = span
                continue
            before = last.fields[-1] if last.fields else None
            numbered = before and numbers_headword(
                text, (before.start, before.end, before.marker), span.start
            )
            found.append(Group(span.id, [last.fields.pop()] if numbered else []))
        found[-1].fields.append(span)
        has_headword = has_headword or span.marker == "lx"
    return found


def stale_marks(page: Page) -> list[Span]:
    """The entry marks of a draft whose headword label a person took away. They start no entry.

    One on a subentry is left out: that is the usual way to make one, and it never started an entry.
    """
    fields = _tidied(page)
    return [
        mark
        for mark, index in _marks(page, fields)
        if _is_stale(page.transcript.text, mark, fields, index)
        and not (index < len(fields) and fields[index].marker == "se" and fields[index].start < mark.end)
    ]


def _wraps(text: str, group: Group, span: Span) -> bool:
    """Whether a span starts the line below a headword that ends in a hyphen."""
    headword = next((item for item in group.fields if item.marker == "lx"), None)
    if headword is None or headword.value or span.value or group.headword_end:
        return False
    below = text.find("\n", headword.end) + 1 == span.start
    return below and text[headword.end - 1] in HYPHENS


def _tidied(page: Page) -> list[Span]:
    """The fields without edge spaces, half graphemes, empty spans and spans drawn twice."""
    text = page.transcript.text
    tidied: dict[tuple[int, int, str], Span] = {}
    ends = {span.end for span in page.spans or () if span.is_field and span.start < span.end}
    for span in span_checks.fields(page):
        start, end = max(span.start, 0), min(span.end, len(text))
        if start >= end:
            continue
        # Marks go with their letter: to the field before, if that has the letter.
        while start < end and start > 0 and (marks := _ATTACHED.match(text, start)):
            start = marks.end() if start in ends else start - 1
        if marks := _ATTACHED.match(text, end):
            end = marks.end()
        printed = text[start:end]
        start, end = end - len(printed.lstrip()), start + len(printed.rstrip())
        key = start, end, span.marker
        if start < end and (key not in tidied or span.value or span.added):
            tidied[key] = (
                span if (start, end) == (span.start, span.end) else replace(span, start=start, end=end)
            )
    return sorted(tidied.values(), key=lambda span: (span.start, span.marker != "lx", span.end))


def _marked(page: Page, fields: list[Span]) -> dict[int, str]:
    """The id of the entry mark that holds for each field that has one."""
    # The latest mark wins, so that an entry that lost every field does not pass its id on.
    return {
        index: mark.id
        for mark, index in _marks(page, fields)
        if index < len(fields) and not _is_stale(page.transcript.text, mark, fields, index)
    }


def _marks(page: Page, fields: list[Span]) -> Iterator[tuple[Span, int]]:
    """Each entry mark in printed order, with the index of the field under it, or else of the next."""
    reach = list(accumulate((span.end for span in fields), max))
    marks = sorted((s for s in page.spans or () if s.marker == ENTRY), key=lambda s: (-s.start, s.id))
    for mark in reversed(marks):
        index = bisect_right(reach, mark.start)
        # A mark drawn a little too wide catches the end of the field before the headword.
        if (
            index + 1 < len(fields)
            and fields[index].start < mark.start
            and fields[index + 1].start < mark.end
        ):
            index += fields[index + 1].marker == "lx" and fields[index].marker != "hm"
        yield mark, index


def _is_stale(text: str, mark: Span, fields: list[Span], index: int) -> bool:
    """Whether a drafted mark has no headword on its line, after the fields drafted to precede one."""
    if not is_drafted(mark):
        return False
    for span in (fields[at] for at in range(index, len(fields))):
        if "\n" in text[mark.end : span.start]:
            break
        if span.marker == "lx":
            return False
        if span.marker != "hm" and drafted_marker(span) in (None, "lx"):
            break
    return True
