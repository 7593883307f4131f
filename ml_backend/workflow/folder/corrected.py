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
from ml_backend.workflow.recogniser.sources import LEAST_DRAFTS, is_by_llm


def corrected_transcripts(folder: Path) -> dict[str, Transcript]:
    """The transcripts that people made or corrected, by page id.

    A draft that nobody submitted or edited is passed over: it would teach its own mistakes.
    """
    return {page.id: page.transcript for page in _transcripts(folder, with_drafts=False)[0]}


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


def sources_to_learn_from(
    folder: Path, source: Path, chosen: Sequence[SourcePage], prefix: str | None
) -> tuple[list[tuple[SourcePage, Transcript]], list[tuple[SourcePage, Page]]]:
    """The corrected pages of `folder`, and an LLM's unedited drafts there, with their scans in `source`.

    The scans need not be among the chosen pages.
    """
    corrected, drafts = _transcripts(folder, with_drafts=True)
    pages = {page.id: page for page in (*corrected, *drafts)}
    scans = {page.id: page for page in chosen}
    if not pages.keys() <= scans.keys():
        scans = {page.id: page for page in _named_like(chosen, open_source(source, None, prefix))}
    found = pair_ids(list(pages), list(scans))
    if not found:
        raise HeadwordError(
            f"No page of {folder} (such as {next(iter(pages))}) has its scan in {source} (such as "
            f"{chosen[0].id}). Make the ids agree, with --first-number or --prefix if need be."
        )
    return (
        [(scans[found[page.id]], page.transcript) for page in corrected if page.id in found],
        [(scans[found[page.id]], page) for page in drafts if page.id in found],
    )


def _transcripts(folder: Path, *, with_drafts: bool) -> tuple[list[Page], list[Page]]:
    """The corrected pages, and an LLM's unedited drafts if they are wanted."""
    files = page_files(folder) if folder.is_dir() else {}
    corrected, drafts = [], []
    for page in (page for page in read_pages(folder) if page.transcript.body):
        if not _is_untouched(page, files.get(page.id, PageFiles())):
            corrected.append(page)
        elif with_drafts and is_by_llm(page):
            drafts.append(page)
    if not corrected and len(drafts) < LEAST_DRAFTS:
        raise HeadwordError(
            f"{folder} has no corrected transcript to learn from. Unedited drafts do not count, "
            f"but for {LEAST_DRAFTS} or more by an LLM, which teach the local engine."
        )
    return corrected, drafts


def _named_like(chosen: Sequence[SourcePage], every: list[SourcePage]) -> list[SourcePage]:
    """Every page of the source, renumbered as the chosen pages were."""
    first = chosen[0]
    place = next(n for n, page in enumerate(every) if page.place == first.place)
    if every[place].id == first.id:
        return every
    lead, start = first.id.rpartition("-")[0], (number(first.id) or 0) - place
    return [replace(page, id=f"{lead}-{n:04}") for n, page in enumerate(every, start) if n >= 0]


def _is_untouched(page: Page, files: PageFiles) -> bool:
    if not files.json or not page.stage1 or page.stage1.corrected:
        return False
    return page_from_json(read_text(files.json)).transcript.lines == page.transcript.lines
