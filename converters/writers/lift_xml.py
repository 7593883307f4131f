"""LIFT's elements, built as text. Repeats that its Schematron rules forbid are merged here."""

import re
from dataclasses import dataclass

from converters import character_styles
from dictionary.entry import Field
from dictionary.markers import marker
from dictionary.settings import Settings

_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\t": "&#9;", "\r": "&#13;"}
_FALLBACK_TAGS = {
    "vernacular": "qaa",
    "english": "en",
    "national": "qaa-x-national",
    "regional": "qaa-x-regional",
}
_LANGUAGE_STYLES = {"fv": "vernacular", "fe": "english", "fn": "national", "fr": "regional", "sc": "latin"}
_NAMED_STYLES = {"fb": "Strong", "fi": "Emphasis"}


def escape(text: str) -> str:
    """For content and attributes. What XML cannot hold shows as U+FFFD, and `check` reports it."""
    return (
        _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], "\ufffd"), text) if _SPECIAL.search(text) else text
    )


def as_written(text: str) -> str:
    """Keeps the MDF value beside what it was turned into."""
    return f'<annotation name="mdf" value="{escape(text)}"/>'


@dataclass(frozen=True)
class Languages:
    tags: dict[str, str]
    """By the marker table's slot."""

    @classmethod
    def of(cls, settings: Settings) -> "Languages":
        tags = _FALLBACK_TAGS | {role: one.tag for role, one in settings.languages.items() if one.tag}
        public, mark, private = tags["vernacular"].partition("-x-")
        phonetic = public.removesuffix("-fonipa") + "-fonipa" + mark + private
        return cls(tags | {"phonetic": phonetic, "latin": "la", "": tags["english"]})

    def text(self, field: Field) -> "Text":
        tag = self.tags[marker(field.marker).slot]
        styled = character_styles.runs(field)
        if styled is None:
            return tag, escape(field.value), ""
        return tag, "".join(self._span(text, code) for text, code in styled), as_written(field.value)

    def _span(self, text: str, code: str) -> str:
        if not code:
            return escape(text)
        if slot := _LANGUAGE_STYLES.get(code) or marker(code).slot:
            return f'<span lang="{self.tags[slot]}">{escape(text)}</span>'
        return f'<span class="{escape(_NAMED_STYLES.get(code, code))}">{escape(text)}</span>'


Text = tuple[str, str, str]
"""A language tag, the content of `<text>`, and annotations."""


def forms(texts: list[Text], element: str = "form") -> str:
    """One element per language."""
    if len(texts) == 1:
        tag, content, notes = texts[0]
        return f'<{element} lang="{tag}"><text>{content}</text>{notes}</{element}>'
    by_tag: dict[str, list[Text]] = {}
    for text in texts:
        by_tag.setdefault(text[0], []).append(text)
    return "".join(
        forms([(tag, "; ".join(one[1] for one in same), "".join(one[2] for one in same))], element)
        for tag, same in by_tag.items()
    )


class Node:
    """An element being filled: finished children, and texts gathered by element and type."""

    __slots__ = ("attributes", "children", "remarks", "texts")

    def __init__(self, **attributes: str) -> None:
        self.attributes = attributes
        self.children: list[str] = []
        self.remarks: list[str] = []
        """Annotations and traits."""
        self.texts: dict[tuple[str, str], list[Text]] = {}

    def add(self, element: str, kind: str, text: Text) -> None:
        self.texts.setdefault((element, kind), []).append(text)

    @property
    def is_empty(self) -> bool:
        return not (self.texts or self.children or self.remarks or "order" in self.attributes)

    def xml(self, name: str) -> str:
        """Annotations, traits and fields stay together at the end, as libxml2's validator needs."""
        parts = [f"<{name}", *[f' {key}="{escape(value)}"' for key, value in self.attributes.items()], ">"]
        fields: list[str] = []
        for (element, kind), texts in self.texts.items():
            if element in ("form", "gloss"):
                parts.append(forms(texts, element))
            else:
                typed = f' type="{escape(kind)}"' if kind else ""
                (fields if element == "field" else parts).append(
                    f"<{element}{typed}>{forms(texts)}</{element}>"
                )
        return "".join([*parts, *self.children, *self.remarks, *fields, f"</{name}>"])
