"""Joining labelled pages into a book: entries and fields run on across columns and pages."""

import unicodedata
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from dictionary import page_ids
from dictionary.entry import RESTRICTED_STATUS, Entry, Field, Place
from dictionary.hyphens import HYPHENS
from dictionary.numbers import NUMBER_MARKERS
from dictionary.outcomes import NoteKind
from dictionary.page import Page, Span
from dictionary.page_entries import Group, groups
from dictionary.restriction import restricted_groups
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.values import Cutter

_MARGIN_LINES = 2
_NAMESPACE = uuid.UUID("6f1d3c0e-5b0a-4a55-9c1e-8d2f7a64b913")


@dataclass
class _Printed:
    """A field's text, from one span or from several that a column or page end parts."""

    marker: str
    text: str
    given: bool
    """A person set the value."""


@dataclass
class _Run:
    """An entry being gathered. With no id, fields whose entry starts on a missing page."""

    page: Page
    id: str = ""
    start: int = 0
    fields: list[_Printed] = field(default_factory=list)
    draft: bool = False
    incomplete: bool = False
    restricted: bool = False
    loose_end: str | None = None
    """What follows the last field in its column, if that is nothing or a hyphen."""


def join(
    pages: Sequence[Page], rules: ParseRules | None = None, settings: Settings | None = None
) -> list[Page]:
    """The pages in natural order, each labelled one with the entries that start on it.

    Nothing is joined across a missing page: the entry before it is marked incomplete, and the fields
    after it become an `ORPHANED` note.
    """
    ordered = sorted(pages, key=lambda page: page_ids.natural_key(page.id))
    settings = settings or Settings()
    cutter = Cutter(ordered, rules or ParseRules(), settings)
    started: list[list[_Run]] = [[] for _ in ordered]
    run: _Run | None = None
    for index, page in enumerate(ordered):
        if run and (_is_missing(page) or not page_ids.follows(ordered[index - 1].id, page.id)):
            run.incomplete, run = True, None
        if page.no_text or not page.spans:
            continue
        every = groups(page, settings.order)
        marked = restricted_groups(page, [group.fields for group in every])
        if run and 0 in marked:
            run.restricted = True
        restricted = {every[at].id for at in marked}
        found = [group for group in every if group.fields]
        column_starts = _column_starts(page, found) if found else frozenset()
        for group in found:
            if group.id or run is None:
                run = _Run(page, group.id, group.fields[0].start, restricted=group.id in restricted)
                started[index].append(run)
            _extend(run, page, group, column_starts)
    return [_finished(page, runs, cutter) for page, runs in zip(ordered, started, strict=True)]


def entry_id(page_id: str, span_id: str) -> str:
    """The UUID of the entry that a page's span starts."""
    return str(uuid.uuid5(_NAMESPACE, f"{page_id}/{span_id}"))


def predecessors(pages: Iterable[Page]) -> dict[str, str]:
    """For each page, the id of the one whose text it continues, unless a page is absent between them."""
    found: dict[str, str] = {}
    before = with_text = ""
    for page in sorted(pages, key=lambda page: page_ids.natural_key(page.id)):
        with_text = with_text if page_ids.follows(before, page.id) else ""
        if with_text:
            found[page.id] = with_text
        before, with_text = page.id, with_text if page.no_text else page.id
    return found


def _is_missing(page: Page) -> bool:
    """A page of text with no field at all hides where entries end, just as an absent one does."""
    return not page.no_text and (page.spans is None or (not page.spans and bool(page.transcript.text)))


def _column_starts(page: Page, found: list[Group]) -> frozenset[int]:
    """With the offset one past the last column. A line or two above the first field and below the last are
    left out: in a plain text file they are the running head and the page number."""
    transcript = page.transcript
    starts = [*transcript.line_starts, len(transcript.text) + 1]
    top = min(transcript.line_at(found[0].fields[0].start), _MARGIN_LINES)
    bottom = max(transcript.line_at(found[-1].fields[-1].end) + 1, len(transcript.body) - _MARGIN_LINES)
    return frozenset(starts[line] for line in (top, *accumulate(map(len, transcript.columns[:-1])), bottom))


def _extend(run: _Run, page: Page, group: Group, column_starts: frozenset[int]) -> None:
    text = page.transcript.text
    run.draft = run.draft or (page.stage2 is not None and not page.stage2.corrected)
    for span in group.fields:
        given = " ".join(unicodedata.normalize("NFC", span.value).split()) if span.value else ""
        printed = given or text[span.start : span.end]
        if span.marker == "lx" and group.headword_end:
            printed += "\n" + text[group.headword_end.start : group.headword_end.end]
        last = run.fields[-1] if run.fields else None
        continues = last is not None and last.marker == span.marker and span.start in column_starts
        if last and continues and run.loose_end is not None and not given and not last.given:
            last.text += f"{run.loose_end}\n{printed}"
        else:
            run.fields.append(_Printed(span.marker, printed, bool(given)))
        run.loose_end = _loose_end(text, span, column_starts)


def _loose_end(text: str, span: Span, column_starts: frozenset[int]) -> str | None:
    if span.marker in NUMBER_MARKERS:
        return None
    if span.end + 1 in column_starts:
        return ""
    return text[span.end] if span.end + 2 in column_starts and text[span.end] in HYPHENS else None


def _finished(page: Page, runs: list[_Run], cutter: Cutter) -> Page:
    if page.spans is None:
        return page
    notes = [note for note in page.notes if note.kind is not NoteKind.ORPHANED]
    if runs and not runs[0].id:
        fields = " ".join(f"\\{item.marker} {item.value}" for item in _cut(runs[0], cutter))
        notes.append(NoteKind.ORPHANED(fields=fields))
    number = page.transcript.printed_number
    entries = tuple(_entry(run, number, cutter) for run in runs if run.id)
    return replace(page, entries=entries, notes=tuple(notes))


def _entry(run: _Run, printed_page: str | None, cutter: Cutter) -> Entry:
    page, fields = run.page, _cut(run, cutter)
    headword = next((index for index, item in enumerate(fields) if item.marker == "lx"), None)
    first = Field("lx", "") if headword is None else fields.pop(headword)
    url = page.stage2.url if page.stage2 else ""
    place = Place(page.id, printed_page, page.transcript.column_at(run.start) + 1, url, page.image)
    status = [RESTRICTED_STATUS] if run.restricted else []
    return Entry((first, *status, *fields), entry_id(page.id, run.id), place, run.incomplete, run.draft)


def _cut(run: _Run, cutter: Cutter) -> list[Field]:
    values = [item.text if item.given else cutter.cut(item.text, item.marker) for item in run.fields]
    pairs = list(zip(run.fields, values, strict=True))
    headword = next((value for item, value in pairs if item.marker == "lx"), "")
    return [
        Field(item.marker, value if item.given else cutter.spell_out(value, item.marker, headword))
        for item, value in pairs
    ]
