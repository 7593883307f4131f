"""Telling the running head, the footnotes and the foot of a page from its body."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, Boxes, Grid, inked_rows, stretches
from ml_backend.ocr.gutters import CELLS, find_gutters

# Lengths are in letter sizes, or where it says so in lines: the distance from one line to the next.
_SHORTEST_COUNTED = 0.65
_SLIVER = (1.8, 0.45)  # the least height and the greatest width of a piece of an upright rule
_INKED_ROW = 0.3  # the share of a strip that a line covers
_TIGHTEST_PITCH = 1.1
_USUAL_PITCH = 2.5
_INITIAL_HEIGHT = 2.5
_RULED_HEAD_FILL = 0.8  # a head above a rule covers less of the page's width than this share
_WIDEST_PAGE_NUMBER = 4
_HEAD_FILL = 0.7  # and one with no rule less than this
_GAP_IF_OUT_OF_LINE = 1.15  # lines below a head that starts where no body line does
_GAP_IF_SCATTERED = 0.6  # lines below one of three such pieces, which cover under `_SCATTERED_FILL`
_SCATTERED_FILL = 0.35
_GAP_IF_CENTRED = 0.8  # lines, for a guide word over each of two columns, or a page number under one
_CLEAR_OF_A_MARGIN = 2
_GAP_IF_IN_LINE = 1.5  # lines
_WIDER_THAN_BETWEEN_ENTRIES = 1.25  # times
_USUAL_START = 0.12  # the least share of lines that start there
_DEEPEST_HEAD_RULE = 5  # lines below the top: room for a library's stamp and the running head
_MOST_ABOVE_A_RULE = 1.2  # of the page's width, for those two lines together
_HEAD_RULE_FILL = 0.6  # of the page's width
_FULL_LINE = 0.5  # of a column's width
_NOTE_RULE_LENGTH, _NOTE_RULE_HEIGHT = 4, 0.5
_NOTE_RULE_FILL, _NOTE_RULE_INDENT = 0.6, 0.1  # at most, of the column's width
_NOTES_SHARE = 0.35  # at most, of the column's height
_WIDEST_SPACE = 3  # a wider gap parts a row into pieces
_STRIP_WIDTH = 8  # of the strips in which the pitch is measured
_PITCH_PERCENTILE = 40  # of the steps between lines
_FEWEST_LINES = 5  # a shorter page has no head or foot
_ROWS_EXAMINED = 5  # from the top of the page, or from its bottom
_FEWEST_IN_A_HEAD = 3  # letters: fewer, if they are tall, are a section's initial


def body_limits(letters: Boxes, rules: Boxes, size: float) -> tuple[float, float]:
    """Where the body starts and ends. When in doubt a line stays in the body, where it gets its fields."""
    is_sliver = (letters.height > _SLIVER[0] * size) & (letters.width < _SLIVER[1] * size)
    letters = letters[(letters.height > _SHORTEST_COUNTED * size) & ~is_sliver]
    if not len(letters):
        return -np.inf, np.inf
    pitch = _pitch(_middles(letters, size).ink)
    top = max(_head_end(letters, rules.y, size, pitch), _head_rule(letters, rules, size, pitch))
    bottom = -_head_end(replace(letters, y=-letters.y), np.empty(0), size, pitch, is_foot=True)
    return (top, bottom) if top < bottom else (-np.inf, np.inf)


def notes_start(marks: Boxes, rules: Boxes, size: float) -> float | None:
    """Where a column's footnotes start: at its only short rule, if that lies low and alone at the margin."""
    if not len(letters := marks.letters(size)):
        return None
    dashes = marks[(marks.width > _NOTE_RULE_LENGTH * size) & (marks.height < _NOTE_RULE_HEIGHT * size)]
    found = {round(each.y[at]): each[np.array([at])] for each in (dashes, rules) for at in range(len(each))}
    if len(found) != 1:
        return None
    [(level, rule)], top, bottom = found.items(), letters.top.min(), letters.bottom.max()
    is_short = rule.span < _NOTE_RULE_FILL * letters.span
    is_at_margin = rule.left[0] - letters.left.min() < _NOTE_RULE_INDENT * letters.span
    is_alone = np.abs(letters.y - level).min() > size / 2
    is_low = 0 < bottom - level < _NOTES_SHARE * (bottom - top)
    return level if is_short and is_at_margin and is_alone and is_low else None


def _head_rule(letters: Boxes, rules: Boxes, size: float, pitch: float) -> float:
    """The level of a rule across the top of the page, if the line above it is scattered as a head is."""
    line = pitch * size / CELLS
    high = rules[rules.y < letters.top.min() + _DEEPEST_HEAD_RULE * line]
    if not len(high) or high.width.sum() < _HEAD_RULE_FILL * letters.span:
        return -np.inf
    level = float(high.y[high.width.argmax()])
    above = letters[letters.y < level]
    if not len(above) or above.width.sum() > _MOST_ABOVE_A_RULE * letters.span:
        return -np.inf
    last = above[above.y > above.y.max() - line / 2]
    return level if last.width.sum() < _SCATTERED_FILL * letters.span else -np.inf


def _middles(letters: Boxes, size: float) -> Grid:
    """A grid of the letters' middles. Unlike descenders and ascenders, those of two lines never meet."""
    return Grid(replace(letters, height=np.minimum(letters.height, size) / 2), size / CELLS)


