"""How far a glyph is from each character, with its accents taken on their own.

Distances are those of `Bank.distances`. A letter in an ordinary typeface is within 1 of its own character.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from converters.scans.pdf_text.ink import Ink
from converters.scans.pdf_text.shapes.bank import bank
from converters.scans.pdf_text.shapes.features import Floats, as_mark, features
from converters.scans.pdf_text.shapes.repertoire import (
    ABOVE,
    ALPHABETS,
    BELOW,
    LABELS,
    MARKS,
    RARE_LATIN,
    SIGNS,
    THROUGH,
)

FAR = 20.0
RARITY = 0.4
"""Added to a rare letter's distance when the nearest is looked for."""
TALLEST_MARK = 0.3
"""In ems, as are the next two."""
LOWEST_ACCENT = 0.42
SHORTEST_LETTER = 0.33

INDEX = {label: index for index, label in enumerate(LABELS)}
_DOTLESS = {"i": "ı", "j": "ȷ", "і": "ı", "ј": "ȷ"}
_DOTTED = {"ı": "i", "ȷ": "j"}


def _costs(allowed: str) -> Floats:
    costs = [
        RARITY * (label in RARE_LATIN) if len(label) == 1 and label in allowed else FAR for label in LABELS
    ]
    return np.array(costs, np.float32)


_LETTER_COSTS = [_costs(alphabet) for alphabet in ALPHABETS]
_ANY_COSTS = [_costs(alphabet + SIGNS.replace("‚", "")) for alphabet in ALPHABETS]
"""A low quotation mark is drawn just as a comma is."""
_MARK_COSTS = _costs("".join(MARKS))


class Match(NamedTuple):
    distance: float
    text: str


@dataclass(frozen=True)
class Mark:
    place: int
    distances: Floats

    @cached_property
    def shape(self) -> Match:
        """The nearest among the keys of `MARKS`."""
        return _nearest(self.distances, _MARK_COSTS)

    @property
    def nearest(self) -> Match:
        return Match(self.shape.distance, MARKS[self.shape.text][self.place])

    def distance_to(self, mark: str) -> float:
        shapes = [INDEX[label] for label, meanings in MARKS.items() if meanings[self.place] == mark]
        return float(min(self.distances[shapes], default=FAR))


@dataclass(frozen=True)
class Likeness:
    whole: Floats
    body: Floats
    """Without the marks that stand clear of it."""
    marks: tuple[Mark, ...]
    """Those below, then those above, each from the letter outwards."""
    alone: Mark | None
    """The glyph as a mark, if it is as small as one."""
    bold: float
    italic: float

    def distance_to(self, label: str) -> float | None:
        """How unlike a character the glyph is. None where the shapes of its parts are not known."""
        base, *marks = list(unicodedata.normalize("NFD", label))
        if label in INDEX:
            dotted = self._spelled(_DOTLESS[label], ["\u0307"]) if label in _DOTLESS else FAR
            return min(float(self.whole[INDEX[label]]), dotted)
        if len(label) > 1 or base not in INDEX or len(marks) != 1:
            return None
        return self._spelled(base, marks)

    def nearest(self, alphabet: int) -> Match:
        """Among the signs and the letters of one of `ALPHABETS`."""
        whole = _nearest(self.whole, _ANY_COSTS[alphabet])
        if not self.marks:
            return whole
        distance, base = _nearest(self.body, _LETTER_COSTS[alphabet])
        marks = "".join(mark.nearest.text for mark in self.marks)
        if base in _DOTTED and self.marks[-1].place == ABOVE:
            base, marks = _DOTTED[base], marks.replace("\u0307", "", 1)
        distance = max(distance, *(mark.nearest.distance for mark in self.marks))
        spelled = Match(distance, unicodedata.normalize("NFC", base + marks))
        return whole if whole.distance < distance + RARITY else spelled

    def _spelled(self, base: str, marks: list[str]) -> float:
        if len(marks) != len(self.marks):
            return FAR
        bases = [INDEX[base], INDEX[_DOTLESS.get(base, base)]]
        own = (drawn.distance_to(mark) for drawn, mark in zip(self.marks, marks, strict=True))
        return max(float(self.body[bases].min()), *own)


def likenesses(inks: Sequence[Ink]) -> list[Likeness]:
    """Many at once, which is much quicker."""
    if not inks:
        return []
    parted = [_parted(ink) for ink in inks]
    small = {ink: as_mark(ink) for ink in inks if ink.height < SHORTEST_LETTER}
    pieces = [piece for body, marks in parted if marks for piece in (body, *(mark for _, mark in marks))]
    every = [*inks, *small.values(), *pieces]
    rows = features(every)
    distances = dict(zip(every, bank().distances(rows), strict=True))
    faces = bank().bold_and_italic(rows[: len(inks)]).tolist()
    return [
        Likeness(
            distances[ink],
            distances[body],
            tuple(Mark(place, distances[mark]) for place, mark in marks),
            Mark(_place(ink), distances[small[ink]]) if ink in small else None,
            *face,
        )
        for ink, (body, marks), face in zip(inks, parted, faces, strict=True)
    ]


def _nearest(distances: Floats, costs: Floats) -> Match:
    best = int((distances + costs).argmin())
    return Match(float(distances[best] + costs[best]), LABELS[best])


def _place(mark: Ink) -> int:
    middle = (mark.top + mark.bottom) / 2
    return ABOVE if middle > LOWEST_ACCENT else BELOW if middle < 0 else THROUGH


def _parted(ink: Ink) -> tuple[Ink, list[tuple[int, Ink]]]:
    """A letter's body and its marks, or else the glyph and none."""
    bands = ink.bands()
    at = max(range(len(bands)), key=lambda index: bands[index].height)
    marks = [(BELOW, band) for band in bands[at + 1 :]] + [(ABOVE, band) for band in bands[:at][::-1]]
    if not marks or bands[at].height < SHORTEST_LETTER:
        return ink, []
    if any(band.height > TALLEST_MARK or _place(band) != place for place, band in marks):
        return ink, []
    return bands[at], [(place, as_mark(band)) for place, band in marks]
