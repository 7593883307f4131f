"""How a change fares on corrected pages."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from ml_backend.learning.alignment import LONG, differences, in_order_of, letter_edits
from ml_backend.learning.sheet import Edit, Sheet

HARM = 1.5
"""Spoiling a right letter counts for more than mending a wrong one."""
FEWEST_PAGES = 4

Item = TypeVar("Item")


@dataclass(frozen=True)
class Pair:
    """A draft and its correction."""

    draft: Sheet
    corrected: Sheet

    def with_draft(self, draft: Sheet) -> "Pair":
        """An unchanged draft keeps its alignment."""
        return self if draft is self.draft else Pair(draft, self.corrected)

    @cached_property
    def truth(self) -> str:
        """The corrected text, flat, with its lines in the draft's order."""
        return in_order_of(self.corrected, self.draft).flat

    @cached_property
    def edits(self) -> list[Edit]:
        return differences(self.draft.flat, self.truth)

    @cached_property
    def slips(self) -> list[Edit]:
        """The misread letters: edits that are short and keep within a line."""
        text = self.draft.text
        return [
            slip
            for edit in self.edits
            for slip in letter_edits(edit, self.draft.flat)
            if max(slip.end - slip.start, len(slip.text)) < LONG
            and "\n" not in text[slip.start : slip.end]
            and 0 < slip.start < len(text)
        ]

    @cached_property
    def wrong(self) -> bytes:
        """1 for each character of the draft that was corrected."""
        wrong = bytearray(len(self.draft.text))
        for start, end, _ in self.edits:
            wrong[start:end] = b"\1" * (end - start)
        return bytes(wrong)


@dataclass
class Tally:
    wins: Counter[int] = field(default_factory=Counter)
    """By page."""
    losses: int = 0

    @classmethod
    def of(cls, winning_pages: Iterable[int], losses: int = 0) -> "Tally":
        return cls(Counter(winning_pages), losses)

    @classmethod
    def pooled(cls, tallies: Collection["Tally"]) -> "Tally":
        return cls(sum((tally.wins for tally in tallies), Counter()), sum(tally.losses for tally in tallies))

    @property
    def margin(self) -> float:
        """What the change gains if the page that favours it most is the one it was learned from."""
        return self.wins.total() - max(self.wins.values(), default=0) - HARM * self.losses


def latest(pages: Sequence[Item], size: Callable[[Item], int], room: float) -> Sequence[Item]:
    """The last pages that fit into `room`, but never too few to learn from."""
    count = 0
    for page in reversed(pages):
        room -= size(page)
        if room < 0 and count >= FEWEST_PAGES:
            break
        count += 1
    return pages[len(pages) - count :]
