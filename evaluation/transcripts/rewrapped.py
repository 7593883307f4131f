"""Text that is in order but broken into other lines, as when a model writes one sentence per line."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from evaluation.matching import common_matrix, lengths, ned
from evaluation.transcripts.lines import Unit

_SLACK = 2
"""So many characters may cross a line break by chance."""
_PASSES = 6
_MOST_CELLS = 10**10

Sides = tuple[list[str], list[str]]
"""The gold lines and the predicted lines, coded and without spaces."""


def with_rewrapped(twins: list[Unit], units: list[Unit], gold: list[str], pred: list[str]) -> list[Unit]:
    """`units`, with blocks of several lines a side in their place wherever those have fewer errors.

    `twins` are the identical lines, which stay as they are and between which blocks are sought.
    """
    sides = gold, pred
    all_read = sum(len(unit.gold) for unit in twins + units) == len(gold)
    if all_read and not any(_is_ragged(unit, sides) for unit in units):
        return units
    blocks = [block for gap in _gaps(twins, len(gold), len(pred)) for block in _blocks(gap, sides)]
    chosen = []
    for old, new in _rivals(units, blocks):
        chosen += new if new and old != new and _saving(new, sides) > _saving(old, sides) + _SLACK else old
    return chosen


def _texts(unit: Unit, sides: Sides) -> tuple[str, str]:
    return "".join([sides[0][at] for at in unit.gold]), "".join([sides[1][at] for at in unit.pred])


def _is_ragged(unit: Unit, sides: Sides) -> bool:
    gold, pred = _texts(unit, sides)
    scattered = unit.pred[-1] - unit.pred[0] >= len(unit.pred)
    return scattered or abs(len(gold) - len(pred)) > _SLACK or ned(gold, pred) > 0.25


def _saving(units: list[Unit], sides: Sides) -> int:
    """The edits saved by not leaving these units' lines unmatched."""
    texts = (_texts(unit, sides) for unit in units)
    return sum(len(gold) + len(pred) - Levenshtein.distance(gold, pred) for gold, pred in texts)


def _gaps(twins: list[Unit], gold_count: int, pred_count: int) -> Iterator[Unit]:
    """The other lines between each two of the twins that are in order."""
    pairs = sorted((unit.gold[0], unit.pred[0]) for unit in twins)
    rows, columns = {row for row, _ in pairs}, {column for _, column in pairs}
    in_order = LCSseq.editops([column for _, column in pairs], sorted(columns)).as_matching_blocks()
    marks = [pair for start, _, size in in_order for pair in pairs[start : start + size]]
    for (row, column), (end_row, end_column) in pairwise([(-1, -1), *marks, (gold_count, pred_count)]):
        if end_row > row + 1 and end_column > column + 1:
            yield Unit(
                tuple(at for at in range(row + 1, end_row) if at not in rows),
                tuple(at for at in range(column + 1, end_column) if at not in columns),
            )


def _blocks(gap: Unit, sides: Sides) -> list[Unit]:
    """Aligns the gap as two strings, and cuts it wherever both sides end a line."""
    if not _is_worth_aligning(gap, sides):
        return []
    common = common_matrix([sides[1][at] for at in gap.pred], _texts(gap, sides)[:1])[:, 0].tolist()
    gap = Unit(gap.gold, _mostly_found(gap.pred, common, sides[1]))
    # Lines that have no counterpart draw stray matches, so the rest is aligned again without them.
    for _ in range(_PASSES):
        if not _is_worth_aligning(gap, sides):
            return []
        found = _found(gap, sides)
        kept = Unit(*(_mostly_found(*side) for side in zip(gap, found, sides, strict=True)))
        if kept == gap:
            break
        gap = kept
    else:
        return []
    cuts = [(0, 0), *_shared_ends(*(list(accumulate(counts)) for counts in found))]
    return [Unit(gap.gold[a:b], gap.pred[c:d]) for (a, c), (b, d) in pairwise(cuts)]


def _is_worth_aligning(gap: Unit, sides: Sides) -> bool:
    if not gap.gold or not gap.pred or len(gap.gold) + len(gap.pred) < 3:
        return False
    gold, pred = _texts(gap, sides)
    return len(gold) * len(pred) <= _MOST_CELLS


def _mostly_found(lines: Sequence[int], found: Sequence[int], codes: list[str]) -> tuple[int, ...]:
    return tuple(line for line, count in zip(lines, found, strict=True) if 2 * count > len(codes[line]))


def _found(gap: Unit, sides: Sides) -> list[list[int]]:
    """For each side, how many characters of each line the alignment matches."""
    texts = _texts(gap, sides)
    blocks = np.array([tuple(block) for block in Levenshtein.editops(*texts).as_matching_blocks()])
    before = np.cumsum(blocks[:, 2]) - blocks[:, 2]
    found = []
    for starts, lines, codes in zip(blocks.T, gap, sides, strict=False):
        ends = np.cumsum(lengths([codes[at] for at in lines]))
        block = np.maximum(np.searchsorted(starts, ends, side="right") - 1, 0)
        reached = before[block] + np.clip(ends - starts[block], 0, blocks[block, 2])
        found.append(np.diff(reached, prepend=0).tolist())
    return found


def _shared_ends(gold: list[int], pred: list[int]) -> Iterator[tuple[int, int]]:
    """From the matched characters up to each line's end, the numbers of lines after which both sides cut."""

    def nearest(ends: list[int], end: int) -> int:
        at = min(bisect_left(ends, end), len(ends) - 1)
        return at - 1 if at and end - ends[at - 1] < abs(ends[at] - end) else at

    for row, end in enumerate(gold):
        column = nearest(pred, end)
        if abs(pred[column] - end) <= _SLACK and nearest(gold, pred[column]) == row:
            yield row + 1, column + 1


def _rivals(first: list[Unit], second: list[Unit]) -> Iterator[tuple[list[Unit], list[Unit]]]:
    """Groups of units from the two lists that compete for the same lines."""
    units = first + second
    lines = [[*unit.gold, *(~column for column in unit.pred)] for unit in units]
    holders: dict[int, list[int]] = {}
    for index, held in enumerate(lines):
        for line in held:
            holders.setdefault(line, []).append(index)
    seen: set[int] = set()
    for start in (index for index in range(len(units)) if index not in seen):
        group = [start]
        seen.add(start)
        for index in group:
            reached = {other for line in lines[index] for other in holders[line]} - seen
            seen |= reached
            group += sorted(reached)
        yield [units[at] for at in group if at < len(first)], [units[at] for at in group if at >= len(first)]
