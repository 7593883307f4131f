"""LIFT 0.13, as FLEx imports it. The marker table says what each field becomes."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from tempfile import TemporaryFile

from converters import character_styles, modern_spelling
from converters.book import Book, status
from converters.mdf import is_integer
from converters.writers import lift_relations
from converters.writers.lift_fields import FieldWriter
from converters.writers.lift_xml import Node, Text, as_written, forms, trait
from converters.writers.xml_escape import DECLARATION, escape
from dictionary import hierarchy
from dictionary.entry import Entry, Field
from dictionary.field_groups import Item
from dictionary.hierarchy import Part, Sense, Word
from dictionary.markers import marker
from dictionary.transcript import printable

_PIECE_CHARACTERS = 2**20
_ONLY_IN_SENSES = frozenset(
    {"gloss", "definition", "reversal", "example", "example-source", "illustration", "trait"}
)
_ONLY_IN_ENTRIES = frozenset({"citation", "pronunciation", "variant", "etymology", "date", "entry-field"})


def write(book: Book) -> Iterator[str]:
    custom_fields: dict[str, str] = {}
    # The header comes first, but lists the custom fields that the entries turn out to use.
    with TemporaryFile("w+", encoding="utf-8", newline="\n") as entries:
        for index in range(len(book.entries)):
            entries.writelines(_entries(book, index, custom_fields))
        yield from _header(book, custom_fields)
        entries.seek(0)
        yield from iter(lambda: entries.read(_PIECE_CHARACTERS), "")
    yield "</lift>\n"


def _header(book: Book, custom_fields: dict[str, str]) -> Iterator[str]:
    yield f'{DECLARATION}{_comment(book)}\n<lift version="0.13" producer="Headword">\n<header><fields>\n'
    for name, description in custom_fields.items():
        yield f'<field tag="{escape(name)}">{forms([Text("en", escape(description))])}</field>\n'
    yield "</fields></header>\n"


def _comment(book: Book) -> str:
    """What is known about the book. The schema allows a `<description>`, but FLEx's parser aborts on it."""
    lines = book.facts
    if book.source:
        lines += [*book.source.preamble.splitlines(), *(field.value for field in book.source.leading)]
    text = "\n".join(" ".join(printable(line).split()) for line in lines)
    return "<!--\n" + re.sub("-(?=-)", "- ", text) + "\n-->"


def _entries(book: Book, index: int, custom_fields: dict[str, str]) -> Iterator[str]:
    """An entry, then each of its subentries as an entry of its own."""
    entry = book.entries[index]
    fields, modern = modern_spelling.split(entry.fields)
    nodes: list[Node] = []
    for number, word in enumerate(hierarchy.tree(fields).words):
        writer = FieldWriter(book, (index, number), nodes[0] if nodes else None, modern)
        senses = _fill(writer, word)
        if number and writer.entry.is_empty and not senses:
            continue
        if number:
            writer.entry.children.append(
                lift_relations.relation(lift_relations.SUBENTRY, entry.id).xml("relation")
            )
        _add_provenance(writer, entry)
        writer.entry.children += [sense.xml("sense") for sense in _nested(writer, senses, status(entry))]
        custom_fields.update(writer.custom_fields)
        nodes.append(writer.entry)
    return (node.xml("entry") + "\n" for node in nodes)


def _add_provenance(writer: FieldWriter, entry: Entry) -> None:
    if place := entry.place:
        printed = f", printed page {place.printed_page}" if place.printed_page else ""
        where = escape(f"{place.page}{printed}, column {place.column}")
        writer.custom_fields["page"] = "Where the entry is printed"
        writer.entry.add("field", "page", [Text(writer.book.tags["english"], where)])
    if entry.restricted:
        writer.entry.traits.append(trait("do-not-publish-in", "Main Dictionary"))


def _fill(writer: FieldWriter, word: Word) -> list[tuple[str, Node]]:
    """Add a word's own fields to its entry, and return its senses, each with its printed number.

    A field above several senses holds for each. If the entry has a place for it, it is written there once.
    """
    if word.head.value:
        writer.entry.add("lexical-unit", "", writer.texts(word.head))
    parts = word.parts or [Part()]
    single_sense = len(parts) == len(parts[0].senses) == 1
    shared = []
    for item in word.items:
        if _goes_to_senses(item.field.marker, single_sense):
            shared.append(item)
        else:
            writer.add(item, writer.entry)
    numbered: list[tuple[str, Node]] = []
    for part in parts:
        above = [*shared, *_without_entry_fields(writer, part.items)]
        for sense in part.senses:
            node = _sense(writer, part, sense, [*above, *_without_entry_fields(writer, sense.items)])
            if not node.is_empty:
                numbered.append((sense.number.value if sense.number else "", node))
    return numbered


@lru_cache(maxsize=4096)
def _goes_to_senses(code: str, single_sense: bool) -> bool:
    """Whether a field that stands before a word's first sense is written in its senses."""
    row = marker(code)
    if row.lift in _ONLY_IN_SENSES or row.lift == "relation-type":
        return True
    if row.lift == "relation":
        return row.lift_type in lift_relations.BETWEEN_SENSES
    return single_sense and (row.lift == "usage" or (row.lift in ("note", "field") and bool(row.lift_type)))


@lru_cache(maxsize=4096)
def _belongs_to_entry(code: str) -> bool:
    row = marker(code)
    between_entries = row.lift == "relation" and row.lift_type in lift_relations.BETWEEN_ENTRIES
    return between_entries or row.lift in _ONLY_IN_ENTRIES or row.parent == "se"


def _without_entry_fields(writer: FieldWriter, items: Sequence[Item]) -> Iterator[Item]:
    """Add to the entry the items that LIFT has only there, and yield the others."""
    for item in items:
        if _belongs_to_entry(item.field.marker):
            writer.add(item, writer.entry)
        else:
            yield item


def _sense(writer: FieldWriter, part: Part, sense: Sense, items: list[Item]) -> Node:
    node = Node()
    if part.label and part.label.value:
        label = character_styles.plain(part.label)
        node.children.append(f'<grammatical-info value="{escape(label)}"/>')
        node.traits += [as_written(part.label.value)] if label != part.label.value else []
    if sense.number and is_integer(sense.number.value):
        node.attributes["order"] = sense.number.value
    elif sense.number:
        writer.custom_field(Item(sense.number), node)
    for item in items:
        writer.add(item, node)
    return node


def _nested(writer: FieldWriter, numbered: list[tuple[str, Node]], review: str) -> list[Node]:
    """At least one sense, each with its id and review status, and with `1a` inside sense 1."""
    senses: list[tuple[str, Node]] = []
    for count, (number, node) in enumerate(numbered or [("", Node())], 1):
        node.attributes["id"] = lift_relations.sense_id(writer.entry.attributes["id"], count)
        node.statuses += [Field("st", review)] if review else []
        if senses and number[:-1] == senses[-1][0] != "" and number[-1:].isalpha():
            senses[-1][1].children.append(node.xml("subsense"))
        else:
            senses.append((number, node))
    return [node for _, node in senses]
