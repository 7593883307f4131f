"""Rules about the book as a whole. Each yields the entry's index and a problem."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from converters import references
from converters.check.entries import Problem, shown
from converters.check.finding import excerpt
from dictionary.entry import Entry, Field
from dictionary.markers import MARKERS
from dictionary.settings import Settings

Found = Iterator[tuple[int, Problem]]

_REFERENCES = frozenset(code for code, row in MARKERS.items() if row.lift in ("relation", "relation-type"))


def markers(entries: Sequence[Entry], settings: Settings) -> Found:
    """One finding per marker, at its first use. A language that the settings name is taken as known."""
    counts = Counter([code for entry in entries for code, value, _ in entry.fields if value])
    kinds = {code: kind for code in counts if (kind := _marker_kind(code, settings))}
    for index, entry in enumerate(entries):
        for field in entry.fields if kinds else ():
            if field.marker in kinds and field.value:
                uses = f"{counts[field.marker]:,} field{'s' * (counts[field.marker] > 1)}"
                yield (
                    index,
                    (kinds.pop(field.marker), field, f"\\{excerpt(field.marker)}: {uses}, first here"),
                )


def _marker_kind(code: str, settings: Settings) -> str:
    if (row := MARKERS.get(code)) is None or row.unmapped:
        return "unknown-marker"
    if row.residue:
        return "import-residue"
    return (
        "ignored-language"
        if row.slot in ("national", "regional") and row.slot not in settings.languages
        else ""
    )


def duplicates(entries: Sequence[Entry]) -> Found:
    by_form = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.headword:
            by_form[references.key(entry.fields[0])].append(index)
    for indexes in (group for group in by_form.values() if len(group) > 1):
        numbers = [next((value for code, value, _ in entries[i].fields if code == "hm"), "") for i in indexes]
        counts = Counter(numbers)
        for index, number in zip(indexes, numbers, strict=True):
            if not number or counts[number] > 1:
                lack = f"shares the number {excerpt(number)}" if number else "has no \\hm"
                head = entries[index].fields[0]
                yield index, ("duplicate-headword", head, f"{shown(head)}, one of {len(indexes)}, {lack}")


def cross_references(entries: Sequence[Entry]) -> Found:
    forms = references.Index(entries)
    for index, entry in enumerate(entries):
        for field in [field for field in entry.fields if field.marker in _REFERENCES and field.value]:
            old_style = references.split_relation(field) if field.marker == "lf" else ("", field)
            for word, targets in forms.resolve(old_style[1], index) if old_style else ():
                if len(targets) != 1:
                    why = (
                        "could be several entries: add the homograph number" if targets else "is no headword"
                    )
                    yield index, ("cross-reference", field, f"\\{field.marker} {excerpt(word)} {why}")


def parts_of_speech(entries: Sequence[Entry]) -> Found:
    """Labels that differ only in case, spaces and full stops. One finding per rarer spelling."""
    counts = Counter[str]()
    first: dict[str, tuple[int, Field]] = {}
    for index, entry in enumerate(entries):
        for field in entry.fields:
            if field.marker == "ps" and field.value:
                counts[label := references.key(field)] += 1
                first.setdefault(label, (index, field))
    usual: dict[str, str] = {}
    for label, count in counts.most_common():
        if (other := usual.setdefault(re.sub(r"[\s.,_-]", "", label).casefold(), label)) != label:
            index, field = first[label]
            message = f"{shown(field)} ({count:,} times) is also spelled {excerpt(other)} ({counts[other]:,})"
            yield index, ("part-of-speech", field, message)
