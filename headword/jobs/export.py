"""Writing what people corrected as a page folder and as whole-book files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from converters.bulk import in_bulk
from converters.check import Finding, check_pages
from converters.outputs import write_book
from converters.page_folder import file_stem, is_draft, write_page
from converters.page_folder.record import Record, Write
from converters.page_folder.target import require_folder
from converters.sources import RULES
from converters.text_files import write_file
from converters.writers import WRITERS
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.progress import Progress, silent
from headword.jobs.corrections import current_book, joined, stored_pages
from headword.jobs.review import Disagreement, find_disagreements
from headword.jobs.status import PageState, page_states
from ml_backend.workflow import rules

FORMATS = ("txt", "mdf", "lift")


@dataclass(frozen=True)
class Exported:
    out: Path
    files: list[str]
    """The whole-book files."""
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
    findings: list[Finding]


@in_bulk()
def export(
    workspace: str | Path,
    name: str,
    out: str | Path,
    progress: Progress = silent,
    *,
    drafts: bool = False,
    formats: Sequence[str] = (),
    offline: bool = False,
    overwrite: bool = False,
) -> Exported:
    """`formats` are further suffixes for the whole book. With `html`, the scans are copied too."""
    folder = Path(out)
    suffixes = list(dict.fromkeys([*FORMATS, *(one.lower().lstrip(".") for one in formats)]))
    if unknown := [suffix for suffix in suffixes if f".{suffix}" not in WRITERS]:
        raise HeadwordError(f"There is no format {unknown[0]!r}. Choose from {', '.join(WRITERS)}.")
    book = current_book(workspace, name, offline=offline)
    settings, states = book.settings, page_states(book)
    if name.casefold() in map(str.casefold, states):
        raise HeadwordError(
            f"{name} has a page of the same name, whose files the whole book's would replace."
        )
    every = list(stored_pages(book, drafts=drafts))
    scans = {
        folder / "images" / Path(page.image).name: Path(page.image) for page in every if _has_content(page)
    }
    if "html" in suffixes:
        every = [
            replace(page, image=str(folder.absolute() / "images" / Path(page.image).name)) for page in every
        ]
    pages = [page for page in joined(book, every) if _has_content(page)]
    book_files = [folder / f"{name}.{suffix}" for suffix in suffixes]
    page_files = [
        folder / (file_stem(page.id) + suffix) for page in pages for suffix in (".txt", ".mdf", ".json")
    ]
    with _replacing_earlier_export(folder, [*book_files, *page_files, folder / RULES], overwrite) as write:
        write(folder / RULES, rules.standing(book.store).rules.in_force().to_yaml())
        for path in book_files:
            write_book(pages, path, settings, name, write=write)
        for done, page in enumerate(pages, 1):
            write_page(folder, page, write)
            progress("Writing pages", done, len(pages))
        _copy_scans(scans if "html" in suffixes else {})
    written = {page.id for page in pages}
    return Exported(
        out=folder,
        files=[path.name for path in book_files],
        pages=[page.id for page in pages],
        entries=sum(len(page.entries or ()) for page in pages),
        drafts=[page.id for page in pages if is_draft(page)],
        left_out={page: state for page, state in states.items() if page not in written},
        without_fields={
            page.id: states[page.id] for page in pages if page.spans is None and not page.no_text
        },
        to_recheck=[page for page, state in states.items() if state is PageState.RECHECK],
        disagreements=find_disagreements(book),
        findings=check_pages(pages, settings),
    )


def _has_content(page: Page) -> bool:
    return bool(page.transcript.lines or page.no_text)


def _copy_scans(scans: dict[Path, Path]) -> None:
    for copy, scan in scans.items():
        try:
            if not copy.exists():
                write_file(copy, scan.read_bytes())
        except OSError as error:
            raise HeadwordError(f"Cannot read {scan}: {error.strerror}.") from error


@contextmanager
def _replacing_earlier_export(folder: Path, files: Sequence[Path], overwrite: bool) -> Iterator[Write]:
    """Files of an earlier export that are no longer due are removed. One that a person changed is not."""
    require_folder(folder)
    record = Record(folder, "export")
    outdated = set(record.files()) - set(files)
    if not overwrite:
        record.refuse_edits([*files, *outdated])
    yield record.write
    for path in outdated:
        path.unlink()
