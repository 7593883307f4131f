"""Gathering the spans of labelled pages into entries, which run on across columns and pages."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from dictionary import page_ids
from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.numbers import NUMBER_MARKERS
from dictionary.page import Page, Span
from dictionary.page_entries import Group, groups
from dictionary.restriction import restricted_groups
from dictionary.settings import Order

_MARGIN_LINES = 2


@dataclass
class PrintedField:
    """A field's text, from one span or from several that a column or page end parts."""

    marker: str
    text: str
    given: bool
    """The text is a value that a person gave."""
    spans: list[tuple[Page, Span]] = field(default_factory=list)
    """Empty for a field that a person added."""


@dataclass
class PrintedEntry:
    """An entry before its values are cut. With no id, fields whose entry starts on a missing page."""

    page: Page
    id: str = ""
    start: int = 0
    fields: list[PrintedField] = field(default_factory=list)
    draft: bool = False
    restricted: bool = False
    incomplete: bool = False
    """A missing page follows it."""
    loose_end: str | None = None
    """What follows the last field in its column, if that is nothing or a hyphen."""


def printed_entries(pages: Sequence[Page], order: Order) -> list[PrintedEntry]:
    """The entries of pages that are in natural order. Nothing is joined across a missing page."""
    entries: list[PrintedEntry] = []
    for index, page in enumerate(pages):
        if entries and (_is_missing(page) or not page_ids.follows(pages[index - 1].id, page.id)):
            entries[-1].incomplete = True
        if page.spans and not page.no_text:
            _add_page(entries, page, order)
    return entries


def _add_page(entries: list[PrintedEntry], page: Page, order: Order) -> None:
    found = groups(page, order)
    restricted = restricted_groups(page, [group.fields for group in found])
    filled = [group for group in found if group.fields]
    if not filled and page.stage2 and page.stage2.failure:
        return  # Its restriction marks are kept for its own entries, which are yet to be labelled.
    column_starts = _column_starts(page, filled) if filled else frozenset()
    for index, group in enumerate(found):
        if group.fields and (group.id or not entries or entries[-1].incomplete):
            entries.append(PrintedEntry(page, group.id, group.fields[0].start))
        if index in restricted and entries:
            entries[-1].restricted = True
        for span in group.fields:
            _add_span(entries[-1], page, span, group, column_starts)
            _add_unprinted(entries, page, span)


def _is_missing(page: Page) -> bool:
    """Whether a page lacks its fields. Such a page hides where entries end, just as an absent one does."""
    has_fields = any(span.is_field for span in page.spans or ())
    return not page.no_text and (page.spans is None or (not has_fields and bool(page.transcript.text)))


def _column_starts(page: Page, found: list[Group]) -> frozenset[int]:
    """The offsets at which the columns start, and the one past the last column.

    A line or two above the first field and below the last are left out: in a plain text file they are the
    running head and the page number.
    """
    transcript = page.transcript
    starts = [*transcript.line_starts, len(transcript.text) + 1]
    top = min(transcript.line_at(found[0].fields[0].start), _MARGIN_LINES)
    bottom = max(transcript.line_at(found[-1].fields[-1].end) + 1, len(transcript.body) - _MARGIN_LINES)
    return frozenset(starts[line] for line in (top, *accumulate(map(len, transcript.columns[:-1])), bottom))


def _add_span(
    entry: PrintedEntry, page: Page, span: Span, group: Group, column_starts: frozenset[int]
) -> None:
    text = page.transcript.text
    entry.draft = entry.draft or (page.stage2 is not None and not page.stage2.corrected)
    given = _on_one_line(span.value or "")
    printed, spans = given or text[span.start : span.end], [(page, span)]
    if span.marker == "lx" and group.headword_end:
        printed += "\n" + text[group.headword_end.start : group.headword_end.end]
        spans.append((page, group.headword_end))
    last = entry.fields[-1] if entry.fields else None
    continues = last is not None and last.marker == span.marker and span.start in column_starts
    if last and continues and entry.loose_end is not None and not given and not last.given:
        last.text += f"{entry.loose_end}\n{printed}"
        last.spans += spans
    elif group.id or given or not _was_given_ahead(entry, page, span):
        entry.fields.append(PrintedField(span.marker, printed, bool(given), spans))
    entry.loose_end = _loose_end(text, span, column_starts)


def _was_given_ahead(entry: PrintedEntry, page: Page, span: Span) -> bool:
    """Whether a span at a page's top prints what a person gave on the page before, to complete its entry."""
    if not entry.fields or not entry.fields[-1].given:
        return False
    letters = fold(page.transcript.text[span.start : span.end])
    for one in reversed(entry.fields):
        if not one.given or any(on is page for on, _ in one.spans):
            break
        if one.marker == span.marker and letters and fold(one.text).endswith(letters):
            own = "".join(on.transcript.text[piece.start : piece.end] for on, piece in one.spans)
            return not fold(own).endswith(letters)
        if one.spans:
            break
    return False


def _add_unprinted(entries: list[PrintedEntry], page: Page, span: Span) -> None:
    """Add the fields that a person gave after a span. A headword among them starts an entry."""
    for number, (marker, value, _) in enumerate(span.added):
        lacks_headword = entries[-1].id and all(one.marker != "lx" for one in entries[-1].fields)
        if marker == "lx" and not lacks_headword:
            entries.append(PrintedEntry(page, f"{span.id}+{number}", span.start, draft=entries[-1].draft))
        entries[-1].fields.append(PrintedField(marker, _on_one_line(value), given=True))


def _on_one_line(value: str) -> str:
    return " ".join(unicodedata.normalize("NFC", value).split())


def _loose_end(text: str, span: Span, column_starts: frozenset[int]) -> str | None:
    """What follows a span in its column, if that is nothing or a hyphen; else None."""
    if span.marker in NUMBER_MARKERS:
        return None
    if span.end + 1 in column_starts:
        return ""
    return text[span.end] if span.end + 2 in column_starts and text[span.end] in HYPHENS else None
