"""Aligns the readers' texts of a page into a confusion network, as ROVER does for speech recognisers.

One text is the base. Each place at which another differs from it is a slot, with every reader's text there.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress
from typing import NamedTuple

import regex

from ml_backend.learning.alignment import differences, distance, letter_edits
from ml_backend.learning.hypothesis import Hypothesis
from ml_backend.learning.styled_text import Edit, StyledText, rewritten
from ml_backend.learning.voting.endings import cut_short, reach

LONG_DIFFERENCE = 12
"""A difference of this many characters is dropped, invented or moved text. It takes a majority."""
_GRAPHEME = regex.compile(r"\X")


class Slot(NamedTuple):
    """A stretch of the base text on which the readers disagree."""

    start: int
    end: int
    read: dict[int, str]
    """What each hypothesis has here, by its index. One that skips or garbles the passage is absent."""
    options: list[str]
    """The texts to choose from. The base's own comes first."""


class ConfusionNetwork(NamedTuple):
    base: StyledText
    hypotheses: Sequence[Hypothesis]
    slots: list[Slot]


def align(hypotheses: Sequence[Hypothesis]) -> ConfusionNetwork:
    """Aligns all hypotheses to the one that is nearest to the others, or of equals the first.

    One that was cut short is never the base, and has no vote on what follows its end.
    """
    texts = [one.styled.flat for one in hypotheses]
    costs = [0.0] * len(texts)
    for one, other in combinations(range(len(texts)), 2):
        edits = distance(texts[one], texts[other])
        costs[one] += hypotheses[other].weight * edits
        costs[other] += hypotheses[one].weight * edits
    short = cut_short(texts)
    base = hypotheses[min(range(len(texts)), key=lambda index: (index in short, costs[index]))].styled
    ends = [
        reach(one.styled.flat, base.flat) if index in short else len(base.text)
        for index, one in enumerate(hypotheses)
    ]
    return ConfusionNetwork(base, hypotheses, list(_slots(base.flat, hypotheses, ends)))


def _slots(text: str, hypotheses: Sequence[Hypothesis], ends: Sequence[int]) -> Iterator[Slot]:
    """`ends` are the places in the base text at which the hypotheses stop."""
    weights = [one.weight for one in hypotheses]
    edits = [differences(text[:end], one.styled.flat) for one, end in zip(hypotheses, ends, strict=True)]
    long_edits = [[edit for edit in own if _size(edit) >= LONG_DIFFERENCE] for own in edits]
    abstentions = [[Edit(end, len(text), "")] if end < len(text) else [] for end in ends]
    for index, own in enumerate(long_edits):
        for edit in own:
            voting = compress(weights, (edit.start <= end for end in ends))
            agreeing = compress(weights, (any(_alike(edit, one) for one in others) for others in long_edits))
            if sum(agreeing) <= sum(voting) / 2:
                edits[index].remove(edit)
                abstentions[index].append(edit)
    for start, end, made in _clusters(text, edits):
        read = {
            index: rewritten(text, start, end, [edit for who, edit in made if who == index])
            for index, gaps in enumerate(abstentions)
            if not any(gap.start < end and start < gap.end for gap in gaps)
        }
        options = [text[start:end], *read.values()]
        yield Slot(start, end, read, list(dict.fromkeys(options)))


def _size(edit: Edit) -> int:
    return max(edit.end - edit.start, len(edit.text))


def _alike(edit: Edit, other: Edit) -> bool:
    """Whether two long edits are about the same stretch."""
    return abs(edit.start - other.start) + abs(edit.end - other.end) <= max(LONG_DIFFERENCE, _size(edit) // 2)


def _clusters(text: str, edits: list[list[Edit]]) -> list[tuple[int, int, list[tuple[int, Edit]]]]:
    """Groups the edits that overlap, each with the index of its hypothesis.

    A group covers whole graphemes, so that no letter is made of two readers' parts.
    """
    inside = set() if text.isascii() else _within_graphemes(text)
    widened = []
    for who, own in enumerate(edits):
        for edit in (single for whole in own for single in letter_edits(whole, text)):
            start, end = edit.start, edit.end
            if start and edit.text and _GRAPHEME.fullmatch(text[start - 1] + edit.text[0]):
                start -= 1
            while start in inside:
                start -= 1
            while end in inside:
                end += 1
            widened.append((start, end, who, edit))
    clusters: list[tuple[int, int, list[tuple[int, Edit]]]] = []
    for start, end, who, edit in sorted(widened):
        if clusters and _overlap(clusters[-1][0], clusters[-1][1], start, end):
            first, last, made = clusters.pop()
            clusters.append((first, max(last, end), [*made, (who, edit)]))
        else:
            clusters.append((start, end, [(who, edit)]))
    return clusters


def _overlap(start: int, end: int, later_start: int, later_end: int) -> bool:
    """Whether two stretches share a character. An insertion belongs with whatever it touches."""
    return later_start < end or (later_start == end and (start == end or later_start == later_end))


def _within_graphemes(text: str) -> set[int]:
    joined = regex.finditer(r"(?=.[\p{M}\p{Cf}\u1160-\u11ff])\X", text)
    return {place for found in joined for place in range(found.start() + 1, found.end())}
