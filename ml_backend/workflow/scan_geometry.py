"""Giving pages their scans and the places of their lines, for the formats that use them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from converters.page_folder import file_stem
from converters.text_files import write_file
from converters.writers import FORMATS, Format
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.page_ids import pair_ids
from dictionary.progress import Progress
from dictionary.scan import Scan
from dictionary.settings import Settings

if TYPE_CHECKING:
    from converters.scans import SourcePage

_SCANS_CHECKED = 8
"""Finding a scan's lines is slow, so only so many are compared with their pages, spread over the book."""
_FEWEST_LINES = 10
"""A page with fewer lines is not compared with its scan."""
_SAME_SCAN = 0.7
"""The share of a page's lines that must lie on the print of a scan."""


def with_scans(
    pages: Sequence[Page], scans: "Sequence[SourcePage]", folder: Path, progress: Progress
) -> list[Page]:
    """The pages, each with the scan that has its id or number. The scans are rendered into `folder`."""
    by_id = {scan.id: scan for scan in scans}
    pairs = pair_ids([page.id for page in pages], list(by_id))
    if not pairs:
        raise HeadwordError(
            f"No scan has a page's number: the scans start with {scans[0].id}, and the pages with "
            f"{pages[0].id}. Give --pages and --first-number as you did to transcribe them."
        )
    placed = [
        page
        for page in pages
        if page.id in pairs and page.geometry and len(page.geometry.printed()) >= _FEWEST_LINES
    ]
    checked = {page.id: page for page in (*placed[:: len(placed) // _SCANS_CHECKED + 1], *placed[-1:])}
    images = {}
    for done, (page, scan_id) in enumerate(pairs.items(), 1):
        scan = by_id[scan_id].load()
        if page in checked and not _shows(scan, checked[page]):
            raise HeadwordError(
                f"{page} was read from another scan than the one that it would get from "
                f"{by_id[scan_id].file.path}. Give the source, --pages and --first-number as you did to "
                "transcribe it."
            )
        write_file(image := folder / (file_stem(page) + scan.suffix), scan.data)
        images[page] = str(image)
        progress("Reading the scans", done, len(pairs))
    return [replace(page, image=images.get(page.id, page.image)) for page in pages]


def _shows(scan: Scan, page: Page) -> bool:
    """Whether a page's lines lie on this scan's print. If not, they would crop and cover the wrong print."""
    from ml_backend.ocr.line_boxes import find_print

    return page.geometry is None or page.geometry.share_on(find_print(scan, Settings())) >= _SAME_SCAN


def with_scan_geometry(
    pages: Sequence[Page],
    formats: Sequence[Format],
    settings: Settings,
    progress: Progress,
    locate: Callable[[Page], Page] | None = None,
) -> list[Page]:
    """The pages, with a geometry wherever one of the formats needs it. A web page does only with spans.

    `locate` gives a page its geometry. By default the lines are found on its image.
    """
    every, labelled = any(one.needs_boxes for one in formats), FORMATS["html"] in formats
    due = [
        page
        for page in pages
        if (every or (labelled and page.spans))
        and page.transcript.lines
        and not page.geometry
        and Path(page.image).is_file()
    ]
    found = {}
    for done, page in enumerate(due, 1):
        found[page.id] = locate(page) if locate else _with_geometry(page, settings)
        progress("Finding the lines on the scans", done, len(due))
    return [found.get(page.id, page) for page in pages]


def _with_geometry(page: Page, settings: Settings) -> Page:
    from converters.scans.images import ImageFile
    from dictionary.line_pairing import paired
    from ml_backend.ocr.line_boxes import find_print

    scan = ImageFile(Path(page.image)).load(0, page.id)
    return replace(page, geometry=paired(find_print(scan, settings), (), page.transcript.lines))
