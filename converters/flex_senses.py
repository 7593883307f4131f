"""FLEx's MDF importer starts a sense only at a `\\ps`, `\\sn` or `\\ge` that the open sense already has.

So a second `\\ge` cuts a sense in two, and the `\\ps v` after sense 2 of a noun becomes that sense's own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from dictionary.entry import Field
from dictionary.markers import MARKERS

_MEANINGS = {code for code, row in MARKERS.items() if row.lift in ("gloss", "definition", "example")} - {"eg"}
_OF_A_SENSE = {code for code, row in MARKERS.items() if row.parent in ("sn", "rf")} - {"va", "cf", "ge"}


@dataclass(slots=True)
class _Sense:
    """A sense as MDF means it: the fields from `start` up to the next sense's."""

    start: int
    label: Field | None
    """The part of speech that holds for it."""
    opens_word: bool
    has_label: bool = False
    has_number: bool = False
    has_meaning: bool = False


def as_flex_needs(fields: Sequence[Field]) -> list[Field]:
    """An entry in the standard hierarchy, rewritten so that FLEx finds the same senses in it.

    A sense's glosses are joined, and it gets the marker that opens the next sense: repeated, or empty.
    """
    marked = _with_glosses_joined(fields)
    opener = ""
    for sense in reversed(_senses(marked)):
        if opener == "ps" and not sense.has_label:
            marked.insert(sense.start, sense.label or Field("ps", ""))
        elif opener == "sn" and not sense.has_number:
            marked.insert(sense.start + sense.has_label, Field("sn", ""))
        opener = "" if sense.opens_word else marked[sense.start].marker
    return marked


def unseen_starts(fields: Sequence[Field]) -> Iterator[Field]:
    """Each `\\ps` or `\\sn` that opens a sense, but that FLEx adds to the sense before."""
    for before, sense in pairwise(_senses(fields)):
        seen = before.has_label if sense.has_label else before.has_number
        if not (seen or sense.opens_word) and before.has_meaning and sense.has_meaning:
            yield fields[sense.start]


def false_starts(fields: Sequence[Field]) -> Iterator[Field]:
    """Each second `\\ge` at which FLEx cuts a sense that has a number, or more fields, in two."""
    senses = _senses(fields)
    for sense, end in zip(senses, [*(one.start for one in senses[1:]), len(fields)], strict=False):
        own = [field for field in fields[sense.start : end] if field.value]
        own = own[: next((at for at, field in enumerate(own) if field.marker == "se"), None)]
        glosses = [at for at, field in enumerate(own) if field.marker == "ge"]
        if glosses[1:] and (sense.has_number or any(one.marker in _OF_A_SENSE for one in own[glosses[1] :])):
            yield own[glosses[1]]


def _senses(fields: Sequence[Field]) -> list[_Sense]:
    senses: list[_Sense] = []
    current: _Sense | None = None
    for index, field in enumerate(fields):
        code = field.marker
        if code == "se":
            current = None
        elif code == "ps":
            senses.append(current := _Sense(index, field, current is None, has_label=True))
        elif code == "sn" or (code in _MEANINGS and field.value):
            if current is None or (code == "sn" and (current.has_number or current.has_meaning)):
                senses.append(current := _Sense(index, current.label if current else None, current is None))
            current.has_number |= code == "sn"
            current.has_meaning |= code != "sn"
    return senses


def _with_glosses_joined(fields: Sequence[Field]) -> list[Field]:
    joined: list[Field] = []
    first: int | None = None
    for field in fields:
        if field.marker == "ge" and first is not None:
            values = filter(None, (joined[first].value, field.value))
            joined[first] = joined[first]._replace(value=" ; ".join(values))
            continue
        if field.marker in ("se", "ps", "sn", "ge"):
            first = len(joined) if field.marker == "ge" else None
        joined.append(field)
    return joined
