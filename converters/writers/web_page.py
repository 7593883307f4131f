"""The web dictionary: one page that needs no server. Its script draws the entries from data in it."""

import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from converters import character_styles, modern_spelling
from converters.book import status
from converters.public.publication import Publication
from converters.public.scan_files import Files, is_unchanged, scan_files, scan_name
from converters.writers.web import controls, folding, indexes
from dictionary import hierarchy
from dictionary.entry import Entry, Field
from dictionary.markers import Marker, marker
from dictionary.page import Page
from label_configs import palette

_PARTS = Path(__file__).with_name("web")
_MAX_KEYS = 60
_META_NAMES = {"author": "author", "year": "dcterms.issued", "source": "dcterms.source"}
_META_NAMES |= {"rights": "dcterms.rights", "access": "dcterms.accessRights"}
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def files(book: Publication, file: PurePosixPath, images: PurePosixPath) -> Files:
    """The page, and in `images` a copy of each scan that is not already in its folder as it should be."""
    folder, links = book.folder.absolute() / file.parent, {}
    pages = [page for page in book.pages if page.image]
    for page in pages:
        scan = Path(page.image).absolute()
        inside = scan.is_relative_to(folder) and ".." not in scan.relative_to(folder).parts
        if inside and is_unchanged(book, page):
            links[page.id] = PurePosixPath(scan.relative_to(folder).as_posix())
    copied = [page for page in pages if page.id not in links]
    yield file, write(book, links | copied_scans(copied, images))
    yield from scan_files(book, file.parent / images, copied)


def copied_scans(pages: Sequence[Page], images: PurePosixPath) -> dict[str, PurePosixPath]:
    """By page, where its scan is copied to."""
    return {page.id: images / scan_name(page) for page in pages}


def write(book: Publication, scans: Mapping[str, PurePosixPath]) -> Iterator[str]:
    """The page. `scans` are by page, and relative to it."""
    facts = book.settings.about.facts()
    values = {
        "title": html.escape(book.title),
        "meta": "\n".join(
            f'<meta name="{name}" content="{html.escape(facts[key])}">'
            for key, name in _META_NAMES.items()
            if key in facts
        ),
        "direction": "rtl" if book.settings.right_to_left else "ltr",
        "style": (_PARTS / "page.css").read_text(encoding="utf-8"),
        "script": (_PARTS / "dictionary.js").read_text(encoding="utf-8"),
    }
    for index, part in enumerate(
        re.split(r"\{\{(\w+)\}\}", (_PARTS / "page.html").read_text(encoding="utf-8"))
    ):
        if index % 2 and part == "data":
            yield from (piece.replace("<", "\\u003c") for piece in _data(book, scans))
        else:
            yield values[part] if index % 2 else part


def _data(book: Publication, scans: Mapping[str, PurePosixPath]) -> Iterator[str]:
    """The JSON of `Book` in web/src/data.ts, piece by piece."""
    numbers = {page: number for number, page in enumerate(scans)}
    yield '{"entries":['
    for index, entry in enumerate(book.entries):
        yield "," * bool(index) + _encode(_entry(book, index, entry, numbers))
    yield "]"
    tables = _folding_tables(book)
    yield from _search_texts(book, tables)
    for key, value in _tables(book, scans, tables):
        yield f',"{key}":{_encode(value)}'
    yield "}"


def _folding_tables(book: Publication) -> list[folding.Table]:
    characters: set[str] = set()
    for entry in book.entries:
        characters.update(*[value for _, value, _ in entry.fields])
    return folding.tables(characters)


def _search_texts(book: Publication, tables: list[folding.Table]) -> Iterator[str]:
    """Each list of search lines as one JSON string. Joined here, it could take four bytes a letter."""
    for number, (key, lines) in enumerate(indexes.search_lines(book.entries, tables).items()):
        yield ("," if number else ',"search":{') + f'"{key}":"'
        yield from ("\\n" * bool(index) + _encode(line)[1:-1] for index, line in enumerate(lines))
        yield '"'
    yield "}"


def _tables(
    book: Publication, scans: Mapping[str, PurePosixPath], tables: list[folding.Table]
) -> Iterator[tuple[str, Any]]:
    about, rows = book.settings.about, [marker(code) for code in book.markers]
    sizes = {page.id: (page.geometry.width, page.geometry.height) for page in book.pages if page.geometry}
    yield (
        "markers",
        {row.marker: [row.name, _kind(row), book.tags[row.slot]] for row in rows},
    )
    yield (
        "scans",
        [[quote(str(path), errors="replace"), *sizes.get(page, (0, 0))] for page, path in scans.items()],
    )
    yield "folding", [{chr(point): typed for point, typed in table.items()} for table in tables]
    yield "letters", indexes.letters(book.entries, book.settings.alphabet)
    yield "reversals", indexes.reversals(book, tables[0])
    headwords = [entry.headword.lower() for entry in book.entries]
    yield "keys", palette.special_letters(book.settings.alphabet.lower(), headwords)[:_MAX_KEYS]
    yield "about", {"title": book.title} | about.facts() | {"credits": ""}
    yield "credits", {"named": list(map(str, about.named)), "unnamed": len(about.credits) - len(about.named)}
    yield "words", controls.words(row.name for row in rows)


def _kind(row: Marker) -> str:
    """What the script draws a field as. An etymon's gloss must not look like the word's own."""
    return "modern" if row.slot == "modern" else "etymology" if row.parent == "et" else row.lift


def _entry(book: Publication, index: int, entry: Entry, scans: dict[str, int]) -> list[Any]:
    """An entry as `Entry` in web/src/data.ts."""
    printed, modern = modern_spelling.split(entry.fields)
    standard = hierarchy.standard(printed)
    ordered = modern_spelling.rejoin(standard, modern) if modern else standard
    fields = [_field(book, index, field) for field in ordered if field.value]
    page, number = (entry.place.page, entry.place.printed_page) if entry.place else ("", "")
    crops = [[scans[on], *box] for on, box in book.prints.get(entry.id, ()) if on in scans]
    return [entry.id, fields, number or page, scans.get(page, -1), status(entry), crops]


def _field(book: Publication, index: int, field: Field) -> list[Any]:
    shown = [field.marker, character_styles.runs(field) or field.value]
    if marker(field.marker).lift == "relation":
        found = book.index.resolve(field, index)
        if len(found) == 1 and len(found[0][1]) == 1:
            return [*shown, found[0][1][0][0]]
    return shown
