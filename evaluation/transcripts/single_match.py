"""Matching that uses each line once. Spaces play no part in it, so a break within a word is no obstacle."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import partial_ratio_alignment

from evaluation.clusters import NOTHING, SPACE
from evaluation.matching import (
    best_pairs,
    common_matrix,
    copies_in_order,
    lengths,
    ned,
    ned_matrix,
    others,
    unique_twins,
)
from evaluation.transcripts.lines import MATCH, Lines, Unit
from evaluation.transcripts.rewrapped import with_rewrapped

_WITHIN = 0.6
"""A line lies within another where at least this share of it is found there in one stretch."""
_EDITS_SAVED = {"equal": 1, "delete": -1}


def single_match(gold: Lines, pred: Lines) -> list[Unit]:
    """The units that have both sides: identical lines, then split and merged ones, then the closest pairs."""
    gold_codes, pred_codes = ([code.replace(SPACE, "") for code in side.codes] for side in (gold, pred))
    twins = [Unit((row,), (column,)) for row, column in unique_twins(gold_codes, pred_codes)]
    units: list[Unit] = []
    for step in (_joins, _pairs):
        rows, columns = unmatched(twins + units, gold, pred)
        if rows and columns:
            found = step([gold_codes[row] for row in rows], [pred_codes[column] for column in columns])
            units += [Unit(tuple(rows[at] for at in a), tuple(columns[at] for at in b)) for a, b in found]
    return _in_best_order(twins + with_rewrapped(twins, units, gold_codes, pred_codes), gold, pred)


def unmatched(units: Sequence[Unit], gold: Lines, pred: Lines) -> tuple[list[int], list[int]]:
    rows = others(len(gold), [index for unit in units for index in unit.gold])
    return rows, others(len(pred), [index for unit in units for index in unit.pred])


def _pairs(gold: list[str], pred: list[str]) -> list[Unit]:
    return [Unit((row,), (column,)) for row, column in best_pairs(MATCH + 1e-5 - ned_matrix(gold, pred))]


def _joins(gold: list[str], pred: list[str]) -> list[Unit]:
    """Gold lines merged into one predicted line, and predicted lines split from one gold line."""
    codes, units = gold + pred, []
    for host, pieces in _Tiling(gold, pred).pieces().items():
        split = host < len(gold)
        kept = _worth_joining(codes, host, sorted(pieces) if split else pieces) if len(pieces) > 1 else []
        if len(kept) < 2:
            continue
        distance = ned("".join(codes[piece] for piece in kept), codes[host])
        if distance <= MATCH:
            rows, columns = ([host], kept) if split else (kept, [host])
            units.append(Unit(tuple(rows), tuple(column - len(gold) for column in columns)))
    return units


def _worth_joining(codes: list[str], host: int, pieces: list[int]) -> list[int]:
    """The pieces that, joined in this order, lower the error by more than half their length."""
    saved: list[int] = []
    for kind, start, end, _, _ in Levenshtein.opcodes(
        "".join(codes[at] for at in pieces), codes[host]
    ).as_list():
        saved += [_EDITS_SAVED.get(kind, 0)] * (end - start)
    each = iter(saved)
    return [piece for piece in pieces if 2 * sum(islice(each, len(codes[piece]))) > len(codes[piece])]


class _Tiling:
    """Lays lines into the longer lines of the other side, best fit first, each on text not yet covered.

    Lines are numbered through both sides, gold first. A line is a piece or a host, never both.
    """

    def __init__(self, gold: list[str], pred: list[str]) -> None:
        self.codes, self.gold_count = gold + pred, len(gold)
        self.uncovered = list(self.codes)
        self.sizes = lengths(self.codes)
        self.room = self.sizes.tolist()
        self.common = common_matrix(gold, pred)
        self.homeless: set[tuple[bool, str]] = set()

    def pieces(self) -> dict[int, list[int]]:
        """Each host's pieces, in the order in which it holds them."""
        placed: dict[int, list[tuple[int, int]]] = {}
        candidates = self._candidates()
        queue = [(-2.0 * hosts[0][0] + len(self.codes[piece]), piece) for piece, hosts in candidates.items()]
        heapq.heapify(queue)
        while queue:
            _, piece = heapq.heappop(queue)
            if piece in placed or not (place := self._place(piece, candidates[piece])):
                continue
            found, host, start, end = place
            loss = -2.0 * found + len(self.codes[piece])
            if queue and loss > queue[0][0] + 1e-6:
                heapq.heappush(queue, (loss, piece))
                continue
            placed.setdefault(host, []).append((start, piece))
            text = self.uncovered[host]
            self.uncovered[host] = text[:start] + NOTHING * (end - start) + text[end:]
            self.room[host] = len(text) - self.uncovered[host].count(NOTHING)
            self.room[piece] = 0
        return {host: [piece for _, piece in sorted(pieces)] for host, pieces in placed.items()}

    def _candidates(self) -> dict[int, list[tuple[int, int]]]:
        """For each line, what it has in common with each possible host, and that host, best first."""
        count = self.gold_count
        candidates: dict[int, list[tuple[int, int]]] = {}
        for common, first_piece, first_host in ((self.common, 0, count), (self.common.T, count, 0)):
            sizes = self.sizes[first_piece : first_piece + common.shape[0], None]
            host_sizes = self.sizes[first_host : first_host + common.shape[1]]
            rows, columns = np.nonzero((common >= _WITHIN * sizes) & (sizes <= host_sizes) & (sizes > 0))
            shared = common[rows, columns]
            order = np.lexsort((host_sizes[columns], -shared, rows))
            hosts = zip(shared[order].tolist(), (columns[order] + first_host).tolist(), strict=True)
            for row, number in enumerate(np.bincount(rows).tolist()):
                if number:
                    candidates[first_piece + row] = list(islice(hosts, number))
        return candidates

    def _place(self, piece: int, hosts: list[tuple[int, int]]) -> tuple[float, int, int, int] | None:
        """The best place: how many characters are found there, the host, the start and the end."""
        code = self.codes[piece]
        kind = piece < self.gold_count, code
        if kind in self.homeless:
            return None
        best, needed = None, _WITHIN * len(code)
        for common, host in hosts:
            if common < needed:
                break
            if self.room[host] >= needed and (fit := _fit(code, self.uncovered[host], needed)):
                best, needed = (fit[0], host, fit[1], fit[2]), fit[0] + 0.5
        if not best:
            self.homeless.add(kind)
        return best


