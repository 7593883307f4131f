"""Styles within a line. Only `<b>`, `<i>`, `<smallcaps>` and `<underline>` are markup; any other `<` is text.

The last two have long names because linguists write `<u>` and `<sc>` for letters.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntFlag
from typing import NamedTuple

import regex


class Style(IntFlag):
    PLAIN = 0
    BOLD = 1
    ITALIC = 2
    SMALL_CAPS = 4
    UNDERLINE = 8


class Run(NamedTuple):
    text: str
    style: Style


TAG_NAMES = {Style.BOLD: "b", Style.ITALIC: "i", Style.SMALL_CAPS: "smallcaps", Style.UNDERLINE: "underline"}
STYLES = tuple(map(Style, range(2 ** len(TAG_NAMES))))
"""Every combination, by its value."""
TAG = re.compile(r"<(/?)([biBI]|smallcaps|underline)>")
# Looking a style up is many times quicker than the enum's own operators.
_AFTER = {
    (style, closer, name): style & ~tagged if closer else style | tagged
    for style in STYLES
    for closer in ("", "/")
    for name, tagged in [
        ("B", Style.BOLD),
        ("I", Style.ITALIC),
        *((name, one) for one, name in TAG_NAMES.items()),
    ]
}
_TAGS_OF = {
    style: (
        "".join(f"<{name}>" for one, name in TAG_NAMES.items() if one in style),
        "".join(f"</{name}>" for one, name in reversed(TAG_NAMES.items()) if one in style),
    )
    for style in STYLES
}
# What belongs to the letter before it: marks, and the Hangul vowels and finals that NFC composes.
_ATTACHED = regex.compile(r"[\p{M}\u1160-\u11ff]+")
# Most lines have been cleaned before: their tags are as `write` sets them, and no marks follow a tag.
_WELL_TAGGED = re.compile(
    r"(?:[^<]++|<b><i>[^<]++</i></b>(?!<b><i>)|<b>[^<]++</b>(?!<b>[^<])|<i>[^<]++</i>(?!<i>))*+"
)
_MARK_AFTER_TAG = regex.compile(">" + _ATTACHED.pattern)


def runs(line: str) -> list[Run]:
    """Cut a line at its tags. A tag left open closes at the line's end; a stray closer is ignored."""
    parts = TAG.split(line)
    style = Style.PLAIN
    found = [(parts[0], style)]
    for at in range(1, len(parts), 3):
        style = _AFTER[style, parts[at], parts[at + 1]]
        found.append((parts[at + 2], style))
    return _merged(found)


def write(parts: Iterable[tuple[str, Style]]) -> str:
    """The line that `runs` would cut into these parts."""
    return "".join([text.join(_TAGS_OF[style]) for text, style in _merged(parts)])


def plain(line: str) -> str:
    """The text without its tags."""
    return TAG.sub("", line)


def styles(line: str) -> list[Style]:
    """The style of each character of `plain(line)`."""
    return [style for text, style in runs(line) for _ in text]


def styled(text: str, character_styles: Sequence[Style]) -> str:
    """Put tags back into plain text: the reverse of `plain` and `styles`."""
    return write(zip(text, character_styles, strict=True))


def clean(line: str) -> str:
    """The canonical form of a line: NFC, trimmed, tags closed, and no tag between a letter and its marks."""
    if "<" not in line:
        return unicodedata.normalize("NFC", line).strip()
    return line if _is_clean(line) else _rewritten(line)


def _is_clean(line: str) -> bool:
    return (
        _WELL_TAGGED.fullmatch(line) is not None
        and (text := plain(line)) == text.strip()
        and unicodedata.is_normalized("NFC", line)
        and not _MARK_AFTER_TAG.search(line)
    )


def _rewritten(line: str) -> str:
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


def _merged(parts: Iterable[tuple[str, Style]]) -> list[Run]:
    groups: list[tuple[list[str], Style]] = []
    for text, style in parts:
        if groups and groups[-1][1] == style:
            groups[-1][0].append(text)
        elif text:
            groups.append(([text], style))
    return [Run("".join(texts), style) for texts, style in groups]


def _trimmed(parts: list[Run]) -> list[Run]:
    inked = [index for index, run in enumerate(parts) if run.text.strip()]
    if not inked:
        return []
    parts = parts[inked[0] : inked[-1] + 1]
    parts[0] = Run(parts[0].text.lstrip(), parts[0].style)
    parts[-1] = Run(parts[-1].text.rstrip(), parts[-1].style)
    return parts
