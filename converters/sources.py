"""One book from one or several inputs, with its spans joined into entries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path

from converters import inputs, mdf
from converters.mdf import MdfFile
from converters.page_folder import is_draft
from converters.page_folder.edits import MDF_EDITED, with_lines
from converters.page_folder.files import whole_books
from converters.page_folder.reading import Reading
from converters.text_files import read_text
from dictionary.book import join
from dictionary.entry import Field
from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind
from dictionary.page import Page
from dictionary.page_entries import stale_marks
from dictionary.page_ids import follows, natural_key
from dictionary.rules import ParseRules
from dictionary.settings import Settings

RULES = "rules.yaml"


@dataclass(frozen=True)
class Source:
    """A book as it was read."""

    pages: list[Page]
    empty: list[Page]
    """Pages with nothing to give: they failed, were skipped, or are unreviewed."""
    file: MdfFile | None
    """The MDF file, where that is all the input."""
    passed_over: list[Path]
    """Files in the input folders that could hold text, but are no page."""
    rules: ParseRules | None = None
    header: tuple[Field, ...] = ()
    """That of the MDF file, or of the whole book's MDF in a page folder."""


def read_book(
    paths: Sequence[Path],
    settings: Settings,
    rules: Path | None = None,
    *,
    encoding: str = "utf-8",
    drafts: bool = False,
) -> Source:
    """Read the inputs as one book.

    Without `rules`, a page folder's own rules.yaml serves, and pages nobody edited keep their entries.
    """
    readings = _merged(_read_all(paths, encoding, drafts))
    lone_file = readings[0].file if len(paths) == len(readings) == 1 and paths[0].is_file() else None
    if lone_file and paths[0].suffix.lower() != ".json":
        return Source([readings[0].page], [], lone_file, [], header=lone_file.header)
    rules_file = rules or next((path / RULES for path in paths if (path / RULES).is_file()), None)
    parsed = ParseRules.parse(read_text(rules_file), str(rules_file)) if rules_file else None
    pages = with_run_ons(readings, _joined(readings, parsed, settings, anew=rules is not None))
    passed_over = [file for path in paths if path.is_dir() for file in inputs.passed_over(path)]
    empty = list(filter(_is_empty, pages))
    return Source(
        list(filterfalse(_is_empty, pages)),
        empty,
        None,
        [one for one in passed_over if one not in paths],
        parsed,
        tuple(field for path in paths if path.is_dir() for field in _book_header(path, encoding)),
    )


def _book_header(folder: Path, encoding: str) -> tuple[Field, ...]:
    files = [file for name in whole_books(folder) if (file := folder / f"{name}.mdf").is_file()]
    if len(files) != 1:
        return ()
    return mdf.parse(read_text(files[0], encoding).partition("\n\\lx")[0], str(files[0])).header


def _read_all(paths: Sequence[Path], encoding: str, drafts: bool) -> list[Reading]:
    """Exports are read as one, so that a page's transcript task and fields task meet."""
    exports = {path: tasks for path in paths if (tasks := inputs.exported_tasks(path))}
    others = [path for path in dict.fromkeys(paths) if path not in exports]
    readings = [one for path in others for one in inputs.read_source(path, encoding=encoding, drafts=drafts)]
    if exports:
        tasks = [task for export in exports.values() for task in export]
        readings += inputs.from_export(tasks, " and ".join(map(str, exports)), drafts)
    return readings


def _merged(readings: list[Reading]) -> list[Reading]:
    by_id: dict[str, Reading] = {}
    for reading in readings:
        other = by_id.get(reading.page.id)
        by_id[reading.page.id] = _together(other, reading) if other else reading
    return [by_id[page] for page in sorted(by_id, key=natural_key)]


def _together(first: Reading, second: Reading) -> Reading:
    """One input may give a page's text and another its fields. Two versions of either are refused."""
    labelled, plain = sorted((first, second), key=lambda one: not (one.page.spans or one.page.entries))
    if first.page == second.page or _is_empty(plain.page):
        return labelled
    if _is_empty(labelled.page):
        return plain
    if plain.page.spans or plain.page.entries or not (labelled.page.spans or labelled.page.entries):
        raise HeadwordError(f"Page {first.page.id} is in two inputs, which differ. Convert one at a time.")
    lines = plain.page.transcript.lines
    if not labelled.page.transcript.lines:
        page = replace(plain.page, entries=labelled.page.entries, stage2=labelled.page.stage2)
        return replace(labelled, page=page)
    if lines == labelled.page.transcript.lines or is_draft(plain.page):
        return labelled
    return replace(
        labelled, page=replace(with_lines(labelled.page, lines), stage1=plain.page.stage1), retyped=True
    )


def _joined(
    readings: list[Reading], rules: ParseRules | None, settings: Settings, *, anew: bool
) -> list[Page]:
    """The pages, with entries cut from the spans wherever they are missing or out of date."""
    pages = [reading.page for reading in readings]
    stale, runs_into_edit = set(), False
    for reading in reversed(readings):
        page = reading.page
        # Version 0.2.0 cut false entries at these marks.
        changed = reading.retyped or bool(stale_marks(page))
        if page.spans is not None and (anew or page.entries is None or changed or runs_into_edit):
            stale.add(page.id)
        runs_into_edit = changed or (runs_into_edit and not page.entries)
    if not stale:
        return pages
    return [
        cut if page.id in stale and MDF_EDITED not in page.notes else page
        for page, cut in zip(pages, join(pages, rules, settings), strict=True)
    ]


def with_run_ons(readings: list[Reading], pages: list[Page]) -> list[Page]:
    """Fields before the first `\\lx` of a page's MDF end the last entry of the page before."""
    last: int | None = None
    for index, reading in enumerate(readings):
        page = pages[index]
        if index and not follows(pages[index - 1].id, page.id):
            last = None
        if reading.file and reading.file.leading:
            if last is not None and not reading.file.preamble:
                *others, entry = pages[last].entries or ()
                longer = replace(entry, fields=entry.fields + reading.file.leading)
                pages[last] = replace(pages[last], entries=(*others, longer))
                pages[index] = page.without_notes(NoteKind.BEFORE_FIRST_ENTRY)
            elif reading.loose and not page.notes_of(NoteKind.BEFORE_FIRST_ENTRY):
                pages[index] = replace(page, notes=(*page.notes, reading.loose))
        last = index if page.entries else last if page.no_text or page.entries == () else None
    return pages


def _is_empty(page: Page) -> bool:
    if page.has_transcript or page.entries is not None or page.stage1 is None:
        return False
    return bool(page.stage1.failure) or not page.stage1.model
