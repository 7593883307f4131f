"""Placing MDF that a person wrote, so that joining the pages gives back every field of it.

A model's MDF gives only markers and places. A person's may also correct a value, or hold a field or an entry
that is not printed. Those become the `value` and the `added` fields of spans.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from dictionary import hierarchy, markers
from dictionary.entry import RESTRICTED_STATUS, Field
from dictionary.errors import HeadwordError
from dictionary.field_groups import Item
from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.page import RESTRICTED, Page, Span
from dictionary.printed_entries import PrintedEntry, PrintedField, printed_entries
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.values import Cutter

_SpanKey = tuple[str, str]
"""A page's id and a span's."""


def with_corrections(placed: Sequence[Page], by_person: Container[str]) -> list[Page]:
    """The result of `place_entries`, with what the MDF corrects on the pages whose ids are in `by_person`.

    An entry that the MDF restricts is marked on any page, so that a draft does not publish it.
    """
    corrections = _Corrections(placed)
    printed = [entry for entry in printed_entries(placed, Settings().order) if entry.id]
    on_page = defaultdict(list)
    for entry in printed:
        on_page[entry.page.id].append(entry)
    before = printed[0] if printed else None
    for page in placed:
        restricted = [index for index, entry in enumerate(page.entries or ()) if entry.restricted]
        if page.spans is None or not (restricted or page.id in by_person):
            continue
        given = [
            [one for one in entry.fields if one.value or one.marker == "lx"] for entry in page.entries or ()
        ]
        found = on_page[page.id]
        texts = (
            [("", " ".join(one.value for one in fields)) for fields in given],
            [("", " ".join(one.text for one in entry.fields)) for entry in found],
        )
        partners = _partners(*texts)
        if page.id not in by_person:
            for index in partners.keys() & restricted:
                corrections.restrict(found[partners[index]])
            continue
        for index, partner in partners.items():
            corrections.correct(found[partner], given[index])
        before = found[0] if found else before
        for index, fields in enumerate(given):
            if index in partners:
                before = found[partners[index]]
            elif before:
                corrections.add_entry(before, fields)
            else:
                raise HeadwordError(f"Page {page.id}: none of the entries of its MDF is in its transcript.")
    return [corrections.applied(page) for page in placed]


class _Corrections:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._cutter = Cutter(pages, ParseRules(), Settings())
        self._values: dict[_SpanKey, str] = {}
        self._added: dict[_SpanKey, list[Field]] = defaultdict(list)
        self._marks: dict[str, list[Span]] = defaultdict(list)
        self._dropped: set[_SpanKey] = set()

    def correct(self, entry: PrintedEntry, given: list[Field]) -> None:
        """Make one printed entry come out as the given fields."""
        if any(one[:2] == RESTRICTED_STATUS[:2] for one in given):
            given = [one for one in given if one[:2] != RESTRICTED_STATUS[:2]]
            self.restrict(entry)
        partners = _partners([one[:2] for one in given], [(one.marker, one.text) for one in entry.fields])
        if _structure(_as_exported(given, partners)) != _structure(given):
            partners = _in_order(partners)
        for index, printed in enumerate(entry.fields):
            if partners and index not in partners.values():
                self._dropped.update(_keys(printed))
        host = self._last_kept(entry.fields[: min(partners.values(), default=0) + 1])
        for index, one in enumerate(given):
            if index in partners:
                printed = entry.fields[partners[index]]
                # Joining would take print on the next page for a repeat of what was just given.
                follows_given = printed.spans[0][0].id != host[0] and (
                    host in self._values or host in self._added
                )
                if follows_given or not self._is_cut_as(printed, one.value):
                    self._values[_keys(printed)[0]] = one.value
                    self._dropped.update(_keys(printed)[1:])
                host = self._last_kept([printed])
            elif one.value:
                self._added[host].append(Field(one.marker, one.value))

    def restrict(self, entry: PrintedEntry) -> None:
        if not entry.restricted:
            first = entry.fields[0].spans[0][1]
            self._marks[entry.page.id].append(
                Span(first.start, first.end, RESTRICTED, f"{entry.id}-{RESTRICTED}")
            )

    def add_entry(self, before: PrintedEntry, fields: list[Field]) -> None:
        self._added[self._last_kept(before.fields)] += [Field(*one[:2]) for one in fields]

    def applied(self, page: Page) -> Page:
        def corrected(span: Span) -> Span:
            key = page.id, span.id
            added = (*span.added, *self._added.get(key, ()))
            return replace(span, value=self._values.get(key, span.value), added=added)

        kept = (span for span in page.spans or () if (page.id, span.id) not in self._dropped)
        return replace(page, spans=(*map(corrected, kept), *self._marks[page.id])) if page.spans else page

    def _is_cut_as(self, printed: PrintedField, value: str) -> bool:
        """Whether the print gives this value for good. Hyphens and last stops are judged by the book."""
        broken = any(hyphen + "\n" in printed.text for hyphen in HYPHENS)
        stopped = value.endswith(".") and "." in markers.marker(printed.marker).trailing
        return not broken and not stopped and self._cutter.cut(printed.text, printed.marker) == value

    def _last_kept(self, fields: Sequence[PrintedField]) -> _SpanKey:
        return [key for one in fields for key in _keys(one) if key not in self._dropped][-1]


def _keys(field: PrintedField) -> list[_SpanKey]:
    return [(page.id, span.id) for page, span in field.spans]


def _partners(given: Sequence[tuple[str, str]], printed: Sequence[tuple[str, str]]) -> dict[int, int]:
    """For given markers and texts, the index of the printed one with that marker that is most like each."""
    pairs = sorted(
        (-fuzz.ratio(fold(text), fold(other)), at, index)
        for index, (marker, text) in enumerate(given)
        for at, (other_marker, other) in enumerate(printed)
        if marker == other_marker
    )
    partners: dict[int, int] = {}
    taken = set()
    for _, at, index in pairs:
        if index not in partners and at not in taken:
            partners[index] = at
            taken.add(at)
    return dict(sorted(partners.items()))


def _as_exported(given: Sequence[Field], partners: dict[int, int]) -> list[Field]:
    """The headword, then the fields in printed order, each unprinted one after the field it followed."""
    places, place = [], -1
    for index, one in enumerate(given):
        place = partners.get(index, place)
        places.append((one.marker != "lx", place, index))
    return [given[index] for *_, index in sorted(places)]


def _in_order(partners: dict[int, int]) -> dict[int, int]:
    """The first pair, which is the headword's, and as many of the others as keep the given order."""
    first, *others = partners.values() or [0]
    later = [at for at in others if at > first]
    blocks = LCSseq.opcodes(later, sorted(later)).as_matching_blocks()
    kept = {first, *(at for block in blocks for at in later[block.a : block.a + block.size])}
    return {index: at for index, at in partners.items() if at in kept}


def _structure(fields: Sequence[Field]) -> object:
    """Which sense and group each field is in, whatever the order of a sense's markers."""

    def by_marker(items: Sequence[Item]) -> list[list[Field]]:
        return [list(item.flat()) for item in sorted(items, key=lambda item: item.field.marker)]

    words = hierarchy.tree(hierarchy.standard(fields)).words
    return [
        (
            word.head,
            by_marker(word.items),
            [
                (part.label, by_marker(part.items), [(s.number, by_marker(s.items)) for s in part.senses])
                for part in word.parts
            ],
        )
        for word in words
    ]
