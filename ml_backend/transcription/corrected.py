"""Finding the scans of corrected pages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from converters.scans import SourcePage, open_source
from dictionary.errors import HeadwordError
from dictionary.page_ids import number, pair_ids
from dictionary.transcript import Transcript
from ml_backend.learning.corrections import corrected_transcripts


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
