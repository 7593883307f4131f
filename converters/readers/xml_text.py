"""XML and HTML, parsed so that no entity is expanded and nothing is fetched."""

import re

from lxml import etree

from dictionary.errors import HeadwordError

Element = etree._Element

_UNDECLARED_ENTITY = 27  # libxml2's warning, where an unread DTD might declare it
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")


def parse(text: str, source: str, *, html: bool = False) -> Element:
    """The root, with namespaces taken off every tag. libxml2 refuses nesting deeper than 256."""
    if "<!ENTITY" in text:
        raise HeadwordError(
            f"{source} declares XML entities, which are never expanded. Save it without them."
        )
    text = _DECLARATION.sub("", text)
    xml = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    lenient = etree.HTMLParser(no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text, lenient if html else xml)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise HeadwordError(f"{source} is not well-formed XML: {error}.") from error
    if root is None or (html and lenient.error_log.filter_from_fatals()):
        raise HeadwordError(f"{source} is empty, broken or nested too deeply.")
    if not html and (undefined := xml.error_log.filter_types([_UNDECLARED_ENTITY])):
        raise HeadwordError(f"{source}, line {undefined[0].line}: XML entities are never expanded.")
    for element in () if html else root.iter("{*}*"):
        element.tag = element.tag.rpartition("}")[2]
    return root
