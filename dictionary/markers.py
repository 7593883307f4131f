"""MDF's markers. `markers.tsv` is the one table behind prompts, labels, checks and every export."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

MODERN = "_m"
"""Ends the marker of a field's second, modern spelling: `\\lx_m` follows `\\lx`."""

_SYNTAX = re.compile(r"[^\W_][\w.+-]{0,39}")
# The table lists separators in ASCII. These are the same ones in other scripts.
_COUNTERPARTS = {",": "，、،", ";": "；؛", ":": "：", ".": "。"}


@dataclass(frozen=True)
class Marker:
    marker: str
    name: str
    description: str
    slot: str = ""
    """Its language: one of the roles of `Settings.languages`, `phonetic`, `latin`, or empty."""
    parent: str = "sn"
    """In the standard hierarchy; empty for `lx`."""
    trailing: str = ""
    """Separators dropped from a value's end. An abbreviation's full stop is not a separator."""
    lift: str = "field"
    """What it becomes in LIFT."""
    lift_type: str = ""
    """That element's type or name, where it has one."""
    common: bool = False
    """Shown on the annotator's screen by default."""
    single: bool = False
    """FLEx keeps only the first in an entry."""
    residue: bool = False
    """FLEx's default mapping has no field for it and puts it in Import Residue."""
    unmapped: bool = False
    """FLEx's default mapping does not know it."""


def _with_counterparts(separators: str) -> str:
    return separators + "".join(_COUNTERPARTS.get(separator, "") for separator in separators)


def _row(line: str) -> Marker:
    code, name, slot, parent, trailing, lift, flags, description = line.split("\t")
    element, _, kind = lift.partition(":")
    switches = dict.fromkeys(flags.split(), True)
    return Marker(
        code, name, description, slot, parent, _with_counterparts(trailing), element, kind, **switches
    )


_LINES = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()[1:]
MARKERS: dict[str, Marker] = {row.marker: row for row in map(_row, _LINES)}
"""In MDF's recommended order."""


@lru_cache(maxsize=4096)
def marker(code: str) -> Marker:
    """The table's row or, for a custom marker, that of a field of the sense in no known language."""
    if code.endswith(MODERN) and (printed := MARKERS.get(code.removesuffix(MODERN))):
        return replace(printed, marker=code, name=f"{printed.name} (modern)", slot="modern", lift="field")
    return MARKERS.get(code) or Marker(code, code, "A custom field", trailing=_with_counterparts(",;"))


def is_derived(code: str) -> bool:
    """Whether a field is made by a rule from other fields: a modern spelling, or the link to a root."""
    return code == "rt" or code.endswith(MODERN)


def is_marker(code: str) -> bool:
    """Whether a code, without its backslash, may name a field."""
    return _SYNTAX.fullmatch(code) is not None
