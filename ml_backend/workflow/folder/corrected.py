"""The corrected pages of a `--learn-from` folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from converters.inputs import read_pages, read_source
from converters.page_folder import PageFiles, page_files, page_from_json
from converters.page_folder.edits import MDF_EDITED
from converters.scans import SourcePage, open_source
from converters.text_files import read_text
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.page_ids import number, pair_ids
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


def corrected_fields(folder: Path) -> list[Page]:
    """The pages whose fields a person gave or submitted. A model's own drafts teach nothing."""
    pages = [
        reading.consistent
        for reading in read_source(folder)
        if not reading.page.stage2 or reading.page.stage2.corrected or MDF_EDITED in reading.page.notes
    ]
    pages = [page for page in pages if page.transcript.body and (page.spans or page.entries is not None)]
    if not pages:
        raise HeadwordError(
            f"{folder} has no corrected fields to learn from. Each page needs its .txt and an .mdf that a "
            "person wrote or edited."
        )
    return pages


def corrected_with_scans(
    folder: Path, source: Path, chosen: Sequence[SourcePage], prefix: str | None
) -> list[tuple[SourcePage, Transcript]]:
    """Each corrected page of `folder` that is in `source`, among the chosen pages or not."""
    corrected = corrected_transcripts(folder)
    scans = {page.id: page for page in chosen}
    if not corrected.keys() <= scans.keys():
        scans = {page.id: page for page in _named_like(chosen, open_source(source, None, prefix))}
    found = pair_ids(list(corrected), list(scans))
    if not found:
        raise HeadwordError(
            f"No page of {folder} (such as {next(iter(corrected))}) has its scan in {source} (such as "
            f"{chosen[0].id}). Make the ids agree, with --first-number or --prefix if need be."
        )
    return [(scans[scan], corrected[page]) for page, scan in found.items()]


def _named_like(chosen: Sequence[SourcePage], every: list[SourcePage]) -> list[SourcePage]:
    """Where the chosen pages were renumbered, the others are too."""
    first = chosen[0]
    place = next(
        n for n, page in enumerate(every) if (page.file.path, page.index) == (first.file.path, first.index)
    )
    if every[place].id == first.id:
        return every
    lead, start = first.id.rpartition("-")[0], (number(first.id) or 0) - place
    return [replace(page, id=f"{lead}-{n:04}") for n, page in enumerate(every, start) if n >= 0]


def _is_untouched(page: Page, files: PageFiles) -> bool:
    if not files.json or not page.stage1 or page.stage1.corrected:
        return False
    return page_from_json(read_text(files.json)).transcript.lines == page.transcript.lines
