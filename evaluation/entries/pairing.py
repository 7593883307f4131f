"""Which entries are the same entry, and which of their fields are the same field."""

import heapq
from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np
from rapidfuzz.distance import LCSseq

from evaluation import matching_blocks
from evaluation.entries.records import Record
from evaluation.matching import Matrix, Pair, best_pairs, common_matrix, copies_in_order, lengths, others
from evaluation.method import Method, Rule

_SAME_ENTRY = 0.6
_SAME_FIELD = 0.7
_FEW = 40
"""Up to so many pairs, comparing one by one is quicker than setting up a matrix."""


def pair_entries(gold: Sequence[Record], pred: Sequence[Record], method: Method) -> list[Pair]:
    """In gold order."""
    sides = [[(record.fingerprint, record.classes) for record in side] for side in (gold, pred)]
    pairs = _pair(sides[0], sides[1], _SAME_ENTRY, method)
    if Rule.BEST_MATCHING in method:
        pairs.sort(key=lambda pair: pair[1])
        rows = copies_in_order(
            [row for row, _ in pairs], [(record.values, record.classes) for record in gold]
        )
        pairs = sorted(zip(rows, [column for _, column in pairs], strict=True))
        columns = copies_in_order(
            [column for _, column in pairs], [(one.values, one.classes) for one in pred]
        )
        pairs = list(zip(sorted(rows), columns, strict=True))
    return sorted(pairs)


def pair_fields(gold: Record, pred: Record, method: Method) -> list[Pair]:
    if gold.values == pred.values and (gold.classes == pred.classes or Rule.BEST_MATCHING not in method):
        return [(index, index) for index in range(len(gold.values))]
    sides = [list(zip(record.values, record.classes, strict=True)) for record in (gold, pred)]
    return sorted(_pair(sides[0], sides[1], _SAME_FIELD, method))


Item = tuple[str, Hashable]
"""The text by which it matches, and its markers, which settle ties."""


def _pair(gold: Sequence[Item], pred: Sequence[Item], threshold: float, method: Method) -> list[Pair]:
    best = Rule.BEST_MATCHING in method
    pairs = (
        _identical(gold, pred) if best else _identical([text for text, _ in gold], [text for text, _ in pred])
    )
    if len(pairs) in (len(gold), len(pred)):
        return pairs
    rows, columns = others(len(gold), [row for row, _ in pairs]), others(len(pred), [at for _, at in pairs])
    gold, pred = [gold[row] for row in rows], [pred[column] for column in columns]
    found = (_best if best else _greedy)(gold, pred, threshold, Rule.TRUE_SIMILARITY in method)
    return pairs + [(rows[row], columns[column]) for row, column in found]


def _identical(gold: Sequence[Hashable], pred: Sequence[Hashable]) -> list[Pair]:
    places: dict[Hashable, list[int]] = {}
    for index in reversed(range(len(pred))):
        places.setdefault(pred[index], []).append(index)
    return [(index, places[item].pop()) for index, item in enumerate(gold) if places.get(item)]


def _candidates(gold: Sequence[Item], pred: Sequence[Item], threshold: float) -> list[tuple[float, int, int]]:
    """The pairs that are similar enough by their longest common subsequence, which bounds difflib's ratio."""
    first, second = [text for text, _ in gold], [text for text, _ in pred]
    if len(first) * len(second) <= _FEW:
        pairs = ((row, column) for row in range(len(first)) for column in range(len(second)))
        scored = ((_similarity(first[row], second[column]), row, column) for row, column in pairs)
        return [candidate for candidate in scored if candidate[0] >= threshold]
    totals = np.add.outer(lengths(first), lengths(second))
    matrix = np.where(totals > 0, 2.0 * common_matrix(first, second) / np.maximum(totals, 1), 1.0)
    rows, columns = np.nonzero(matrix >= threshold)
    return list(zip(matrix[rows, columns].tolist(), rows.tolist(), columns.tolist(), strict=True))


def _similarity(first: str, second: str) -> float:
    return 1.0 if first == second else 2.0 * LCSseq.similarity(first, second) / (len(first) + len(second))


def _greedy(gold: Sequence[Item], pred: Sequence[Item], threshold: float, exact: bool) -> list[Pair]:
    """The most similar pair first. difflib's ratio is worked out only for a pair that would be next."""
    queue = [(-bound, row, column, exact) for bound, row, column in _candidates(gold, pred, threshold)]
    heapq.heapify(queue)
    ratio = cache(matching_blocks.ratio)
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    while queue:
        _, row, column, known = heapq.heappop(queue)
        if row in pairs or column in taken:
            continue
        if known:
            pairs[row] = column
            taken.add(column)
        elif (similarity := ratio(gold[row][0], pred[column][0])) >= threshold:
            heapq.heappush(queue, (-similarity, row, column, True))
    return list(pairs.items())


def _best(gold: Sequence[Item], pred: Sequence[Item], threshold: float, exact: bool) -> list[Pair]:
    candidates = _candidates(gold, pred, threshold)
    if not exact:
        ratios = (
            (matching_blocks.ratio(gold[row][0], pred[column][0]), row, column)
            for _, row, column in candidates
        )
        candidates = [candidate for candidate in ratios if candidate[0] >= threshold]
    pairs = [(row, column) for _, row, column in candidates]
    if len(pairs) == len({row for row, _ in pairs}) == len({column for _, column in pairs}):
        return pairs
    gains: Matrix = np.zeros((len(gold), len(pred)))
    for similarity, row, column in candidates:
        gains[row, column] = similarity + 1e-6 * (gold[row][1] == pred[column][1])
    return best_pairs(gains)
