"""Holes and torn edges that leave no mark but blank paper. Lengths are in letter sizes.

Tables, indents and short lines leave blank paper too. A tear runs through several lines, lines up with
nothing, and cuts letters into shapes that the page has nowhere else. Evidence is added up as log odds.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, Boxes
from ml_backend.ocr.damage.places import Damage
from ml_backend.ocr.layout import Block
from ml_backend.ocr.marks import Marks

FEWEST_LINES = 4
"""Of a block in which tears are looked for."""
FEWEST_LETTERS = 3
"""Of a line with a hole. One with fewer is dirt, or part of a figure."""
NARROWEST_HOLE = 2.0
MOST_HOLES = 14
"""A block with more is a table."""
WIDER_THAN_A_SPACE = 2.5
"""Times the line's wider spaces."""
DEEPEST_INDENT = 1.0
"""A line that starts further in than this, and where few others do, has lost its start."""
IN_LINE = 0.4
COMMON = 3
"""So many lines that start at one place make it a margin or a tab."""
STEEPEST = 8
"""How far a torn edge moves from one line to the next, at most."""
CUT = 0.65
"""The share of the letters at a torn edge that it cuts."""
TWIN_SIZE, TWIN_DIFFERENCE, TWIN_PIXELS = 0.08, 0.1, 12
"""Two marks are the same letter if their sides differ by this, and their darkness by this on such a grid."""
LARGEST_STOP = 0.4
"""So small a mark at the end of a line is a stop, whatever its shape."""
RAREST_STRANGER = 0.04
SAMPLED = 60
HOLE_ODDS, START_ODDS, END_ODDS = 3.2, 2.2, 2.0
"""The most that each line adds: where the block's other lines have no such void."""
TABBED = 0.3
"""The share of that which is left where the edges line up, as in a table."""
FULL_LINES = 80
"""The percentile of line ends that is the margin. A speck beyond it may end a line."""
BLANK = 0.04
"""The most ink in a hole. Where there is more, the letters only hang from another line."""
UNBROKEN_END = 0.5
"""A line whose last mark is lower than this ends in a stop or a hyphen, and so is whole."""
CERTAIN = 6.0
"""The log odds at which blank paper is taken for a tear."""


class _Void(NamedTuple):
    """Blank paper in one line, in the block's frame, with the ids of the marks beside it."""

    row: int
    left: float
    right: float
    beside: tuple[int, ...]


def _placed(void: _Void, block: Block) -> Damage:
    """The void as damage, in the image's pixels."""
    line = block.lines[void.row]
    x, y = block.frame.in_image(np.array([void.left, void.right]), np.full(2, np.median(line.boxes.y)))
    return Damage(line, float(x.min()), float(x.max()), float(y.mean()))


