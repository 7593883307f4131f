"""Pairing the lines of a transcript with the printed lines of its scan.

Order and length are enough, so it works in any script and on a poor draft. Where the print has been read,
the likeness of the two texts counts too. Lengths and costs are in full lines of the page.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

from dictionary import markup
from dictionary.geometry import Geometry, PrintedLine, TypeRun
from dictionary.page import Page

Floats = NDArray[np.float64]

_FULL_LINE_PERCENTILE = 75
_WORST_MISFIT = 0.7
_UNLIKE_TEXT = 0.25
"""What it costs to pair a line with print of the same length that was read as something else."""
_TEXT_ALONE = (0.25, 0.35)
"""What it costs to leave a line without print: for any line, and for its length."""
_PRINT_ALONE = (0.05, 0.4)
_LIKELY_ALONE = 0.4
"""The share of that cost for a running head, or for print below a text that is still being typed."""
_UNFINISHED = 0.7
"""A text with less than this share of the print's length is still being typed."""
_SAME_LINE = 0.8
_CLEAR_LEAD = 0.2
"""Lines are surely the same if they are `_SAME_LINE` alike, and this much more than with any other."""
_PRIOR_WEIGHT = 3.0
"""How firmly a character keeps its guessed width when the page's own widths are fitted."""


def with_geometry(page: Page, sources: Iterable[Page | None]) -> Page:
    """The page with its lines paired with the print that an earlier version or a reading of it knows."""
    known = [(source.geometry, source.transcript.lines) for source in sources if source and source.geometry]
    if not known:
        return page
    geometry, lines = max(known, key=lambda one: one[0].is_read)
    return replace(page, geometry=paired(geometry, lines, page.transcript.lines))


def paired(geometry: Geometry, old: Sequence[str], new: Sequence[str]) -> Geometry:
    """The geometry of the lines `old`, for the lines `new`."""
    if tuple(old) == tuple(new):
        return geometry
    texts, printed = list(map(markup.plain, new)), geometry.printed()
    before = ["" if index is None else markup.plain(old[index]) for index, _ in printed]
    partners = pair_lines(texts, [line.length for _, line in printed], before if geometry.is_read else ())
    lines = [
        None if at is None else _with_runs_moved(printed[at][1], before[at], text)
        for text, at in zip(texts, partners, strict=True)
    ]
    line_of = {at: index for index, at in enumerate(partners) if at is not None}
    unpaired, following = [], 0
    for at, (_, line) in enumerate(printed):
        if at in line_of:
            following = line_of[at] + 1
        else:
            unpaired.append((following, replace(line, runs=())))
    return replace(geometry, lines=tuple(lines), unpaired=tuple(unpaired))


def pair_lines(
    texts: Sequence[str], lengths: Sequence[float], readings: Sequence[str] = ()
) -> list[int | None]:
    """For each text, the index of its printed line, or None. No printed line is given twice.

    `lengths` are those of the printed lines, in any unit. `readings` are what an engine read in them, if any.
    """
    if not texts or not lengths:
        return [None] * len(texts)
    likeness = None
    order = np.arange(len(lengths))
    if any(readings):
        likeness = cdist(texts, readings, scorer=Indel.normalized_similarity, dtype=np.float64)
        order = _in_order_of_text(likeness)
        likeness = likeness[:, order]
    printed = _in_full_lines(np.asarray(lengths, float)[order])
    counts, widths = _characters(texts)
    widths = widths / _full_line(counts @ widths)
    partners = _align(counts @ widths, printed, likeness)
    if likeness is None and len(texts) != len(lengths):
        partners = _align(counts @ _fitted(counts, widths, printed, partners), printed, likeness)
    return [None if at is None else int(order[at]) for at in partners]


def _full_line(lengths: Floats) -> float:
    return max(float(np.percentile(lengths, _FULL_LINE_PERCENTILE)), 1e-6)


def _in_full_lines(lengths: Floats) -> Floats:
    return lengths / _full_line(lengths)


