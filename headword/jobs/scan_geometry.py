"""Finding the printed lines of pages that have a scan but no geometry, for the formats that use them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from converters.writers import FORMATS, Format
from dictionary.page import Page
from dictionary.progress import Progress
from dictionary.settings import Settings


def with_scan_geometry(
    pages: Sequence[Page], formats: Sequence[Format], settings: Settings, progress: Progress
) -> list[Page]:
    """The pages, with a geometry wherever one of the formats needs it. A web page does only with spans."""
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
        found[page.id] = _with_geometry(page, settings)
        progress("Finding the lines on the scans", done, len(due))
    return [found.get(page.id, page) for page in pages]


def _with_geometry(page: Page, settings: Settings) -> Page:
    from converters.scans.images import ImageFile
    from dictionary.line_pairing import paired
    from ml_backend.ocr.line_boxes import find_print

    scan = ImageFile(Path(page.image)).load(0, page.id)
    return replace(page, geometry=paired(find_print(scan, settings), (), page.transcript.lines))
