"""Tables of a book's headwords, parts of speech, abbreviations and letters. A rare one is often a mistake."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import regex

from converters.bulk import in_bulk
from converters.check import Finding, check_pages
from dictionary import markup
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from label_configs.kinds import PAGE_KINDS
from ml_backend.workflow import rules
from ml_backend.workflow.book import Book
from ml_backend.workflow.contents import joined, stored_pages

_LETTER = regex.compile(r"\S\p{M}*")
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:\.[\p{L}\p{M}]+)*\.?")
_STOP_WITHIN_SENTENCE = regex.compile(r"\.(?=[,;:]| [\p{Ll}\d])")
_LONGEST_ABBREVIATION = 8
"""Characters, with its stops, of one that the parse rules do not list."""


class Table(StrEnum):
    HEADWORDS = "headwords"
    PARTS_OF_SPEECH = "parts-of-speech"
    ABBREVIATIONS = "abbreviations"
    LETTERS = "letters"


_TABLE_OF_MARKER = {"lx": Table.HEADWORDS, "ps": Table.PARTS_OF_SPEECH}


class Place(NamedTuple):
    """Characters `start` to `end` of a page's `Transcript.text`."""

    page: str
    start: int
    end: int


class Row(NamedTuple):
    text: str
    total: int
    """How often the book has it."""
    first: Place
    note: str = ""
    """An abbreviation's meaning, or a letter's code points and names."""


@dataclass(frozen=True)
class Line:
    """The printed line on which a place starts."""

    page: str
    number: int
    """From 1, over the page's header, columns and footer."""
    text: str
    start: int
    end: int
    """The place within it, not counting its tags."""
    url: str
    """Opens the page at this line: its fields if it has them, and else its transcript."""


class Proof:
    """The tables and the check's findings for joined pages. A table has its rarest row first."""

    def __init__(self, pages: Sequence[Page], parse_rules: ParseRules, settings: Settings) -> None:
        # Without their spans and entries, which the garbage collector would go through again and again.
        self._pages = {page.id: replace(page, spans=None, entries=None, geometry=None) for page in pages}
        self._places = _field_places(pages)
        self.tables = {
            table: [Row(text, len(places), places[0]) for text, places in self._places[table].items()]
            for table in _TABLE_OF_MARKER.values()
        }
        labels = [row.text for row in self.tables[Table.PARTS_OF_SPEECH]]
        self.tables[Table.ABBREVIATIONS] = _abbreviations(pages, parse_rules.abbreviations, labels)
        self.tables[Table.LETTERS] = [
            row._replace(note=_unicode_names(row.text)) for row in _counted(pages, _LETTER).values()
        ]
        for rows in self.tables.values():
            rows.sort(key=lambda row: row.total)  # equals stay in the book's order
        self.findings: list[Finding] = check_pages(pages, settings, rules=parse_rules)

    def places(self, table: Table, text: str) -> Iterator[Place]:
        """Everywhere that a row's text is, in the book's order."""
        if table in self._places:
            return iter(self._places[table].get(text, ()))
        whole = (
            r"{}(?!\p{{M}})" if table is Table.LETTERS else r"(?<![\p{{L}}\p{{M}}]\.?){}(?![\p{{L}}\p{{M}}])"
        )
        pattern = regex.compile(whole.format(regex.escape(text))) if text else None
        return (
            Place(page.id, *found.span())
            for page in self._pages.values()
            if pattern and text in page.transcript.text
            for found in pattern.finditer(page.transcript.text)
        )

    def line(self, place: Place) -> Line:
        page = self._pages[place.page]
        transcript = page.transcript
        index = transcript.line_at(place.start)
        text, start = transcript.body[index], place.start - transcript.line_starts[index]
        number = len(transcript.header) + index + 1
        end = min(start + place.end - place.start, len(markup.plain(text)))
        url = page.task_url
        return Line(page.id, number, text, start, end, url and f"{url}&line={number}")

    def line_of(self, finding: Finding) -> Line | None:
        """Where a finding is, or else where the first entry of its headword on its page starts."""
        if not (page := self._pages.get(finding.page)):
            return None
        starts, index = page.transcript.line_starts, finding.line - len(page.transcript.header) - 1
        if not finding.entry and 0 <= index < len(page.transcript.body):
            return self.line(Place(page.id, starts[index], starts[index]))
        places = self._places[Table.HEADWORDS].get(finding.entry, ())
        return next((self.line(place) for place in places if place.page == page.id), None)


