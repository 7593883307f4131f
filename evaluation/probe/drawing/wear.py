"""What age, a press and a poor camera do to print, in GlotOCR Bench's order and amounts."""

from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from evaluation.probe.drawing.glyphs import Pixels

Picture = NDArray[Any]

_NIB = np.ones((2, 2), np.uint8)


def unevenly_inked(ink: Pixels, random: Generator) -> Pixels:
    """One glyph, perhaps thickened and perhaps thinned."""
    changed: Picture = np.pad(ink, ((0, 1), (0, 1)))
    if random.random() < 0.4:
        changed = cv2.dilate(changed, _NIB)
    if random.random() < 0.25:
        changed = cv2.erode(changed, _NIB)
    return changed


def worn(page: Pixels, random: Generator) -> Pixels:
    image = rotated(page * _paper(page.shape, random), random.uniform(-2, 2))
    image = _patched(_warped(image, random), random)
    image = _blurred(_noisy(image, 8, random), random.uniform(0.4, 0.7))
    image = _noisy(image.mean() + (image - image.mean()) * random.uniform(0.5, 0.85), 10, random)
    image = _compressed(image.astype(np.uint8), int(random.integers(30, 81)))
    return _tilted(image, random)


def rotated(image: Picture, degrees: float) -> Picture:
    height, width = image.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    return cv2.warpAffine(image, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)


def _paper(shape: tuple[int, ...], random: Generator) -> Picture:
    """Stains, mottling and fibres, as a share of white. Made here, where the benchmark uses photographs."""
    height, width = shape
    paper = np.full(shape, random.uniform(0.8, 0.93), np.float32)
    for grain, strength in ((160, 0.03), (24, 0.015), (3, 0.015)):
        spots = random.standard_normal((height // grain + 2, width // grain + 2), np.float32)
        paper += strength * cv2.resize(spots, (width, height), interpolation=cv2.INTER_CUBIC)
    return paper.clip(0, 1)


def _warped(image: Picture, random: Generator) -> Picture:
    rows, columns = np.indices(image.shape, np.float32)
    across, down = (
        8 * cv2.GaussianBlur(2 * random.random(image.shape, np.float32) - 1, (17, 17), 0) for _ in range(2)
    )
    return cv2.remap(image, columns + across, rows + down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _patched(image: Picture, random: Generator) -> Picture:
    for _ in range(random.integers(10, 31)):
        y, x = random.integers(image.shape)
        image[y : y + random.integers(5, 16), x : x + random.integers(5, 41)] = 255
    return image


def _noisy(image: Picture, sigma: float, random: Generator) -> Picture:
    noisy: Picture = image + sigma * random.standard_normal(image.shape, np.float32)
    return noisy.clip(0, 255)


def _blurred(image: Picture, scale: float) -> Picture:
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.resize(small, image.shape[::-1])


def _compressed(image: Picture, quality: int) -> Picture:
    file = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(file, cv2.IMREAD_GRAYSCALE))


def _tilted(image: Picture, random: Generator) -> Picture:
    height, width = image.shape
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    inward = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * random.uniform(
        0, 0.1 * min(height, width), (4, 2)
    )
    tilt = cv2.getPerspectiveTransform(corners, (corners + inward).astype(np.float32))
    return cv2.warpPerspective(image, tilt, (width, height), borderValue=(float(np.median(image[::8, ::8])),))
