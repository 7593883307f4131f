"""Where a transcript's lines are printed on the scan, and in what type."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TypeRun:
    """The type of characters `start` to `end` of a line without its tags, as far as the source shows it."""

    start: int
    end: int
    font: str = ""
    size: float = 0.0
    """In points; 0 where it is not known."""
    colour: str = ""
    """As `#rrggbb`; empty for black, or where it is not known."""
    glyphs: tuple[tuple[str, str], ...] = ()
    """Those that a PDF's font does not name rightly: each one's id, and the text that it was read as."""


@dataclass(frozen=True, slots=True)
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
    gaps: int = 0
    """How many pixels of its width are wide gaps, such as those between the cells of a row."""

    @property
    def length(self) -> int:
        """The pixels that its text takes."""
        return self.right - self.left - self.gaps


@dataclass(frozen=True)
class Geometry:
    """The scan's size in pixels, and the print of each of `Transcript.lines`, or None where it has none."""

    width: int
    height: int
    lines: tuple[PrintedLine | None, ...]
    unpaired: tuple[tuple[int, PrintedLine], ...] = ()
    """Print that no line of the transcript stands for, each with the index of the line that follows it."""
    is_read: bool = False
    """The lines were read from their print. Otherwise they were paired with it by order and length."""

    def printed(self) -> list[tuple[int | None, PrintedLine]]:
        """All the page's print in order, each with the index of its line in the transcript."""
        paired = [(index, 1, line) for index, line in enumerate(self.lines) if line]
        both = sorted(
            [*((index, 0, line) for index, line in self.unpaired), *paired], key=lambda one: one[:2]
        )
        return [(index if is_paired else None, line) for index, is_paired, line in both]

    def share_on(self, other: "Geometry") -> float:
        """The share of the lines that start and end where lines of `other` do, at any resolution."""
        across, down = self.width / other.width, self.height / other.height
        theirs = [
            (line.left * across, line.right * across, (line.top + line.bottom) / 2 * down)
            for _, line in other.printed()
        ]

        def is_there(line: PrintedLine) -> bool:
            reach = (line.bottom - line.top) / 2
            level = [(left, right) for left, right, middle in theirs if line.top <= middle <= line.bottom]
            starts = any(abs(left - line.left) <= reach for left, _ in level)
            return starts and any(abs(right - line.right) <= reach for _, right in level)

        own = [is_there(line) for _, line in self.printed()]
        return sum(own) / len(own) if own else 1.0
