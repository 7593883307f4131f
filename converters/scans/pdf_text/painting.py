"""What a page paints, in order. Lengths are in points, from the top left corner."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from converters.scans.pdf_text.fonts import Font
from converters.scans.pdf_text.ink import Ink, Pixels
from dictionary.markup import Style
from dictionary.scan import Doubt

UNNAMED = "\ufffd"
NO_WIDTH = 0.03
"""In ems: a glyph that advances less is a mark."""
Colour = tuple[float, float, float]
BLACK: Colour = (0.0, 0.0, 0.0)


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(0, self.width) * max(0, self.height)

    def within(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


class Pen(NamedTuple):
    """How a glyph is painted."""

    font: Font
    size: float
    width: float
    """Of an em. It differs from `size` where type is condensed."""
    colour: Colour
    """Red, green and blue from 0 to 1."""
    opacity: float
    stroked: bool

    @property
    def paleness(self) -> float:
        """How pale its ink looks on white paper: 0 for black, 1 for white."""
        red, green, blue = self.colour
        return 1 - self.opacity * (1 - 0.3 * red - 0.59 * green - 0.11 * blue)


@dataclass(eq=False)
class ActualText:
    """The text that a PDF gives for several glyphs together."""

    text: str


@dataclass(slots=True, eq=False)
class Glyph:
    text: str
    """At first what its font calls it, and later what it is."""
    x: float
    y: float
    """Its origin, which lies on its baseline."""
    advance: float
    ink: Ink | None
    pen: Pen
    style: Style
    clip: Rect
    actual: ActualText | None
    doubt: Doubt = Doubt.NONE
    word: ActualText | None = None
    """Its ActualText if that holds no space, even where its glyphs say as much."""
    as_mark: str = ""
    """In a font that lies, what its shape means if it is printed above, through or below a letter."""

    @property
    def has_width(self) -> bool:
        return self.advance > NO_WIDTH * self.pen.size

    @property
    def bounds(self) -> Rect:
        """The box around its ink."""
        ink, pen = self.ink, self.pen
        if ink is None:
            return Rect(self.x, self.y, self.x + self.advance, self.y)
        left, right = self.x + ink.left * pen.width, self.x + ink.right * pen.width
        return Rect(left, self.y - ink.top * pen.size, right, self.y - ink.bottom * pen.size)


class Kind(Enum):
    STROKE = auto()
    FILL = auto()
    OUTLINE = auto()
    """A fill with as many corners and curves as a letter has, or a glyph that is turned or mirrored."""
    IMAGE = auto()


@dataclass(frozen=True)
class Patch:
    """Anything that is painted besides level text."""

    kind: Kind
    box: Rect
    after: int
    """How many glyphs were painted before it."""
    is_white: bool = False
    is_opaque: bool = False
    mask: Pixels | None = None
    """What it fills of its box, where that is not all."""


@dataclass
class Painting:
    glyphs: list[Glyph] = field(default_factory=list)
    """Those that stand upright."""
    patches: list[Patch] = field(default_factory=list)
    unpainted: int = 0
    """How many glyphs are only there to be searched, as a scan's OCR is."""
    passed_over: int = 0
    """How many are traced from a scan, written vertically, too many, or lost to an error."""
    turns: Counter[int] = field(default_factory=Counter)
    """How many glyphs are turned clockwise by 0, 90, 180 and 270 degrees."""
    has_colour: bool = False

    @property
    def pictured(self) -> float:
        """The area of its images."""
        return sum(patch.box.area for patch in self.patches if patch.kind is Kind.IMAGE)

    def may_be_a_scan(self, page_area: float) -> bool:
        return self.pictured > page_area / 3
