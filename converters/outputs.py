"""The files of the whole book, in the formats that were asked for."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from filecmp import cmp
from importlib import import_module
from pathlib import Path, PurePosixPath

from converters.book import Book
from converters.page_folder.record import Write
from converters.page_folder.writing import with_image
from converters.public.publication import Publication, publish
from converters.public.scan_files import scan_name
from converters.text_files import Content
from converters.writers import FORMATS, SUFFIXES, Format, format_of
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent

PUBLIC = "public"
"""The subfolder for the public formats of a book with restricted entries, which the files beside it hold."""
IMAGES = "images"


@dataclass(frozen=True)
class Withheld:
    """What the public formats lack."""

    entries: int = 0
    """How many entries are restricted."""
    scans: list[str] = field(default_factory=list)
    """Pages whose scan may show a restricted entry at a place that is not known."""
    lines: list[str] = field(default_factory=list)
    """Pages with lines that have no known place on a scan, which ALTO and PAGE need."""
    pages: list[str] = field(default_factory=list)
    """Pages that were given no scan, and so are not in the PDF."""


@dataclass(frozen=True)
class Outputs:
    files: dict[Path, Content]
    """To be written in this order. Each content is made as it is written."""
    names: list[str]
    """The file or folder of each format, relative to the book's folder."""
    withheld: Withheld
    book: Book
    """Its pages name the copies of their scans, where the folder gets those."""
    originals: dict[Path, Path]
    """For each copy of a scan in `images/`, the scan."""

    def write(self, write: Write, progress: Progress = silent) -> None:
        for done, (path, content) in enumerate(self.files.items(), 1):
            write(path, content)
            progress("Writing the book", done, len(self.files))

    def in_the_way(self) -> list[Path]:
        """The files that would be replaced. One that is already a copy of its scan loses nothing."""
        present = filter(Path.is_file, self.files)
        return [
            path
            for path in present
            if not (path in self.originals and cmp(path, self.originals[path], shallow=False))
        ]


def formats_named(names: Iterable[str]) -> list[Format]:
    """The formats with these names or suffixes, each once."""
    formats = {name: FORMATS.get(name.lower()) or format_of("." + name.lstrip(".")) for name in names}
    if unknown := [name for name, found in formats.items() if not found]:
        raise HeadwordError(f"There is no format {unknown[0]!r}. Choose from {', '.join(FORMATS)}.")
    return list(dict.fromkeys(filter(None, formats.values())))


def in_folder(book: Book, formats: Sequence[Format], *, hide_scans: bool = False) -> Outputs:
    """The files of each format, in the book's folder and under the book's name.

    With `hide_scans`, no file names a scan that is not copied into the folder.
    """
    publication = _publication(book, formats)
    public = PurePosixPath(PUBLIC if publication and publication.withholds else "")
    folders = {one: name for name, one in FORMATS.items()}
    places = {
        one: (public if one.public else PurePosixPath())
        / (book.name + one.suffix if one.suffix else folders[one])
        for one in formats
    }
    copies: dict[str, Path] = {}
    if publication and FORMATS["html"] in formats and not publication.withholds:
        copies = {page.id: book.folder / IMAGES / scan_name(page) for page in publication.pages if page.image}
    originals = {copies[page.id]: Path(page.image) for page in book.pages if page.id in copies}
    paths = {page.id: "" for page in book.pages if hide_scans}
    paths |= {page_id: str(copy.absolute()) for page_id, copy in copies.items()}
    pages = [with_image(page, paths[page.id]) if page.id in paths else page for page in book.pages]
    return _outputs(replace(book, pages=pages), publication, places, PurePosixPath(IMAGES), originals)


def in_file(book: Book, name: str) -> Outputs:
    """A file in the book's folder, in the format of its suffix. A web page's scans go in `NAME_images`."""
    if (one := format_of(name)) is None:
        raise HeadwordError(f"Cannot write {name}: its suffix must be one of {', '.join(SUFFIXES)}.")
    return _outputs(book, _publication(book, [one]), {one: PurePosixPath(name)}, images_of(name), {})


def images_of(name: str) -> PurePosixPath:
    """The folder for the scans of a web page that is written alone."""
    return PurePosixPath(f"{PurePosixPath(name).stem}_{IMAGES}")


def remove_files(files: Iterable[Path], folder: Path) -> None:
    """Remove files, and the subfolders of `folder` that this leaves empty."""
    for path in files:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise HeadwordError(f"Cannot remove {path}: {error.strerror}.") from error
        with suppress(OSError):  # It is not empty.
            for parent in path.relative_to(folder).parents[:-1]:
                (folder / parent).rmdir()


def _publication(book: Book, formats: Sequence[Format]) -> Publication | None:
    return publish(book) if any(one.public for one in formats) else None


def _outputs(
    book: Book,
    publication: Publication | None,
    places: dict[Format, PurePosixPath],
    images: PurePosixPath,
    originals: dict[Path, Path],
) -> Outputs:
    files: dict[PurePosixPath, Content] = {}
    for one, place in places.items():
        writer, given = import_module(f"converters.writers.{one.module}"), publication if one.public else book
        if one.needs_boxes and one is not FORMATS["deposit"] and not (publication and publication.has_scans):
            raise HeadwordError(f"No page has a scan, which {place.name} is made of. Give them with --scans.")
        if one is FORMATS["html"]:
            files |= writer.files(given, place, images)
        else:
            files |= {place: writer.write(given)} if one.suffix else writer.files(given, place)
    withheld = Withheld()
    if publication:
        lines = publication.pages_lacking_boxes if any(not one.suffix for one in places) else []
        scans = list(publication.withheld_scans)
        in_pdf = publication.pages if FORMATS["pdf"] in places else []
        pages = [page.id for page in in_pdf if not page.image and page.id not in scans]
        withheld = Withheld(publication.withheld_entries, scans, lines, pages)
    return Outputs(
        {book.folder / name: content for name, content in files.items()},
        list(map(str, places.values())),
        withheld,
        book,
        originals,
    )
