"""A scan cut into the line images that a recogniser reads or learns from."""

from dataclasses import replace
from typing import NamedTuple

from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.book.images import usual_spread
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.layout import Block, find_layout, written_lines
from ml_backend.ocr.line_boxes import Pieces
from ml_backend.ocr.marks import Marks, find_marks
from ml_backend.ocr.pixels import darkness, decode
from ml_backend.ocr.strips import Strip, cut_strip

MOST_PIXELS = 20_000_000
"""A larger image is read at half its resolution."""


class CutLine(NamedTuple):
    """The print of one line of the transcript."""

    pieces: Pieces
    strips: list[Strip]
    """In reading order. There are several where wide gaps part the line."""
    part: int
    """Its place in `Layout.parts`: the header, a column or the footer."""


class CutPage(NamedTuple):
    marks: Marks
    lines: list[CutLine]
    parts: int
    blocks: list[Block]
    grey: Array
    """The image that the marks were found in."""


def cut_page(scan: Scan, settings: Settings) -> CutPage:
    marks = find_marks(darkness(grey := decode(scan, MOST_PIXELS)))
    parts = find_layout(marks.boxes, marks.rules, marks.size, marks.dark.shape, settings).parts
    lines = [
        CutLine(pieces, _strips(marks, pieces), number)
        for number, part in enumerate(parts)
        for pieces in written_lines(part)
    ]
    spread = usual_spread(strip.dark for line in lines for strip in line.strips)
    for line in lines:
        line.strips[:] = [replace(strip, page_spread=spread) for strip in line.strips]
    return CutPage(marks, lines, len(parts), [block for part in parts for block in part], grey)


def _strips(marks: Marks, pieces: Pieces) -> list[Strip]:
    return [
        cut_strip(marks, phrase, block.frame)
        for line, block in pieces
        for phrase in line.phrases()[:: block.frame.direction]
    ]
