"""Moving spans from a text onto its corrected version."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel, Levenshtein

from dictionary.page import Span

_TOKEN = regex.compile(r"(?:(?!\p{Han})[\p{L}\p{M}\p{N}])+|\X")
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_SEPARATOR = regex.compile(r"[\s,;:/\p{Ps}\p{Pe}]")
_MOST_STRAY_LINES = 300


class _Move(NamedTuple):
    """Old characters `start` to `end` became new characters `new_start` to `new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int


def carry(spans: Iterable[Span], old_text: str, new_text: str) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """All spans on the new text, and those of them whose text the edit changed.

    Ids and values are kept. A span whose text is gone is absent. Lines that moved take their spans along.
    """
    spans = tuple(spans)
    if old_text == new_text:
        return spans, ()
    moves = _moves(old_text, new_text)
    starts, ends = [move.start for move in moves], [move.end for move in moves]
    kept: list[tuple[Span, int, int]] = []
    for span in spans:
        reached = moves[bisect_right(ends, span.start) : bisect_left(starts, span.end)]
        pieces = [_within(span, move) for move in reached]
        start, end = _hull([piece for piece in pieces if new_text[slice(*piece)].strip()], moves)
        kept += [(span, start, end)] if start < end else []
    edges = _Edges(old_text, new_text, moves, [(start, end) for _, start, end in kept])
    carried, touched = [], []
    for span, start, end in kept:
        start, end = edges.widened(span.start - 1, start - 1, -1) + 1, edges.widened(span.end, end, 1)
        carried.append(replace(span, start=start, end=end))
        if old_text[span.start : span.end].split() != new_text[start:end].split():
            touched.append(carried[-1])
    return tuple(carried), tuple(touched)


class _Edges:
    """What an edit attached to the edge of a word belongs to the span that held that edge."""

    def __init__(self, old: str, new: str, moves: list[_Move], spans: list[tuple[int, int]]) -> None:
        self._old, self._new = old, new
        self._survivors = {at for move in moves for at in range(move.new_start, move.new_end)}
        self._taken = {at for start, end in spans for at in range(start, end)}
        self._widened: dict[tuple[int, int], int] = {}

    def widened(self, old_neighbour: int, neighbour: int, step: int) -> int:
        """The first offset, going outwards, that stays outside. Spans that share an edge get the same."""
        if (neighbour, step) not in self._widened:
            was_in_word = old_neighbour >= 0 and _LETTER.match(self._old, old_neighbour)
            at = neighbour
            while 0 <= at < len(self._new) and at not in self._taken and not _SEPARATOR.match(self._new, at):
                if at in self._survivors and (was_in_word or not _LETTER.match(self._new, at)):
                    break
                self._taken.add(at)
                at += step
            self._widened[neighbour, step] = at
        return self._widened[neighbour, step]


def _within(span: Span, move: _Move) -> tuple[int, int]:
    """Where the part of a span that lies in a move went."""
    length, new_length = move.end - move.start, move.new_end - move.new_start
    start, end = max(span.start, move.start) - move.start, min(span.end, move.end) - move.start
    return move.new_start + start * new_length // length, move.new_start + end * new_length // length


def _hull(pieces: list[tuple[int, int]], moves: list[_Move]) -> tuple[int, int]:
    """From the first piece to the last. If moved lines tore the span apart, its longest part."""
    parts: list[tuple[int, int]] = []
    for start, end in pieces:
        last = parts[-1][1] if parts else end
        if start >= last and (
            start - last < 3 or not any(last < m.new_start < m.new_end < start for m in moves)
        ):
            parts[-1] = parts[-1][0], end
        else:
            parts.append((start, end))
    return max(parts, key=lambda part: part[1] - part[0], default=(0, 0))


def _moves(old: str, new: str) -> list[_Move]:
    """Lines that both texts have once are paired wherever they are; what lies between them is aligned."""
    old_lines, new_lines = _unique_lines(old), _unique_lines(new)
    shared = [
        _Move(at, at + len(line), new_lines[line], new_lines[line] + len(line))
        for line, at in old_lines.items()
        if line in new_lines
    ]
    first, last = _Move(0, 0, 0, 0), _Move(len(old), len(old), len(new), len(new))
    in_new = [first, *sorted(shared, key=lambda move: move.new_start), last]
    rank = {move: index for index, move in enumerate(in_new)}
    moves, used = list(shared), set()
    for before, after in zip([first, *shared], [*shared, last], strict=True):
        # The old text between two lines now follows the first of them, or else precedes the second.
        gaps = [index for index in (rank[before], rank[after] - 1) if index not in used and index >= 0]
        stretches = {
            index: (in_new[index].new_end, in_new[index + 1].new_start)
            for index in gaps
            if index + 1 < len(in_new)
        }
        between = old[before.end : after.start]
        if between.strip() and stretches:
            best = max(
                stretches,
                key=lambda index: Indel.normalized_similarity(between, new[slice(*stretches[index])]),
            )
            used.add(best)
            moves += _aligned(between, new[slice(*stretches[best])], before.end, stretches[best][0])
    return sorted(moves + _strays(old, new, moves))


def _strays(old: str, new: str, moves: list[_Move]) -> list[_Move]:
    """Lines that were both moved and edited."""
    gone = _unreached(old, {at for move in moves for at in range(move.start, move.end)})
    come = _unreached(new, {at for move in moves for at in range(move.new_start, move.new_end)})
    found = []
    for at, line in gone.items():
        if best := process.extractOne(line, come, scorer=fuzz.ratio, score_cutoff=75):
            found += _aligned(line, come.pop(best[2]), at, best[2])
    return found


def _unreached(text: str, reached: set[int]) -> dict[int, str]:
    lines = (line for line in regex.finditer(r"[^\n]+", text) if reached.isdisjoint(range(*line.span())))
    return {line.start(): line[0] for line in islice(lines, _MOST_STRAY_LINES)}


def _unique_lines(text: str) -> dict[str, int]:
    found: dict[str, int | None] = {}
    for line in regex.finditer(r"[^\n]+", text):
        found[line[0]] = None if line[0] in found else line.start()
    return {line: at for line, at in found.items() if at is not None}


def _aligned(old: str, new: str, at: int, new_at: int) -> list[_Move]:
    """Word by word, and letter by letter only among changed words, so that chance matches pair nothing."""
    old_tokens, new_tokens = (_TOKEN.findall(text.replace("\n", " ")) for text in (old, new))
    moves = []
    changed, changed_to = "", ""
    for step in [*Indel.opcodes(old_tokens, new_tokens), None]:
        if step is not None and step.tag != "equal":
            changed += "".join(old_tokens[step.src_start : step.src_end])
            changed_to += "".join(new_tokens[step.dest_start : step.dest_end])
            continue
        moves += _respelled(changed, changed_to, at, new_at)
        at, new_at = at + len(changed), new_at + len(changed_to)
        changed, changed_to = "", ""
        if step is not None:
            length = sum(map(len, old_tokens[step.src_start : step.src_end]))
            moves.append(_Move(at, at + length, new_at, new_at + length))
            at, new_at = at + length, new_at + length
    return moves


def _respelled(old: str, new: str, at: int, new_at: int) -> list[_Move]:
    if not old or not new:
        return []
    if len(old.split()) == len(new.split()) == 1 and not Indel.similarity(old, new):
        return [_Move(at, at + len(old), new_at, new_at + len(new))]
    return [
        _Move(at + step.src_start, at + step.src_end, new_at + step.dest_start, new_at + step.dest_end)
        for step in Levenshtein.opcodes(old, new)
        if step.tag in ("equal", "replace")
    ]