def _fit(piece: str, host: str, needed: float) -> tuple[float, int, int] | None:
    if (start := host.find(piece)) >= 0:
        return len(piece), start, start + len(piece)
    # The padding keeps a part of the piece, at either end of the host, from scoring as if it were the whole.
    padding = NOTHING * len(piece)
    fit = partial_ratio_alignment(
        piece, padding + host + padding, score_cutoff=100 * needed / len(piece) - 1e-6
    )
    if not fit:
        return None
    start, end = max(fit.dest_start - len(piece), 0), min(fit.dest_end - len(piece), len(host))
    return round(fit.score * len(piece) / 100), start, end


def _in_best_order(units: list[Unit], gold: Lines, pred: Lines) -> list[Unit]:
    """Which copy of a repeated line a unit holds makes no difference to its text, only to the order."""
    units = sorted(units, key=lambda unit: unit.pred)
    rows = iter(copies_in_order([index for unit in units for index in unit.gold], gold.codes))
    units = sorted(Unit(_take(rows, unit.gold), unit.pred) for unit in units)
    columns = iter(copies_in_order([index for unit in units for index in unit.pred], pred.codes))
    return [Unit(unit.gold, _take(columns, unit.pred)) for unit in units]


def _take(indices: Iterator[int], old: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(islice(indices, len(old)))
