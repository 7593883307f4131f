"""LIFT 0.13. The marker table says what each field becomes; one with no slot becomes a custom field."""

from collections.abc import Iterator

from converters import character_styles
from converters.book import Book, with_status
from converters.entry_ids import derived_id
from converters.writers.lift_fields import COMPONENT, Placer, is_integer, word_id
from converters.writers.lift_xml import Node, as_written, escape, forms
from dictionary import hierarchy
from dictionary.entry import Entry, Field
from dictionary.field_groups import Item
from dictionary.hierarchy import Part, Sense, Word
from dictionary.markers import marker

_ONLY_IN_SENSES = frozenset(
    {"gloss", "definition", "reversal", "example", "example-source", "illustration", "trait"}
)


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


class _Writer(Placer):
    def entries_of(self, entry: Entry) -> Iterator[str]:
        """The entry, then each subentry as an entry of its own."""
        nodes = []
        for number, word in enumerate(hierarchy.tree(entry.fields).words):
            word.items += map(Item, with_status(entry, ()))  # FLEx keeps a status on each sense.
            identity = word_id(entry, number)
            self.entry = Node(id=identity, guid=identity)
            self.main = self.entry if number == 0 else self.main
            self._word(word, identity)
            if number and self.entry.is_empty:
                continue
            if number:
                trait = '<trait name="complex-form-type" value="Unspecified Complex Form"/>'
                self.entry.children.append(
                    f'<relation type="{COMPONENT}" ref="{escape(entry.id)}">{trait}</relation>'
                )
            self._provenance(entry)
            nodes.append(self.entry)
        return (node.xml("entry") for node in nodes)

    def _provenance(self, entry: Entry) -> None:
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
            label = character_styles.plain(part.label)
            node.children.append(f'<grammatical-info value="{escape(label)}"/>')
            node.remarks += [as_written(part.label.value)] if label != part.label.value else []
        if sense.number and is_integer(sense.number.value):
            node.attributes["order"] = sense.number.value
        elif sense.number:
            self._field(Item(sense.number), node)
        for item in (*shared, *part.items, *sense.items):
            self._place(item, node)
        return None if node.is_empty else node
