"""Writing what people corrected as a page folder and as whole-book files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from converters import outputs
from converters.book import Book as WholeBook
from converters.bulk import in_bulk
from converters.check import Finding, check_pages
from converters.page_folder import file_stem, is_draft, write_page
from converters.page_folder.record import Record, Write
from converters.page_folder.target import require_folder
from converters.sources import RULES
from dictionary.errors import HeadwordError
from dictionary.outcomes import Outcome
from dictionary.page import Origin, Page
from dictionary.progress import Progress, silent
from ml_backend.workflow import rules, second_readings
from ml_backend.workflow.book import Book
from ml_backend.workflow.contents import joined, stored_pages, submitted_labels
from ml_backend.workflow.geometry import located
from ml_backend.workflow.repairs import losses
from ml_backend.workflow.scan_geometry import with_scan_geometry
from ml_backend.workflow.second_readings import Disagreement
from ml_backend.workflow.states import PageState, page_rows

_ALWAYS_WRITTEN = ("txt", "mdf", "lift")
_MANUAL = "manual"


@dataclass(frozen=True)
class Exported:
    out: Path
    files: list[str]
    """The file or folder of each format."""
    pages: list[str]
    entries: int
    drafts: list[str]
    """Exported pages of which a stage is unreviewed."""
    left_out: dict[str, str]
    """Pages with no files, and the state of each."""
    without_fields: dict[str, str]
    """Pages with a transcript but no MDF."""
    to_recheck: list[str]
    """Pages whose labels were carried onto a changed transcript, and not yet looked at again."""
    disagreements: list[Disagreement]
    open_questions: int
    problems: list[str]
    """What has gone from Label Studio, or that the workspace is a copy."""
    accepted: list[str]
    """Pages whose transcripts were accepted unread."""
    findings: list[Finding]
    withheld: outputs.Withheld


@in_bulk()
def export(
    book: Book,
    out: str | Path,
    progress: Progress = silent,
    *,
    drafts: bool = False,
    formats: Sequence[str] = (),
    overwrite: bool = False,
) -> Exported:
    """Writes a page folder, and the whole book as text, MDF, LIFT and any further `formats`."""
    folder, wanted = Path(out), outputs.formats_named([*_ALWAYS_WRITTEN, *formats])
    name = book.name
    settings, states = book.settings, {row.page: row.state for row in page_rows(book)}
    if name.casefold() in map(str.casefold, states):
        raise HeadwordError(
            f"{name} has a page of the same name, whose files the whole book's would replace."
        )
    stored = [_without_folders(page) for page in stored_pages(book, drafts=drafts)]
    pages = [page for page in joined(book, stored) if page.has_transcript]
    placed = with_scan_geometry(pages, wanted, settings, progress, partial(located, book))
    written = {page.id for page in pages}
    left_out: dict[str, str] = {page: state for page, state in states.items() if page not in written}
    labelled = [found for page in left_out if (found := submitted_labels(book.store, page))]
    whole = WholeBook(placed, settings, name, folder, left_out=labelled)
    made = outputs.in_folder(whole, wanted, hide_scans=True)
    page_files = [
        folder / (file_stem(page.id) + suffix) for page in pages for suffix in (".txt", ".mdf", ".json")
    ]
    in_force = rules.current(book.store).rules.in_force()
    with _replacing_earlier_export(folder, made, [*page_files, folder / RULES], overwrite) as write:
        write(folder / RULES, in_force.to_yaml())
        made.write(write, progress)
        for done, page in enumerate(made.book.pages, 1):
            write_page(folder, page, write)
            progress("Writing pages", done, len(pages))
    original = book.workspace.original
    copy = [f"The workspace is a copy of {original}, and was exported as it is."] if original else []
    return Exported(
        out=folder,
        files=made.names,
        pages=[page.id for page in pages],
        entries=sum(len(page.entries or ()) for page in pages),
        drafts=[page.id for page in pages if is_draft(page)],
        left_out=left_out,
        without_fields={
            page.id: states[page.id] for page in pages if page.spans is None and not page.no_text
        },
        to_recheck=[page for page, state in states.items() if state is PageState.RECHECK],
        disagreements=second_readings.disagreements(book.store),
        open_questions=book.store.questions.count_open(),
        problems=[*copy, *(loss.sentence(name) for loss in losses(book.store))],
        accepted=[page.id for page in pages if page.stage1 and page.stage1.accepted],
        findings=check_pages(pages, settings, rules=in_force),
        withheld=made.withheld,
    )


def _without_folders(page: Page) -> Page:
    """The page with `manual` wherever it names `manual:DIR`, since that is a path of this machine."""

    def name(model: str) -> str:
        return _MANUAL if model.startswith(f"{_MANUAL}:") else model

    def outcome(one: Outcome) -> Outcome:
        values = (
            outcome(value) if isinstance(value, Outcome) else name(value) if isinstance(value, str) else value
            for value in one.values
        )
        return Outcome(one.kind, tuple(values))

    def origin(one: Origin | None) -> Origin | None:
        return one and replace(one, model=name(one.model))

    notes = tuple(map(outcome, page.notes))
    return replace(page, notes=notes, stage1=origin(page.stage1), stage2=origin(page.stage2))


@contextmanager
def _replacing_earlier_export(
    folder: Path, made: outputs.Outputs, files: Sequence[Path], overwrite: bool
) -> Iterator[Write]:
    """Files of an earlier export that are no longer due are removed. One that a person changed is not."""
    require_folder(folder)
    record = Record(folder, "export")
    outdated = set(record.files()) - {*made.files, *files}
    if not overwrite:
        record.refuse_edits([*made.in_the_way(), *files, *outdated])
    yield record.write
    outputs.remove_files(outdated, folder)
