"""A page's header, columns and footer, and the lines of each."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from dictionary.settings import Order, Settings
from ml_backend.ocr.boxes import Boxes, Grid, stretches
from ml_backend.ocr.columns import Area, find_columns, last_columns
from ml_backend.ocr.edges import without_edges
from ml_backend.ocr.gutters import CELLS, find_gutters
from ml_backend.ocr.lines import Line, find_lines
from ml_backend.ocr.margins import body_limits, notes_start
from ml_backend.ocr.rows import by_rows
from ml_backend.ocr.skew import Frame, find_frame

_SAME_INDENT = 0.7
_NEARBY_LINES = 30
"""In letter sizes: lines this near that start within `_SAME_INDENT` of each other show how a margin runs."""

_SPREAD_SHAPE = 1.1  # an open book is at least this much wider than high
_SHORTEST_SPREAD = 40  # in letter sizes
_FOLD_INK = 0.08  # of the ink of a column
_FOLD_OFF_CENTRE = 0.06  # of the image's width
_NARROWEST_FOLD = 4  # in letter sizes
_LONGEST_HEADING = 3  # lines across the page that still belong to the next column
_FEWEST_IN_A_SPREAD = 50  # letters
_COLUMN_INK_PERCENTILE = 75  # of the ink across the image: that of a column
_MARGIN_PERCENTILE = 5  # of the lines' starts: a few may stand out beyond the margin


@dataclass(frozen=True)
class Block:
    """Lines that follow one another. Their boxes are in the frame's coordinates."""

    lines: list[Line]
    area: Area
    frame: Frame
    leaf: tuple[float, float]
    """Where its book page starts and ends across the image."""

    def indent(self, boxes: Boxes) -> float:
        """How far from the block's margin these boxes of one line start."""
        margin, drift = self._margin
        return float(boxes.left.min() - margin - drift * boxes.y.mean())

    @cached_property
    def _margin(self) -> tuple[float, float]:
        """Where it crosses the top of the frame, and how it drifts for each pixel down."""
        starts, levels = np.array([(line.boxes.left.min(), line.boxes.y.mean()) for line in self.lines]).T
        across, down = starts[:, None] - starts, levels[:, None] - levels
        size = self.lines[0].size
        alike = (np.abs(across) < _SAME_INDENT * size) & (down > size) & (down < _NEARBY_LINES * size)
        drift = float(np.median(across[alike] / down[alike])) if alike.sum() > len(starts) else 0.0
        return float(np.percentile(starts - drift * levels, _MARGIN_PERCENTILE)), drift


@dataclass
class Layout:
    header: list[Block] = field(default_factory=list)
    columns: list[list[Block]] = field(default_factory=list)
    footer: list[Block] = field(default_factory=list)

    @property
    def parts(self) -> list[list[Block]]:
        return [self.header, *self.columns, self.footer]


def find_layout(
    boxes: Boxes,
    rules: Boxes,
    size: float,
    shape: tuple[int, ...],
    settings: Settings,
    *,
    exact: bool = False,
) -> Layout:
    """Sorts a page's boxes into header, columns and footer, and into lines.

    `shape` is the image's height and width. `exact` boxes hold a PDF's words: level, and never dirt.
    """
    layout, direction = Layout(), -1 if settings.right_to_left else 1
    for leaf in _leaves(boxes.letters(size), size, shape, settings)[::direction]:
        own, own_rules = (each[(leaf[0] <= each.x) & (each.x < leaf[1])] for each in (boxes, rules))
        frame = Frame(direction=direction) if exact else find_frame(own.letters(size), size, direction)
        own, own_rules = frame.straighten(own), frame.straighten(own_rules)
        own = own if exact else without_edges(own, size, frame, shape)
        letters = own.letters(size)
        top, bottom = body_limits(letters, own_rules, size)
        body = [Area(top=top, bottom=bottom)]
        if settings.order is Order.COLUMNS:
            body = (exact and last_columns(letters, size, top, bottom)) or find_columns(
                letters, size, top, bottom
            )
        body, notes = _without_notes(body, own, own_rules, size)
        [header], blocks, footer = (
            [Block(find_lines(own[area.holds(own)], size, exact=exact), area, frame, leaf) for area in areas]
            for areas in ([Area(bottom=top)], body, [*notes, Area(top=bottom)])
        )
        if settings.order is Order.ROWS:
            blocks = [
                replace(blocks[0], lines=by_rows(blocks[0].lines, letters[body[0].holds(letters)], size))
            ]
        layout.header.append(header)
        layout.columns += _columns(blocks)
        layout.footer += footer
    return layout


