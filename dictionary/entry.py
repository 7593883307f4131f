"""Entries: MDF records, with where they are printed."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple


class Field(NamedTuple):
    marker: str
    """Without the backslash."""
    value: str
    line: int = 0
    """Its line in the MDF file it was read from, counted from 1; 0 if it comes from a span."""


RESTRICTED_STATUS = Field("st", "restricted")
"""The field that keeps an entry out of public files. Any `\\st` that holds this word does."""
_RESTRICTED = re.compile(rf"\b{RESTRICTED_STATUS.value}\b", re.IGNORECASE)
_HIDDEN_STATUS = re.compile(rf"\\st\s[^\\]{{0,200}}{_RESTRICTED.pattern}", re.IGNORECASE)
"""The field inside another's value, as it is read when its line is indented."""


def restricts(marker: str, value: str) -> bool:
    """Whether a field keeps its entry out of public files."""
    if marker.lower() == RESTRICTED_STATUS.marker:
        return _RESTRICTED.search(value) is not None
    return "\\" in value and _HIDDEN_STATUS.search(value) is not None


@dataclass(frozen=True, slots=True)
class Place:
    """Where an entry starts."""

    page: str
    printed_page: str | None = None
    column: int = 1
    """Counted from 1, in reading order."""
    url: str = ""
    """The page's Label Studio task."""
    image: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    fields: tuple[Field, ...]
    """`lx` comes first."""
    id: str = ""
    """A UUID that survives corrections, for an entry cut from spans."""
    place: Place | None = None
    incomplete: bool = False
    """It reaches the end of a page whose next page is missing."""
    draft: bool = False
    """Some of it has not been reviewed by a person."""
    span_ids: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """For each field, the id of the first span that it was cut from, or "". It is not stored."""

    @property
    def headword(self) -> str:
        return next((value for code, value, _ in self.fields if code == "lx"), "")

    @property
    def restricted(self) -> bool:
        return any(restricts(code, value) for code, value, _ in self.fields)
