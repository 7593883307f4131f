"""MDF text, as Toolbox keeps it. A field is a backslash in column one, a marker and a value."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from dictionary.entry import Entry, Field
from dictionary.errors import HeadwordError

HEADER = (Field("_sh", "v3.0  400  MDF 4.0"), Field("_DateStampHasFourDigitYear", ""))
"""What tells Toolbox that a file is an MDF database."""
MAX_FIELDS = 10_000_000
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
    if text.count("\n\\") > MAX_FIELDS:
        raise HeadwordError(f"{source or 'The MDF'} has more than {MAX_FIELDS:,} fields. Split the file.")
    preamble, *parts = _FIELD.split("\n" + text)
    fields = _fields(parts, preamble.count("\n") + 1)
    starts = [index for index, field in enumerate(fields) if field.marker == "lx"]
    bounds = [*starts, len(fields)]
    before = fields[: bounds[0]]
    return MdfFile(
        tuple(Entry(tuple(fields[start:end])) for start, end in zip(starts, bounds[1:], strict=True)),
        header=tuple(field for field in before if field.marker.startswith("_")),
        leading=tuple(field for field in before if not field.marker.startswith("_")),
        preamble=preamble.strip(_BLANK + "\ufeff"),
    )


def format_entries(entries: Iterable[Entry]) -> str:
    """One line per field, and a blank line between entries."""
    return "\n".join(format_fields(entry.fields) for entry in entries)


def format_file(file: MdfFile) -> str:
    """The text that `parse` would read as this file."""
    preamble = file.preamble and file.preamble + "\n"
    parts = preamble, format_fields(file.header), format_fields(file.leading), format_entries(file.entries)
    return "\n".join(part for part in parts if part)


def format_fields(fields: Iterable[Field]) -> str:
    return "".join([_line(marker, value) for marker, value, _ in fields])


def _fields(parts: list[str], line: int) -> list[Field]:
    fields = []
    codes: dict[str, str] = {}
    for marker, raw in zip(parts[::2], parts[1::2], strict=True):
        value = raw.strip(_BLANK)
        if "\n" in value and marker != TABLE:
            value = _LINE_BREAKS.sub(" ", value)
        fields.append(Field(codes.setdefault(marker, marker), value, line))
        line += raw.count("\n") + 1
    return fields


def _line(marker: str, value: str) -> str:
    if not marker.isalnum() and marker.split() != [marker]:
        raise HeadwordError(f"{marker!r} cannot be an MDF marker. Give it a name without spaces.")
    if not value.isprintable():
        value = value.replace("\r", "\n") if marker == TABLE else _LINE_BREAKS.sub(" ", value)
        value = _BREAK_BEFORE_BACKSLASH.sub(r"\1 ", value.strip(_BLANK))
    return f"\\{marker} {value}\n" if value else f"\\{marker}\n"
