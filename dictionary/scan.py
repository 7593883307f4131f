"""The image of a page."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from pydantic import TypeAdapter

from dictionary.markup import Style

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".webp", ".avif", ".bmp", ".gif"),
    *(".jp2", ".j2k", ".jpf", ".jpx", ".pbm", ".pgm", ".ppm", ".pnm"),
)
SCAN_SUFFIXES = (".pdf", *IMAGE_SUFFIXES)
_COLUMN = "-column-"


class Doubt(IntEnum):
    """Why a PDF's own text may not be what is printed, from the least grave up."""

    NONE = 0
    MISNAMED = 1
    """Its font calls it something else or nothing, so it was read from the image."""
    OFF_THE_LINE = 2
    """It is raised or lowered, and Unicode has no such form of it."""
    OVERPRINTED = 3
    UNKNOWN = 4
    """It looks like nothing that is known."""


class TextBox(NamedTuple):
    """A piece of a word and where it lies, in pixels of the scan.

    A word's boxes follow one another from left to right, and the last one's text ends in a space. A box
    without text lies around drawings, which may hold letters. It is in doubt if they may hold most of them.
    """

    text: str
    left: float
    top: float
    right: float
    bottom: float
    style: Style = Style.PLAIN
    font: str = ""
    size: float = 0.0
    colour: str = ""
    """These three and `glyphs` are as in `TypeRun`."""
    doubt: Doubt = Doubt.NONE
    glyphs: tuple[tuple[str, str], ...] = ()


TEXT_LAYER_JSON = TypeAdapter(tuple[TextBox, ...])


@dataclass(frozen=True)
class Scan:
    id: str
    data: bytes
    """A PNG or JPEG file, upright."""
    text_layer: tuple[TextBox, ...] = ()
    """A born-digital PDF page's own visible text; empty for a scanned page, whatever OCR it hides."""
    is_turned: bool = False
    """It was just read from a file in which it lies sideways or upside down."""

    @property
    def suffix(self) -> str:
        return ".png" if self.data.startswith(b"\x89PNG") else ".jpg"

    @property
    def media_type(self) -> str:
        return "image/png" if self.suffix == ".png" else "image/jpeg"


def column_id(page_id: str, number: int) -> str:
    """The id for the image of one of a page's columns, counted from 1."""
    return f"{page_id}{_COLUMN}{number}"


def is_further_column(scan_id: str) -> bool:
    _, found, number = scan_id.rpartition(_COLUMN)
    return bool(found) and number != "1"
