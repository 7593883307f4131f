"""What labelling on files reads: transcripts and their scans."""

from collections.abc import Sequence
from pathlib import Path

from converters.inputs import read_pages
from converters.scans import SourcePage, open_source
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.page_ids import pair_ids
from dictionary.scan import Scan


def transcripts(folder: Path) -> list[Page]:
    pages = read_pages(folder, drafts=True)
    if not any(page.transcript.body for page in pages):
        raise HeadwordError(f"{folder} has no transcript. Name a folder with a .txt file for each page.")
    return pages


class Scans:
    """Each page's scan: from a source, or else the picture that its page folder names."""

    def __init__(self, pages: Sequence[Page], source: Path | None) -> None:
        self._sources: dict[str, SourcePage] = {}
        if source:
            scans = {scan.id: scan for scan in open_source(source)}
            pairs = pair_ids([page.id for page in pages], list(scans))
            if not pairs:
                raise HeadwordError(
                    f"No page (such as {pages[0].id}) has its scan in {source} "
                    f"(such as {next(iter(scans))}). Their ids must be the same, or have the same number."
                )
            self._sources = {page_id: scans[scan_id] for page_id, scan_id in pairs.items()}

    def of(self, page: Page) -> Scan | None:
        """A page's scan. None if it has none or a damaged one: the transcript is enough to label from."""
        try:
            if page.id in self._sources:
                return self._sources[page.id].load()
            return open_source(Path(page.image))[0].load() if page.image else None
        except HeadwordError:
            return None
