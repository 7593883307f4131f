"""PDF files."""

import hashlib
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pymupdf

from converters.scans.encoding import encode_pixels, small_jpeg
from converters.scans.limits import check_pixels
from converters.scans.pdf_text import Fonts, Painting, record, text_layer
from dictionary.errors import HeadwordError
from dictionary.scan import Scan

DPI = 300
"""For a page that is not a scan. A scan keeps its own resolution, within `LONG_SIDE`."""
LONG_SIDE = (1600, 5000)

MUPDF = threading.RLock()
"""MuPDF must not be entered by two threads at once."""
_BGR = pymupdf.Colorspace(pymupdf.mupdf.FzColorspace(pymupdf.mupdf.FzColorspace.Fixed_BGR))
_DAMAGE = (RuntimeError, ValueError, IndexError, pymupdf.mupdf.FzErrorBase)
# MuPDF draws what it can of a damaged page, and says so only in its log.
_LOST_CONTENT = re.compile(
    r"premature end|truncated|cannot load|failed to (decode|read)|(zlib|jpeg) error", re.I
)


class PdfFile:
    """A PDF as a source of pages."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened(str(path)) as document:
            if document.needs_pass:
                raise HeadwordError(
                    f"{path} is encrypted. Save a copy without the password, for example with "
                    "`qpdf --password=PASSWORD --decrypt in.pdf out.pdf`, and use that."
                )
            self.count: int = document.page_count
            if not document.is_pdf or not self.count:
                raise ValueError("it has no pages")
            if document.is_repaired and not _is_whole(path):
                raise ValueError("the file is cut short")

    def check(self, index: int) -> None:
        with self._page(index) as page:
            self._check_images(page)

    def load(self, index: int, page_id: str) -> Scan:
        with self._page(index) as page:
            self._check_images(page)
            pymupdf.TOOLS.reset_mupdf_warnings()
            drawing = page.get_displaylist()
            # A reader's comments and underlines are shown, but are no part of the text.
            printed = page.get_displaylist(annots=False) if page.first_annot else drawing
            painting, turn = _upright_painting(printed, _fonts(page.parent))
            images = page.get_image_info() if painting.may_be_a_scan(abs(page.rect)) else []
            if not painting.glyphs and (whole := _whole_page_jpeg(page, images)):
                return Scan(page_id, whole)
            scale = _scale(page, images)
            space = pymupdf.csGRAY if _is_grey(painting, images) else _BGR
            pixmap = drawing.get_pixmap(turn * pymupdf.Matrix(scale, scale), space, alpha=False)
            picture = np.frombuffer(pixmap.samples_mv, np.uint8).reshape(pixmap.height, pixmap.width, -1)
            layer = text_layer(painting, picture, scale)
            if images and not layer and (lost := _LOST_CONTENT.search(pymupdf.TOOLS.mupdf_warnings())):
                raise ValueError(f"its image does not decode: {lost[0]}")
        return Scan(page_id, encode_pixels(picture), layer)

    def thumbnail(self, index: int, long_side: int) -> bytes:
        with self._page(index) as page:
            self._check_images(page)
            scale = long_side / max(page.rect.width, page.rect.height)
            picture = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).pil_image()
        return small_jpeg(picture, long_side)

    def fingerprint(self, index: int) -> str:
        """A digest of what a page draws. It outlives a change to another page or to the metadata."""
        with self._page(index) as page:
            document = page.parent
            digest = hashlib.sha256(f"{tuple(page.rect)} {page.rotation}".encode() + page.read_contents())
            streams = [xref for image in _drawn_images(page) for xref in image[:2]]
            streams += [form[0] for form in page.get_xobjects()]
            maps = [document.xref_get_key(font[0], "ToUnicode") for font in page.get_fonts() if font[0]]
            streams += [int(value.split()[0]) for kind, value in maps if kind == "xref"]
            for xref in filter(None, streams):
                digest.update(document.xref_stream_raw(xref) or b"")
        return digest.hexdigest()

    def _check_images(self, page: pymupdf.Page) -> None:
        for image in _drawn_images(page):
            check_pixels(image[2], image[3], f"The image on page {page.number + 1} of {self.path}")

    @contextmanager
    def _page(self, index: int) -> Iterator[pymupdf.Page]:
        with self._opened(f"Page {index + 1} of {self.path}") as document:
            try:
                yield document[index]
            finally:
                # MuPDF would keep every decoded image, and PyMuPDF every warning.
                if document.get_page_images(index):
                    pymupdf.TOOLS.store_shrink(100)
                pymupdf.TOOLS.reset_mupdf_warnings()

    @contextmanager
    def _opened(self, place: str) -> Iterator[pymupdf.Document]:
        try:
            status = self.path.stat()
            with MUPDF:
                yield _document(self.path.absolute(), status.st_size, status.st_mtime_ns)
        except OSError as error:
            raise HeadwordError(f"Cannot read {self.path}: {error.strerror}.") from error
        except _DAMAGE as error:
            cause = "" if isinstance(error, pymupdf.FileDataError) else f" ({error})"
            raise HeadwordError(
                f"{place} is damaged or not a PDF{cause}. Copy or download the file again."
            ) from error


@lru_cache(maxsize=1)
def _document(path: Path, size: int, modified: int) -> pymupdf.Document:
    """One file stays open, until another is read or it changes."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    with path.open("rb"):  # For the system's own reason, where it cannot be read.
        return pymupdf.open(path, filetype="pdf")


