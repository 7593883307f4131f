"""A publication's scans as PNG or JPEG files, with restricted entries painted over."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path, PurePosixPath

from converters.page_folder import file_stem
from converters.public.image_metadata import without_metadata
from converters.public.publication import Publication
from converters.text_files import Content
from dictionary.page import Page

Files = Iterator[tuple[PurePosixPath, Content]]
"""The files of a format, by their place in the output folder. A content is only made as it is written."""

_JPEG_SUFFIXES = (".jpg", ".jpeg")
_COVER_COLOUR = "lightgrey"


def scan_name(page: Page) -> str:
    """The file name of a page's public scan. It says nothing of where the original lies."""
    suffix = Path(page.image).suffix.lower()
    return file_stem(page.id) + (suffix if suffix in _JPEG_SUFFIXES else ".png")


def is_unchanged(book: Publication, page: Page) -> bool:
    """Whether the original file may be published as it is."""
    return page.id not in book.covers and Path(page.image).suffix.lower() in (".png", *_JPEG_SUFFIXES)


def scan_files(book: Publication, folder: PurePosixPath, pages: list[Page]) -> Files:
    for page in pages:
        yield folder / scan_name(page), _lazily(book, page)


def _lazily(book: Publication, page: Page) -> Iterator[bytes]:
    yield public_scan(book, page)


def public_scan(book: Publication, page: Page) -> bytes:
    """The page's scan, upright, with its covers painted in and without its metadata."""
    from PIL import Image, ImageDraw

    from converters.scans.encoding import encode
    from converters.scans.images import ImageFile

    scan = ImageFile(Path(page.image)).load(0, page.id)
    lossless = scan_name(page).endswith(".png")
    if page.id not in book.covers and lossless == (scan.suffix == ".png"):
        return without_metadata(scan.data)
    with Image.open(BytesIO(scan.data)) as opened:
        image = opened.convert("L" if opened.mode in ("1", "L") else "RGB")
    across, down = (
        (image.width / page.geometry.width, image.height / page.geometry.height) if page.geometry else (1, 1)
    )
    for left, top, right, bottom in book.covers.get(page.id, ()):
        if top < bottom:
            ImageDraw.Draw(image).rectangle(
                (left * across, top * down, right * across, bottom * down), _COVER_COLOUR
            )
    return without_metadata(encode(image, lossless=lossless))
