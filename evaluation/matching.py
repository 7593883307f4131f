"""Pairing the items of two lists one to one."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cdist

from dictionary.errors import HeadwordError

MAX_PAIRS = 16_000_000

Matrix = NDArray[np.float64]
Pair = tuple[int, int]


def lengths(texts: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def ned(first: str, second: str) -> float:
    """Normalised edit distance: edits over the longer length."""
    return Levenshtein.distance(first, second) / max(len(first), len(second), 1)


def ned_matrix(rows: Sequence[str], columns: Sequence[str]) -> Matrix:
    distances = _all_pairs(rows, columns, Levenshtein.distance)
    matrix: Matrix = distances / np.maximum.outer(np.maximum(lengths(rows), 1), lengths(columns))
    return matrix


def common_matrix(rows: Sequence[str], columns: Sequence[str]) -> NDArray[Any]:
    """The length of each pair's longest common subsequence."""
    return _all_pairs(rows, columns, LCSseq.similarity)


def assign(costs: Matrix) -> list[Pair]:
    """As many pairs as there can be, at the least total cost. Ties are scipy's."""
    rows, columns = _solver()(costs)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def best_pairs(gains: Matrix) -> list[Pair]:
    """The pairs of highest total gain, among those that gain anything. Ties keep the lists' order."""
    useful = gains > 0
    rows, columns = np.flatnonzero(useful.any(axis=1)), np.flatnonzero(useful.any(axis=0))
    if np.count_nonzero(useful) == len(rows) == len(columns):
        return list(zip(rows.tolist(), useful.nonzero()[1].tolist(), strict=True))
    apart = 1e-13 * np.subtract.outer(np.arange(len(rows)), np.arange(len(columns))) ** 2
    costs = np.minimum(apart - gains[np.ix_(rows, columns)], 0)
    return [(int(rows[row]), int(columns[column])) for row, column in assign(costs) if costs[row, column]]


def unique_twins(first: Sequence[Hashable], second: Sequence[Hashable]) -> list[Pair]:
    """The items that occur exactly once in each list."""
    first_counts, second_counts = Counter(first), Counter(second)
    place = {item: index for index, item in enumerate(second) if second_counts[item] == 1}
    return [
        (index, place[item]) for index, item in enumerate(first) if item in place and first_counts[item] == 1
    ]


def others(count: int, taken: Iterable[int]) -> list[int]:
    """The indices below `count` that are not taken."""
    return sorted(set(range(count)).difference(taken))


def copies_in_order(visited: Sequence[int], items: Sequence[Hashable]) -> list[int]:
    """Where an item has identical copies, visit the ones that keep the order best."""
    copies: dict[Hashable, list[int]] = {}
    for index, item in enumerate(items):
        copies.setdefault(item, []).append(index)
    kinds = [copies[items[index]] for index in visited]
    if all(len(kind) == 1 for kind in kinds):
        return list(visited)
    wanted = {kind[0] for kind in kinds}
    places = [index for index, item in enumerate(items) if copies[item][0] in wanted]
    edits = LCSseq.editops([kind[0] for kind in kinds], [copies[items[index]][0] for index in places])
    chosen = {a + step: places[b + step] for a, b, size in edits.as_matching_blocks() for step in range(size)}
    taken = set(chosen.values())
    spare = {first: iter([index for index in copies[items[first]] if index not in taken]) for first in wanted}
    return [chosen[at] if at in chosen else next(spare[kind[0]]) for at, kind in enumerate(kinds)]


def _all_pairs(rows: Sequence[str], columns: Sequence[str], scorer: Callable[..., int]) -> NDArray[Any]:
    if len(rows) * len(columns) > MAX_PAIRS:
        raise HeadwordError(
            f"{len(rows):,} lines or entries would each be compared with {len(columns):,}, and the limit is "
            f"{MAX_PAIRS:,} pairs. Score the text page by page."
        )
    return cdist(rows, columns, scorer=scorer, dtype=np.int32)


@cache
def _solver() -> Callable[[Matrix], Any]:
    """scipy's `linear_sum_assignment`. Its module loads at once; all of `scipy.optimize` takes a second."""
    scipy = find_spec("scipy")
    folders = [str(Path(scipy.origin).with_name("optimize"))] if scipy and scipy.origin else []
    spec = PathFinder.find_spec("scipy.optimize._lsap", folders)
    if spec and spec.loader:
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
    else:
        module = import_module("scipy.optimize")
    solver: Callable[[Matrix], Any] = module.linear_sum_assignment
    return solver
