"""The published matching of lines, "quick match", with every tie and quirk."""

import numpy as np

from evaluation.matching import Matrix, assign, ned, ned_matrix, others
from evaluation.transcripts.lines import MATCH, Lines, Unit
from evaluation.transcripts.slices import Containment

_FREE = 0.25
_PART_OF_RUN = 0.6
_LONGEST_RUN = 160
_MERGED = 0.4

Proposal = tuple[range, float]
"""A run of predicted lines, and its distance from the gold line that proposes it."""


def quick_match(gold: Lines, pred: Lines) -> list[Unit]:
    """The units that have both sides. A predicted line may be in two of them."""
    distances = ned_matrix(gold.codes, pred.codes)
    runs = {run.start: run for run in _winners(_proposals(gold, pred, distances)) if len(run) > 1}
    inner = {index for run in runs.values() for index in run[1:]}
    columns = others(len(pred), inner)
    if runs:
        distances[:, list(runs)] = ned_matrix(
            gold.codes, [pred.coder.code(pred.joined(run)) for run in runs.values()]
        )
        distances = distances[:, columns]
    matched = {
        tuple(runs.get(columns[column], [columns[column]])): [row]
        for row, column in assign(distances)
        if distances[row, column] <= MATCH
    }
    for line, host in _hosts(gold, others(len(gold), (rows[0] for rows in matched.values())), pred):
        matched.setdefault((host,), []).append(line)
    return [Unit(tuple(sorted(rows)), lines) for lines, rows in matched.items()]


def _proposals(gold: Lines, pred: Lines, distances: Matrix) -> list[Proposal]:
    """Each free gold line's best run of free predicted lines."""
    far = distances >= _FREE
    rows, free = np.flatnonzero(far.all(axis=1)).tolist(), np.flatnonzero(far.all(axis=0)).tolist()
    if not rows or not set(free) & {index + 1 for index in free}:
        return []
    costs = distances[np.ix_(rows, free)]
    containment = Containment(pred, free, gold, rows)
    possible = containment.possible(_PART_OF_RUN).T
    growing = possible[:, :-1] & possible[:, 1:] & (np.diff(free) == 1)
    growing &= _first_of_their_kind(pred, free, max(len(gold.texts[row]) for row in rows))[:-1]
    starts = np.flatnonzero(growing.any(axis=0))
    pairs = pred.coder.code_lines([pred.joined(free[start : start + 2]) for start in starts])
    growing[:, starts] &= ned_matrix([gold.codes[row] for row in rows], pairs) <= costs[:, starts]
    sizes = np.ones(costs.shape, dtype=np.int64)
    for row, start in np.argwhere(growing).tolist():
        candidates = range(free[start], free[start] + _stretch(free, possible[row], start))
        sizes[row, start], costs[row, start] = _grow(gold, rows[row], pred, candidates, containment)
    return [
        (range(free[start], free[start] + sizes[row, start]), float(costs[row, start]))
        for row, start in enumerate(costs.argmin(axis=1).tolist())
    ]


def _first_of_their_kind(pred: Lines, free: list[int], reach: int) -> list[bool]:
    """False where a start is followed by the same text as an earlier one, which wins every tie with it."""
    if len({pred.texts[index] for index in free}) == len(free):
        return [True] * len(free)
    first: dict[tuple[str, ...], int] = {}
    found = []
    for start in free:
        end, length = start, 0
        while end < min(len(pred), start + _LONGEST_RUN) and length <= reach + 1:
            length += len(pred.texts[end]) + 1
            end += 1
        found.append(first.setdefault(tuple(pred.texts[start:end]), start) == start)
    return found


def _stretch(free: list[int], possible: Matrix, start: int) -> int:
    """How many lines from this one on follow one another and may be part of the gold line."""
    end = start + 1
    while end < min(len(free), start + _LONGEST_RUN) and free[end] == free[end - 1] + 1 and possible[end]:
        end += 1
    return end - start


def _grow(
    gold: Lines, row: int, pred: Lines, candidates: range, containment: Containment
) -> tuple[int, float]:
    """The length and cost of the run that starts at the first candidate."""
    size, text, cost = 1, pred.texts[candidates[0]], ned(pred.codes[candidates[0]], gold.codes[row])
    if not containment.within(candidates[0], row, _PART_OF_RUN, inclusive=True):
        return size, cost
    for index in candidates[1:]:
        text += " " + pred.texts[index]
        grown = ned(pred.coder.code(text), gold.codes[row])
        if grown > cost or not containment.within(index, row, _PART_OF_RUN):
            break
        size, cost = size + 1, grown
        if len(text) > len(gold.texts[row]):
            break
    return size, cost


def _winners(proposals: list[Proposal]) -> list[range]:
    """Of each group of overlapping proposals, the set of disjoint ones with the least mean cost."""
    groups: list[list[dict[range, float]]] = []
    end = 0
    for run, cost in sorted(proposals, key=lambda proposal: proposal[0].start):
        if run.start >= end:
            groups.append([])
        end = max(end, run.stop)
        taken = False
        for chosen in groups[-1]:
            if run in chosen or all(other.stop <= run.start for other in chosen):
                chosen[run] = min(cost, chosen.get(run, cost))
                taken = True
        if not taken:
            groups[-1].append({run: cost})
    return [
        run for sets in groups for run in min(sets, key=lambda chosen: sum(chosen.values()) / len(chosen))
    ]


def _hosts(gold: Lines, unmatched: list[int], pred: Lines) -> list[tuple[int, int]]:
    """For each unmatched gold line, the first predicted line that holds it, used or not."""
    if not unmatched:
        return []
    distinct = sorted({text: index for index, text in reversed(list(enumerate(pred.texts)))}.values())
    containment = Containment(gold, unmatched, pred, distinct)
    hosts: dict[int, int] = {}
    for row, column in np.argwhere(containment.possible(_MERGED)).tolist():
        line, host = unmatched[row], distinct[column]
        if line not in hosts and containment.within(line, host, _MERGED):
            hosts[line] = host
    return list(hosts.items())
