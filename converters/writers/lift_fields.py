"""What one field, or group of fields, becomes in LIFT."""

from collections.abc import Sequence
from urllib.parse import quote

from converters import character_styles, references
from converters.book import Book
from converters.dates import iso_date
from converters.entry_ids import derived_id
from converters.writers.lift_xml import Languages, Node, as_written, escape, forms
from dictionary.entry import Entry, Field
from dictionary.field_groups import Item
from dictionary.markers import marker

COMPONENT = "_component-lexeme"
_LONGEST_LABEL = 3
"""Words. A longer usage field is a note, not an item of FLEx's list."""


def word_id(entry: Entry, number: int) -> str:
    return derived_id(entry.id, f"subentry {number}") if number else entry.id


def is_integer(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def _is_empty(items: Sequence[Item]) -> bool:
    return not any(field.value for item in items for field in item.flat())


class Placer:
    """`entry` is the LIFT entry being filled, and `main` that of its headword."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.languages = Languages.of(book.settings)
        self.text = self.languages.text
        self.index = references.Index(book.entries)
        self.custom: dict[str, str] = {}
        self.entry = Node()
        self.main = self.entry

    def _place(self, item: Item, node: Node) -> None:
        field = item.field
        if not field.value and (not item.children or _is_empty(item.children)):
            return
        row = marker(field.marker)
        if row.lift in ("gloss", "definition") or (row.lift == "note" and field.marker != "ue"):
            node.add(row.lift, row.lift_type, self.text(field))
        else:
            _PLACERS.get(row.lift, Placer._field)(self, item, node)

    def _field(self, item: Item, node: Node) -> None:
        """A group, such as a paradigm's label and form, stays together in one text."""
        row = marker(item.field.marker)
        texts = [self.text(field) for field in item.flat() if field.value]
        if not texts:
            return
        name = row.lift_type if row.lift_type and row.lift.endswith("field") else row.name
        self.custom.setdefault(name, f"{row.description} (MDF \\{row.marker})")
        tag = texts[0][0]
        content = " ".join(
            text if own == tag else f'<span lang="{own}">{text}</span>' for own, text, _ in texts
        )
        owner = self.entry if row.lift == "entry-field" or row.parent == "se" else node
        owner.add("field", name, (tag, content, "".join(notes for _, _, notes in texts)))

    def _fields(self, items: Sequence[Item], node: Node) -> None:
        for item in items:
            self._field(item, node)

    def _order(self, item: Item, node: Node) -> None:
        if node is self.entry and "order" not in node.attributes and is_integer(item.field.value):
            node.attributes["order"] = item.field.value
        else:
            self._field(item, node)

    def _citation(self, item: Item, node: Node) -> None:
        self.entry.add("citation", "", self.text(item.field))

    def _pronunciation(self, item: Item, node: Node) -> None:
        self.entry.children.append(f"<pronunciation>{forms([self.text(item.field)])}</pronunciation>")

    def _date(self, item: Item, node: Node) -> None:
        if "dateModified" not in self.main.attributes and (day := iso_date(item.field.value)):
            self.main.attributes["dateModified"] = day
            self.main.remarks.append(as_written(item.field.value))
        else:
            self._field(item, self.entry)

    def _reversal(self, item: Item, node: Node) -> None:
        text = self.text(item.field)
        if item.field.value == "*":
            node.remarks.append(as_written("*"))
        else:
            node.children.append(f'<reversal type="{text[0]}">{forms([text])}</reversal>')

    def _trait(self, item: Item, node: Node, name: str = "") -> None:
        name, value = name or marker(item.field.marker).lift_type, character_styles.plain(item.field)
        kept = as_written(item.field.value) if value != item.field.value else ""
        node.remarks.append(f'<trait name="{name}" value="{escape(value)}">{kept}</trait>')

    def _usage(self, item: Item, node: Node) -> None:
        if node is not self.entry and len(item.field.value.split()) <= _LONGEST_LABEL:
            self._trait(item, node, "usage-type")
        else:
            node.add("note", marker(item.field.marker).lift_type, self.text(item.field))

    def _illustration(self, item: Item, node: Node) -> None:
        address = quote(item.field.value.replace("\\", "/"), errors="replace")
        label = forms([self.text(item.field)])
        node.children.append(f'<illustration href="{address}"><label>{label}</label></illustration>')

    def _example(self, item: Item, node: Node, source: Field | None = None) -> None:
        example = Node(source=source.value) if source and source.value else Node()
        if item.field.value:
            example.add("form", "", self.text(item.field))
        for child in item.children:
            if marker(child.field.marker).lift != "translation":
                self._field(child, example)
            elif child.field.value:
                example.add("translation", "Free translation", self.text(child.field))
        if example.texts or example.attributes:
            node.children.append(example.xml("example"))

    def _sourced_examples(self, item: Item, node: Node) -> None:
        first, *others = item.children or [Item(Field("xv", ""))]
        self._example(first, node, item.field)
        for other in others:
            self._example(other, node)

    def _variant(self, item: Item, node: Node) -> None:
        variant = Node()
        if item.field.value:
            variant.add("form", "", self.text(item.field))
        self._fields(item.children, variant)
        self.entry.children.append(variant.xml("variant"))

    def _etymology(self, item: Item, node: Node) -> None:
        etymology = Node(type=marker(item.field.marker).lift_type, source="")
        if etymology.attributes["type"] == "borrowed":
            etymology.attributes["source"] = item.field.value
        elif item.field.value:
            etymology.add("form", "", self.text(item.field))
        for child in (child for child in item.children if child.field.value):
            lift = marker(child.field.marker).lift
            if lift == "gloss":
                etymology.add("gloss", "", self.text(child.field))
            elif lift == "etymology-source" and not etymology.attributes["source"]:
                etymology.attributes["source"] = child.field.value
            else:
                self._field(child, etymology)
        self.entry.children.append(etymology.xml("etymology"))

    def _named_relations(self, item: Item, node: Node) -> None:
        if old_style := references.split_relation(item.field):
            name, word = old_style
            group = Item(word, tuple(Item(field) for child in item.children for field in child.flat()))
            node.remarks.append(as_written(item.field.value))
            if not self._linked(group, node, name):
                self._field(item, node)
        elif not all([self._linked(child, node, item.field.value) for child in item.children] or [False]):
            self._field(item, node)

    def _relation(self, item: Item, node: Node) -> None:
        kind = marker(item.field.marker).lift_type
        if not self._linked(item, self.entry if kind == COMPONENT else node, kind):
            self._field(item, node)

    def _linked(self, item: Item, node: Node, kind: str) -> bool:
        """Link the words that are found. False if any is not, so that the caller keeps the text."""
        found = self.index.resolve(item.field) if item.field.value else [("", ())]
        for _, targets in found:
            if len(targets) == 1:
                index, word = targets[0]
                relation = Node(type=kind or "Compare", ref=word_id(self.book.entries[index], word))
                self._fields(item.children, relation)
                relation.remarks.append(as_written(item.field.value))
                node.children.append(relation.xml("relation"))
        return all(len(targets) == 1 for _, targets in found)


_PLACERS = {
    "order": Placer._order,
    "citation": Placer._citation,
    "pronunciation": Placer._pronunciation,
    "date": Placer._date,
    "reversal": Placer._reversal,
    "trait": Placer._trait,
    "note": Placer._usage,
    "illustration": Placer._illustration,
    "example": Placer._example,
    "example-source": Placer._sourced_examples,
    "variant": Placer._variant,
    "etymology": Placer._etymology,
    "relation": Placer._relation,
    "relation-type": Placer._named_relations,
}
