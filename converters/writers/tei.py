"""TEI Lex-0. Each entry names its page in a `<bibl>`, since the schema has no `<pb/>`."""

from collections.abc import Iterator

from converters import modern_spelling
from converters.book import status
from converters.public.publication import Publication
from converters.writers.tei_fields import FieldWriter, word_id
from converters.writers.xml_escape import DECLARATION, element, escape
from dictionary import hierarchy
from dictionary.entry import Entry
from dictionary.hierarchy import Part, Word
from dictionary.markers import marker

_ROLES = {"vernacular": "objectLanguage", "modern": "objectLanguage"}
_GLOSS_SLOTS = ("english", "national", "regional")


def write(book: Publication) -> Iterator[str]:
    yield f'{DECLARATION}<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">\n'
    yield f"{_header(book)}\n<text><body>\n"
    for index, entry in enumerate(book.entries):
        yield _entry(book, index, entry) + "\n"
    yield ("" if book.entries else "<p/>") + "</body></text>\n</TEI>\n"


def _header(book: Publication) -> str:
    about = book.settings.about
    named = element("title", book.title) + element("author", about.author)
    credits = "".join(
        f"<respStmt>{element('resp', one.role or 'contributor')}{element('name', one.name)}</respStmt>"
        for one in about.named
    )
    terms = element("licence", about.rights) + element("p", about.access) or "<p>No rights are stated.</p>"
    printed = named + element("date", about.year) + element("note", about.source)
    slots = dict.fromkeys(["vernacular", *(marker(code).slot for code in book.markers)])
    names = {str(role): language.name for role, language in book.settings.languages.items()}
    languages = "".join(
        element(
            "language",
            names.get(slot) or book.tags[slot],
            ident=book.tags[slot],
            role=_ROLES.get(slot, "targetLanguage"),
        )
        for slot in slots
        if slot in _ROLES or slot in _GLOSS_SLOTS
    )
    return (
        f"<teiHeader><fileDesc><titleStmt>{named}{credits}</titleStmt>\n"
        f"<publicationStmt><publisher/><availability>{terms}</availability></publicationStmt>\n"
        f'<sourceDesc><listBibl type="dictionaries"><bibl>{printed}</bibl></listBibl></sourceDesc>'
        "</fileDesc>\n"
        f"<profileDesc><langUsage>{languages}</langUsage></profileDesc></teiHeader>"
    )


def _entry(book: Publication, index: int, entry: Entry) -> str:
    fields, modern = modern_spelling.split(entry.fields)
    writer = FieldWriter(book, index, modern)
    main, *subentries = hierarchy.tree(fields).words
    inner = "".join(
        _word(writer, word, word_id(entry, number), "relatedEntry", "")
        for number, word in enumerate(subentries, 1)
    )
    if place := entry.place:
        scope = element("biblScope", place.printed_page or place.page, unit="page", n=place.page)
        inner += f'<bibl type="source">{scope}{element("biblScope", str(place.column), unit="column")}</bibl>'
    return _word(
        writer, main, word_id(entry, 0), "mainEntry", inner + element("note", status(entry), type="status")
    )


def _word(writer: FieldWriter, word: Word, identity: str, kind: str, last: str) -> str:
    """A headword or subentry. What stands above a part of speech's senses is in a sense that holds them."""
    lemma = [item for item in word.items if item.field.marker == "ph"]
    number = next((item.field.value for item in word.items if item.field.marker == "hm"), "")
    parts = [writer.form("lemma", word.head, lemma)]
    parts += [writer.xml(item) for item in word.items if item not in lemma]
    for count, part in enumerate(word.parts, 1):
        alone = len(word.parts) == 1
        content = _part(writer, part, f"{identity}.{count}", label_inside=not alone)
        parts += [writer.part_of_speech(part.label), content] if alone else [content]
    attributes = f'xml:id="{identity}" xml:lang="{writer.book.tags["vernacular"]}" type="{kind}"'
    return f"<entry {attributes}{_number(number)}>{''.join(parts)}{last}</entry>"


def _part(writer: FieldWriter, part: Part, identity: str, *, label_inside: bool) -> str:
    shared = (writer.part_of_speech(part.label) if label_inside else "") + "".join(
        map(writer.xml, part.items)
    )
    senses = [
        (one.number.value if one.number else "", "".join(map(writer.xml, one.items))) for one in part.senses
    ]
    if len(senses) == 1:
        return _sense(identity, senses[0][0], shared + senses[0][1])
    inner = "".join(_sense(f"{identity}.{count}", *sense) for count, sense in enumerate(senses, 1))
    return _sense(identity, "", shared + inner) if shared else inner


def _sense(identity: str, number: str, content: str) -> str:
    return f'<sense xml:id="{identity}"{_number(number)}>{content}</sense>' if number or content else ""


def _number(number: str) -> str:
    return number and f' n="{escape(number)}"'
