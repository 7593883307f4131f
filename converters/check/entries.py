"""Rules about one entry. Each yields (kind, field, message)."""

import re
from collections.abc import Iterator, Sequence

from converters import flex_senses, modern_spelling
from converters.check.finding import excerpt
from converters.dates import iso_date
from converters.mdf import is_integer
from dictionary import hierarchy
from dictionary.entry import Field
from dictionary.field_groups import PARENT
from dictionary.markers import MARKERS

Problem = tuple[str, Field, str]

_SINGLE = frozenset(code for code, row in MARKERS.items() if row.single)
_WATCHED = _SINGLE | {"se", "lc"}
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]")
_HIDDEN = re.compile(rf"(?:^|\s)\\(?:{'|'.join(MARKERS)})(?=\s|$)")
_MARKUP = re.compile(r"</?[bi]>|\|(?!sm\{|u\{)\w{1,20}\{|\b(?:f[venrsbi]|u[cbi]|sc):[^\s\d]")
_SUSPECT = re.compile(_ILLEGAL.pattern[:-1] + r"\\<|:]")
# The marks before and after a form in FLEx's morpheme types: affixes, clitics, bound roots, suprafixes.
_MORPHEME_TYPES = {
    ("", ""),
    ("", "-"),
    ("-", ""),
    ("-", "-"),
    ("=", ""),
    ("", "="),
    ("=", "="),
    ("*", ""),
    ("~", "~"),
}
_MARKS = "-=~*"


def shown(field: Field) -> str:
    return excerpt(f"\\{field.marker} {field.value}".rstrip())


def problems(fields: Sequence[Field]) -> Iterator[Problem]:
    yield from _structure(modern_spelling.split(fields)[0])
    seen: set[str] = set()
    for field in fields:
        if field.marker in _WATCHED:
            yield from _single(field, seen)
        if _SUSPECT.search(field.value):
            yield from _characters(field)


def _structure(fields: Sequence[Field]) -> Iterator[Problem]:
    out_of_order = False
    for fault, field in hierarchy.tree(fields).faults:
        if fault is not hierarchy.Fault.NO_PARENT:
            out_of_order = True
            yield "hierarchy", field, f"{shown(field)} {fault}"
        elif not _has_earlier_parent(fields, field):
            yield "no-parent", field, f"{shown(field)} does not follow a \\{PARENT[field.marker]}"
    if out_of_order:
        return
    for field in flex_senses.unseen_starts(fields):
        yield (
            "hierarchy",
            field,
            f"{shown(field)} joins the sense before, which has no \\{field.marker} of its own",
        )
    for field in flex_senses.false_starts(fields):
        yield "hierarchy", field, f"{shown(field)} starts a new sense. Join one sense's glosses with ' ; '"


def _has_earlier_parent(fields: Sequence[Field], member: Field) -> bool:
    """Whether the member's sense has its parent further back, where FLEx still finds it."""
    before = reversed(fields[: fields.index(member)])
    stops = (PARENT[member.marker], "se", "ps", "sn")
    return next((field.marker for field in before if field.marker in stops), "") == stops[0]


def _single(field: Field, seen: set[str]) -> Iterator[Problem]:
    code, value, _ = field
    if not value:
        if code == "lx":
            yield "no-headword", field, "\\lx is empty"
        return
    if code in seen and code in _SINGLE:
        yield "repeated-field", field, f"{shown(field)} is the entry's second \\{code}"
    elif code in ("hm", "lc") and "se" in seen:
        yield "hierarchy", field, f"{shown(field)} follows a subentry, but FLEx gives it to the headword"
    seen.add(code)
    if code == "hm" and not is_integer(value):
        yield "homograph-number", field, f"{shown(field)} is not a whole number"
    elif code == "dt" and not iso_date(value):
        yield "date", field, f"{shown(field)} is not a date, or could be two"
    elif code in ("lx", "lc", "se") and (value[0] in _MARKS or value[-1] in _MARKS):
        marks = value[: len(value) - len(value.lstrip(_MARKS))], value[len(value.rstrip(_MARKS)) :]
        if marks not in _MORPHEME_TYPES or not value.strip(_MARKS):
            yield "affix-marks", field, shown(field)


def _characters(field: Field) -> Iterator[Problem]:
    if found := _ILLEGAL.search(field.value):
        yield "illegal-character", field, f"U+{ord(found[0]):04X} in {shown(field)}"
    if "\\" in field.value and (found := _HIDDEN.search(field.value)):
        yield "hidden-marker", field, f"{found[0].strip()} is inside {shown(field)}"
    if field.line and (found := _MARKUP.search(field.value)):
        yield "markup", field, f"{excerpt(found[0])} in {shown(field)}"
