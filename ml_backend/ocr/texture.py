"""Halftones, dithering and speckle: areas crowded with marks that are not text.

Lines of text make the ink vary far more down the page than across it, in any script and through any noise.
A texture is alike in both directions.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from ml_backend.ocr.boxes import Array, Boxes, Grid

_TILES = 24
"""Along the page's longer side. Each tile is judged with the eight around it."""
_CROWDED = 35
"""Marks to a tile. Three columns of small print have about 20."""
_SPECKLED = 8
_DOT_SHARE = 0.75
"""A tile with more than `_SPECKLED` marks is textured too, if this share of them are dots."""
_LEAST_TEXTURE = 0.2
"""A page with a smaller share of textured tiles is left as it is."""
_DOT_FILL = 0.55
_DOT_ASPECT = 1.7
"""A dot inks at least `_DOT_FILL` of its box, whose sides differ by at most this factor."""
_LARGEST_DOT = 1 / 220
"""Of the page's longer side. A bold letter is as solid, but larger."""
_TILE_PIXELS = 25
_LINE_PIXELS = 15
"""In the reduced image on which directions are compared: a tile's side, and more than a line's height."""
_DIRECTED = 1.8
_FAINTEST_LINES = 3.0
"""Text makes the ink vary `_DIRECTED` times more one way than the other, and by this many grey levels."""
_TEXT_REACH = 2
"""Tiles this near to such lines are no picture: at the edge of a text the lines show less."""
_PAPER_GREY = 4
_MUCH_PAPER = 0.45
"""Where this share of the strips are lighter than `_PAPER_GREY`, a few words may stand alone among dust."""
_DENSEST_DUST = 120
"""Marks to a tile. More are the light part of a picture."""
_BESIDE_A_LETTER = (2.0, 1.5)
"""In letter sizes, across and down: the room around a letter for its accents and punctuation."""


@dataclass(frozen=True)
class Texture:
    """Which marks belong to a texture. Both arrays are indexed by a mark's id."""

    is_picture: Array
    """It lies in a texture with no sign of lines."""
    is_dot: Array
    """It is a dot in a texture."""

    def strokes_among(self, boxes: Boxes) -> Boxes:
        return boxes[~(self.is_picture | self.is_dot)[boxes.ids]]

    def text_among(self, boxes: Boxes, size: float) -> Boxes:
        """The boxes without pictures, and without a texture's dots that lie beside no letter."""
        boxes = boxes[~self.is_picture[boxes.ids]]
        is_dot = self.is_dot[boxes.ids]
        letters = boxes[~is_dot].letters(size)
        if not is_dot.any() or not len(letters):
            return boxes[~is_dot]
        grid = Grid(letters, size / 4)
        across, down = (room * size for room in _BESIDE_A_LETTER)
        near = grid.widened(across, down)
        x, y = grid.column(boxes.x), grid.row(boxes.y)
        inside_x, inside_y = x.clip(0, near.shape[1] - 1), y.clip(0, near.shape[0] - 1)
        beyond = np.hypot(x - inside_x, y - inside_y) * grid.cell
        return boxes[~is_dot | ((near[inside_y, inside_x] > 0) & (beyond < across / 2))]


def find_texture(ink: Array, boxes: Boxes, areas: Array) -> Texture:
    """Finds the textures. `boxes` are all the marks of `ink`, with ids from 1, and `areas` their pixels."""
    longer, shorter = np.maximum(boxes.width, boxes.height), np.minimum(boxes.width, boxes.height)
    is_dot = (areas >= _DOT_FILL * longer * shorter) & (longer <= _DOT_ASPECT * shorter + 1)
    is_dot &= longer <= _LARGEST_DOT * max(ink.shape)
    side = max(ink.shape) / _TILES
    shape = [int(length / side) + 1 for length in ink.shape]
    tiles = (boxes.y / side).astype(int), (boxes.x / side).astype(int)
    marks, dots = np.zeros((2, *shape), np.float32)
    np.add.at(marks, tiles, np.float32(1))
    np.add.at(dots, tiles, is_dot.astype(np.float32))
    marks, dots = cv2.blur(marks, (3, 3)), cv2.blur(dots, (3, 3))
    is_textured = (marks > _CROWDED) | ((marks > _SPECKLED) & (dots > _DOT_SHARE * marks))
    if is_textured.mean() < _LEAST_TEXTURE:
        return Texture(*np.zeros((2, len(boxes) + 1), bool))
    covers = _grown(is_textured, 1)[tiles]
    small = _reduced(ink, side, shape)
    may_be_text = _grown(_has_lines(small), _TEXT_REACH) | (_has_paper(small) & (marks < _DENSEST_DUST))
    is_picture = ((marks > _SPECKLED) & ~may_be_text)[tiles]
    return Texture(np.r_[False, is_picture], np.r_[False, covers & is_dot])


def _grown(tiles: Array, reach: int) -> Array:
    return cv2.dilate(tiles.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)).view(bool)


def _reduced(ink: Array, side: float, shape: list[int]) -> Array:
    """In greys, `_TILE_PIXELS` to a tile, and padded to whole tiles."""
    height, width = (max(1, round(length / side * _TILE_PIXELS)) for length in ink.shape)
    small = cv2.resize(ink * np.uint8(255), (width, height), interpolation=cv2.INTER_AREA).astype(np.float32)
    padding = [(0, tiles * _TILE_PIXELS - length) for tiles, length in zip(shape, small.shape, strict=True)]
    return np.pad(small, padding, mode="symmetric")


def _tiled(small: Array) -> Array:
    return small.reshape(len(small) // _TILE_PIXELS, _TILE_PIXELS, -1, _TILE_PIXELS)


def _has_lines(small: Array) -> Array:
    """For each tile, whether its ink runs in lines, level or upright."""

    def variation(image: Array) -> Array:
        """A median, so that the one edge of a picture or a column does not count."""
        rows = cv2.blur(image, (_TILE_PIXELS, 1))
        deviation = np.abs(rows - cv2.blur(rows, (1, _LINE_PIXELS)))
        return cv2.blur(np.median(_tiled(deviation), axis=(1, 3)), (3, 3))

    small = cv2.blur(small, (3, 3))  # A fine screen leaves a moiré of thin lines.
    down, across = variation(small), variation(np.ascontiguousarray(small.T)).T
    return np.asarray(np.maximum(down, across) > _DIRECTED * np.minimum(down, across) + _FAINTEST_LINES)


def _has_paper(small: Array) -> Array:
    """For each tile, whether much around it is blank."""
    strips = cv2.blur(small, (_TILE_PIXELS // 3, 1))
    return np.asarray(cv2.blur(_tiled(strips < _PAPER_GREY).mean(axis=(1, 3)), (5, 5)) > _MUCH_PAPER)
