"""What is known of one reader on this book: its record, and the fixes that its readings need."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import log
from statistics import median

from dictionary.page import Page
from ml_backend.learning.alignment import distance
from ml_backend.learning.fixes import contexts, margins, stray_letters
from ml_backend.learning.fixes.contexts import Fix
from ml_backend.learning.fixes.evidence import Pair, Tally, latest
from ml_backend.learning.fixes.margins import Move
from ml_backend.learning.hypothesis import Hypothesis
from ml_backend.learning.styled_text import StyledText

USUAL_ERROR = 0.05
"""The character error rate of a reader with no record."""
LETTER_CHARACTERS = 60_000
"""Letter fixes are learned from the latest pages of this length; whole words from all that are given."""
MARGIN_PAGES = 20
"""Fixes of running heads and page numbers are learned from so many of the latest pages."""


@dataclass(frozen=True)
class ReaderModel:
    """One reader's fixes, and its character error rate after them."""

    moves: dict[Move, Tally] = field(default_factory=dict)
    letters: dict[Fix, Tally] = field(default_factory=dict)
    words: dict[Fix, Tally] = field(default_factory=dict)
    error: float = USUAL_ERROR

    @property
    def weight(self) -> float:
        """Its weight in a vote: the log odds that it has a character right."""
        error = min(max(self.error, 0.001), 0.45)
        return log((1 - error) / error)

    def hypothesis(self, name: str, reading: StyledText) -> Hypothesis:
        """The reading with this reader's fixes made."""
        trimmed, left_out = margins.apply(self.moves, reading)
        fixed, withheld = contexts.apply(self.letters, trimmed)
        fixed = contexts.apply(self.words, fixed)[0]
        return Hypothesis(name, fixed, self.weight, trimmed, withheld, left_out)

    def without(self, off: Collection[Move | Fix]) -> "ReaderModel":
        return replace(
            self,
            moves={move: tally for move, tally in self.moves.items() if move not in off},
            letters={fix: tally for fix, tally in self.letters.items() if fix not in off},
            words={fix: tally for fix, tally in self.words.items() if fix not in off},
        )


def name_of(position: int, reading: Page) -> str:
    """The name of a reading's reader: its model, and its position if it is not the first."""
    model = reading.stage1.model if reading.stage1 else ""
    if not model:
        return f"reader {position + 1}"
    return f"{model} (reader {position + 1})" if position else model


def learn(pairs: Sequence[Pair], share: float) -> ReaderModel:
    """Learns one reader's fixes, each kind from what the one before leaves.

    `share` is this reader's part of LETTER_CHARACTERS.
    """
    moves = margins.learn(pairs[-MARGIN_PAGES:])
    pairs = [pair.with_draft(margins.apply(moves, pair.draft)[0]) for pair in pairs]
    recent = latest(pairs, lambda pair: len(pair.draft.text), share * LETTER_CHARACTERS)
    letters = contexts.learn_letters(recent)
    pairs = _fixed(letters, pairs)
    if rest := stray_letters.learn(recent, pairs[-len(recent) :]):
        letters |= rest
        pairs = _fixed(rest, pairs)
    # The median, so that one page that went astray does not cost a reader its say.
    errors = [distance(pair.draft.flat, pair.truth) / len(pair.truth) for pair in pairs]
    error = (len(errors) * median(errors) + USUAL_ERROR / 2) / (len(errors) + 1 / 2)
    return ReaderModel(moves, letters, contexts.learn_words(pairs), error)


def _fixed(fixes: Mapping[Fix, Tally], pairs: Sequence[Pair]) -> list[Pair]:
    return [pair.with_draft(contexts.apply(fixes, pair.draft)[0]) for pair in pairs]
