"""Which lines of which pages each entry is printed on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dictionary import page_ids
from dictionary.book import entry_id
from dictionary.page import Page, Span
from dictionary.page_entries import groups
from dictionary.restriction import restricted_groups
from dictionary.settings import Order


@dataclass(frozen=True)
class Passage:
    """The part of one entry that is on one page. Its ranges count `Transcript.lines`."""

    entry: str
    """The entry's id. One that starts on a page that is missing or not labelled gets one made up."""
    lines: range
    """From its first field to its last."""
    reach: range
    """Those lines, and the unlabelled ones after them."""
    marked: bool
    """A person marked it as restricted."""
    fields: Sequence[Span]


def passages(pages: Sequence[Page], order: Order) -> dict[str, list[Passage]]:
    """The passages of each labelled page, in printed order."""
    found: dict[str, list[Passage]] = {}
    open_entry = before = ""
    for page in pages:
        if not page_ids.follows(before, page.id) or not (page.spans or page.no_text):
            open_entry = ""
        if page.spans and not page.no_text:
            found[page.id] = list(_on_page(page, order, open_entry or entry_id(page.id, "")))
            open_entry = found[page.id][-1].entry
        before = page.id
    return found


def _on_page(page: Page, order: Order, open_entry: str) -> Iterator[Passage]:
    """The first passage continues `open_entry`, and may have no lines."""
    transcript, found = page.transcript, groups(page, order)
    top = len(transcript.header)
    marked = restricted_groups(page, [group.fields for group in found])
    starts = [top + transcript.line_at(group.fields[0].start) if group.fields else top for group in found]
    for index, (group, following) in enumerate(
        zip(found, [*starts[1:], top + len(transcript.body)], strict=True)
    ):
        spans = [*group.fields, *filter(None, [group.headword_end])]
        end = top + transcript.line_at(max(span.end for span in spans) - 1) + 1 if spans else top
        yield Passage(
            entry=entry_id(page.id, group.id) if index else open_entry,
            lines=range(starts[index], end),
            reach=range(starts[index] if index else top, max(end, following)),
            marked=index in marked,
            fields=group.fields,
        )
