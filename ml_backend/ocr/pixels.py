"""A scan as darkness on clean paper: 0 for paper of any colour or lighting, up to 255 for ink."""

from io import BytesIO

import cv2
import numpy as np
from PIL import Image

from dictionary.errors import HeadwordError
from dictionary.scan import Scan
from ml_backend.ocr.boxes import Array

_PAPER_SAMPLES = 350  # along the longer side, in estimating the paper's shade
_SURROUND = 0.45  # of the paper's brightness: anything darker and wide is off the page
_DARK_GROUND = 100  # the median grey of a negative is below this
_NEGATIVE_CONTRAST = 40  # and its print is at least this much brighter
_PAPER_PERCENTILE = 90  # of the image's brightness
_WIDEST_INK, _WIDEST_INK_IN_A_STRIP = 13, 25  # in samples: anything dark and wider counts as paper
_STRIP_SAMPLES = 100  # an image with no more along its shorter side is a strip, whose letters are large
_GROUND_PERCENTILE, _GROUND_SLACK = 85, 20  # so much of a negative is under its mid-grey plus this slack


def dimensions(scan: Scan) -> tuple[int, int]:
    """Width and height, without decoding."""
    try:
        return Image.open(BytesIO(scan.data), formats=("PNG", "JPEG")).size
    except OSError as error:
        raise _damaged(scan) from error


def decode(scan: Scan, most_pixels: float) -> Array:
    """A scan's pixels in grey, halved as often as it takes to fit. JPEG does that cheaply while decoding."""
    width, height = dimensions(scan)
    modes = (
        cv2.IMREAD_GRAYSCALE,
        cv2.IMREAD_REDUCED_GRAYSCALE_2,
        cv2.IMREAD_REDUCED_GRAYSCALE_4,
        cv2.IMREAD_REDUCED_GRAYSCALE_8,
    )
    halvings = next((n for n in range(3) if width * height / 4**n <= most_pixels), 3)
    early = halvings if scan.suffix == ".jpg" else 0
    grey = cv2.imdecode(np.frombuffer(scan.data, np.uint8), modes[early] | cv2.IMREAD_IGNORE_ORIENTATION)
    if grey is None:
        raise _damaged(scan)
    return _reduced(grey, 2 ** (halvings - early))


def darkness(grey: Array) -> Array:
    """How much darker each pixel is than the paper around it.

    A dark surround, a shadow in the fold and a stain all count as paper, since they are wider than ink.
    """
    step = max(2, round(max(grey.shape) / _PAPER_SAMPLES))
    small = _reduced(grey, step)
    if _is_negative(small):
        grey, small = 255 - grey, 255 - small
    reach = _WIDEST_INK if min(small.shape) > _STRIP_SAMPLES else _WIDEST_INK_IN_A_STRIP
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    paper = cv2.resize(closed, grey.shape[::-1], interpolation=cv2.INTER_LINEAR)
    dark = cv2.divide(cv2.subtract(paper, grey), paper, scale=255)
    off_the_page = cv2.dilate(
        (closed < _SURROUND * np.percentile(closed, _PAPER_PERCENTILE)).view(np.uint8), np.ones((3, 3))
    )
    if off_the_page.any():
        dark[cv2.resize(off_the_page, grey.shape[::-1], interpolation=cv2.INTER_NEAREST).view(bool)] = 0
    return np.asarray(dark)


def _reduced(grey: Array, factor: int) -> Array:
    height, width = (side // factor for side in grey.shape)
    if factor == 1 or not height or not width:
        return grey
    whole = grey[: height * factor, : width * factor]
    return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)


def _is_negative(small: Array) -> bool:
    """Whether the print is light on dark, as on microfilm: a dark image with a little brightness inside."""
    rows, columns = (slice(side // 4, side - side // 4) for side in small.shape)
    low, middle, high = np.percentile(small[rows, columns], [2, 50, 98]).tolist()
    dark_overall = np.percentile(small, _GROUND_PERCENTILE) < (middle + high) / 2 + _GROUND_SLACK
    return bool(
        middle < _DARK_GROUND and high - middle > _NEGATIVE_CONTRAST + 2 * (middle - low) and dark_overall
    )


def _damaged(scan: Scan) -> HeadwordError:
    return HeadwordError(f"The image of page {scan.id} is damaged. Copy or scan it again.")
