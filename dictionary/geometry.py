"""Where a transcript's lines are printed on the scan, and in what type."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TypeRun:
    """The type of characters `start` to `end` of a line without its tags, as far as the source shows it."""

    start: int
    end: int
    font: str = ""
    size: float = 0.0
    """In points; 0 where it is not known."""
    colour: str = ""
    """As `#rrggbb`; empty for black, or where it is not known."""


@dataclass(frozen=True)
class PrintedLine:
    """The box around one printed line, in pixels of the scan."""

    left: int
    top: int
    right: int
    bottom: int
    indent: float = 0.0
    """How far from its column's margin it starts, in letter heights; from the right in right-to-left text."""
    slope: float = 0.0
    """Pixels down for each pixel to the right, on a skewed scan."""
    runs: tuple[TypeRun, ...] = ()


@dataclass(frozen=True)
class Geometry:
    """The scan's size in pixels, and the print of each of `Transcript.lines`, or None where it has none."""

    width: int
    height: int
    lines: tuple[PrintedLine | None, ...]
