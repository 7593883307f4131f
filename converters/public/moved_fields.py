"""Print that an edit of a page's .mdf has made part of a restricted entry, though its spans say otherwise."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from converters.page_folder.edits import MDF_EDITED
from converters.public.passages import Passage
from dictionary.entry import Entry
from dictionary.letters import fold
from dictionary.page import Page

_FEWEST_LETTERS = 3
"""A shorter field, such as a sense number, is found in any entry."""


def moved_into_restricted(pages: Sequence[Page], found: Mapping[str, list[Passage]]) -> Iterator[str]:
    """The ids of passages near a restricted entry whose own entry is gone, or has lost a field to it."""
    for at, page in enumerate(pages):
        if MDF_EDITED not in page.notes:
            continue
        near = {entry.id: entry for one in pages[max(0, at - 1) : at + 2] for entry in one.entries or ()}
        if not (restricted := [entry for entry in near.values() if entry.restricted]):
            continue
        hidden, text = _letters(restricted), page.transcript.text
        for index, passage in enumerate(found.get(page.id, ())):
            entry = near.get(passage.entry)
            kept = _letters([entry] if entry else [])
            printed = (fold(text[span.start : span.end]) for span in passage.fields)
            is_moved = any(
                len(one) >= _FEWEST_LETTERS and one in hidden and one not in kept for one in printed
            )
            # The first passage may continue an entry that starts further back.
            if is_moved or (index and not entry):
                yield passage.entry


def _letters(entries: Iterable[Entry]) -> str:
    return "".join(fold(field.value) for entry in entries for field in entry.fields)
