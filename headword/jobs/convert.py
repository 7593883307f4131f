"""Converting between the formats that Headword reads and writes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from converters import mdf_facts, outputs
from converters.book import Book
from converters.bulk import in_bulk
from converters.entry_ids import with_ids
from converters.outputs import Outputs
from converters.page_folder import file_stem, is_draft, page_files, write_page
from converters.page_folder.files import converted_books
from converters.page_folder.reading import Reading
from converters.page_folder.record import Record
from converters.sources import Source, read_book
from converters.text_files import require_writable
from converters.writers import FORMATS, SUFFIXES, Format, format_of
from dictionary.errors import HeadwordError
from dictionary.outcomes.notes import OUTSIDE_ENTRIES
from dictionary.page import Page
from dictionary.progress import Progress, silent
from dictionary.settings import Settings
from ml_backend.workflow.scan_geometry import with_scan_geometry, with_scans

# Suffixes that are surely meant as a format, and so do not name a folder.
_NOT_WRITTEN = (
    *(".json", ".xml", ".tsv", ".md", ".htm", ".tei", ".lex", ".zip"),
    *(".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".rtf", ".epub"),
)


@dataclass(frozen=True)
class Converted:
    out: Path
    files: list[str]
    """The file or folder of each format."""
    pages: list[str]
    entries: int
    drafts: list[str]
    """Pages of which a stage is unreviewed."""
    left_out: dict[str, str]
    """Pages that are not in the output, and why."""
    without_fields: list[str]
    """Pages with a transcript but no entries yet, in a book that has some."""
    loose_text: dict[str, str]
    """By page, fields that belong to no entry."""
    failed: list[str]
    """Those of the pages left out that a model could not read."""
    passed_over: list[str]
    """Files in the input folders that were not read as pages."""
    withheld: outputs.Withheld


def convert(
    inputs: str | Path | Sequence[str | Path],
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    formats: Sequence[str] = (),
    scans: str | Path | None = None,
    pages: str | None = None,
    first_number: int | None = None,
    rules: str | Path | None = None,
    encoding: str = "utf-8",
    drafts: bool = False,
    title: str | None = None,
    overwrite: bool = False,
) -> Converted:
    """Write a file in the format of `out`'s suffix, or else a page folder with the whole book.

    A folder has the book as .mdf and .txt, and in any further `formats`. `scans` are for the public
    formats, with `pages` and `first_number` as they were given to `transcribe`.
    """
    paths = [Path(inputs)] if isinstance(inputs, str | Path) else [Path(path) for path in inputs]
    out, settings = Path(out), settings or Settings()
    if title:
        settings = settings.changed({"about": settings.about.model_copy(update={"title": title})})
    file_format = None if out.is_dir() else format_of(out.name)
    if file_format and formats:
        raise HeadwordError(f"--format is for a folder, but {out} is one file. Name a folder.")
    wanted = [file_format] if file_format else outputs.formats_named(["mdf", "txt", *formats])
    _check_target(paths, out, to_file=bool(file_format))
    if scans and FORMATS["pdf"] in wanted:
        _check_not_scans(Path(scans), out)
    if not scans and (pages or first_number is not None):
        raise HeadwordError("--pages and --first-number choose from --scans, which is not given.")
    with in_bulk(), TemporaryDirectory() as rendered:
        source = read_book(paths, settings, Path(rules) if rules else None, encoding=encoding, drafts=drafts)
        _check_content(source, paths, file_format)
        settings = settings.changed({"about": mdf_facts.completed(settings.about, source.header)})
        if scans:
            from converters.scans import open_source

            chosen = open_source(Path(scans), pages, None, first_number)
            source = replace(source, pages=with_scans(source.pages, chosen, Path(rendered), progress))
        source = replace(source, pages=with_scan_geometry(source.pages, wanted, settings, progress))
        if file_format:
            made = _write_file(source, out, settings, progress, overwrite)
        else:
            made = _write_folder(source, out, wanted, settings, progress, overwrite, Path(rendered))
    return _summary(source, out, made, keeps_loose_text=bool(file_format and file_format.module == "toolbox"))


def _check_target(paths: list[Path], out: Path, *, to_file: bool) -> None:
    if not to_file and not out.is_dir() and (out.exists() or out.suffix.lower() in _NOT_WRITTEN):
        raise HeadwordError(f"Cannot write {out}. Name a folder, or a file ending in {', '.join(SUFFIXES)}.")
    require_writable(out.parent if to_file else out)
    for path in paths if out.exists() else ():
        found = page_files(path).values() if path.is_dir() else ()
        own = [path, *(file for files in found for file in (files.txt, files.mdf) if file)]
        if any(file.exists() and file.samefile(out) for file in own):
            raise HeadwordError(
                f"{out} is part of the input, which is never overwritten. Name another --out."
            )
    if not to_file and out.is_dir():
        for path in (path for path in paths if path.is_file() and path.absolute().parent.samefile(out)):
            if path.suffix.lower() != ".json" or page_files(out).keys() & {path.stem}:
                raise HeadwordError(f"{out} holds the input, which is never overwritten. Name another --out.")


def _check_not_scans(scans: Path, out: Path) -> None:
    """The searchable PDF must not take the place of the PDF that it is made of."""
    pdf = out / f"{out.resolve().name}.pdf" if out.is_dir() else out
    if pdf.is_file() and scans.exists() and (scans.samefile(pdf) or scans.samefile(pdf.parent)):
        raise HeadwordError(f"{pdf} is part of the scans, which are never overwritten. Name another --out.")


def _check_content(source: Source, paths: list[Path], file: Format | None) -> None:
    names = ", ".join(map(str, paths))
    if not source.pages:
        reasons = "; ".join(f"{page.id}: {_why_empty(page)}" for page in source.empty[:5])
        raise HeadwordError(
            f"{names} has no finished page ({reasons}). Submit pages first, or give --drafts."
        )
    if file and file.needs_boxes:
        return
    if file is FORMATS["txt"]:
        if not any(page.has_transcript for page in source.pages):
            raise HeadwordError(f"{names} has no transcript to write as .txt. For MDF, end --out in .mdf.")
    elif (file or source.file) and not any(page.entries for page in source.pages):
        raise HeadwordError(
            f"{names} has no entries. In MDF an entry starts with \\lx, in lower case, at a line's start; "
            "transcripts get theirs from `headword label` or the fields project's export."
        )


def _write_file(
    source: Source, out: Path, settings: Settings, progress: Progress, overwrite: bool
) -> Outputs:
    name = out.name[: -len(".tei.xml")] if format_of(out.name) is FORMATS["tei"] else out.stem
    made = outputs.in_file(Book(source.pages, settings, name, out.parent, source.file), out.name)
    # Apart from a page folder's own book files: a file written here may be meant as a page.
    record, images = Record(out.parent, "convert-files"), out.parent / outputs.images_of(out.name)
    is_web_page = format_of(out.name) is FORMATS["html"]
    outdated = {path for path in record.files() if is_web_page and path.parent == images} - made.files.keys()
    if not overwrite:
        record.refuse_edits([*made.in_the_way(), *outdated])
    made.write(record.write, progress)
    outputs.remove_files(outdated, out.parent)
    return made


def _write_folder(
    source: Source,
    out: Path,
    formats: list[Format],
    settings: Settings,
    progress: Progress,
    overwrite: bool,
    rendered: Path,
) -> Outputs:
    """Writes the pages and the whole book's files into a folder, and removes what is outdated there.

    `rendered` is a temporary folder of scans, which no page may name.
    """
    pages = with_ids(source.pages)
    stems = {file_stem(page.id).casefold() for page in pages}
    if len(stems) < len(pages):
        raise HeadwordError("Two pages have ids that differ only in letter case. Rename one.")
    if source.file and (loose := Reading(pages[0], source.file).loose):
        pages = [replace(pages[0], notes=(loose,))]
    name = out.resolve().name
    while name.casefold() in stems or (out / f"{name}.json").exists():
        name += "-book"
    made = outputs.in_folder(Book(pages, settings, name, out), formats)
    book_record, page_record = converted_books(out), Record(out, "convert-pages")
    # An earlier public file may hold an entry that has been restricted since.
    outdated = {
        path for path in book_record.files() if path.parent != out or path.suffix not in (".mdf", ".txt")
    }
    outdated -= made.files.keys()
    if not overwrite:
        present = page_files(out) if out.is_dir() else {}
        in_the_way = [path for page in pages if page.id in present for path in present[page.id].texts]
        page_record.refuse_edits([*made.in_the_way(), *in_the_way, *outdated], of_any_command=True)
    for done, page in enumerate(made.book.pages, 1):
        write_page(
            out, replace(page, image="") if Path(page.image).parent == rendered else page, page_record.write
        )
        progress("Writing pages", done, len(pages))
    made.write(book_record.write, progress)
    outputs.remove_files(outdated, out)
    return made


def _summary(source: Source, out: Path, made: Outputs, *, keeps_loose_text: bool) -> Converted:
    pages = source.pages
    entries = sum(len(page.entries or ()) for page in pages)
    loose = {page.id: str(note) for page in pages for note in page.notes_of(*OUTSIDE_ENTRIES)}
    if source.file and not keeps_loose_text and (note := Reading(pages[0], source.file).loose):
        loose[pages[0].id] = str(note)
    return Converted(
        out=out,
        files=made.names,
        pages=[page.id for page in pages],
        entries=entries,
        drafts=[page.id for page in pages if is_draft(page)],
        left_out={page.id: _why_empty(page) for page in source.empty},
        without_fields=[page.id for page in pages if entries and page.entries is None and not page.no_text],
        loose_text=loose,
        failed=[page.id for page in source.empty if page.stage1 and page.stage1.failure],
        passed_over=list(map(str, source.passed_over)),
        withheld=made.withheld,
    )


def _why_empty(page: Page) -> str:
    return (
        f"failed: {page.stage1.failure}" if page.stage1 and page.stage1.failure else "unreviewed or skipped"
    )
