"""The corrected pages of a `--learn-from` folder."""

from pathlib import Path

from converters.inputs import read_pages
from converters.page_folder import PageFiles, page_files, page_from_json
from converters.text_files import read_text
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.transcript import Transcript


def corrected_transcripts(folder: Path) -> dict[str, Transcript]:
    """By page id. A draft that nobody submitted or edited is passed over: it would teach its own mistakes."""
    pages = read_pages(folder)
    files = page_files(folder) if folder.is_dir() else {}
    corrected = {
        page.id: page.transcript
        for page in pages
        if page.transcript.body and not _is_untouched(page, files.get(page.id, PageFiles()))
    }
    if not corrected:
        raise HeadwordError(
            f"{folder} has no corrected transcript to learn from. Unedited drafts do not count."
        )
    return corrected


def _is_untouched(page: Page, files: PageFiles) -> bool:
    if not files.json or not page.stage1 or page.stage1.corrected:
        return False
    return page_from_json(read_text(files.json)).transcript.lines == page.transcript.lines
