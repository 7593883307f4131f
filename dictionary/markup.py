"""Bold and italic within a line. Only `<b>` and `<i>` are markup; any other `<` is text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntFlag
from itertools import groupby
from typing import NamedTuple

import regex


class Style(IntFlag):
    PLAIN = 0
    BOLD = 1
    ITALIC = 2


class Run(NamedTuple):
    text: str
    style: Style


TAG = re.compile(r"<(/?)([biBI])>")
_STYLE_OF = {"b": Style.BOLD, "i": Style.ITALIC}
_TAGS_OF = {
    Style.PLAIN: ("", ""),
    Style.BOLD: ("<b>", "</b>"),
    Style.ITALIC: ("<i>", "</i>"),
    Style.BOLD | Style.ITALIC: ("<b><i>", "</i></b>"),
}
# What belongs to the letter before it: marks, and the Hangul vowels and finals that NFC composes.
_ATTACHED = regex.compile(r"[\p{M}\u1160-\u11ff]+")


def runs(line: str) -> list[Run]:
    """Cut a line at its tags. A tag left open closes at the line's end; a stray closer is ignored."""
    parts = TAG.split(line)
    found = [Run(parts[0], Style.PLAIN)]
    style = Style.PLAIN
    for closer, name, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        tagged = _STYLE_OF[name.lower()]
        style = style & ~tagged if closer else style | tagged
        found.append(Run(text, style))
    return _merged(found)


def write(parts: Iterable[Run]) -> str:
    """The line that `runs` would cut into these parts."""
    return "".join(text.join(_TAGS_OF[style]) for text, style in _merged(parts))


def plain(line: str) -> str:
    """The text without its tags."""
    return TAG.sub("", line)


def styles(line: str) -> list[Style]:
    """The style of each character of `plain(line)`."""
    return [style for text, style in runs(line) for _ in text]


def styled(text: str, character_styles: Sequence[Style]) -> str:
    """Put tags back into plain text: the reverse of `plain` and `styles`."""
    return write(Run(character, style) for character, style in zip(text, character_styles, strict=True))


def clean(line: str) -> str:
    """The canonical form of a line: NFC, trimmed, tags closed, and no tag between a letter and its marks."""
    if "<" not in line:
        return unicodedata.normalize("NFC", line).strip()
    parts: list[Run] = []
    for text, style in runs(line):
        marks = _ATTACHED.match(text) if parts else None
        if marks:
            parts[-1] = Run(parts[-1].text + marks[0], parts[-1].style)
            text = text[marks.end() :]
        if text:
            parts.append(Run(text, style))
    cleaned = write(Run(unicodedata.normalize("NFC", text), style) for text, style in _trimmed(parts))
    # Dropping an empty pair of tags can spell a new one: "<<i></i>b>".
    return cleaned if cleaned == line else clean(cleaned)


def _merged(parts: Iterable[Run]) -> list[Run]:
    groups = groupby((run for run in parts if run.text), key=lambda run: run.style)
    return [Run("".join(run.text for run in group), style) for style, group in groups]


def _trimmed(parts: list[Run]) -> list[Run]:
    inked = [index for index, run in enumerate(parts) if run.text.strip()]
    if not inked:
        return []
    parts = parts[inked[0] : inked[-1] + 1]
    parts[0] = Run(parts[0].text.lstrip(), parts[0].style)
    parts[-1] = Run(parts[-1].text.rstrip(), parts[-1].style)
    return parts
