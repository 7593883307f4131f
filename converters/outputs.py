"""The whole book in one file."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from converters.book import Book
from converters.bulk import in_bulk
from converters.mdf import MdfFile
from converters.page_folder.record import Write
from converters.text_files import write_file
from converters.writers import WRITERS
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.settings import Settings


def write_book(
    pages: Sequence[Page],
    path: Path,
    settings: Settings,
    title: str,
    *,
    source: MdfFile | None = None,
    write: Write = write_file,
) -> None:
    """Write joined pages in the format of the suffix. `source` is the MDF file they all came from, if any."""
    if path.suffix.lower() not in WRITERS:
        raise HeadwordError(f"Cannot write {path}: its suffix must be one of {', '.join(WRITERS)}.")
    writer = import_module(f"converters.writers.{WRITERS[path.suffix.lower()]}")
    with in_bulk():
        write(path, writer.write(Book(pages, settings, title, path.absolute().parent, source)))
