"""A glyph as numbers: the directions of its edges on a coarse grid, its size, and its place on the line."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from converters.scans.pdf_text.ink import EM_PIXELS, Ink, Pixels

Floats = NDArray[np.float32]

SIDE = 32
"""Pixels of the square into which a glyph is stretched."""
BORDER = 3
ZONES = 6
DIRECTIONS = 8

_CENTRES = np.linspace(BORDER + 1, SIDE - BORDER - 2, ZONES)
_POOLING = np.exp(-0.5 * ((np.arange(SIDE) - _CENTRES[:, None]) / 2.3) ** 2).astype(np.float32)
_ANGLES = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
_AXES = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)


def features(inks: Sequence[Ink]) -> Floats:
    """One row for each."""
    measures = np.array([_measures(ink) for ink in inks], np.float32)
    return np.hstack([edge_directions([ink.pixels for ink in inks]), measures])


def edge_directions(pictures: Sequence[Pixels]) -> Floats:
    """Describes each picture by which way its edges run, as a unit vector that ignores its size."""
    squares = np.stack([_square(pixels) for pixels in pictures])
    down, across = (np.asarray(np.gradient(squares, axis=axis)) for axis in (1, 2))
    along = across[:, None] * _AXES[0, :, None, None] + down[:, None] * _AXES[1, :, None, None]
    edges = np.maximum(along - np.float32(math.sqrt(0.5)) * np.hypot(across, down)[:, None], 0)
    zones = np.sqrt(_POOLING @ edges @ _POOLING.T).reshape(len(pictures), -1)
    zones /= np.linalg.norm(zones, axis=1, keepdims=True) + 1e-6
    return np.asarray(zones)


def as_mark(ink: Ink) -> Ink:
    """Moved to one height, since a mark's shape is the same wherever it stands."""
    return replace(ink, top=1 + ink.height, bottom=1)


def _square(pixels: Pixels) -> Floats:
    """A narrow glyph stays somewhat narrow, or a bar would look like a dot."""
    height, width = pixels.shape
    room, longer = SIDE - 2 * BORDER, max(height, width)
    rows, columns = (max(2, round(room * (side / longer) ** 0.4)) for side in (height, width))
    square = np.zeros((SIDE, SIDE), np.float32)
    top, left = (SIDE - rows) // 2, (SIDE - columns) // 2
    method = cv2.INTER_AREA if longer > room else cv2.INTER_LINEAR
    square[top : top + rows, left : left + columns] = cv2.resize(pixels, (columns, rows), None, 0, 0, method)
    return np.asarray(cv2.GaussianBlur(square / 255, (0, 0), 0.8), np.float32)


def _measures(ink: Ink) -> list[float]:
    """The last is the thickness of its strokes."""
    padded = cv2.copyMakeBorder(ink.pixels, 1, 1, 1, 1, cv2.BORDER_CONSTANT).astype(np.int16)
    outline = np.abs(np.diff(padded, axis=0)).sum() + np.abs(np.diff(padded, axis=1)).sum()
    width, thickness = ink.right - ink.left, 2 * float(padded.sum() / outline) / EM_PIXELS
    return [
        ink.top,
        ink.bottom,
        0.3 * math.log(width + 0.05),
        0.3 * math.log(ink.height + 0.05),
        3 * thickness,
    ]
