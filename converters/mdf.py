"""MDF text, as Toolbox keeps it. A field is a backslash in column one, a marker and a value."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from dictionary.entry import Entry, Field
from dictionary.errors import HeadwordError

HEADER = (Field("_sh", "v3.0  400  MDF 4.0"), Field("_DateStampHasFourDigitYear", ""))
"""What tells Toolbox that a file is an MDF database."""
MAX_FIELDS = 4_000_000
MAX_ENTRIES = 500_000
"""A file at these limits and at `text_files.MAX_BYTES` converts in under 4 GB, whatever its script."""
MAX_FIELDS_IN_ENTRY = 10_000
TABLE = "tb"
"""The one field whose line breaks mean something."""

# Files joined end to end keep their byte-order marks, each before a backslash.
_FIELD = re.compile(r"\n\ufeff?\\(\S+)[^\S\n]?")
_LINE_BREAKS = re.compile(r"[\r\n]+")
# Toolbox ends lines only at CR and LF, but other readers also end them at these.
_BREAK_BEFORE_BACKSLASH = re.compile("([\n\v\f\x1c-\x1e\x85\u2028\u2029])(?=\ufeff?\\\\)")
_BLANK = " \t\n"


@dataclass(frozen=True)
class MdfFile:
    entries: tuple[Entry, ...]
    header: tuple[Field, ...] = ()
    """Toolbox's own lines, such as `\\_sh`."""
    leading: tuple[Field, ...] = ()
    """The other fields before the first `\\lx`."""
    preamble: str = ""
    """Text before the first marker."""


def parse(text: str, source: str = "") -> MdfFile:
    """Read any text. A value's lines are joined with a space; nothing else about it changes."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text, name = "\n" + text, source or "The MDF"
    if text.count("\n\\") + text.count("\n\ufeff\\") > MAX_FIELDS:
        raise HeadwordError(f"{name} has more than {MAX_FIELDS:,} fields. Split the file.")
    preamble, fields = _fields(text)
    starts = [index for index, field in enumerate(fields) if field.marker == "lx"]
    bounds = [*starts, len(fields)]
    if len(starts) > MAX_ENTRIES:
        raise HeadwordError(f"{name} has more than {MAX_ENTRIES:,} entries. Split the file.")
    for start, end in pairwise(bounds):
        if end - start > MAX_FIELDS_IN_ENTRY:
            raise HeadwordError(
                f"{name}, line {fields[start].line}: an entry has more than {MAX_FIELDS_IN_ENTRY:,} fields. "
                "Start each entry with \\lx."
            )
    before = fields[: bounds[0]]
    return MdfFile(
        tuple(Entry(tuple(fields[start:end])) for start, end in pairwise(bounds)),
        header=tuple(field for field in before if field.marker.startswith("_")),
        leading=tuple(field for field in before if not field.marker.startswith("_")),
        preamble=preamble.strip(_BLANK + "\ufeff"),
    )


def format_entries(entries: Iterable[Entry]) -> str:
    """One line per field, and a blank line between entries."""
    return "\n".join(format_fields(entry.fields) for entry in entries)


def format_file(start: MdfFile, entries: Iterable[Iterable[Field]]) -> Iterator[str]:
    """A file's text, piece by piece: what `start` has before its first entry, and then these entries."""
    before = (
        start.preamble and start.preamble + "\n",
        format_fields(start.header),
        format_fields(start.leading),
    )
    for index, part in enumerate(chain(filter(None, before), map(format_fields, entries))):
        yield "\n" + part if index else part


def format_fields(fields: Iterable[Field]) -> str:
    return "".join([_line(marker, value) for marker, value, _ in fields])


def is_integer(value: str) -> bool:
    """Whether FLEx reads a value as a whole number."""
    return value.isascii() and value.isdigit() and len(value) < 10


def _fields(text: str) -> tuple[str, list[Field]]:
    """The text before the first marker, and the fields."""
    preamble, *parts = _FIELD.split(text)
    line = preamble.count("\n") + 1
    fields = []
    codes: dict[str, str] = {}
    parts.reverse()
    while parts:  # Each part is freed as it is taken.
        marker, raw = parts.pop(), parts.pop()
        value = raw.strip(_BLANK)
        if "\n" in value and marker != TABLE:
            value = _LINE_BREAKS.sub(" ", value)
        fields.append(Field(codes.setdefault(marker, marker), value, line))
        line += raw.count("\n") + 1
    return preamble, fields


def _line(marker: str, value: str) -> str:
    if not marker.isalnum() and marker.split() != [marker]:
        raise HeadwordError(f"{marker!r} cannot be an MDF marker. Give it a name without spaces.")
    if not value.isprintable():
        value = value.replace("\r", "\n") if marker == TABLE else _LINE_BREAKS.sub(" ", value)
        value = _BREAK_BEFORE_BACKSLASH.sub(r"\1 ", value.strip(_BLANK))
    return f"\\{marker} {value}\n" if value else f"\\{marker}\n"
