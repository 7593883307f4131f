"""What FLEx would reject or drop, and what is wrong with a page's spans."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from converters.bulk import in_bulk
from converters.check import book
from converters.check.entries import Problem, problems, shown
from converters.check.finding import KINDS, Finding, excerpt
from converters.mdf import MdfFile
from converters.writers.toolbox import written
from dictionary import span_checks
from dictionary.captions import CAPTIONS, is_ruled_out
from dictionary.entry import Entry
from dictionary.outcomes.notes import OUTSIDE_ENTRIES
from dictionary.page import Page
from dictionary.page_entries import stale_marks
from dictionary.rules import ParseRules
from dictionary.settings import Settings

__all__ = ["KINDS", "Finding", "check_pages"]


def check_pages(
    pages: Sequence[Page],
    settings: Settings,
    *,
    source: MdfFile | None = None,
    rules: ParseRules | None = None,
) -> list[Finding]:
    """The findings of joined pages, by kind. Entries are checked as the whole-book MDF has them.

    `source` is the MDF file that the pages came from, if any. The captions of `rules` need no field.
    """
    with in_bulk():
        entries = [
            replace(entry, fields=tuple(written(entry))) if entry.place else entry
            for page in pages
            for entry in page.entries or ()
        ]
        found = chain(
            ((index, problem) for index, entry in enumerate(entries) for problem in problems(entry.fields)),
            book.markers(entries, settings),
            book.duplicates(entries),
            book.cross_references(entries),
            book.parts_of_speech(entries),
        )
        findings = [_about(entries[index], problem) for index, problem in found]
        findings += [finding for page in pages for finding in _page_findings(page, rules or ParseRules())]
        findings += _before_entries(source) if source else ()
    rank = {kind: position for position, kind in enumerate(KINDS)}
    return sorted(findings, key=lambda finding: rank[finding.kind])


def _about(entry: Entry, problem: Problem) -> Finding:
    kind, field, message = problem
    page, url = (entry.place.page, entry.place.url) if entry.place else ("", "")
    return Finding(kind, message, entry.headword, field.line, page, url)


def _before_entries(file: MdfFile) -> Iterator[Finding]:
    if file.preamble:
        yield Finding("outside-entry", f"Text before the first marker: {excerpt(file.preamble)}", line=1)
    for field in file.leading:
        yield Finding("outside-entry", shown(field), line=field.line)


def _page_findings(page: Page, rules: ParseRules) -> Iterator[Finding]:
    url, transcript = page.task_url, page.transcript

    def at(kind: str, message: str, offset: int) -> Finding:
        return Finding(
            kind, message, "", len(transcript.header) + transcript.line_at(offset) + 1, page.id, url
        )

    for note in page.notes_of(*OUTSIDE_ENTRIES):
        short = note.kind(fields=excerpt(str(note.arguments["fields"])))
        yield Finding("outside-entry", str(short), page=page.id, url=url)
    for entry in page.entries or ():
        if entry.incomplete:
            yield _about(entry, ("incomplete", entry.fields[0], shown(entry.fields[0])))
    if page.spans is None:
        return
    fields = span_checks.fields(page)
    for first, second in span_checks.overlaps(page, fields):
        shared = excerpt(transcript.text[second.start : min(first.end, second.end)])
        yield at("overlap", f"\\{first.marker} and \\{second.marker} share “{shared}”", second.start)
    for mark in stale_marks(page):
        yield at("entry-mark", f"“{excerpt(transcript.text[mark.start : mark.end])}”", mark.start)
    for span, neighbour in span_checks.doubled_values(page, fields):
        word = excerpt(transcript.text[neighbour.start : neighbour.end])
        yield at("doubled-value", f"\\{span.marker} {excerpt(span.value or '')} holds “{word}”", span.start)
    for start, end in span_checks.unlabelled(page, fields):
        text, following = transcript.text[start:end], bisect_left(fields, end, key=lambda span: span.start)
        # The marker of the field that it announces says all that a caption does.
        announces = following < len(fields) and CAPTIONS.get(text.lower()) == fields[following].marker
        if not announces and not is_ruled_out(text, rules):
            yield at("unlabelled", f"“{excerpt(text)}”", start)
