"""The entries of an MDF text, prepared for comparison."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from converters import mdf
from dictionary.markers import is_derived
from evaluation.method import Method, Rule

_PUBLISHED_FIELD = re.compile(r"\\([A-Za-z0-9_-]+)\s+(.+)")
_INDENT = re.compile(r"\n[ \t]+(?=\\)")
_STYLE_TAG = re.compile("</?[bi]>")
_LOOK_ALIKES = {"B": "\u0412", "p": "\u0440", "ə": "\u04d9"}

Fields = Sequence[tuple[str, str]]


class Record(NamedTuple):
    fields: Fields
    """Markers and values, as written."""
    values: tuple[str, ...]
    """Normalised."""
    classes: tuple[str, ...]
    """The markers, with equivalent ones made the same."""

    @property
    def fingerprint(self) -> str:
        return " ".join(self.values)

    @property
    def headword(self) -> str:
        return next(
            (value for (marker, _), value in zip(self.fields, self.values, strict=True) if marker == "lx"), ""
        )


def records(text: str, method: Method) -> list[Record]:
    text = text.removeprefix("\ufeff")
    entries = _by_syntax(text) if Rule.MDF_SYNTAX in method else _by_blank_lines(text)
    values = iter(_normalised([value for fields in entries for _, value in fields], method))
    same = method.marker_classes
    return [
        Record(
            fields,
            tuple(islice(values, len(fields))),
            tuple([same.get(marker, marker) for marker, _ in fields]),
        )
        for fields in entries
    ]


def _by_syntax(text: str) -> list[Fields]:
    """What comes before the first `\\lx` is an entry without a headword. Empty fields say nothing, nor do
    those that rules derive from others."""
    file = mdf.parse(_INDENT.sub("\n", "\n" + text))
    entries = [file.leading, *(entry.fields for entry in file.entries)]
    filled = (
        [(marker, value) for marker, value, _ in fields if value and not is_derived(marker)]
        for fields in entries
    )
    return [fields for fields in filled if fields]


def _by_blank_lines(text: str) -> list[Fields]:
    entries: list[list[tuple[str, str]]] = [[]]
    for line in map(str.strip, text.splitlines()):
        if not line:
            entries.append([])
        elif field := _PUBLISHED_FIELD.match(line):
            entries[-1].append((field[1], field[2]))
    return [fields for fields in entries if fields]


def _normalised(values: list[str], method: Method) -> list[str]:
    """All of a page's values in one pass."""
    text = "\n".join(values)
    if text.count("\n") >= len(values):
        text = "\n".join(value.replace("\n", " ") for value in values)
    text = unicodedata.normalize("NFC", text)
    if Rule.TRUE_SIMILARITY not in method:
        for letter, look_alike in _LOOK_ALIKES.items():
            text = text.replace(letter, look_alike)
    text = _STYLE_TAG.sub("", text.lower().replace(",", ";"))
    return [" ".join(value.split()) for value in text.split("\n")]
