"""Drafts paired with their corrections, and how a change fares on them."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from ml_backend.learning.alignment import LONG, differences, in_order_of, letter_edits
from ml_backend.learning.styled_text import Edit, StyledText

LOSS_WEIGHT = 1.5
"""Spoiling a right letter counts for more than mending a wrong one."""
FEWEST_PAGES = 4
"""So many corrected pages are always learned from, however long they are."""

Item = TypeVar("Item")


@dataclass(frozen=True)
class Pair:
    """A draft and its correction."""

    draft: StyledText
    corrected: StyledText

    def with_draft(self, draft: StyledText) -> "Pair":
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
    def misreadings(self) -> list[Edit]:
        """The misread letters: edits that are short and keep within a line."""
        text = self.draft.text
        return [
            misreading
            for edit in self.edits
            for misreading in letter_edits(edit, self.draft.flat)
            if max(misreading.end - misreading.start, len(misreading.text)) < LONG
            and "\n" not in text[misreading.start : misreading.end]
            and 0 < misreading.start < len(text)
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
    """How often a change was right and wrong on the corrected pages."""

    wins: Counter[int] = field(default_factory=Counter)
    """By page."""
    losses: int = 0
    neighbours: tuple[set[str], set[str]] | None = None
    """The classes of character before and after it where it was right. None if they do not matter."""
    related_wins: int = 0
    """The wins of the other changes that it was tested together with."""

    @classmethod
    def pooled(cls, tallies: Collection["Tally"]) -> "Tally":
        return cls(sum((tally.wins for tally in tallies), Counter()), sum(tally.losses for tally in tallies))

    @property
    def margin(self) -> float:
        """What the change gains if the page that favours it most is the one it was learned from."""
        return self.wins.total() - max(self.wins.values(), default=0) - LOSS_WEIGHT * self.losses


def most_on_a_page(times_seen: int) -> int:
    """How often a change that people made so many times may be made on one page without them.

    A book is in alphabetical order, so a later page can be full of what the corrected ones hardly had. There
    the change would do its harm many times over, on evidence about another part of the book.
    """
    return 3 + 2 * times_seen


def latest(pages: Sequence[Item], size: Callable[[Item], int], room: float) -> Sequence[Item]:
    """The last pages that fit into `room`, but never too few to learn from."""
    count = 0
    for page in reversed(pages):
        room -= size(page)
        if room < 0 and count >= FEWEST_PAGES:
            break
        count += 1
    return pages[len(pages) - count :]
