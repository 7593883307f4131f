"""What an LLM is shown of a scan: the print without its margins, whole or column by column.

A model spends a fixed number of tokens on an image, so every bit of blank paper makes the letters smaller.
Lengths are in letter sizes unless said.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from converters.scans.encoding import encode
from dictionary.errors import HeadwordError
from dictionary.scan import Scan, column_id
from ml_backend.ocr.boxes import Array, Boxes, stretches
from ml_backend.ocr.dirt import FAINTEST
from ml_backend.ocr.layout import Block, Layout
from ml_backend.ocr.marks import Marks, find_marks
from ml_backend.ocr.pixels import dimensions
from ml_backend.ocr.survey import ReducedScan, Survey

SEEN_PIXELS = 2_300_000
"""What most hosted models take in of one image: 2,240 patches of 32 by 32."""
LEAST_PITCH, LEAST_LETTER = 32, 12.5
"""Pixels from line to line, and of a letter's height, at that size. With fewer, accents run together."""
BORDER = 2
"""The paper that is left around the print."""
WORTH_CUTTING = 0.9
"""A scan whose print fills more than this share is sent as it is."""
WIDEST_GAP = 3
"""Wider gaps in a running head are closed, so that it fits above one column."""

Window = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the scan."""


def without_margins(scan: Scan) -> Scan:
    """The scan cut to its print. It stays whole if it has little margin or no print, or is damaged."""
    with suppress(HeadwordError):
        cutter = _Cutter(ReducedScan(scan))
        if len(cutter.print):
            left, top, right, bottom = window = cutter.around(cutter.print)
            if (right - left) * (bottom - top) < WORTH_CUTTING * math.prod(dimensions(scan)):
                return _like(scan, scan.id, _opened(scan).crop(window))
    return scan


def column_scans(survey: Survey, *, if_dense: bool = False) -> list[Scan]:
    """One image per column, in reading order. The first also shows the header, and the last the footer.

    Empty for a page of one column and, with `if_dense`, for one whose letters are large enough as it is.
    """
    scan, layout = survey.scan, survey.layout
    if len(layout.columns) < 2 or (if_dense and not _is_dense(layout, survey.marks)):
        return []
    parts = [list(column) for column in layout.columns]
    for block in layout.header:
        ([part for part in parts if part[0].leaf == block.leaf] or parts)[0].insert(0, block)
    for block in layout.footer:
        ([part for part in parts if part[0].leaf == block.leaf] or parts)[-1].append(block)
    image, margins = _opened(scan), {id(block) for block in (*layout.header, *layout.footer)}
    cutter, columns = _Cutter(survey), []
    for number, blocks in enumerate(parts, 1):
        cuts = [cutter.cut(image, block, closing_gaps=id(block) in margins) for block in blocks]
        column = _stacked([cut for cut in cuts if cut], survey.settings.right_to_left)
        columns.append(_like(scan, column_id(scan.id, number), column))
    return columns


class _Cutter:
    """Cuts a scan around its print."""

    def __init__(self, reduced: ReducedScan) -> None:
        self.marks, self._size, self._scale = reduced.marks, reduced.size, reduced.scale
        # Layout passes over pale print beside black, but a model can read it, so it must not be cut off.
        pale = find_marks(np.minimum(self.marks.dark, 2 * FAINTEST)).boxes
        own = self.marks.boxes
        self.print = Boxes.of(
            *(np.r_[getattr(own, side), getattr(pale, side)] for side in ("left", "top", "width", "height"))
        )

    def around(self, boxes: Boxes) -> Window:
        border = BORDER * self.marks.size
        edges = np.array([boxes.left.min(), boxes.top.min(), boxes.right.max(), boxes.bottom.max()])
        edges = (edges + np.array([-border, -border, border, border])) * self._scale
        left, top, right, bottom = edges.clip(0, self._size * 2).astype(int).tolist()
        return left, top, right, bottom

    def cut(self, image: Image.Image, block: Block, *, closing_gaps: bool) -> Image.Image | None:
        """A block's print alone. Whatever else a skewed block's box would show is white."""
        is_own = block.area.holds(block.frame.straighten(self.print))
        own = self.print[is_own & (block.leaf[0] <= self.print.x) & (self.print.x < block.leaf[1])]
        if not len(own):
            return None
        left, top, _, _ = window = self.around(own)
        piece = image.crop(window)
        mask = Image.new("1", piece.size)
        ImageDraw.Draw(mask).polygon((self._corners(block) - (left, top)).ravel().tolist(), fill=1)
        piece = Image.composite(piece, Image.new(piece.mode, piece.size, "white"), mask)
        if not closing_gaps:
            return piece
        kept, reach = np.zeros(piece.width, bool), WIDEST_GAP * self.marks.size / 2
        for start, end in (
            (np.c_[own.left - reach, own.right + reach] * self._scale - left).clip(0).astype(int)
        ):
            kept[start:end] = True
        pixels, slope = np.asarray(piece), block.frame.slope
        levelled = [
            np.roll(pixels[:, start:end], round(slope * (piece.width - start - end) / 2), axis=0)
            for start, end in stretches(kept)
        ]
        return Image.fromarray(np.hstack(levelled))

    def _corners(self, block: Block) -> Array:
        area, far = block.area, 2 * max(self.marks.dark.shape)
        across = np.array([area.left, *np.clip(block.frame.curl.knots, area.left, area.right), area.right])
        x = np.r_[across, across[::-1]].clip(-far, far)
        y = np.repeat([area.top, area.bottom], len(across)).clip(-far, far)
        return np.asarray(np.column_stack(block.frame.in_image(x, y)) * self._scale)


def _is_dense(layout: Layout, marks: Marks) -> bool:
    levels = [[line.boxes.y.mean() for line in block.lines] for part in layout.columns for block in part]
    steps = [step for column in levels for step in np.diff(column)]
    zoom = math.sqrt(SEEN_PIXELS / (marks.boxes.span * (marks.boxes.bottom.max() - marks.boxes.top.min())))
    return bool(steps) and bool(zoom * np.median(steps) < LEAST_PITCH or zoom * marks.size < LEAST_LETTER)


def _stacked(pieces: Sequence[Image.Image], right_to_left: bool) -> Image.Image:
    size = max(piece.width for piece in pieces), sum(piece.height for piece in pieces)
    whole, top = Image.new(pieces[0].mode, size, "white"), 0
    for piece in pieces:
        whole.paste(piece, (whole.width - piece.width if right_to_left else 0, top))
        top += piece.height
    return whole


def _opened(scan: Scan) -> Image.Image:
    stored = Image.open(BytesIO(scan.data))
    return stored.convert("L" if stored.mode in ("1", "L") else "RGB")


def _like(scan: Scan, name: str, image: Image.Image) -> Scan:
    return Scan(name, encode(image, lossless=scan.suffix == ".png"))