@lru_cache(maxsize=1)
def _fonts(document: pymupdf.Document) -> Fonts:
    return Fonts(document)


def _upright_painting(drawing: pymupdf.DisplayList, fonts: Fonts) -> tuple[Painting, pymupdf.Matrix]:
    """What a page paints once most of its text stands upright, and the matrix that turns it so."""
    painting = record(drawing, pymupdf.Identity, fonts)
    turned = max(painting.turns, key=painting.turns.__getitem__, default=0)
    if not turned or painting.may_be_a_scan(abs(drawing.rect)):
        return painting, pymupdf.Matrix(pymupdf.Identity)
    turn = pymupdf.Matrix(-turned)
    corner = (drawing.rect * turn).top_left
    turn *= pymupdf.Matrix(1, 0, 0, 1, -corner.x, -corner.y)
    return record(drawing, turn, fonts), turn


def _is_whole(path: Path) -> bool:
    """Whether the file has its end. MuPDF repairs half a download into a book with blank pages."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4096))
        return b"%%EOF" in file.read()


def _drawn_images(page: pymupdf.Page) -> list[Any]:
    """The images that a page draws. Some files list every image of the book among each page's resources."""
    images: list[Any] = page.get_images(full=True)
    if len(images) < 2:
        return images
    names = set(re.findall(rb"/([^\s/]+)\s+Do", page.read_contents()))
    return [image for image in images if image[-1] or image[7].encode() in names] or images


def _scale(page: pymupdf.Page, images: list[dict[str, Any]]) -> float:
    """Pixels per point. Scanners often give a page a size that means nothing, so the image's counts."""
    areas = [(image["width"] * image["height"], abs(pymupdf.Rect(image["bbox"]))) for image in images]
    own = [(pixels / area) ** 0.5 for pixels, area in areas if area > abs(page.rect) / 2]
    side = max(page.rect.width, page.rect.height)
    return float(np.clip(max(own, default=DPI / 72), LONG_SIDE[0] / side, LONG_SIDE[1] / side))


def _whole_page_jpeg(page: pymupdf.Page, images: list[dict[str, Any]]) -> bytes | None:
    """The page's JPEG, where showing that file is the same as drawing the page."""
    listed = _drawn_images(page)
    if len(images) != 1 or len(listed) != 1 or page.rotation or page.first_annot:
        return None
    xref, mask, width, height, _, _, _, _, compression, _ = listed[0]
    across, shear, slant, down, _, _ = images[0]["transform"]
    document = page.parent
    if (
        compression != "DCTDecode"
        or mask
        or images[0]["colorspace"] not in (1, 3)
        or any(document.xref_get_key(xref, key)[0] != "null" for key in ("Decode", "DecodeParms", "Mask"))
        or (shear or slant or across <= 0 or down <= 0)
        or abs(across * height / (down * width) - 1) > 0.02
        or not np.allclose(images[0]["bbox"], tuple(page.rect), atol=0.005 * page.rect.width)
        or {kind for kind, _ in page.get_bboxlog()} - {"fill-image", "ignore-text"}
    ):
        return None
    data: bytes = document.xref_stream_raw(xref)
    # A PDF viewer ignores the JPEG's own EXIF rotation, and a browser obeys it.
    whole = data.startswith(b"\xff\xd8") and b"\xff\xd9" in data[-32:]
    return data if whole and b"Exif\0\0" not in data[:65536] else None


def _is_grey(painting: Painting, images: list[dict[str, Any]]) -> bool:
    if images:
        return not painting.glyphs and all(image["colorspace"] <= 1 for image in images)
    return not painting.has_colour