def _characters(texts: Sequence[str]) -> tuple[Floats, Floats]:
    """How often each text has each of the page's characters, and a guess at the width of each."""
    column = {character: index for index, character in enumerate(dict.fromkeys("".join(texts)))}
    counts = [
        np.bincount(np.array([column[one] for one in text], int), minlength=len(column)) for text in texts
    ]
    return np.array(counts, float), np.array(list(map(_guessed_width, column)), float)


@lru_cache(maxsize=4096)
def _guessed_width(character: str) -> float:
    """In ems."""
    base = unicodedata.normalize("NFD", character)[0]
    category = unicodedata.category(base)
    if category in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(base) in "WF" or base in "mwMW—":
        return 0.9
    if base in "fijlrtI" or category[0] in "PZ" or category in ("Mc", "Lm", "No"):
        return 0.3
    return 0.7 if category == "Lu" else 0.5


def _fitted(counts: Floats, widths: Floats, printed: Floats, partners: Sequence[int | None]) -> Floats:
    """The widths that best explain the lengths of the paired print, by ridge regression."""
    rows = [row for row, at in enumerate(partners) if at is not None]
    known = counts[rows]
    misfit = printed[[at for at in partners if at is not None]] - known @ widths
    prior = _PRIOR_WEIGHT * max(counts.sum(axis=1).mean(), 1) * np.eye(len(rows))
    return np.asarray(widths + known.T @ np.linalg.solve(known @ known.T + prior, misfit))


def _in_order_of_text(likeness: Floats) -> NDArray[np.intp]:
    """The printed lines in the text's order, where a person has moved lines or whole columns."""
    rivals = [np.sort(np.pad(side, ((0, 0), (1, 0))))[:, -2] for side in (likeness, likeness.T)]
    is_sure = (likeness >= _SAME_LINE) & (likeness - np.maximum.outer(*rivals) >= _CLEAR_LEAD)
    text_of = np.where(is_sure.any(axis=0), is_sure.argmax(axis=0), -1)
    last_sure = np.maximum.accumulate(np.where(text_of >= 0, np.arange(len(text_of)), 0))
    return np.argsort(text_of[last_sure], kind="stable")


def _align(texts: Floats, printed: Floats, likeness: Floats | None) -> list[int | None]:
    """The cheapest pairing that keeps both orders, found as an edit distance is."""
    pair = np.minimum(np.abs(texts[:, None] - printed), _WORST_MISFIT)
    if likeness is not None:
        pair = (pair + _UNLIKE_TEXT) * (1 - likeness)
    text_alone = _TEXT_ALONE[0] + _TEXT_ALONE[1] * texts
    print_alone = np.tile(_PRINT_ALONE[0] + _PRINT_ALONE[1] * printed, (len(texts) + 1, 1))
    print_alone[:, [0, -1]] *= _LIKELY_ALONE
    if texts.sum() < _UNFINISHED * printed.sum():
        print_alone[-1] *= _LIKELY_ALONE
    passed = np.pad(print_alone.cumsum(axis=1), ((0, 0), (1, 0)))
    costs, steps = passed[0], []
    for row in range(len(texts)):
        alone, together = costs + text_alone[row], np.r_[np.inf, costs[:-1] + pair[row]]
        arrived = np.minimum(alone, together) - passed[row + 1]
        cheapest = np.minimum.accumulate(arrived)
        costs = cheapest + passed[row + 1]
        steps.append((arrived > cheapest, together <= alone))
    partners: list[int | None] = []
    at = len(printed)
    for passes_print, is_paired in reversed(steps):
        while passes_print[at]:
            at -= 1
        partners.append(at - 1 if is_paired[at] else None)
        at -= int(is_paired[at])
    return partners[::-1]


def _with_runs_moved(line: PrintedLine, old: str, new: str) -> PrintedLine:
    if not line.runs or old == new:
        return line
    blocks = Levenshtein.opcodes(old, new)

    def moved(offset: int) -> int:
        block = next((one for one in blocks if offset < one.src_end), None)
        if block is None or not offset:
            return len(new) if offset else 0
        return min(block.dest_start + offset - block.src_start, block.dest_end)

    runs: list[TypeRun] = [replace(run, start=moved(run.start), end=moved(run.end)) for run in line.runs]
    return replace(line, runs=tuple(run for run in runs if run.start < run.end))
