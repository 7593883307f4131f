"""Joining labelled pages into a book of entries with their values."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from dictionary import page_ids
from dictionary.entry import RESTRICTED_STATUS, Entry, Field, Place
from dictionary.markers import MODERN
from dictionary.outcomes import NoteKind
from dictionary.page import Page
from dictionary.printed_entries import PrintedEntry, printed_entries
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.value_rules import Value, ValueRules
from dictionary.values import Cutter

_HEADWORDS = ("lx", "lx" + MODERN)
_NAMESPACE = uuid.UUID("6f1d3c0e-5b0a-4a55-9c1e-8d2f7a64b913")


def join(
    pages: Sequence[Page], rules: ParseRules | None = None, settings: Settings | None = None
) -> list[Page]:
    """The pages in natural order, each labelled one with the entries that start on it.

    Nothing is joined across a missing page: the entry before it is marked incomplete, and the fields
    after it become an `ORPHANED` note.
    """
    ordered = sorted(pages, key=lambda page: page_ids.natural_key(page.id))
    rules, settings = (rules or ParseRules()).in_force(), settings or Settings()
    value_rules = ValueRules(rules, Cutter(ordered, rules, settings))
    started = defaultdict(list)
    for printed in printed_entries(ordered, settings.order):
        started[id(printed.page)].append((printed, value_rules.values(printed)))
    return [_with_entries(page, started[id(page)]) for page in ordered]


def entry_id(page_id: str, group_id: str) -> str:
    """An entry's UUID, from its page and the id of the span that starts it."""
    return str(uuid.uuid5(_NAMESPACE, f"{page_id}/{group_id}"))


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


def _with_entries(page: Page, started: list[tuple[PrintedEntry, list[Value]]]) -> Page:
    if page.spans is None:
        return page
    notes = [note for note in page.notes if note.kind is not NoteKind.ORPHANED]
    if started and not started[0][0].id:
        fields = " ".join(f"\\{value.marker} {value.text}" for value in started[0][1])
        notes.append(NoteKind.ORPHANED(fields=fields))
    number = page.transcript.printed_number
    entries = tuple(_entry(printed, values, number) for printed, values in started if printed.id)
    return replace(page, entries=entries, notes=tuple(notes))


def _entry(printed: PrintedEntry, values: list[Value], printed_page: str | None) -> Entry:
    page = printed.page
    head = [value for value in values if value.marker in _HEADWORDS] or [Value("lx", "")]
    status = [Value(*RESTRICTED_STATUS[:2])] if printed.restricted else []
    ordered = [*head, *status, *(value for value in values if value.marker not in _HEADWORDS)]
    url = page.stage2.url if page.stage2 else ""
    return Entry(
        tuple(Field(value.marker, value.text) for value in ordered),
        entry_id(page.id, printed.id),
        Place(page.id, printed_page, page.transcript.column_at(printed.start) + 1, url, page.image),
        printed.incomplete,
        printed.draft,
        tuple(value.span_id for value in ordered),
    )
