"""A line's image as the trunk gets it: at the page's scale, and for training in worn and distorted copies."""

from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import category

import cv2
import numpy as np
from numpy.random import Generator

from ml_backend.ocr.book.symbols import is_ideograph
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.network import HEIGHT, MAX_WIDTH, STEP

WINDOW = 5.8
"""The height shown to the trunk, in standard deviations of the ink's height."""
FURTHEST_INK, STRAY_INK = 2.7, 0.004
"""All but this share of a line's ink, on either side, lies within so many of those from its middle."""
TALL_LINES = 85
"""The percentile of a page's lines that sets its scale. Where scripts mix, the taller one decides."""
LARGE_TYPE = 1.4
"""A line this many times the page's scale, such as a section's initial, gets its own."""
SYMBOL_WIDTH, MARK_WIDTH, IDEOGRAPH_WIDTH = 14, 28, 35
"""Pixels of the trunk's input. Marks and conjuncts crowd into few frames, so their scripts get more room."""

# Distortions. Each is drawn evenly from its range, and lengths are in pixels.
_SCALING, _SHIFT, _SHEAR = (0.9, 1.1), (-2.5, 2.5), (-0.07, 0.07)
_WOBBLE, _WOBBLE_GRAIN = 0.6, 12
_BLUR = (0.2, 0.7)
_INKING, _UNEVEN_INKING, _INKING_GRAIN = (-0.35, 0.3), (0, 0.3), 5
"""Logarithms of the power to which the darkness is raised."""
# Wear, on a drawn line.
_BLEED, _ROUGHNESS, _ROUGHNESS_GRAIN = (0.6, 1.7), (0, 0.15), 3
_EDGE, _CONTRAST = (0.2, 0.5), (1.2, 4)
"""The darkness at which a stroke ends, and how sharply."""


class LineImage(NamedTuple):
    dark: Array
    """Paper is 0."""
    middle: float
    """The row of the ink's centre."""
    scale: float
    """Pixels of the trunk's input for each of its own."""

    @property
    def width(self) -> float:
        """In pixels of the trunk's input, before any stretch."""
        return float(self.dark.shape[1] * self.scale)


def usual_spread(lines: Iterable[Array]) -> float:
    """The size of a page's type, as the standard deviation in pixels of the height of a tall line's ink.

    The layout's letter size would not do: it jumps between two scripts' heights from page to page.
    """
    return float(np.percentile([_ink_rows(dark)[1] for dark in lines] or [0], TALL_LINES))


def line_image(dark: Array, page_spread: float) -> LineImage:
    """The lines of one page are scaled alike, so that size tells `o` from `O`."""
    middle, spread = _ink_rows(dark)
    return LineImage(
        dark, middle, HEIGHT / WINDOW / (spread if spread > LARGE_TYPE * page_spread else page_spread)
    )


def room_for(symbols: Iterable[str]) -> int:
    """The width of the trunk's input that a line of these symbols needs."""
    return sum(
        IDEOGRAPH_WIDTH if is_ideograph(one) else MARK_WIDTH if category(one[-1])[0] == "M" else SYMBOL_WIDTH
        for one in symbols
    )


def fitted(line: LineImage, stretch: float) -> Array:
    """The trunk's input, `stretch` times as wide as the print's proportions would make it."""
    return _warped(line, stretch)


def distorted(line: LineImage, stretch: float, random: Generator) -> Array:
    """As `fitted`, but as another page of the book might show the line. Bold and italic stay apart."""
    image: Array = _warped(
        line._replace(scale=line.scale * random.uniform(*_SCALING)),
        stretch * random.uniform(*_SCALING),
        shift=random.uniform(*_SHIFT),
        shear=random.uniform(*_SHEAR),
    ).astype(np.float32)
    rows, columns = np.indices(image.shape, np.float32)
    across, down = (_WOBBLE * _smooth_noise(image.shape, _WOBBLE_GRAIN, random) for _ in range(2))
    image = np.asarray(
        cv2.remap(image, columns + across, rows + down, cv2.INTER_LINEAR) / max(image.max(), 1)
    )
    image = cv2.GaussianBlur(image, (0, 0), random.uniform(*_BLUR))
    # A power of the darkness thickens or thins the strokes without wiping out faint ones.
    uneven = random.uniform(*_UNEVEN_INKING) * _smooth_noise(image.shape, _INKING_GRAIN, random)
    image = image.clip(1e-4, 1) ** np.exp(random.uniform(*_INKING) + uneven)
    return np.asarray(255 * image, np.uint8)


def worn(dark: Array, random: Generator) -> Array:
    """A line drawn from a font, as a press and a scanner might have left it."""
    soft: Array = cv2.GaussianBlur(dark.astype(np.float32) / 255, (0, 0), random.uniform(*_BLEED))
    near_ink = np.minimum(4 * soft, 1)
    soft += random.uniform(*_ROUGHNESS) * _smooth_noise(dark.shape, _ROUGHNESS_GRAIN, random) * near_ink
    edge = random.uniform(*_EDGE)
    sharp = 0.5 + (soft - edge) * max(random.uniform(*_CONTRAST), 0.5 / edge)
    return np.asarray(255 * sharp.clip(0, 1), np.uint8)


def _smooth_noise(shape: tuple[int, ...], grain: int, random: Generator) -> Array:
    """Varies over about `grain` pixels."""
    spots = random.standard_normal((shape[0] // grain + 2, shape[1] // grain + 2), np.float32)
    return cv2.resize(spots, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def _warped(line: LineImage, stretch: float, shift: float = 0, shear: float = 0) -> Array:
    width = int(np.clip(round(line.width * stretch / STEP) * STEP, 2 * STEP, MAX_WIDTH))
    height = max(1, round(len(line.dark) * line.scale))
    method = cv2.INTER_AREA if line.scale < 1 else cv2.INTER_CUBIC
    image = cv2.resize(line.dark, (width, height), interpolation=method)
    down = round(HEIGHT / 2 - line.middle * line.scale + shift)
    return cv2.warpAffine(image, np.array([[1, shear, -shear * height / 2], [0, 1, down]]), (width, HEIGHT))


def _ink_rows(dark: Array) -> tuple[float, float]:
    """The mean and the standard deviation of the ink's row, or more where its marks lie far out."""
    ink = np.count_nonzero(dark > dark.max() / 2, axis=1) + 1e-6
    rows = np.arange(len(ink))
    middle = float(np.average(rows, weights=ink))
    deviation = float(np.sqrt(np.average((rows - middle) ** 2, weights=ink)))
    ends = np.searchsorted(ink.cumsum() / ink.sum(), [STRAY_INK, 1 - STRAY_INK])
    return middle, max(deviation, float(np.abs(ends - middle).max()) / FURTHEST_INK, 1.0)
