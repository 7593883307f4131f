"""Quick match's search for the run of predicted lines into which a gold line was split."""

from bisect import bisect_right
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from evaluation.matching import Matrix, common_matrix, lengths, ned, ned_matrix
from evaluation.transcripts.lines import Lines
from evaluation.transcripts.slices import Containment

_FREE = 0.25
_PART_OF_RUN = 0.6
_LONGEST_RUN = 160
_MANY = 8
"""With more starts than this to try per gold line, it pays to bound their costs first."""

Proposal = tuple[range, float]
"""A run of predicted lines, and its distance from the gold line that proposes it."""


def proposals(gold: Lines, pred: Lines, distances: Matrix) -> list[Proposal]:
    """Each free gold line's best run of free predicted lines. A line is free if it is near no other."""
    far = distances >= _FREE
    rows, free = np.flatnonzero(far.all(axis=1)).tolist(), np.flatnonzero(far.all(axis=0)).tolist()
    if not rows or not set(free) & {index + 1 for index in free}:
        return []
    search = _Search(gold, pred, rows, free)
    costs = distances[np.ix_(rows, free)]
    growing = search.growing(costs)
    floors = (
        search.floors(growing) if np.count_nonzero(growing) > _MANY * len(rows) else np.zeros(costs.shape)
    )
    return [search.best(row, costs[row], growing[row].nonzero()[0], floors[row]) for row in range(len(rows))]


class _Search:
    """Its matrices have a row per free gold line, and a column per free predicted line as a run's start."""

    def __init__(self, gold: Lines, pred: Lines, rows: list[int], free: list[int]) -> None:
        self.gold, self.pred, self.rows, self.free = gold, pred, rows, free
        self.containment = Containment(gold.coder)
        pieces, hosts = [pred.texts[index] for index in free], [gold.texts[row] for row in rows]
        self.possible = self.containment.possible(pieces, hosts, _PART_OF_RUN).T
        self.offsets = list(accumulate((len(text) + 1 for text in pred.texts), initial=0))

    def growing(self, costs: Matrix) -> NDArray[np.bool_]:
        """Where a run may get a second line."""
        growing: NDArray[np.bool_] = self.possible[:, :-1] & self.possible[:, 1:] & (np.diff(self.free) == 1)
        if len({self.pred.texts[index] for index in self.free}) < len(self.free):
            growing &= self._first_of_their_kind()[:-1]
        starts = np.flatnonzero(growing.any(axis=0))
        pairs = self.pred.coder.code_lines([self.pred.joined(self.free[at : at + 2]) for at in starts])
        growing[:, starts] &= (
            ned_matrix([self.gold.codes[row] for row in self.rows], pairs) <= costs[:, starts]
        )
        return growing

    def floors(self, growing: NDArray[np.bool_]) -> Matrix:
        """No run costs less: what it shares with the gold line, the longest possible run shares too."""
        floors = np.zeros(growing.shape)
        place = {row: at for at, row in enumerate(self.rows)}
        for reach, lines in self.gold.by_length(self.rows).items():
            rows, codes = [place[line] for line in lines], [self.gold.codes[line] for line in lines]
            starts = np.flatnonzero(growing[rows].any(axis=0))
            runs = [self.pred.joined(self._longest(self.free[start], reach)) for start in starts]
            common = common_matrix(codes, self.pred.coder.code_lines(runs)) + 1
            floors[np.ix_(np.array(rows), starts)] = (
                1 - common / np.maximum(lengths(codes), 1)[:, None] - 1e-9
            )
        return floors

    def best(self, row: int, costs: Matrix, starts: NDArray[np.intp], floors: Matrix) -> Proposal:
        """The run of least cost, and of those the earliest."""
        start = int(costs.argmin())
        cost, size = float(costs[start]), 1
        for other in starts[floors[starts].argsort(kind="stable")].tolist():
            if floors[other] > cost:
                break
            other_cost, other_size = self._grow(row, other)
            if (other_cost, other) <= (cost, start):
                cost, start, size = other_cost, other, other_size
        return range(self.free[start], self.free[start] + size), cost

    def _longest(self, start: int, reach: int) -> range:
        """All that a run could take for a gold line of this length."""
        end = max(bisect_right(self.offsets, self.offsets[start] + reach + 1), start + 2)
        return range(start, min(end, start + _LONGEST_RUN, len(self.pred)))

    def _first_of_their_kind(self) -> list[bool]:
        """False where a start is followed by the same text as an earlier one, which wins any tie with it."""
        reach = max(len(self.gold.texts[row]) for row in self.rows)
        runs = (self._longest(start, reach) for start in self.free)
        first: dict[tuple[str, ...], range] = {}
        return [first.setdefault(tuple(self.pred.texts[run.start : run.stop]), run) is run for run in runs]

    def _grow(self, row: int, start: int) -> tuple[float, int]:
        """The cost and the length of the run from this start."""
        line, code, first = self.gold.texts[self.rows[row]], self.gold.codes[self.rows[row]], self.free[start]
        size, text, cost = 1, self.pred.texts[first], ned(self.pred.codes[first], code)
        if not self.containment.within(text, line, _PART_OF_RUN, inclusive=True):
            return cost, size
        while size < _LONGEST_RUN and self.free[start + size : start + size + 1] == [first + size]:
            piece = self.pred.texts[first + size]
            if not self.possible[row, start + size]:
                break
            text += " " + piece
            grown = ned(self.pred.coder.code(text), code)
            if grown > cost or not self.containment.within(piece, line, _PART_OF_RUN):
                break
            size, cost = size + 1, grown
            if len(text) > len(line):
                break
        return cost, size
