"""A page as words and signs, each with its typeface, script and place in the line."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex

from dictionary import markup
from dictionary.hyphens import UNSPACED
from dictionary.markup import Style
from dictionary.scripts import script_of
from dictionary.transcript import Transcript

_UNSPACED_RUN = rf"(?:(?=[\p{{L}}\p{{M}}]){UNSPACED})+"
_LETTERS = rf"(?:(?!{UNSPACED})[\p{{L}}\p{{M}}\p{{Co}}\u200c\u200d])+"
_TOKEN = regex.compile(rf"{_UNSPACED_RUN}|{_LETTERS}(?:[-'’]{_LETTERS})*|\p{{Nd}}+|\p{{No}}+|(?=\S)\X")


@lru_cache(maxsize=50_000)
def _nature(text: str) -> tuple[str | None, bool, bool, bool]:
    """The last four fields of a token. Phonetic spellings borrow Greek letters, so one Latin letter makes
    a word Latin."""
    scripts = [script for script in map(script_of, text) if script]
    script = "Latn" if "Latn" in scripts else scripts[0] if scripts else None
    is_word = text[0].isalpha() or (script is not None and not text[0].isnumeric())
    is_number = not is_word and text[0].isnumeric()
    return script, is_word, is_number, not is_word and not is_number


class Token(NamedTuple):
    text: str
    start: int
    end: int
    style: Style
    bold: bool
    line: int
    opens_line: bool
    spaced: bool
    """A space or a line break stands before it."""
    script: str | None
    is_word: bool
    is_number: bool
    is_sign: bool


def tokens(transcript: Transcript) -> list[Token]:
    found: list[Token] = []
    end = -1
    for number, (line, offset) in enumerate(zip(transcript.body, transcript.line_starts, strict=False)):
        first = len(found)
        for text, style in markup.runs(line):
            bold = Style.BOLD in style
            for match in _TOKEN.finditer(text):
                word, start = match[0], offset + match.start()
                spaced, end = end < start, start + len(word)
                found.append(
                    Token(word, start, end, style, bold, number, len(found) == first, spaced, *_nature(word))
                )
            offset += len(text)
    return found


def line_widths(page: Sequence[Token]) -> dict[int, str]:
    """Whether each line fills the column. A short one ends a paragraph."""
    widths = {}
    for line, group in groupby(page, key=lambda token: token.line):
        widths[line] = sum(
            token.spaced + len(token.text) * (1 + (unicodedata.east_asian_width(token.text[0]) in "WF"))
            for token in group
        )
    full = sorted(widths.values())[len(widths) * 3 // 4] if widths else 0
    return {
        line: "full" if width > 0.87 * full else "short" if width < 0.7 * full else "near"
        for line, width in widths.items()
    }
