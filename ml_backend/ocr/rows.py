"""A page read by rows: each row's cells follow one another, and a line breaks only where a cell wraps."""

from dataclasses import replace

import numpy as np

from ml_backend.ocr.boxes import Boxes, Grid, groups
from ml_backend.ocr.gutters import CELLS, find_gutters
from ml_backend.ocr.lines import Line

# Lengths are in letter sizes.
_NEXT_ROW = 1.6  # from the middle of one line to the next
_LEAST_INDENT = 0.7


def by_rows(lines: list[Line], letters: Boxes, size: float) -> list[Line]:
    if not lines:
        return lines
    grid = Grid(letters, size / CELLS)
    starts = [grid.left + right * grid.cell for _, right in find_gutters(grid.ink)]
    rows: list[dict[int, list[Line]]] = []
    for line in lines:
        # A speck in an empty cell would pass for a wrapped line, and break the row there.
        cells = {index: cell for index, cell in _cells(line, starts).items() if cell.phrases()}
        if not cells:
            continue
        if not rows or _starts_row(cells, rows[-1]):
            rows.append({})
        for index, cell in cells.items():
            rows[-1].setdefault(index, []).append(cell)
    return [
        replace(part, continues=bool(position and not wrapped))
        for row in rows
        for position, index in enumerate(sorted(row))
        for wrapped, part in enumerate(row[index])
    ]


def _cells(line: Line, starts: list[float]) -> dict[int, Line]:
    """A line's cells, by their place in the table. Text that crosses a gutter stays in its first cell."""
    boxes = line.boxes
    _, first, parts = np.unique(line.parted(1), return_index=True, return_inverse=True)
    of_box = np.searchsorted(starts, boxes.left[first] + line.size)[parts]
    return {int(of_box[members[0]]): replace(line, boxes=boxes[members]) for members in groups(of_box)}


def _starts_row(cells: dict[int, Line], row: dict[int, list[Line]]) -> bool:
    """Whether a line starts a new row.

    It carries the row on if it leaves the first cell empty, or indents it and does not fill the rest.
    """
    if not cells.keys() & row.keys():
        # Cells that are centred on each other's lines are less than a line apart.
        line, above = next(iter(cells.values())), next(iter(row.values()))[-1]
        return 0 in cells and bool(np.median(line.boxes.y) - np.median(above.boxes.y) > _NEXT_ROW * line.size)
    if 0 not in cells:
        # With every other cell filled anew, it is a row that shares the headword above it.
        return len(cells) > 1 and all(
            index in row and not _is_indented(cell, row[index][0]) for index, cell in cells.items()
        )
    return 0 not in row or len(cells) >= len(row) or not _is_indented(cells[0], row[0][0])


def _is_indented(cell: Line, above: Line) -> bool:
    return bool(cell.boxes.left.min() > above.boxes.left.min() + _LEAST_INDENT * cell.size)
