"""The nesting that MDF never writes down: word, part of speech, sense, and groups such as an example.

Print is freer than MDF's standard hierarchy. `tree` reads either, and MDF's alternate hierarchy too;
`standard` writes the same tree in the standard order, so no field changes its sense.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from dictionary.entry import Field
from dictionary.field_groups import PARENT, Item, Shelf, parents_first
from dictionary.markers import MARKERS

_MEANINGS = frozenset(code for code, row in MARKERS.items() if row.lift in ("gloss", "definition")) - {"eg"}
_OPENS_SENSE = _MEANINGS | {"xv"}
_LEVELS = frozenset({"se", "ps", "sn"})
_REFERENCES = frozenset(code for code, row in MARKERS.items() if row.lift == "relation")
# FLEx gives variants and cross-references to the entry, wherever they stand.
_OF_A_SENSE = {code for code, row in MARKERS.items() if row.parent in ("ps", "sn", "rf")} - {"va", "cf"}


class Fault(StrEnum):
    NO_PARENT = "has no field to belong to"
    LATE_PART = "comes after the sense number or meaning that it belongs to"
    LATE_SENSE = "continues the headword's senses after a subentry"
    LATE_TOP = "belongs at the top of the entry"


@dataclass(slots=True)
class Sense:
    number: Field | None = None
    items: Shelf = field(default_factory=Shelf)
    meanings: set[str] = field(default_factory=set)


@dataclass(slots=True)
class Part:
    """A part of speech and its senses. `items` stand before the first sense number and hold for all."""

    label: Field | None = None
    senses: list[Sense] = field(default_factory=lambda: [Sense()])
    items: Sequence[Item] = ()


@dataclass(slots=True)
class Word:
    """The headword or a subentry. `items` stand before its first sense."""

    head: Field
    items: Shelf = field(default_factory=Shelf)
    parts: list[Part] = field(default_factory=list)
    last_number: int = 0


@dataclass(slots=True)
class Tree:
    words: list[Word]
    """The headword, then its subentries."""
    faults: list[tuple[Fault, Field]]


def tree(fields: Sequence[Field]) -> Tree:
    built = _Builder(fields).build()
    if built.faults or any(one.marker == "rf" and one.value for one in fields):
        turned = parents_first(fields)
        if turned != list(fields):
            return Tree(_Builder(turned).build().words, built.faults)
    return built


def standard(fields: Sequence[Field]) -> tuple[Field, ...]:
    """The fields in the standard hierarchy. A translation with no example gets an empty one, and so on."""
    return tuple(one for word in tree(fields).words for one in _flat(word)) if fields else ()


def _flat(word: Word) -> Iterator[Field]:
    only = len(word.parts) == 1 and len(word.parts[0].senses) == 1
    moved = [item for item in word.items if only and item.field.marker in _OF_A_SENSE]
    staying = [item for item in word.items if not (only and item.field.marker in _OF_A_SENSE)]
    yield word.head
    yield from (one for item in staying for one in item.flat())
    for part in word.parts:
        yield from [part.label] if part.label else ()
        yield from (one for item in part.items for one in item.flat())
        for sense in part.senses:
            yield from [sense.number] if sense.number else ()
            yield from (one for item in (*moved, *sense.items) for one in item.flat())


def _number(one: Field) -> int:
    digits = one.value.rstrip("abcdefghijklmnopqrstuvwxyz.) ")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0


class _Builder:
    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = fields if fields and fields[0].marker == "lx" else [Field("lx", ""), *fields]
        self.word = Word(self.fields[0])
        self.result = Tree([self.word], [])
        self.shelf = self.word.items
        self.sense: Sense | None = None
        self.labels_trail: bool | None = None
        """Whether this word prints its part of speech after the gloss."""
        self.has_top: set[str] = set()

    def build(self) -> Tree:
        for index, one in enumerate(self.fields[1:], 1):
            code = one.marker
            if code in _LEVELS:
                self._level(index, one)
                continue
            if code in _OPENS_SENSE and one.value:
                self._meaning(code)
            if code in PARENT:
                if not self.shelf.attach(one) and one.value:
                    self.result.faults.append((Fault.NO_PARENT, one))
            elif code in ("hm", "lc"):
                self._top(index, one)
            else:
                self.shelf.append(Item(one))
        return self.result

    def _open(self, part: Part | None = None, sense: Sense | None = None) -> Sense:
        if part:
            self.word.parts.append(part)
        if sense:
            self.word.parts[-1].senses.append(sense)
        self.sense = self.word.parts[-1].senses[-1]
        self.shelf = self.sense.items
        return self.sense

    def _meaning(self, code: str) -> None:
        sense = self.sense or self._open(Part())
        if self.labels_trail and code in sense.meanings & _MEANINGS and self._is_closed_by_label(sense):
            sense = self._open(Part())
        sense.meanings.add(code)

    def _is_closed_by_label(self, sense: Sense) -> bool:
        return sense.number is None and self.word.parts[-1].label is not None

    def _level(self, index: int, one: Field) -> None:
        if one.marker == "se":
            self.word = Word(one)
            self.result.words.append(self.word)
            self.shelf, self.sense, self.labels_trail = self.word.items, None, None
        elif one.marker == "sn":
            self._sense(one)
        elif self.sense and self._belongs_to_open_sense(index, self.sense):
            self._late_part(one)
        else:
            self._open(Part(one))

    def _sense(self, one: Field) -> None:
        number, main = _number(one), self.result.words[0]
        continues_main = main.last_number and number == main.last_number + 1 != self.word.last_number + 1
        if continues_main and self.word is not main:
            self.result.faults.append((Fault.LATE_SENSE, one))
            parts = self.word.parts
            if len(parts) > 1 and parts[-1].senses == [Sense()]:
                main.parts.append(parts.pop())
            self.word = main
            self._open()
        self.word.last_number = number or self.word.last_number
        sense = self.sense or self._open(Part())
        if not sense.number and not sense.meanings:
            self.word.parts[-1].items, self.word.parts[-1].senses = sense.items, []
        self._open(sense=Sense(one))

    def _belongs_to_open_sense(self, index: int, sense: Sense) -> bool:
        """True of `1. n. dog` and of `dog (n.)`, but not where the label opens the next sense."""
        unlabelled = self.word.parts[-1].label is None
        if sense.meanings:
            if self.labels_trail is None:
                self.labels_trail = unlabelled and self._ends_with_label(index, sense)
            return self.labels_trail and (unlabelled or sense.number is not None)
        if sense.number is None:
            return False
        return unlabelled or (self.fields[index - 1].marker != "ps" and not self._opens_numbers(index, sense))

    def _opens_numbers(self, index: int, sense: Sense) -> bool:
        """Whether a sense number comes before any meaning. A custom field may be the open sense's gloss."""
        for position in range(index + 1, len(self.fields)):
            one = self.fields[position]
            if one.marker in _LEVELS or one.marker in _OPENS_SENSE:
                return one.marker == "sn" and (bool(sense.items) or _number(one) <= self.word.last_number)
        return False

    def _ends_with_label(self, index: int, sense: Sense) -> bool:
        """Whether the word's last part of speech has no sense of its own after it."""
        alone = True
        for position in range(index + 1, len(self.fields)):
            code = self.fields[position].marker
            if code == "se":
                break
            alone = code == "ps" or (alone and code != "sn" and code not in sense.meanings & _MEANINGS)
        return alone

    def _late_part(self, one: Field) -> None:
        if one.value:
            self.result.faults.append((Fault.LATE_PART, one))
        part = self.word.parts[-1]
        if part.label is None and (len(part.senses) == 1 or self.labels_trail):
            part.label = one
        elif len(part.senses) == 1:
            self.word.parts.append(Part(one, part.senses))
            part.senses = [Sense()]
        else:
            self.word.parts.append(Part(one, [part.senses.pop()]))

    def _top(self, index: int, one: Field) -> None:
        """A number straight after a reference is that word's, and stays where it is."""
        main = self.result.words[0]
        if (
            self.word is not main
            or one.marker in self.has_top
            or self.fields[index - 1].marker in _REFERENCES
        ):
            self.shelf.append(Item(one))
            return
        if self.sense and one.value:
            self.result.faults.append((Fault.LATE_TOP, one))
        main.items.insert(0 if one.marker == "hm" else len(self.has_top), Item(one))
        self.has_top.add(one.marker)