def written_lines(part: list[Block]) -> list[list[tuple[Line, Block]]]:
    """The pieces of each line of the transcript. Only a page read by rows has more than one to a line."""
    lines: list[list[tuple[Line, Block]]] = []
    for block in part:
        for line in block.lines:
            if not line.continues:
                lines.append([])
            lines[-1].append((line, block))
    return lines


def _leaves(
    letters: Boxes, size: float, shape: tuple[int, ...], settings: Settings
) -> list[tuple[float, float]]:
    """The left and right edge of each book page in the image: two for an open book, and else one."""
    height, width = shape
    whole = [(-np.inf, np.inf)]
    if (
        width < _SPREAD_SHAPE * height
        or height < _SHORTEST_SPREAD * size
        or len(letters) < _FEWEST_IN_A_SPREAD
    ):
        return whole
    grid = Grid(letters, size / CELLS)
    cover = grid.ink.sum(axis=0, dtype=float)
    centre = (width / 2 - grid.left) / grid.cell
    is_blank = cover < _FOLD_INK * np.percentile(cover, _COLUMN_INK_PERCENTILE)
    gaps = [
        (end - start, start, end)
        for start, end in stretches(is_blank, bridge=2 * CELLS)
        if start - _FOLD_OFF_CENTRE * width / grid.cell < centre < end + _FOLD_OFF_CENTRE * width / grid.cell
    ]
    gap, start, end = max(gaps, default=(0, 0, 0))
    if gap < _NARROWEST_FOLD * CELLS or not start or end == len(cover):
        return whole
    if settings.order is Order.ROWS:
        # The two halves of one wide table must stay together.
        frame = find_frame(letters, size, 1)
        middle = grid.left + (start + end) / 2 * grid.cell
        halves = (frame.straighten(letters[side]) for side in (letters.x < middle, letters.x >= middle))
        if not all(find_gutters(Grid(half, size / CELLS).ink) for half in halves):
            return whole
    fold = grid.left + (start + end) / 2 * grid.cell
    return [(-np.inf, fold), (fold, np.inf)]


def _without_notes(
    body: list[Area], marks: Boxes, rules: Boxes, size: float
) -> tuple[list[Area], list[Area]]:
    """The body's areas, and the footnotes cut from the lowest. They would break an entry that runs on."""
    kept, notes = [], []
    for area in body:
        start = notes_start(marks[area.holds(marks)], rules[area.holds(rules)], size)
        if start is None or area.bottom != body[-1].bottom:
            kept.append(area)
        else:
            kept.append(replace(area, bottom=start))
            notes.append(replace(area, top=start))
    return kept, notes


def _columns(blocks: list[Block]) -> list[list[Block]]:
    """Groups blocks into columns. A heading across the page joins the next, a last line the one before."""
    columns: list[list[Block]] = []
    waiting: list[Block] = []
    for block in blocks:
        waiting.append(block)
        if len(block.lines) > (_LONGEST_HEADING if block.area.spans_page else 0):
            columns.append(waiting)
            waiting = []
    if columns:
        columns[-1] += waiting
    elif any(block.lines for block in waiting):
        columns.append(waiting)
    return columns