class Tears:
    def __init__(self, marks: Marks) -> None:
        self._marks, self._size = marks, marks.size

    def within(self, block: Block) -> Iterator[Damage]:
        if len(block.lines) < FEWEST_LINES:
            return
        lines = [line.boxes for line in block.lines]
        holes = [hole for hole in self._holes(lines) if self._is_blank(hole, block)]
        ends, short_lines = self._ends(lines)
        for voids, chances, most, edge in (
            (holes if len(holes) < MOST_HOLES else [], len(lines), HOLE_ODDS, "right"),
            (self._starts(block), len(lines), START_ODDS, "right"),
            (ends, short_lines, END_ODDS, "left"),
        ):
            for chain in self._chains(voids, edge):
                elsewhere = (len(voids) - len(chain) + 0.5) / (max(0, chances - len(chain)) + 1)
                odds = min(most, -math.log(elsewhere))
                for void in self._torn(chain, odds, edge):
                    yield _placed(void, block)

    def _is_blank(self, void: _Void, block: Block) -> bool:
        _, left, right, middle, _ = _placed(void, block)
        rows = slice(max(0, int(middle - self._size / 3)), int(middle + self._size / 3) + 1)
        ink = self._marks.dark[rows, max(0, int(left)) : int(right)] > self._marks.threshold
        return bool(ink.sum() <= BLANK * ink.size)

    def _holes(self, lines: list[Boxes]) -> list[_Void]:
        found = []
        for row, boxes in enumerate(lines):
            if len(boxes.letters(self._size)) < FEWEST_LETTERS:
                continue
            ends = np.maximum.accumulate(boxes.right)[:-1]
            gaps = boxes.left[1:] - ends
            for at in np.flatnonzero(gaps > NARROWEST_HOLE * self._size).tolist():
                if gaps[at] > WIDER_THAN_A_SPACE * np.sort(np.r_[0, 0, gaps])[-3]:
                    found.append(_Void(row, ends[at], boxes.left[at + 1], tuple(boxes.ids[at : at + 2])))
        return found

    def _starts(self, block: Block) -> list[_Void]:
        """Centred lines start anywhere too, but their middles line up."""
        lines, reach = [line.boxes for line in block.lines], IN_LINE * self._size
        starts = np.array([block.indent(boxes) for boxes in lines])
        middles = starts + [boxes.span / 2 for boxes in lines]
        is_centred = np.abs(np.diff(middles)) < reach
        is_odd = (np.abs(starts[:, None] - starts) < reach).sum(axis=1) < COMMON
        is_odd &= ~(np.r_[False, is_centred] | np.r_[is_centred, False])
        return [
            _Void(row, lines[row].left.min() - starts[row], lines[row].left.min(), (lines[row].ids[0],))
            for row in np.flatnonzero(is_odd & (starts > DEEPEST_INDENT * self._size)).tolist()
        ]

    def _ends(self, lines: list[Boxes]) -> tuple[list[_Void], int]:
        """Those of short lines that end in a letter, and how many short lines there are."""
        margin = float(np.percentile([boxes.right.max() for boxes in lines], FULL_LINES))
        last = [(row, boxes, int(boxes.right.argmax())) for row, boxes in enumerate(lines)]
        short = [
            (row, boxes, at)
            for row, boxes, at in last
            if boxes.right[at] < margin - DEEPEST_INDENT * self._size
        ]
        return [
            _Void(row, boxes.right[at], margin, (boxes.ids[at],))
            for row, boxes, at in short
            if boxes.height[at] > UNBROKEN_END * self._size
            or (
                max(boxes.width[at], boxes.height[at]) > LARGEST_STOP * self._size
                and self._is_a_stranger(boxes.ids[at])
            )
        ], len(short)

    def _chains(self, voids: list[_Void], edge: str) -> list[list[_Void]]:
        """Voids that lie under one another in lines that follow one another."""
        chains: list[list[_Void]] = []
        for void in voids:
            above = (
                chain
                for chain in chains
                if chain[-1].row == void.row - 1
                and max(chain[-1].left, void.left) < min(chain[-1].right, void.right)
                and abs(getattr(chain[-1], edge) - getattr(void, edge)) < STEEPEST * self._size
            )
            if chain := next(above, None):
                chain.append(void)
            else:
                chains.append([void])
        return chains

    def _torn(self, chain: list[_Void], odds: float, edge: str) -> list[_Void]:
        """The stretch of a chain that has the most evidence, if that is enough."""
        if sum(len(void.beside) for void in chain) < 2:
            return []
        edges = [getattr(void, edge) for void in chain]
        in_line = [abs(one - other) < IN_LINE * self._size / 2 for one, other in pairwise(edges)]
        odds *= TABBED if sum(in_line) > len(in_line) / 2 else 1
        evidence = [odds + sum(map(self._odds_of_a_cut, void.beside)) for void in chain]
        totals = np.r_[0, np.cumsum(evidence)]
        gains = np.triu(totals - totals[:, None])
        start, end = np.unravel_index(gains.argmax(), gains.shape)
        return chain[start:end] if gains[start, end] > CERTAIN else []

    def _odds_of_a_cut(self, mark: int) -> float:
        usual = self._strangers
        return math.log(CUT / usual if self._is_a_stranger(mark) else (1 - CUT) / (1 - usual))

    @cached_property
    def _strangers(self) -> float:
        """The share of the page's marks that have no twin. In worn print it is so high that none tells."""
        ids = self._marks.boxes.ids
        share = np.mean([self._is_a_stranger(mark) for mark in ids[:: max(1, len(ids) // SAMPLED)]])
        return float(np.clip(share, RAREST_STRANGER, CUT))

    def _is_a_stranger(self, mark: int) -> bool:
        boxes, slack = self._marks.boxes, 1 + TWIN_SIZE * self._size
        at = int(np.searchsorted(boxes.ids, mark))
        apart = np.maximum(np.abs(boxes.width - boxes.width[at]), np.abs(boxes.height - boxes.height[at]))
        alike = np.flatnonzero(apart <= slack)
        own, nearest = self._picture(at), alike[np.argsort(apart[alike], kind="stable")][:SAMPLED]
        others = (self._picture(other) for other in nearest.tolist() if other != at)
        return not any(
            cv2.norm(own, other, cv2.NORM_L1) < 255 * TWIN_DIFFERENCE * own.size for other in others
        )

    def _picture(self, at: int) -> Array:
        boxes = self._marks.boxes
        window = np.s_[int(boxes.top[at]) : int(boxes.bottom[at]), int(boxes.left[at]) : int(boxes.right[at])]
        return cv2.resize(self._marks.dark[window], (TWIN_PIXELS,) * 2, interpolation=cv2.INTER_AREA)
