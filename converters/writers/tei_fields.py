"""What one field, or group of fields, becomes in TEI Lex-0. One with no element of its own is a note."""

from collections.abc import Sequence

from converters import character_styles
from converters.book import Book
from converters.modern_spelling import Modern
from converters.writers.xml_escape import escape
from dictionary.entry import Entry, Field
from dictionary.field_groups import Item
from dictionary.markers import MARKERS, marker

_RELATIONS = {"sy": "synonymy", "an": "antonymy"}
_USAGES = {
    **dict.fromkeys(("uv", "ue", "un", "ur", "ov", "oe", "on", "or"), "hint"),
    **dict.fromkeys(("sd", "is", "th"), "domain"),
}
_INFLECTED = {code for code, row in MARKERS.items() if row.slot == "vernacular" and row.parent == "ps"}
_RENDITIONS = {"fb": "bold", "fi": "italic", "sm": "smallcaps", "u": "underline"}


def word_id(entry: Entry, number: int) -> str:
    """The `xml:id` of a headword (number 0) or one of its subentries."""
    return f"e{entry.id}.sub{number}" if number else f"e{entry.id}"


class FieldWriter:
    """Writes the fields of the book's entry at `index`. Each method returns XML, or nothing for no text."""

    def __init__(self, book: Book, index: int, modern: Modern) -> None:
        self.book, self._index, self._modern = book, index, modern

    def xml(self, item: Item) -> str:
        """An item, as an element that both an entry and a sense may hold."""
        field = item.field
        code, kind = field.marker, marker(field.marker).lift
        if not item.children and not field.value:
            return ""
        if kind == "gloss":
            return self._cit("translationEquivalent", self.form("", field), field)
        if kind == "definition":
            return self._texts("def", field)
        if kind in ("example", "example-source"):
            return self._examples(item)
        if kind == "etymology":
            return self._etymology(item)
        if kind in ("relation", "relation-type"):
            return self._reference(item)
        if code in _USAGES:
            return self._texts("usg", field, f' type="{_USAGES[code]}"')
        if code in ("va", "lc", "ph") or code in _INFLECTED:
            return self._other_form(item)
        return self._notes([item])

    def form(self, kind: str, field: Field, others: Sequence[Item] = ()) -> str:
        """A `<form>` with the field as its spelling, and pronunciations or notes."""
        inner = "".join(
            self._texts("pron", one.field) if one.field.marker == "ph" else self._notes([one])
            for one in others
        )
        typed = kind and f' type="{kind}"'
        return f"<form{typed}>{self._texts('orth', field)}{inner}</form>"

    def part_of_speech(self, label: Field | None) -> str:
        gram = self._texts("gram", label, ' type="pos"') if label else ""
        return gram and f"<gramGrp>{gram}</gramGrp>"

    def _texts(self, name: str, field: Field, attributes: str = "") -> str:
        """An element with the field's text, and a second with its modern spelling if it has one."""
        if not field.value:
            return ""
        runs = character_styles.runs(field)
        text = escape(field.value) if runs is None else "".join(_styled(*run) for run in runs)
        modern = self._texts(name, self._modern[field], attributes) if field in self._modern else ""
        return f'<{name}{attributes} xml:lang="{self.book.tag(field.marker)}">{text}</{name}>{modern}'

    def _cit(self, kind: str, content: str, language_of: Field) -> str:
        return (
            content and f'<cit type="{kind}" xml:lang="{self.book.tag(language_of.marker)}">{content}</cit>'
        )

    def _notes(self, items: Sequence[Item]) -> str:
        """A note for each field, whose `n` is the marker's name."""
        fields = (field for item in items for field in item.flat())
        return "".join(self._texts("note", one, f' n="{escape(marker(one.marker).name)}"') for one in fields)

    def _other_form(self, item: Item) -> str:
        field = item.field
        if field.marker == "ph":
            return f"<form>{self._texts('pron', field)}</form>"
        form = self.form(
            {"va": "variant", "lc": "lemma"}.get(field.marker, "inflected"), field, item.children
        )
        return (
            form
            if field.marker == "va"
            else form.replace("<form", f'<form n="{escape(marker(field.marker).name)}"', 1)
        )

    def _examples(self, item: Item) -> str:
        if item.field.marker != "rf":
            return self._example(item, "")
        source = self._texts("bibl", item.field)
        first, *others = item.children or [Item(Field("xv", ""))]
        return self._example(first, source) + "".join(map(self.xml, others))

    def _example(self, item: Item, source: str) -> str:
        parts = [self._texts("quote", item.field)]
        for child in item.children:
            if marker(child.field.marker).lift == "translation":
                parts.append(self._cit("translation", self._texts("quote", child.field), child.field))
            else:
                parts.append(self._notes([child]))
        return self._cit("example", "".join(parts) + source, item.field)

    def _etymology(self, item: Item) -> str:
        field = item.field
        if field.marker == "bw":
            return f'<etym type="borrowing">{self._texts("lang", field)}</etym>'
        glosses = [child for child in item.children if child.field.marker == "eg"]
        etymon = (self.form("", field) if field.value else "") + "".join(
            self._texts("gloss", one.field) for one in glosses
        )
        content = etymon and f'<cit type="etymon">{etymon}</cit>'
        content += self._notes([child for child in item.children if child not in glosses])
        return content and f"<etym>{content}</etym>"

    def _reference(self, item: Item) -> str:
        code = item.field.marker
        label, words = (self._texts("lbl", item.field), item.children) if code == "lf" else ("", (item,))
        content = label + "".join(self._link(word.field) + self._notes(word.children) for word in words)
        subtype = {"mn": ' subtype="mainEntry"', "rt": ' subtype="root"'}.get(code, "")
        return content and f'<xr type="{_RELATIONS.get(code, "related")}"{subtype}>{content}</xr>'

    def _link(self, field: Field) -> str:
        found = self.book.index.resolve(field, self._index) if field.value else []
        ids = [
            f"#{word_id(self.book.entries[targets[0][0]], targets[0][1])}"
            for _, targets in found
            if len(targets) == 1
        ]
        return self._texts("ref", field, ' type="entry"' + (f' target="{" ".join(ids)}"' if ids else ""))


def _styled(text: str, code: str) -> str:
    return f'<hi rend="{_RENDITIONS.get(code, escape(code))}">{escape(text)}</hi>' if code else escape(text)
