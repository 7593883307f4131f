"""JSON Lines: an entry per line."""

import json
from typing import Any

from converters.book import Book
from converters.writers.senses import senses
from dictionary.entry import Entry, Field

# Some readers end a line at these, which JSON itself leaves unescaped.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write(book: Book) -> str:
    text = "".join(_encode(_record(entry, book)) + "\n" for entry in book.entries)
    for code, escape in _LINE_ENDS.items():
        text = text.replace(chr(code), escape)
    return text


def _record(entry: Entry, book: Book) -> dict[str, Any]:
    place = entry.place
    return {
        "id": entry.id,
        "headword": entry.headword,
        "page": place and place.page,
        "printed_page": place and place.printed_page,
        "column": place and place.column,
        "image": book.link(place.image) if place and place.image else None,
        "draft": entry.draft,
        "incomplete": entry.incomplete,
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
