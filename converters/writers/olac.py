"""OLAC 1.1 metadata, by which language archives list a resource."""

from datetime import date

from converters.public.publication import Publication
from converters.writers.xml_escape import DECLARATION, attribute_list, element, escape
from dictionary.markers import marker

_OLAC = "http://www.language-archives.org/OLAC/1.1/"
_NAMESPACES = (
    f'xmlns:olac="{_OLAC}" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:dcterms="http://purl.org/dc/terms/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
    f'xsi:schemaLocation="{_OLAC} {_OLAC}olac.xsd"'
)
_ROLES = {
    "annotator", "author", "compiler", "consultant", "data_inputter", "depositor", "developer", "editor",
    "illustrator", "interpreter", "interviewer", "participant", "performer", "photographer", "recorder",
    "researcher", "research_participant", "responder", "signer", "singer", "speaker", "sponsor",
    "transcriber", "translator",
}  # fmt: skip
"""OLAC's vocabulary of roles."""


def record(book: Publication, description: str) -> str:
    about = book.settings.about
    slots = {marker(code).slot for code in book.markers} | book.settings.languages.keys()
    lines = [
        element("dc:title", book.title),
        _coded("dc:creator", "role", "author", about.author) if about.author else "",
        *(_contributor(one.name, one.role) for one in about.named),
        element("dc:description", description),
        _language(book, "dc:subject", "vernacular"),
        *(
            _language(book, "dc:language", slot)
            for slot in ("vernacular", "english", "national", "regional")
            if slot in slots
        ),
        _coded("dc:subject", "linguistic-field", "lexicography"),
        _coded("dc:type", "linguistic-type", "lexicon"),
        '<dc:type xsi:type="dcterms:DCMIType">Text</dc:type>',
        element("dcterms:issued", about.year),
        f'<dcterms:modified xsi:type="dcterms:W3CDTF">{date.today()}</dcterms:modified>',
        element("dc:source", about.source),
        element("dc:rights", about.rights),
        element("dcterms:accessRights", about.access),
    ]
    body = "".join(f"  {line}\n" for line in dict.fromkeys(lines) if line)
    return f"{DECLARATION}<olac:olac {_NAMESPACES}>\n{body}</olac:olac>\n"


def _coded(name: str, vocabulary: str, code: str, text: str = "") -> str:
    attributes = {"xsi:type": f"olac:{vocabulary}", "olac:code": code}
    return f"<{name}{attribute_list(attributes)}>{escape(text)}</{name}>"


def _contributor(name: str, role: str) -> str:
    code = role.lower().replace(" ", "_")
    return _coded("dc:contributor", "role", code, name) if code in _ROLES else element("dc:contributor", name)


def _language(book: Publication, name: str, slot: str) -> str:
    """With its ISO 639 code, unless its tag is one for private use."""
    code = book.tags[slot].partition("-")[0].lower()
    text = next((one.name for role, one in book.settings.languages.items() if role == slot), "")
    is_private = len(code) > 3 or (len(code) == 3 and "qaa" <= code <= "qtz")
    return element(name, text) if is_private else _coded(name, "language", code, text)
