"""LIFT 0.13. The marker table says what each field becomes; one with no slot becomes a custom field."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from converters import references, styles
from converters.book import Book, derived_id, with_status
from converters.dates import iso_date
from converters.writers.lift_xml import Languages, Node, as_written, escape, forms
from dictionary import hierarchy
from dictionary.entry import Entry, Field
from dictionary.groups import Item
from dictionary.hierarchy import Part, Sense, Word
from dictionary.markers import marker

_COMPONENT = "_component-lexeme"
_ONLY_IN_SENSES = frozenset(
    {"gloss", "definition", "reversal", "example", "example-source", "illustration", "trait"}
)
_LONGEST_LABEL = 3
"""Words. A longer usage field is a note, not an item of FLEx's list."""


def write(book: Book) -> str:
    writer = _Writer(book)
    body = [xml for entry in book.entries for xml in writer.entries_of(entry)]
    english = writer.languages.tags["english"]
    fields = "".join(
        f'<field tag="{escape(name)}">{forms([(english, escape(description), "")])}</field>\n'
        for name, description in writer.custom.items()
    )
    loose = [book.source.preamble, *(field.value for field in book.source.leading)] if book.source else []
    about = forms([(english, escape("\n".join(filter(None, [book.title, *loose]))), "")])
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<lift version="0.13" producer="Headword">'
    header = f"<header><description>{about}</description>\n<fields>\n{fields}</fields></header>"
    return "\n".join([head, header, *body, "</lift>\n"])


def _word_id(entry: Entry, number: int) -> str:
    return derived_id(entry.id, f"subentry {number}") if number else entry.id


def _is_integer(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def _is_empty(items: Sequence[Item]) -> bool:
    return not any(field.value for item in items for field in item.flat())


class _Writer:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.languages = Languages.of(book.settings)
        self.text = self.languages.text
        self.index = references.Index(book.entries)
        self.custom: dict[str, str] = {}
        self.entry = Node()
        self.main = self.entry

    def entries_of(self, entry: Entry) -> Iterator[str]:
        """The entry, then each subentry as an entry of its own."""
        nodes = []
        for number, word in enumerate(hierarchy.tree(with_status(entry, entry.fields)).words):
            identity = _word_id(entry, number)
            self.entry = Node(id=identity, guid=identity)
            self.main = self.entry if number == 0 else self.main
            self._word(word, identity)
            if number and not (self.entry.texts or self.entry.children):
                continue
            if number:
                trait = '<trait name="complex-form-type" value="Unspecified Complex Form"/>'
                self.entry.children.append(
                    f'<relation type="{_COMPONENT}" ref="{escape(entry.id)}">{trait}</relation>'
                )
            self._provenance(entry, subentry=number > 0)
            nodes.append(self.entry)
        return (node.xml("entry") for node in nodes)

    def _provenance(self, entry: Entry, *, subentry: bool) -> None:
        if subentry:
            for field in with_status(entry, ()):
                self._trait(Item(field), self.entry)
        if place := entry.place:
            printed = f", printed page {place.printed_page}" if place.printed_page else ""
            self.custom["page"] = "Where the entry is printed"
            self.entry.add(
                "field", "page", self.text(Field("bb", f"{place.page}{printed}, column {place.column}"))
            )

    def _word(self, word: Word, identity: str) -> None:
        if word.head.value:
            self.entry.add("lexical-unit", "", self.text(word.head))
        shared: list[Item] = []
        for item in word.items:
            if marker(item.field.marker).lift in _ONLY_IN_SENSES:
                shared.append(item)
            else:
                self._place(item, self.entry)
        count = 0
        for part in word.parts or [Part()]:
            above: list[tuple[str, Node]] = []
            for sense in part.senses:
                count += 1
                node = self._sense(part, sense, shared, derived_id(identity, f"sense {count}"))
                number = sense.number.value if sense.number else ""
                if node and above and number[:-1] == above[-1][0] != "" and number[-1:].isalpha():
                    above[-1][1].children.append(node.xml("subsense"))
                elif node:
                    above.append((number, node))
            self.entry.children += [node.xml("sense") for _, node in above]

    def _sense(self, part: Part, sense: Sense, shared: list[Item], identity: str) -> Node | None:
        """None for a sense that holds nothing. What stands above several senses holds for each."""
        node = Node(id=identity)
        if part.label and part.label.value:
            label = styles.plain(part.label)
            node.children.append(f'<grammatical-info value="{escape(label)}"/>')
            node.children += [as_written(part.label.value)] if label != part.label.value else []
        if sense.number and _is_integer(sense.number.value):
            node.attributes["order"] = sense.number.value
        elif sense.number:
            self._field(Item(sense.number), node)
        for item in (*shared, *part.items, *sense.items):
            self._place(item, node)
        return node if node.texts or node.children or "order" in node.attributes else None

    def _place(self, item: Item, node: Node) -> None:
        field = item.field
        if not field.value and (not item.children or _is_empty(item.children)):
            return
        row = marker(field.marker)
        if row.lift in ("gloss", "definition") or (row.lift == "note" and field.marker != "ue"):
            node.add(row.lift, row.lift_type, self.text(field))
        else:
            _PLACERS.get(row.lift, _Writer._field)(self, item, node)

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
        if node is self.entry and "order" not in node.attributes and _is_integer(item.field.value):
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
            self.main.children.append(as_written(item.field.value))
        else:
            self._field(item, self.entry)

    def _reversal(self, item: Item, node: Node) -> None:
        text = self.text(item.field)
        kept_out = item.field.value == "*"
        node.children.append(
            as_written("*") if kept_out else f'<reversal type="{text[0]}">{forms([text])}</reversal>'
        )

    def _trait(self, item: Item, node: Node, name: str = "") -> None:
        name, value = name or marker(item.field.marker).lift_type, styles.plain(item.field)
        kept = as_written(item.field.value) if value != item.field.value else ""
        node.children.append(f'<trait name="{name}" value="{escape(value)}">{kept}</trait>')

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
            node.children.append(as_written(item.field.value))
            if not self._linked(group, node, name):
                self._field(item, node)
        elif not all([self._linked(child, node, item.field.value) for child in item.children] or [False]):
            self._field(item, node)

    def _relation(self, item: Item, node: Node) -> None:
        kind = marker(item.field.marker).lift_type
        if not self._linked(item, self.entry if kind == _COMPONENT else node, kind):
            self._field(item, node)

    def _linked(self, item: Item, node: Node, kind: str) -> bool:
        """Link the words that are found. False if any is not, so that the caller keeps the text."""
        found = self.index.resolve(item.field) if item.field.value else [("", ())]
        for _, targets in found:
            if len(targets) == 1:
                index, word = targets[0]
                relation = Node(type=kind or "Compare", ref=_word_id(self.book.entries[index], word))
                self._fields(item.children, relation)
                relation.children.append(as_written(item.field.value))
                node.children.append(relation.xml("relation"))
        return all(len(targets) == 1 for _, targets in found)


_PLACERS = {
    "order": _Writer._order,
    "citation": _Writer._citation,
    "pronunciation": _Writer._pronunciation,
    "date": _Writer._date,
    "reversal": _Writer._reversal,
    "trait": _Writer._trait,
    "note": _Writer._usage,
    "illustration": _Writer._illustration,
    "example": _Writer._example,
    "example-source": _Writer._sourced_examples,
    "variant": _Writer._variant,
    "etymology": _Writer._etymology,
    "relation": _Writer._relation,
    "relation-type": _Writer._named_relations,
}
