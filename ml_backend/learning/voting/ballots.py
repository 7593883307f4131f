"""The places where the readers of a page disagree, and what each has there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ml_backend.learning.alignment import differences, distance, in_order_of, letter_edits
from ml_backend.learning.sheet import Edit, Sheet, apart, rewritten
from ml_backend.learning.voting.endings import cut_short, reach

STRETCH = 12
"""A difference this long is dropped, invented or misplaced text, which takes a majority to accept."""
_GRAPHEME = regex.compile(r"\X")


class Voice(NamedTuple):
    """One reader's text of a page."""

    reader: str
    sheet: Sheet
    weight: float
    raw: str
    """Its text before any fix."""


class Dispute(NamedTuple):
    start: int
    end: int
    """In the base text."""
    said: dict[int, str]
    """By voice. One that lost its way here has no say."""
    options: list[str]
    """The base's own comes first."""


class Ballot(NamedTuple):
    base: Sheet
    voices: list[Voice]
    """With their lines in the base's order."""
    strays: list[float]
    """For each voice, the share of this page on which it differs from the voice nearest to it."""
    disputes: list[Dispute]


def ballot(voices: Sequence[Voice]) -> Ballot:
    """Align all voices to the one that is nearest to the others. Of equals, the first.

    One that was cut short is never the base, and has no say in what follows its end.
    """
    apartness = [[0] * len(voices) for _ in voices]
    for one, voice in enumerate(voices):
        for other in range(one):
            apartness[one][other] = apartness[other][one] = distance(
                voice.sheet.flat, voices[other].sheet.flat
            )
    costs = [sum(voice.weight * far for voice, far in zip(voices, row, strict=True)) for row in apartness]
    short = cut_short([voice.sheet.flat for voice in voices])
    base = voices[min(range(len(voices)), key=lambda index: (index in short, costs[index]))].sheet
    ordered = [voice._replace(sheet=in_order_of(voice.sheet, base)) for voice in voices]
    strays = [sorted(row)[1] / len(base.text) for row in apartness]
    ends = [
        reach(voice.sheet.flat, base.flat) if index in short else len(base.text)
        for index, voice in enumerate(ordered)
    ]
    return Ballot(base, ordered, strays, list(_disputes(base.flat, ordered, ends)))


def _disputes(text: str, voices: Sequence[Voice], ends: Sequence[int]) -> Iterator[Dispute]:
    edits = [differences(text[:end], voice.sheet.flat) for voice, end in zip(voices, ends, strict=True)]
    stretches = [[edit for edit in own if _size(edit) >= STRETCH] for own in edits]
    lost = [[Edit(end, len(text), "")] if end < len(text) else [] for end in ends]
    for index, own in enumerate(stretches):
        for edit in own:
            half = sum(voice.weight for voice, end in zip(voices, ends, strict=True) if edit.start <= end) / 2
            shared = (any(_alike(edit, other) for other in others) for others in stretches)
            if sum(voice.weight for voice, agrees in zip(voices, shared, strict=True) if agrees) <= half:
                edits[index].remove(edit)
                lost[index].append(edit)
    for start, end, made in _clusters(text, edits):
        said = {
            index: rewritten(text, start, end, [edit for who, edit in made if who == index])
            for index, gaps in enumerate(lost)
            if not any(gap.start < end and start < gap.end for gap in gaps)
        }
        options = [text[start:end], *said.values(), *_blends(text, start, end, made, voices)]
        yield Dispute(start, end, said, list(dict.fromkeys(options)))


def _size(edit: Edit) -> int:
    return max(edit.end - edit.start, len(edit.text))


def _alike(edit: Edit, other: Edit) -> bool:
    """Whether two long edits are about the same stretch."""
    return abs(edit.start - other.start) + abs(edit.end - other.end) <= max(STRETCH, _size(edit) // 2)


def _clusters(text: str, edits: list[list[Edit]]) -> list[tuple[int, int, list[tuple[int, Edit]]]]:
    """Edits that touch, widened to whole graphemes, so that no letter is made of two readers' parts."""
    inside = set() if text.isascii() else _within_graphemes(text)
    widened = []
    for who, own in enumerate(edits):
        for edit in own:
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
        if clusters and start <= clusters[-1][1] + 1:
            first, last, made = clusters.pop()
            clusters.append((first, max(last, end), [*made, (who, edit)]))
        else:
            clusters.append((start, end, [(who, edit)]))
    return clusters


def _within_graphemes(text: str) -> set[int]:
    joined = regex.finditer(r"(?=.[\p{M}\p{Cf}\u1160-\u11ff])\X", text)
    return {place for found in joined for place in range(found.start() + 1, found.end())}


def _blends(
    text: str, start: int, end: int, made: list[tuple[int, Edit]], voices: Sequence[Voice]
) -> list[str]:
    """Where each reader has part of the truth: the base with the best supported edits, one more each time."""
    if len(made) < 2 or end - start < 2:
        return []
    support: dict[Edit, float] = defaultdict(float)
    for who, edit in made:
        for single in letter_edits(edit, text):
            support[single] += voices[who].weight
    best = apart(sorted(support, key=lambda edit: -support[edit]))[:STRETCH]
    blends = [rewritten(text, start, end, sorted(best[:count])) for count in range(1, len(best) + 1)]
    written = {
        text[start:end],
        *(rewritten(text, start, end, [e for w, e in made if w == who]) for who, _ in made),
    }
    known = {grapheme for one in written for grapheme in _GRAPHEME.findall(one)}
    return [blend for blend in blends if known.issuperset(_GRAPHEME.findall(blend))]
