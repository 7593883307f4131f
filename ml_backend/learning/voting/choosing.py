"""Chooses an option for each slot of a confusion network, by the readers' weights and usual confusions."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import exp, log1p
from statistics import fmean

from ml_backend.learning.alignment import differences, distance, letter_edits
from ml_backend.learning.fixes.evidence import Pair
from ml_backend.learning.hypothesis import Hypothesis
from ml_backend.learning.styled_text import Edit, StyledText
from ml_backend.learning.voting.network import LONG_DIFFERENCE, ConfusionNetwork, Slot

ConfusionCounts = Counter[tuple[str, str, str]]
"""How often a reader read one string where another is printed: (reader, read, printed)."""

# An option's cost is in natural log odds. These weights are fixed: fitted to ten pages, they do worse.
_COST_OF_DISSENT = 0.25
"""For each unit of weight of a reader that has something else."""
_COST_OF_EDIT = 0.3
"""For each unit of its weight and each character in which it differs."""
_HABIT = 0.35
"""Taken off that for each unit of the log of how often this reader has made just that mistake."""
_ANY = "\n"
"""In place of what was read, it counts all misreadings of a printed string."""
_SIMILAR = 0.25
"""Each of those counts this much beside the very same mistake."""
_TIE = 1e-6


def count_confusions(hypotheses: Sequence[Hypothesis], corrected: StyledText) -> ConfusionCounts:
    """The mistakes that each reader made on one corrected page; none for a lone reader, who never votes."""
    return Counter(
        (one.reader, read, printed)
        for one in (hypotheses if len(hypotheses) > 1 else ())
        for start, end, printed in Pair(one.styled, corrected).misreadings
        for read in (one.styled.flat[start:end], _ANY)
    )


def choose(network: ConfusionNetwork, counts: ConfusionCounts) -> list[tuple[Edit, float]]:
    """What to write in each slot, and the probability that another option is right. The base wins a tie."""
    choices = []
    for slot in network.slots:
        costs = [_cost(network.hypotheses, slot, option, counts) for option in slot.options]
        least = min(costs)
        best = next(option for option, cost in zip(slot.options, costs, strict=True) if cost < least + _TIE)
        choices.append((Edit(slot.start, slot.end, best), 1 - 1 / sum(exp(least - cost) for cost in costs)))
    return choices


def _cost(hypotheses: Sequence[Hypothesis], slot: Slot, option: str, counts: ConfusionCounts) -> float:
    """How much the readers that have something else speak against an option."""
    against = [(hypotheses[index], read) for index, read in slot.read.items() if read != option]
    lengths = list(map(len, slot.options))
    if max(lengths) - min(lengths) >= LONG_DIFFERENCE:  # A dropped or invented passage is nobody's habit.
        return sum(one.weight * distance(read, option) for one, read in against)
    return sum(
        one.weight * (_COST_OF_DISSENT + _COST_OF_EDIT * distance(read, option))
        - _HABIT * _habit(one.reader, read, option, counts)
        for one, read in against
    )


def _habit(reader: str, read: str, printed: str, counts: ConfusionCounts) -> float:
    """The mean log count, for this reader, of the mistakes that would make `read` of `printed`."""
    return fmean(
        log1p(counts[reader, wrong, right] + _SIMILAR * counts[reader, _ANY, right])
        for wrong, right in _confusions(read, printed)
    )


@lru_cache(maxsize=20_000)
def _confusions(read: str, printed: str) -> tuple[tuple[str, str], ...]:
    edits = (single for edit in differences(read, printed) for single in letter_edits(edit, read))
    return tuple((read[start:end], new) for start, end, new in edits)
