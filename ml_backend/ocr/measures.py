"""What is measured of each word, and kept in an engine's reply for learning the book's typefaces."""

from typing import NamedTuple


class Strokes(NamedTuple):
    """Lengths are in letter sizes."""

    weight: float
    """The mean width of all strokes."""
    stem: float
    """The width of the upright ones."""
    slant: float
    """Degrees that they lean to the right."""
    darkness: float
    """From 0 to 1."""
    width: float
    """Of the whole word."""
    left: float
    """From the edge of its column."""
