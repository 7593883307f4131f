"""A second orthography: the `\\lx_m` that follows an `\\lx`, and so on."""

from collections.abc import Iterable, Iterator, Sequence

from dictionary.entry import Field
from dictionary.markers import MODERN

Modern = dict[Field, Field]
"""For a printed field, the field that holds its modern spelling."""


def split(fields: Sequence[Field]) -> tuple[Sequence[Field], Modern]:
    """The printed fields, and their modern spellings. One with no printed field before it stays a field."""
    if not any(field.marker.endswith(MODERN) for field in fields):
        return fields, {}
    printed: list[Field] = []
    modern: Modern = {}
    latest: dict[str, Field] = {}
    for field in fields:
        original = latest.pop(field.marker, None)
        if original and original.value and field.value and modern.setdefault(original, field) == field:
            continue
        printed.append(field)
        latest[field.marker + MODERN] = field
    return printed, modern


def rejoin(printed: Iterable[Field], modern: Modern) -> Iterator[Field]:
    """Each printed field, followed by its modern spelling if it has one."""
    for field in printed:
        yield field
        if field in modern:
            yield modern[field]
