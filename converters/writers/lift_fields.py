"""What one field, or group of fields, becomes in LIFT, so that FLEx hides none of it as residue."""

from collections.abc import Sequence
from urllib.parse import quote

from converters import character_styles, references
from converters.book import Book
from converters.dates import iso_date
from converters.mdf import is_integer
from converters.modern_spelling import Modern
from converters.writers import lift_relations
from converters.writers.lift_xml import Node, Text, as_written, forms, text_of, trait
from dictionary.entry import Field
from dictionary.field_groups import Item
from dictionary.markers import marker

_MAX_LABEL_WORDS = 3
"""A longer usage field is a remark, not an item of FLEx's list."""
_ENTRY_NOTES = ("", "bibliography", "restrictions")
"""The types of note that FLEx has on an entry. The others it has only on a sense."""


class FieldWriter:
    """Adds fields to the LIFT entry of one word: a headword or a subentry."""

    def __init__(self, book: Book, word: references.Target, main: Node | None, modern: Modern) -> None:
        self.book, self.word, self.modern = book, word, modern
        identity = lift_relations.word_id(book.entries[word[0]], word[1])
        self.entry = Node(id=identity, guid=identity)
        self.main = main or self.entry
        """The headword's entry."""
        self.custom_fields: dict[str, str] = {}
        """The description of each that was used, by name."""

    def add(self, item: Item, node: Node) -> None:
        """Add an item to a sense, or to `self.entry`."""
        field = item.field
        if not field.value and not (item.children and _has_text(item.children)):
            return
        row = marker(field.marker)
        if row.lift in ("gloss", "definition"):
            node.add(row.lift, "", self.texts(field))
        else:
            _WRITERS.get(row.lift, FieldWriter.custom_field)(self, item, node)

    def texts(self, field: Field) -> list[Text]:
        """The field's text as printed and, if it has one, in its modern spelling."""
        printed = text_of(field, self.book.tags)
        return [printed, text_of(self.modern[field], self.book.tags)] if field in self.modern else [printed]

    def custom_field(self, item: Item, node: Node) -> None:
        """Add a `<field>`. A group, such as a paradigm's label and form, stays together in one text."""
        row = marker(item.field.marker)
        fields = [field for field in item.flat() if field.value]
        if not fields:
            return
        name = row.lift_type if row.lift_type and row.lift.endswith("field") else row.name
        self.custom_fields.setdefault(name, f"{row.description} (MDF \\{row.marker})")
        texts = [_joined([text_of(field, self.book.tags) for field in fields])]
        if modern := [
            text_of(self.modern[field], self.book.tags) for field in fields if field in self.modern
        ]:
            texts.append(_joined(modern))
        node.add("field", name, texts)

    def _listed(self, field: Field, node: Node) -> list[Field]:
        """The items of a value such as `fell ; chop`. The node keeps the value as it was written."""
        if ";" not in field.value or field in self.modern:
            return [field]
        node.traits.append(as_written(field.value))
        return [field._replace(value=part.strip()) for part in field.value.split(";") if part.strip()]

    def _note(self, item: Item, node: Node) -> None:
        kind = marker(item.field.marker).lift_type
        if node is self.entry and kind not in _ENTRY_NOTES:
            self.custom_field(item, node)
        else:
            node.add("note", kind, self.texts(item.field))

    def _homograph_number(self, item: Item, node: Node) -> None:
        if "order" not in self.entry.attributes and node is self.entry and is_integer(item.field.value):
            node.attributes["order"] = item.field.value
        else:
            self.custom_field(item, node)

    def _citation(self, item: Item, node: Node) -> None:
        self.entry.add("citation", "", self.texts(item.field))

    def _pronunciation(self, item: Item, node: Node) -> None:
        self.entry.children.append(f"<pronunciation>{forms(self.texts(item.field))}</pronunciation>")

    def _date(self, item: Item, node: Node) -> None:
        if "dateModified" not in self.main.attributes and (day := iso_date(item.field.value)):
            self.main.attributes["dateModified"] = day
            self.main.traits.append(as_written(item.field.value))
        else:
            self.custom_field(item, self.entry)

    def _reversal(self, item: Item, node: Node) -> None:
        if item.field.value == "*":
            node.traits.append(as_written("*"))
            return
        for texts in map(self.texts, self._listed(item.field, node)):
            node.children.append(f'<reversal type="{texts[0].tag}">{forms(texts)}</reversal>')

    def _trait(self, item: Item, node: Node, name: str = "") -> None:
        name = name or marker(item.field.marker).lift_type
        if name == "status":
            node.statuses.append(item.field)
            return
        for field in self._listed(item.field, node):
            value = character_styles.plain(field)
            node.traits.append(trait(name, value, as_written(field.value) if value != field.value else ""))

    def _usage(self, item: Item, node: Node) -> None:
        if node is not self.entry and len(item.field.value.split()) <= _MAX_LABEL_WORDS:
            self._trait(item, node, "usage-type")
        else:
            self.custom_field(item, node)

    def _illustration(self, item: Item, node: Node) -> None:
        address = quote(item.field.value.replace("\\", "/"), errors="replace")
        label = forms(self.texts(item.field))
        node.children.append(f'<illustration href="{address}"><label>{label}</label></illustration>')

    def _example(self, item: Item, node: Node, source: Field | None = None) -> None:
        example = Node(source=source.value) if source and source.value else Node()
        if item.field.value:
            example.add("form", "", self.texts(item.field))
        for child in item.children:
            if marker(child.field.marker).lift != "translation":
                self.custom_field(child, example)
            elif child.field.value:
                example.add("translation", "Free translation", self.texts(child.field))
        if example.texts or example.attributes:
            node.children.append(example.xml("example"))

    def _sourced_examples(self, item: Item, node: Node) -> None:
        first, *others = item.children or [Item(Field("xv", ""))]
        self._example(first, node, item.field)
        for other in others:
            self._example(other, node)

    def _variant(self, item: Item, node: Node) -> None:
        if not item.field.value:
            self.custom_field(item, node)
        for field in self._listed(item.field, self.entry) if item.field.value else ():
            variant = Node()
            variant.add("form", "", self.texts(field))
            for child in item.children:
                self.custom_field(child, variant)
            self.entry.children.append(variant.xml("variant"))

    def _etymology(self, item: Item, node: Node) -> None:
        """FLEx ignores the attribute `source`, so `\\bw` and `\\es` also go in fields that it reads."""
        etymology = Node(type=marker(item.field.marker).lift_type, source="")
        for one in (item, *item.children) if item.field.value else item.children:
            code, value, _ = one.field
            if value and code in ("et", "eg"):
                etymology.add("form" if code == "et" else "gloss", "", self.texts(one.field))
            elif value and code in ("bw", "es"):
                etymology.attributes["source"] = etymology.attributes["source"] or value
                etymology.add(
                    "field", "languagenotes" if code == "bw" else "bibliography", self.texts(one.field)
                )
            else:
                self.custom_field(one, etymology)
        self.entry.children.append(etymology.xml("etymology"))

    def _named_relations(self, item: Item, node: Node) -> None:
        name, words = item.field.value, item.children
        if old_style := references.split_relation(item.field):
            name, words = old_style[0], (Item(old_style[1], item.children),)
            node.traits.append(as_written(item.field.value))
        linked = [self._link(word, node, lift_relations.flex_name(name)) for word in words]
        if not linked or not all(linked):
            self.custom_field(item, node)
        elif not old_style and name and name != lift_relations.flex_name(name):
            node.traits.append(as_written(name))

    def _relation(self, item: Item, node: Node) -> None:
        if not self._link(item, node, marker(item.field.marker).lift_type):
            self.custom_field(item, node)

    def _link(self, item: Item, node: Node, kind: str) -> bool:
        """Link the words that are found. False if the links say less than the item's text."""
        owner = self.entry if kind in lift_relations.BETWEEN_ENTRIES else node
        needs_sense = kind in lift_relations.BETWEEN_SENSES
        if not item.field.value or (
            needs_sense and (node is self.entry or references.names_sense(item.field))
        ):
            return False
        found = [targets for _, targets in self.book.index.resolve(item.field, self.word[0])]
        linkable = [targets[0] for targets in found if len(targets) == 1 and targets[0] != self.word]
        for index, number in linkable:
            link = lift_relations.relation(kind, lift_relations.word_id(self.book.entries[index], number))
            link.traits.append(as_written(item.field.value))
            owner.children.append(link.xml("relation"))
        return len(linkable) == len(found) and not _has_text(item.children)


def _has_text(items: Sequence[Item]) -> bool:
    return any(field.value for item in items for field in item.flat())


def _joined(texts: list[Text]) -> Text:
    """Several texts as one, in the language of the first."""
    tag = texts[0].tag
    parts = [text if own == tag else f'<span lang="{own}">{text}</span>' for own, text, _ in texts]
    return Text(tag, " ".join(parts), "".join(text.annotations for text in texts))


_WRITERS = {
    "note": FieldWriter._note,
    "order": FieldWriter._homograph_number,
    "citation": FieldWriter._citation,
    "pronunciation": FieldWriter._pronunciation,
    "date": FieldWriter._date,
    "reversal": FieldWriter._reversal,
    "trait": FieldWriter._trait,
    "usage": FieldWriter._usage,
    "illustration": FieldWriter._illustration,
    "example": FieldWriter._example,
    "example-source": FieldWriter._sourced_examples,
    "variant": FieldWriter._variant,
    "etymology": FieldWriter._etymology,
    "relation": FieldWriter._relation,
    "relation-type": FieldWriter._named_relations,
}
