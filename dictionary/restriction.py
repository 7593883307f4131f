"""Which of a page's entries a person marked as restricted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dictionary.entry import restricts
from dictionary.page import RESTRICTED, Page, Span
from dictionary.page_entries import groups as groups_of


def restricted_groups(page: Page, groups: Sequence[Sequence[Span]]) -> set[int]:
    """The indexes of the groups of fields, one for each entry, that a `RESTRICTED` mark lies on.

    A mark that touches no field counts for the entries on its lines or, if there are none, the one before.
    """
    marks = [span for span in page.spans or () if span.marker == RESTRICTED]
    if not marks:
        return set()
    line_at = page.transcript.line_at
    reaches = {
        index: (group[0].start, max(span.end for span in group))
        for index, group in enumerate(groups)
        if group
    }
    found: set[int] = set()
    for mark in marks:
        first, last = line_at(mark.start), line_at(mark.end)
        touched = [index for index, (start, end) in reaches.items() if start < mark.end and mark.start < end]
        beside = [
            index
            for index, (start, end) in reaches.items()
            if line_at(start) <= last and first <= line_at(end)
        ]
        before = [index for index, (start, _) in reaches.items() if start < mark.start]
        found.update(touched or beside or before[-1:] or [0])
    return found


def with_restrictions_kept(page: Page, carried: Sequence[Span], text: str) -> tuple[Span, ...]:
    """Adds the `RESTRICTED` marks that keep a page's entries restricted after an edit of its text.

    `carried` are the page's spans on the edited `text`.
    """
    by_id = {span.id: span for span in carried}
    return (*carried, *_orphaned_marks(page, by_id), *_marks_on_respelled_statuses(page, by_id, text))


def _marks_on_respelled_statuses(page: Page, by_id: Mapping[str, Span], text: str) -> Iterator[Span]:
    """A mark for each printed `\\st restricted` that no longer says so, as after replacing c with k."""

    def says_restricted(span: Span, on: str) -> bool:
        return restricts(span.marker, span.value or on[span.start : span.end].replace("-\n", ""))

    for old in page.spans or ():
        new, name = by_id.get(old.id), f"{old.id}-{RESTRICTED}"
        was_restricted = name not in by_id and says_restricted(old, page.transcript.text)
        if new and was_restricted and not says_restricted(new, text):
            yield Span(new.start, new.end, RESTRICTED, name)


def _orphaned_marks(page: Page, by_id: Mapping[str, Span]) -> Iterator[Span]:
    """The marks whose own text the edit took away, each moved to what is left of its entry.

    A mark is lost only with every field of its entry.
    """
    for mark in (span for span in page.spans or () if span.marker == RESTRICTED and span.id not in by_id):
        fields = [group.fields for group in groups_of(page)]
        marked = sorted(restricted_groups(replace(page, spans=(mark,)), fields))
        left = (by_id[span.id] for index in marked for span in fields[index] if span.id in by_id)
        if first := next(left, None):
            yield replace(mark, start=first.start, end=first.end)
