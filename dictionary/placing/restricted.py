"""Where a page's restricted entries are printed, so that they stay restricted when it is labelled anew."""

from dataclasses import replace

from dictionary.page import RESTRICTED, Page, Span
from dictionary.page_entries import groups
from dictionary.placing.corrected import with_corrections
from dictionary.placing.pages import place_entries
from dictionary.restriction import restricted_groups


def restriction_marks(page: Page) -> tuple[Span, ...]:
    """A mark over all of each entry that the page's spans or its MDF restrict.

    If one of them cannot be found in the transcript, the mark lies over the whole page.
    """
    stretches = _marked(page)
    if count := sum(entry.restricted for entry in page.entries or ()):
        [placed] = with_corrections(place_entries([replace(page, spans=None)]), ())
        found = _marked(placed)
        stretches |= found if len(found) >= count else {(0, len(page.transcript.text))}
    return tuple(
        Span(start, end, RESTRICTED, f"{RESTRICTED}-{start}-{end}") for start, end in sorted(stretches)
    )


def _marked(page: Page) -> set[tuple[int, int]]:
    """The stretch of each marked entry or, on a page with no fields, of each mark."""
    marks = {(span.start, span.end) for span in page.spans or () if span.marker == RESTRICTED}
    fields = [group.fields for group in groups(page)] if marks else []
    if not any(fields):
        return marks
    marked = filter(None, (fields[index] for index in restricted_groups(page, fields)))
    return {(spans[0].start, max(span.end for span in spans)) for spans in marked}
