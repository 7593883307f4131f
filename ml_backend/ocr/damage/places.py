"""Where print is missing."""

from typing import NamedTuple

from ml_backend.ocr.lines import Line


class Damage(NamedTuple):
    """A stretch of one printed line, in pixels of the image that its layout was found in."""

    line: Line
    left: float
    right: float
    middle: float
    """How far down the image it lies."""
    hides_letters: bool = True
    """Otherwise it only grazes them."""
