"""The image of a page."""

from dataclasses import dataclass

from dictionary.markup import Style

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".webp", ".avif", ".bmp", ".gif"),
    *(".jp2", ".j2k", ".jpf", ".jpx", ".pbm", ".pgm", ".ppm", ".pnm"),
)
SCAN_SUFFIXES = (".pdf", *IMAGE_SUFFIXES)


@dataclass(frozen=True)
class TextBox:
    """A piece of a line and where it lies, in pixels of the scan."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    style: Style = Style.PLAIN


@dataclass(frozen=True)
class Scan:
    id: str
    data: bytes
    """A PNG or JPEG file, upright."""
    text_layer: tuple[TextBox, ...] = ()
    """A born-digital PDF page's own visible text; empty for a scanned page, whatever OCR it hides."""

    @property
    def suffix(self) -> str:
        return ".png" if self.data.startswith(b"\x89PNG") else ".jpg"

    @property
    def media_type(self) -> str:
        return "image/png" if self.suffix == ".png" else "image/jpeg"
