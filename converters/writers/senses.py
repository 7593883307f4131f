"""An entry as a list of senses, each with all that holds for it. The tabular formats share this."""

from collections.abc import Iterator
from dataclasses import dataclass

from dictionary import hierarchy
from dictionary.entry import Entry, Field
from dictionary.field_groups import Item


@dataclass(frozen=True)
class FlatSense:
    subentry: Field | None
    part_of_speech: Field | None
    number: Field | None
    items: tuple[Item, ...]
    """The word's, the part of speech's and its own."""


def senses(entry: Entry) -> Iterator[FlatSense]:
    """An entry's senses, at least one for each headword and subentry. A template's blank one is left out."""
    for index, word in enumerate(hierarchy.tree(entry.fields).words):
        subentry = word.head if index else None
        found = [
            FlatSense(subentry, part.label, sense.number, (*word.items, *part.items, *sense.items))
            for part in word.parts
            for sense in part.senses
            if _has_text(
                part.label, sense.number, *(f for item in (*part.items, *sense.items) for f in item.flat())
            )
        ]
        if (
            found
            or not index
            or _has_text(subentry, *(field for item in word.items for field in item.flat()))
        ):
            yield from found or [FlatSense(subentry, None, None, tuple(word.items))]


def _has_text(*fields: Field | None) -> bool:
    return any(field and field.value for field in fields)
