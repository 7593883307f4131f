"""LIFT's elements, built as text. Repeats that its Schematron rules forbid are merged here."""

from typing import NamedTuple

from converters import character_styles
from converters.writers.xml_escape import attribute_list, escape
from dictionary.entry import Field
from dictionary.markers import marker

_LANGUAGE_STYLES = {"fv": "vernacular", "fe": "english", "fn": "national", "fr": "regional", "sc": "latin"}
_NAMED_STYLES = {"fb": "Strong", "fi": "Emphasis", "sm": "Small Capitals", "u": "Underline"}


class Text(NamedTuple):
    tag: str
    content: str
    """The XML inside `<text>`."""
    annotations: str = ""


def as_written(text: str) -> str:
    """An annotation that keeps the MDF value beside what it was turned into."""
    return f'<annotation name="mdf" value="{escape(text)}"/>'


def trait(name: str, value: str, annotations: str = "") -> str:
    return f'<trait name="{name}" value="{escape(value)}">{annotations}</trait>'


def text_of(field: Field, tags: dict[str, str]) -> Text:
    """A field's value in its language, with MDF's style codes as spans."""
    tag = tags[marker(field.marker).slot]
    styled = character_styles.runs(field)
    if styled is None:
        return Text(tag, escape(field.value))
    return Text(tag, "".join(_span(text, code, tags) for text, code in styled), as_written(field.value))


def _span(text: str, code: str, tags: dict[str, str]) -> str:
    if not code:
        return escape(text)
    if slot := _LANGUAGE_STYLES.get(code) or marker(code).slot:
        return f'<span lang="{tags[slot]}">{escape(text)}</span>'
    return f'<span class="{escape(_NAMED_STYLES.get(code, code))}">{escape(text)}</span>'


def forms(texts: list[Text], element: str = "form") -> str:
    """One element for each language. Texts in the same language are joined with a semicolon."""
    if len(texts) == 1:
        tag, content, annotations = texts[0]
        return f'<{element} lang="{tag}"><text>{content}</text>{annotations}</{element}>'
    by_tag: dict[str, list[Text]] = {}
    for text in texts:
        by_tag.setdefault(text.tag, []).append(text)
    joined = (
        Text(tag, "; ".join(one.content for one in same), "".join(one.annotations for one in same))
        for tag, same in by_tag.items()
    )
    return "".join(forms([text], element) for text in joined)


class Node:
    """An element being filled: finished children, and texts gathered by element and type."""

    __slots__ = ("attributes", "children", "statuses", "texts", "traits")

    def __init__(self, **attributes: str) -> None:
        self.attributes = attributes
        self.children: list[str] = []
        self.traits: list[str] = []
        """Traits and annotations."""
        self.statuses: list[Field] = []
        """They become one trait, since FLEx keeps only a sense's last."""
        self.texts: dict[tuple[str, str], list[Text]] = {}

    def add(self, element: str, kind: str, texts: list[Text]) -> None:
        self.texts.setdefault((element, kind), []).extend(texts)

    @property
    def is_empty(self) -> bool:
        return not (self.texts or self.children or self.traits or self.statuses or "order" in self.attributes)

    def xml(self, name: str) -> str:
        """The element, with annotations, traits and fields last, as libxml2's validator needs."""
        parts = [f"<{name}{attribute_list(self.attributes)}>"]
        last: list[str] = []
        if self.statuses:
            last.append(trait("status", ", ".join(dict.fromkeys(field.value for field in self.statuses))))
        for (element, kind), texts in self.texts.items():
            if element in ("form", "gloss"):
                parts.append(forms(texts, element))
            else:
                typed = f' type="{escape(kind)}"' if kind else ""
                (last if element == "field" else parts).append(
                    f"<{element}{typed}>{forms(texts)}</{element}>"
                )
        return "".join([*parts, *self.children, *self.traits, *last, f"</{name}>"])
