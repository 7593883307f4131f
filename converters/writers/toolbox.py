"""MDF for Toolbox and FLEx."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from converters import flex_senses, mdf, mdf_facts, modern_spelling
from converters.book import Book, with_status
from dictionary import hierarchy
from dictionary.entry import Entry, Field


def write(book: Book) -> Iterator[str]:
    about = book.settings.about
    if source := book.source:
        start = replace(source, header=mdf_facts.with_facts(source.header, about))
        return mdf.format_file(start, (entry.fields for entry in source.entries))
    entries = (with_status(entry, written(entry)) for entry in book.entries)
    return mdf.format_file(mdf.MdfFile((), mdf_facts.with_facts(mdf.HEADER, about)), entries)


def written(entry: Entry) -> Sequence[Field]:
    """An entry's fields as the whole-book MDF has them.

    One from a page is put in MDF's hierarchy, with its senses marked as FLEx needs. One from a linguist's
    own file is left as it is.
    """
    if not entry.place:
        return entry.fields
    printed, modern = modern_spelling.split(entry.fields)
    fields = flex_senses.as_flex_needs(hierarchy.standard(printed))
    return tuple(modern_spelling.rejoin(fields, modern) if modern else fields)
