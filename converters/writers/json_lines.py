"""JSON Lines: an entry per line."""

import json
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from converters.book import Book
from converters.writers.senses import senses
from dictionary.entry import Entry, Field

# Some readers end a line at these, which JSON itself leaves unescaped.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write(book: Book) -> Iterator[str]:
    for entry in book.entries:
        yield _LINE_ENDS.sub(lambda match: f"\\u{ord(match[0]):04x}", _encode(_record(entry, book))) + "\n"


@lru_cache(maxsize=16)
def _link(image: str, folder: Path) -> str:
    """A scan's address relative to the file, so that both can be copied together."""
    try:
        return quote(Path(os.path.relpath(image, folder)).as_posix(), errors="replace")
    except ValueError:  # Another drive on Windows.
        return Path(image).absolute().as_uri()


def _record(entry: Entry, book: Book) -> dict[str, Any]:
    place = entry.place
    return {
        "id": entry.id,
        "headword": entry.headword,
        "page": place and place.page,
        "printed_page": place and place.printed_page,
        "column": place and place.column,
        "image": _link(place.image, book.folder) if place and place.image else None,
        "draft": entry.draft,
        "incomplete": entry.incomplete,
        "restricted": entry.restricted,
        "fields": [_pair(field) for field in entry.fields],
        "senses": [
            {
                "subentry": sense.subentry and sense.subentry.value,
                "part_of_speech": sense.part_of_speech and sense.part_of_speech.value,
                "number": sense.number and sense.number.value,
                "fields": [_pair(field) for item in sense.items for field in item.flat() if field.value],
            }
            for sense in senses(entry)
        ],
    }


def _pair(field: Field) -> dict[str, str]:
    return {"marker": field.marker, "value": field.value}
