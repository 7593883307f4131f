"""Image files."""

import hashlib
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from converters.scans.encoding import encode, small_jpeg
from converters.scans.limits import MAX_PIXELS, check_page_count, check_pixels, too_many_pixels
from dictionary.errors import HeadwordError
from dictionary.scan import Scan

FORMAT_NAMES = "PNG, JPEG, TIFF, WebP, JPEG 2000, AVIF, BMP, GIF or PNM"
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "JPEG2000", "AVIF", "BMP", "GIF", "PPM")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, KeyError, IndexError, struct.error)
_ENDINGS = {"PNG": b"IEND", **dict.fromkeys(("JPEG", "MPO", "JPEG2000"), b"\xff\xd9")}
_EXACT = ("TIFF", "BMP", "GIF", "PPM")
"""Formats that have lost nothing. Their grey pages stay exact; in colour that would take too much room."""
_TAG = ExifTags.Base


class ImageFile:
    """An image file as a source of pages. Only a TIFF can have several."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Pillow warns of sizes that `check` goes on to refuse.
        with warnings.catch_warnings(action="ignore"), self._opened() as image:
            # The further frames of other formats are previews and animations, not pages.
            self._frames = _tiff_pages(image, path) if image.format == "TIFF" else [(0, image.size)]
            self._ending = _ENDINGS.get(image.format or "")
        self.count = len(self._frames)

    def check(self, index: int) -> None:
        check_pixels(*self._frames[index][1], self._place(index))
        if self._ending and self._ending not in self._tail():
            # Either cut short, or followed by a camera's extra data. Only decoding tells which.
            with self._opened() as image:
                image.load()

    def load(self, index: int, page_id: str) -> Scan:
        with self._opened() as image:
            image.seek(self._frames[index][0])
            check_pixels(*image.size, self._place(index))
            if _usable_as_it_is(image):
                image.verify()
                return Scan(page_id, self.path.read_bytes())
            lossless = image.format == "PNG" or (image.format in _EXACT and image.mode in ("L", "P"))
            return Scan(page_id, encode(_upright(image), lossless=lossless))

    def thumbnail(self, index: int, long_side: int) -> bytes:
        with self._opened() as image:
            image.seek(self._frames[index][0])
            check_pixels(*image.size, self._place(index))
            image.draft(None, (long_side, long_side))
            return small_jpeg(_upright(image), long_side)

    def fingerprint(self, index: int) -> str:
        return f"{self._digest}-{index}"

    @cached_property
    def _digest(self) -> str:
        with self._explained(), self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _place(self, index: int) -> str:
        return f"{self.path}, page {index + 1}," if self.count > 1 else str(self.path)

    def _tail(self) -> bytes:
        with self._explained(), self.path.open("rb") as file:
            file.seek(max(0, self.path.stat().st_size - 32))
            return file.read()

    @contextmanager
    def _opened(self) -> Iterator[Image.Image]:
        # Given a path, Pillow maps an uncompressed TIFF into memory and scrambles it if it is rotated.
        with (
            self._explained(),
            self.path.open("rb") as file,
            Image.open(file, formats=_FORMATS) as image,
        ):
            yield image

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Image.DecompressionBombError as error:
            raise too_many_pixels(str(self.path)) from error
        except UnidentifiedImageError as error:
            raise HeadwordError(
                f"{self.path} is not a {FORMAT_NAMES} image, or is damaged. Save it again as one of these."
            ) from error
        except _DAMAGE as error:
            if isinstance(error, OSError) and error.strerror:
                raise HeadwordError(f"Cannot read {self.path}: {error.strerror}.") from error
            raise HeadwordError(
                f"{self.path} is a damaged image ({error}). Copy or scan it again."
            ) from error


def _tiff_pages(image: Image.Image, path: Path) -> list[tuple[int, tuple[int, int]]]:
    """The frame and size of each page. Thumbnails are not pages."""
    assert isinstance(image, TiffImagePlugin.TiffImageFile)
    pages, file_size, frame = [], path.stat().st_size, 0
    while True:
        tags = image.tag_v2
        starts = tags.get(_TAG.StripOffsets) or tags.get(_TAG.TileOffsets, ())
        lengths = tags.get(_TAG.StripByteCounts) or tags.get(_TAG.TileByteCounts, ())
        if any(start + length > file_size for start, length in zip(starts, lengths, strict=False)):
            raise EOFError("the file is cut short")
        if not tags.get(_TAG.NewSubfileType, 0) & 1:
            pages.append((frame, image.size))
        frame += 1
        check_page_count(frame, str(path))
        try:
            image.seek(frame)
        except EOFError:
            return pages or [(0, image.size)]


def _usable_as_it_is(image: Image.Image) -> bool:
    if image.format not in ("PNG", "JPEG") or image.mode not in ("1", "L", "P", "RGB"):
        return False
    # Asking a PNG for EXIF that it does not announce would decode it.
    turned = "exif" in image.info and image.getexif().get(_TAG.Orientation, 1) in range(2, 9)
    return not turned and not image.has_transparency_data


def _upright(image: Image.Image) -> Image.Image:
    """Turned as its EXIF says, and with square pixels, which a fax lacks."""
    across, down = map(float, image.info.get("dpi", (0, 0)))
    if image.getexif().get(_TAG.Orientation, 1) in range(5, 9):
        across, down = down, across
    ImageOps.exif_transpose(image, in_place=True)
    if min(across, down) > 1 and 1.1 < max(across, down) / min(across, down) < 5:
        finest = max(across, down)
        width, height = round(image.width * finest / across), round(image.height * finest / down)
        if width * height <= MAX_PIXELS:
            return image.resize((width, height))
    return image
