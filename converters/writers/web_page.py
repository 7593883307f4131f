"""One searchable page that needs no server. The entries are data in it, drawn a screenful at a time."""

import html
import json
import re
from pathlib import Path
from typing import Any

from converters import character_styles, references
from converters.book import Book, status
from converters.writers.json_lines import _link
from dictionary import hierarchy
from dictionary.entry import Entry, Field
from dictionary.markers import marker

_TEMPLATE = Path(__file__).with_name("web_page.html")


def write(book: Book) -> str:
    index = references.Index(book.entries)
    codes = dict.fromkeys([field.marker for entry in book.entries for field in entry.fields])
    tags = {str(role): language.tag for role, language in book.settings.languages.items()}
    links = {
        image: image and _link(image, book.folder)
        for image in {entry.place.image for entry in book.entries if entry.place}
    }
    data = {
        "markers": {row.marker: [row.name, row.lift, tags.get(row.slot, "")] for row in map(marker, codes)},
        "entries": [_entry(entry, index, links) for entry in book.entries],
    }
    values = {
        "title": html.escape(book.title),
        "direction": "rtl" if book.settings.right_to_left else "ltr",
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: values[match[1]], _TEMPLATE.read_text(encoding="utf-8"))


def _entry(entry: Entry, index: references.Index, links: dict[str, str]) -> list[Any]:
    """Its id, fields, page, scan and status."""
    place = entry.place
    fields = [_field(field, index) for field in hierarchy.standard(entry.fields) if field.value]
    page = (place.printed_page or place.page) if place else ""
    return [entry.id, fields, page, links[place.image] if place else "", status(entry)]


def _field(field: Field, index: references.Index) -> list[Any]:
    """Its marker, its text and, for a reference that is found, the index of the entry."""
    shown = [field.marker, character_styles.plain(field)]
    if marker(field.marker).lift == "relation":
        found = index.resolve(field, 0)
        if len(found) == 1 and len(found[0][1]) == 1:
            return [*shown, found[0][1][0][0]]
    return shown
