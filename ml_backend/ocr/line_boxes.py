"""A layout as the geometry of a page: the box and indent of each printed line, in pixels of the scan."""

from collections.abc import Sequence

import numpy as np

from dictionary.geometry import Geometry, PrintedLine
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.layout import Block, written_lines
from ml_backend.ocr.lines import Line
from ml_backend.ocr.pixels import dimensions
from ml_backend.ocr.survey import Survey

Pieces = Sequence[tuple[Line, Block]]
"""One of `written_lines`."""

_WIDEST_SPACE = 2
"""In letter sizes. What a gap has beyond this is not part of a line's length."""


def find_print(scan: Scan, settings: Settings) -> Geometry:
    """A page's printed lines, as the geometry of an empty transcript.

    Specks, a dark surround, and print that shows through from the back make no line.
    """
    return surveyed_print(Survey(scan, settings))


def surveyed_print(survey: Survey) -> Geometry:
    """`find_print` for a scan that has been surveyed already."""
    lines = [printed_line(line, survey.scale) for part in survey.layout.parts for line in written_lines(part)]
    return Geometry(*survey.size, (), tuple((0, line) for line in lines))


def geometry_of(scan: Scan, lines: Sequence[Pieces], layout_width: int | None = None) -> Geometry:
    """The geometry of the lines that an engine read. `layout_width` is its image's, if that was reduced."""
    width, height = dimensions(scan)
    scale = width / (layout_width or width)
    return Geometry(width, height, tuple(printed_line(line, scale) for line in lines), is_read=True)


def printed_line(pieces: Pieces, scale: float) -> PrintedLine:
    """The box and indent of one line. `scale` is the scan's pixels to one of the layout's."""
    line, block = pieces[0]
    phrases = [phrase.boxes for piece, _ in pieces for phrase in piece.phrases() or [piece]]
    x, y, width, height = np.concatenate([(one.x, one.y, one.width, one.height) for one in phrases], axis=1)
    starts, ends = np.sort(x - width / 2), np.sort(x + width / 2)
    gaps = np.maximum(starts[1:] - ends[:-1] - _WIDEST_SPACE * line.size, 0).sum()
    x, y = block.frame.in_image(x, y)
    edges = (x - width / 2).min(), (y - height / 2).min(), (x + width / 2).max(), (y + height / 2).max()
    left, top, right, bottom = (max(0, round(float(edge) * scale)) for edge in edges)
    indent = round(max(0.0, block.indent(phrases[0]) / line.size), 1)
    slope = round(block.frame.slope, 4) or 0.0
    return PrintedLine(left, top, right, bottom, indent, slope, gaps=round(float(gaps) * scale))
