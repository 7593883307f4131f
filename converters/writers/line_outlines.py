"""A page's lines with their outlines and baselines, for the formats that hold them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from converters.page_folder import file_stem
from converters.public.publication import Publication
from converters.public.regions import Box, around
from converters.public.scan_files import Files, scan_files, scan_name
from dictionary.geometry import Geometry, PrintedLine
from dictionary.page import Page

Point = tuple[int, int]

_DESCENDER_SHARE = 0.22
"""Of a line's height, what lies below its baseline."""


@dataclass(frozen=True)
class Line:
    text: str
    """With its tags."""
    box: Box
    outline: tuple[Point, ...]
    baseline: tuple[Point, Point]


@dataclass(frozen=True)
class Region:
    kind: str
    """`header`, `paragraph` for a column, or `footer`."""
    box: Box
    lines: list[Line]


def regions(page: Page, geometry: Geometry) -> Iterator[Region]:
    """The header, columns and footer in reading order, with the lines that have a box."""
    transcript, printed = page.transcript, iter(geometry.lines)
    columns = (("paragraph", column) for column in transcript.columns)
    for kind, texts in (("header", transcript.header), *columns, ("footer", transcript.footer)):
        pairs = [(text, one) for text, one in zip(texts, islice(printed, len(texts)), strict=True) if one]
        if pairs:
            yield Region(kind, around([one for _, one in pairs]), [_line(*pair, geometry) for pair in pairs])


def _line(text: str, printed: PrintedLine, geometry: Geometry) -> Line:
    """On a skewed scan a line fills only a parallelogram of its box."""
    left, top = max(0, printed.left), max(0, printed.top)
    right, bottom = min(geometry.width - 1, printed.right), min(geometry.height - 1, printed.bottom)
    drop = min(round(abs(printed.slope) * (right - left)), (bottom - top) * 3 // 4)
    start, end = (top, top + drop) if printed.slope > 0 else (top + drop, top)
    height = bottom - top - drop
    ascent = round(height * (1 - _DESCENDER_SHARE))
    outline = (left, start), (right, end), (right, end + height), (left, start + height)
    return Line(text, Box(left, top, right, bottom), outline, ((left, start + ascent), (right, end + ascent)))


def review_note(page: Page) -> str:
    """Says whether a person corrected the page's text."""
    if page.stage1 is None:
        return "Transcribed outside Headword."
    return "Corrected by a person." if page.stage1.corrected else "A model's draft. No person reviewed it."


def page_files(
    book: Publication,
    folder: PurePosixPath,
    scans: PurePosixPath | None,
    write: Callable[[Publication, Page, Geometry, str], Iterator[str]],
) -> Files:
    """An XML file for each page that has boxes, with its scan beside it unless a folder `scans` has them."""
    pages = [page for page in book.pages if page.image and page.geometry and any(page.geometry.lines)]
    for page in pages:
        image = f"../{scans.name}/{scan_name(page)}" if scans else scan_name(page)
        assert page.geometry
        yield folder / f"{file_stem(page.id)}.xml", write(book, page, page.geometry, image)
    yield from () if scans else scan_files(book, folder, pages)
