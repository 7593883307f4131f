"""MDF for Toolbox and FLEx."""

from collections.abc import Sequence
from dataclasses import replace

from converters import mdf
from converters.book import Book, with_status
from dictionary import hierarchy
from dictionary.entry import Entry, Field


def write(book: Book) -> str:
    if book.source:
        return mdf.format_file(book.source)
    entries = tuple(
        replace(entry, fields=tuple(with_status(entry, written(entry)))) for entry in book.entries
    )
    return mdf.format_file(mdf.MdfFile(entries, mdf.HEADER))


def written(entry: Entry) -> Sequence[Field]:
    """An entry from a page is put in MDF's hierarchy. One from a linguist's own file is left as it is."""
    return hierarchy.standard(entry.fields) if entry.place else entry.fields
