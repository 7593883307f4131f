"""Labelled pages, written as text with its fields in braces."""

import re

from converters.book import Book
from converters.outputs import in_file
from converters.text_files import write_file
from dictionary.book import join
from dictionary.page import ENTRY, Page, Span
from dictionary.transcript import Transcript


def page(page_id, *columns, **others):
    """`{ge:text}` is a field, and `{LX:text}` a field under an entry mark."""
    source, spans, removed = "\n".join(columns), [], 0
    for number, found in enumerate(re.finditer(r"\{(\w+):([^}]*)\}", source)):
        start = found.start() - removed
        removed += len(found[1]) + 3
        spans.append(Span(start, start + len(found[2]), found[1].lower(), f"f{number}"))
        if found[1].isupper():
            spans.append(Span(start, start + len(found[2]), ENTRY, f"e{number}"))
    texts = [re.sub(r"\{\w+:([^}]*)\}", r"\1", column) for column in columns]
    return Page(page_id, Transcript.of(texts), spans=tuple(spans), **others)


def entries(*pages, **options):
    joined = join(pages, **options)
    return [" ".join(f"\\{f.marker} {f.value}" for f in e.fields) for p in joined for e in p.entries or ()]


def write_book(pages, path, settings, name):
    """Writes joined pages in the format of the path's suffix."""
    in_file(Book(pages, settings, name, path.parent), path.name).write(write_file)
