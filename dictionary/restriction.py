"""Which of a page's entries a person marked as restricted."""

from collections.abc import Sequence

from dictionary.page import RESTRICTED, Page, Span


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