@in_bulk()
def proofread(book: Book) -> Proof:
    """The tables and findings of what people submitted or accepted. Drafts are left out."""
    pages = [page for page in joined(book, list(stored_pages(book))) if page.transcript.lines]
    return Proof(pages, rules.current(book.store).rules.in_force(), book.settings)


def revision(book: Book) -> object:
    """A value that changes whenever the result of `proofread` would."""
    store = book.store
    pages = [(page.id, page.transcript_revision, page.fields_revision) for page in store.pages.all().values()]
    tasks = [task.remote for kind in PAGE_KINDS for task in store.tasks.all(kind)]
    return book.digest(pages, tasks, rules.current(store).rules)


def _field_places(pages: Sequence[Page]) -> dict[Table, dict[str, list[Place]]]:
    """The places of each value, as it is exported. One that is not printed has its entry's place."""
    found: dict[Table, dict[str, list[Place]]] = {
        table: defaultdict(list) for table in _TABLE_OF_MARKER.values()
    }
    spans = [{span.id: Place(page.id, span.start, span.end) for span in page.spans or ()} for page in pages]
    for index, page in enumerate(pages):
        for entry in page.entries or ():
            head = next(filter(None, map(spans[index].get, entry.span_ids)), Place(page.id, 0, 0))
            for field, span_id in zip(entry.fields, entry.span_ids, strict=True):
                if field.value and (table := _TABLE_OF_MARKER.get(field.marker)):
                    place = spans[index].get(span_id)
                    if entry is (page.entries or ())[-1] and not (place and place.start >= head.start):
                        # It ran on to the next page with fields. Ids are unique only on a page.
                        place = next(filter(None, spans[index + 1 :]), {}).get(span_id, place)
                    found[table][field.value].append(place or head)
    return found


def _counted(pages: Sequence[Page], unit: regex.Pattern[str]) -> dict[str, Row]:
    """Every letter or word of the pages' bodies, in the order of their first places."""
    counts, first = Counter[str](), dict[str, Place]()
    for page in pages:
        counts.update(found := unit.findall(page.transcript.text))
        if len(counts) > len(first):
            new = set(found) - first.keys()
            for match in unit.finditer(page.transcript.text):
                if match[0] in new:
                    first.setdefault(match[0], Place(page.id, *match.span()))
    return {text: Row(text, counts[text], place) for text, place in first.items()}


def _abbreviations(pages: Sequence[Page], listed: Mapping[str, str], labels: Sequence[str]) -> list[Row]:
    """The words that the parse rules list, and the short ones that usually have a full stop and have it in
    a part of speech or in mid-sentence."""
    words = _counted(pages, _WORD)
    meanings = {word: meaning for key, meaning in listed.items() for word in _WORD.findall(key)}
    dotted = {word for label in labels for word in _WORD.findall(label + ".")}
    for text in (page.transcript.text for page in pages):
        for stop in _STOP_WITHIN_SENTENCE.finditer(text):
            dotted.update(
                _WORD.findall(text, max(stop.end() - _LONGEST_ABBREVIATION - 1, 0), stop.end())[-1:]
            )

    def is_abbreviation(row: Row) -> bool:
        bare = words.get(row.text[:-1])
        is_usual = row.text.endswith(".") and row.total >= (bare.total if bare else 0)
        return row.text in dotted and is_usual and len(row.text) <= _LONGEST_ABBREVIATION

    chosen = (row for row in words.values() if row.text in meanings or is_abbreviation(row))
    return [row._replace(note=meanings.get(row.text, "")) for row in chosen]


def _unicode_names(letter: str) -> str:
    return ", ".join(f"U+{ord(part):04X} {unicodedata.name(part, '').lower()}".strip() for part in letter)