def _pitch(ink: Array) -> float:
    """From one line to the next, in cells. It is measured in strips, as columns need not align."""
    steps = [
        np.diff([(start + end) / 2 for start, end in stretches(strip.mean(axis=1) > _INKED_ROW)])
        for strip in np.array_split(ink, max(1, ink.shape[1] // (_STRIP_WIDTH * CELLS)), axis=1)
    ]
    every = np.concatenate(steps)
    every = every[every > _TIGHTEST_PITCH * CELLS]
    return float(np.percentile(every, _PITCH_PERCENTILE)) if len(every) else _USUAL_PITCH * CELLS


def _head_end(letters: Boxes, rules: Array, size: float, pitch: float, *, is_foot: bool = False) -> float:
    """The level at which the running head ends; minus infinity if there is none. A foot comes upside down."""
    grid = _middles(letters, size)
    end, top, levels, has_stamp = -np.inf, 0, grid.row(letters.y), False
    if len(grid.ink) < _FEWEST_LINES * pitch:
        return end
    for (_, bottom), (following, after) in pairwise(stretches(inked_rows(grid.ink))[:_ROWS_EXAMINED]):
        row, own = inked_rows(grid.ink[top:bottom].T), letters[(top <= levels) & (levels < bottom)]
        if _tallest_piece(grid.ink[top:bottom]) > pitch + 1 or (
            len(own) < _FEWEST_IN_A_HEAD and own.height.max() > _INITIAL_HEIGHT * size
        ):
            break  # Several lines, or a section's initial.
        upper, lower = grid.top + bottom * grid.cell, grid.top + following * grid.cell
        ruled = ((upper < rules) & (rules < lower)).any() and row.mean() < _RULED_HEAD_FILL
        next_row = inked_rows(grid.ink[following:after].T)
        if has_stamp and not _is_scattered(row):
            break
        if ruled or _stands_apart(row, grid.ink[following:], following - bottom, pitch, is_foot):
            end, top = (upper + lower) / 2, following
            if own.span > _WIDEST_PAGE_NUMBER * size:
                if has_stamp or ruled or len(_pieces(row)) > 1:
                    break  # Beyond the running head there is at most a page number or a stamp.
                has_stamp = True
        elif not (top or is_foot) and _is_centred(row) and _is_scattered(next_row):
            top, has_stamp = following, True  # A stamp may lie close above the running head.
    return end


def _pieces(row: Array) -> list[tuple[int, int]]:
    """The start and end of each part of a row that a wide gap sets apart."""
    return stretches(row, bridge=_WIDEST_SPACE * CELLS)


def _tallest_piece(ink: Array) -> int:
    """The height in cells of a row's tallest piece. A head's pieces need not be level with each other."""
    pieces = _pieces(inked_rows(ink.T))
    return max(int(np.ptp(np.flatnonzero(inked_rows(ink[:, start:end])))) + 1 for start, end in pieces)


def _is_centred(row: Array) -> bool:
    return len(_pieces(row)) == 1 and not (row[:CELLS].any() or row[-CELLS:].any())


def _stands_apart(row: Array, body: Array, gap: int, pitch: float, is_foot: bool) -> bool:
    """Whether a row is a head or a foot, by where its pieces lie and the `gap` between it and the body."""
    pieces = _pieces(row)
    filled, lines = sum(end - start for start, end in pieces) / len(row), (gap + CELLS) / pitch
    usual, gutters = _usual_starts(body), find_gutters(body)
    unusual = sum(not usual[start] for start, _ in pieces)
    crosses = any(start < left and right < end for start, end in pieces for left, right in gutters)
    if filled > _HEAD_FILL:  # Only a stamp or a title runs across the columns on its own.
        return len(pieces) == 1 and crosses and lines > (_GAP_IF_OUT_OF_LINE if unusual else _GAP_IF_IN_LINE)
    in_one_column = gutters and not any(
        pieces[0][0] < left < right < pieces[-1][1] for left, right in gutters
    )
    fills_column = in_one_column and filled * (len(gutters) + 1) > _FULL_LINE
    (first, _), (_, last) = pieces[0], pieces[-1]
    is_clear = gap > 1 and lines > _GAP_IF_CENTRED
    is_number = last - first <= _WIDEST_PAGE_NUMBER * CELLS
    if (
        is_foot
        and is_number
        and is_clear
        and not usual[max(0, first - _CLEAR_OF_A_MARGIN * CELLS) : last].any()
    ):
        return True
    if unusual and not fills_column:
        # Every start is unusual in a column of a few lines, or after a very wide space.
        is_next_line = gap + CELLS / 2 <= pitch
        if unusual > 1 and _is_scattered(row) and not (is_foot and is_next_line):
            if unusual > 2:
                return lines > _GAP_IF_SCATTERED
            return is_clear if len(pieces) == 2 else lines > _GAP_IF_OUT_OF_LINE
        return lines > _GAP_IF_OUT_OF_LINE and not is_next_line
    # It lies where a body line would, so only a gap wider than those between entries sets it apart.
    gaps = sorted(end - start for start, end in stretches(~inked_rows(body)))
    return lines > _GAP_IF_IN_LINE and gap > _WIDER_THAN_BETWEEN_ENTRIES * (gaps[-2] if len(gaps) > 1 else 0)


def _is_scattered(row: Array) -> bool:
    """Whether a row has a few short pieces far apart, as guide words and a page number are."""
    return len(_pieces(row)) > 1 and row.mean() < _SCATTERED_FILL


def _usual_starts(body: Array) -> Array:
    """Where many lines start: at a column's margin, or at its indent."""
    reach = CELLS + 1
    near = cv2.dilate(body, np.ones((1, reach), np.uint8), anchor=(reach - 1, 0))
    starts = (body > np.pad(near, ((0, 0), (1, 0)))[:, :-1]).sum(axis=0)
    return np.asarray(np.convolve(starts, np.ones(5))[2:-2] > _USUAL_START * inked_rows(body).sum())
