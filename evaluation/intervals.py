"""Bootstrap intervals and a paired test. Both are seeded, so the same scores always give the same answer.

Every score here is a ratio of sums over items (pages or lines): edits over gold characters, say. A plain
mean is the ratio whose denominators are all 1. With `groups`, one label per item, the score is the
unweighted mean of the groups' ratios.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
SIGNIFICANT = 0.05
"""Two runs are told apart if p is below this."""
FEWEST_ITEMS = 6
"""Fewer items can be swapped in too few ways for p ever to be significant."""
_BLOCK = 2**20  # Random numbers held at once.

Floats = NDArray[np.float64]


class Interval(NamedTuple):
    """Holds the middle 95% of the resampled scores."""

    low: float
    high: float


class Comparison(NamedTuple):
    difference: float
    """The second score less the first."""
    interval: Interval | None
    """The differences that the test would not reject, so it leaves out 0 only if p is significant."""
    p: float
    """How often a difference as large arises when the two sides swap items at random."""


def bootstrap(
    numerators: Sequence[float],
    denominators: Sequence[float] | None = None,
    groups: Sequence[Hashable] | None = None,
) -> Interval | None:
    """Resamples the groups, then the items of each. None if fewer than two items count."""
    table = _table(numerators, denominators)
    if np.count_nonzero(table[:, 1]) < 2:
        return None
    return _middle(_resampled(table, groups)[:, 0])


def paired_test(
    first: Sequence[float],
    second: Sequence[float],
    first_denominators: Sequence[float] | None = None,
    second_denominators: Sequence[float] | None = None,
    groups: Sequence[Hashable] | None = None,
) -> Comparison | None:
    """A two-sided permutation test of two runs on the same items. None if either has no score.

    With up to 10 items every swap is tried, so p is exact.
    """
    table = np.hstack([_table(first, first_denominators), _table(second, second_denominators)])
    if not table[:, 1].any() or not table[:, 3].any():
        return None
    members = _members(len(table), groups)
    observed = _differences(table, members, np.zeros((1, len(table))))[0]
    shares = _shares(table, members)
    blocks = [(_differences(table, members, swaps), swaps @ shares) for swaps in _swaps(len(table))]
    swapped, swapped_share = map(np.concatenate, zip(*blocks, strict=True))
    p = float(np.mean(~(np.abs(swapped) < abs(observed) - 1e-12)))
    # A swap turns round the difference of the swapped items, which gives an estimate from those items
    # alone. The middle 95% of such estimates is the test's own interval (Hartigan's subsample method).
    some = swapped_share > 0
    interval = _middle((observed - swapped[some]) / (2 * swapped_share[some]), unbounded=int((~some).sum()))
    if interval and p >= SIGNIFICANT:  # With random swaps, the two can disagree at the very edge.
        interval = Interval(min(interval.low, 0.0), max(interval.high, 0.0))
    return Comparison(float(observed), interval, p)


def _shares(table: Floats, members: list[list[int]]) -> Floats:
    """How much each item weighs in the score. The shares sum to 1."""
    sizes, shares = table[:, 1] + table[:, 3], np.zeros(len(table))
    for rows in members:
        shares[rows] = sizes[rows] / (sizes[rows].sum() or 1)
    return np.asarray(shares / shares.sum())


def _table(numerators: Sequence[float], denominators: Sequence[float] | None) -> Floats:
    below = np.ones(len(numerators)) if denominators is None else denominators
    return np.array([numerators, below], dtype=np.float64).T


def _members(count: int, groups: Sequence[Hashable] | None) -> list[list[int]]:
    members: dict[Hashable, list[int]] = {}
    for index, group in enumerate([None] * count if groups is None else groups):
        members.setdefault(group, []).append(index)
    return list(members.values())


def _blocks(width: int) -> list[int]:
    rows = max(1, _BLOCK // width)
    return [min(rows, RESAMPLES - start) for start in range(0, RESAMPLES, rows)]


def _resampled(table: Floats, groups: Sequence[Hashable] | None) -> Floats:
    """One row per resample, one column per pair of columns in `table`."""
    random = np.random.default_rng(0)
    by_group = np.array([_resampled_items(table[rows], random) for rows in _members(len(table), groups)])
    if len(by_group) == 1:
        return _mean(by_group)
    shape = by_group.shape[:2]
    return _mean(by_group[random.integers(shape[0], size=shape), random.integers(shape[1], size=shape)])


def _resampled_items(table: Floats, random: np.random.Generator) -> Floats:
    draws = (random.integers(len(table), size=(rows, len(table))) for rows in _blocks(len(table)))
    sums = [np.array([column.take(drawn).sum(axis=1) for column in table.T]).T for drawn in draws]
    return _ratios(np.concatenate(sums))


def _swaps(count: int) -> Iterator[Floats]:
    """Rows of 0 and 1. The first swaps nothing, so p is never 0."""
    if 2**count <= RESAMPLES:
        yield (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(np.float64)
        return
    yield np.zeros((1, count))
    random = np.random.default_rng(0)
    for rows in _blocks(count):
        yield random.integers(2, size=(rows, count)).astype(np.float64)


def _differences(table: Floats, members: list[list[int]], swaps: Floats) -> Floats:
    change = np.roll(table, 2, axis=1) - table
    # einsum, since a threaded matrix product costs more than it saves at this size.
    sums = [
        table[rows].sum(axis=0) + np.einsum("ri,ic->rc", swaps[:, rows], change[rows]) for rows in members
    ]
    scores = _mean(np.array([_ratios(summed) for summed in sums]))
    return scores[:, 1] - scores[:, 0]


def _ratios(sums: Floats) -> Floats:
    above, below = sums[:, 0::2], sums[:, 1::2]
    ratios: Floats = np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)
    return ratios


def _mean(by_group: Floats) -> Floats:
    """Over the groups that have a score."""
    counts = np.count_nonzero(~np.isnan(by_group), axis=0)
    mean: Floats = np.nansum(by_group, axis=0) / np.where(counts, counts, np.nan)
    return mean


def _middle(scores: Floats, unbounded: int = 0) -> Interval | None:
    """The middle 95% of the scores. `unbounded` more lie beyond each end; None if an end is among those."""
    defined = np.sort(scores[~np.isnan(scores)])
    tail = int(SIGNIFICANT / 2 * (len(defined) + unbounded)) - unbounded
    if tail < 0 or not len(defined):
        return None
    return Interval(float(defined[tail]), float(defined[-1 - tail]))
