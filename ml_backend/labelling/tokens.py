"""A page as words and signs, each with its typeface, script and place in the line."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex

from dictionary import looks, markup
from dictionary.geometry import PrintedLine, TypeRun
from dictionary.hyphens import UNSPACED
from dictionary.markup import Style
from dictionary.page import Page
from dictionary.scripts import word_script

_UNSPACED_RUN = rf"(?:(?=[\p{{L}}\p{{M}}]){UNSPACED})+"
_LETTERS = rf"(?:(?!{UNSPACED})[\p{{L}}\p{{M}}\p{{Co}}\u200c\u200d])+"
_TOKEN = regex.compile(rf"{_UNSPACED_RUN}|{_LETTERS}(?:[-'’]{_LETTERS})*|\p{{Nd}}+|\p{{No}}+|(?=\S)\X")
_RARE_LETTERS = regex.compile(r"(?V1)(?:[[\p{Latin}\p{Greek}\p{Lm}]--\x00-\xff]\p{M}*|[a-z]\p{M}+){1,3}")
_UNENCODED_WORD = regex.compile(r"\p{Co}\p{M}*\p{Co}")
"""The start of a word in private-use letters. One such character alone is more often a font's ornament."""
_UNKNOWN_SCRIPT = "Zzzz"
_FULL_SHARE, _SHORT_SHARE = 0.87, 0.7
"""Of the characters in a full line of the page."""


@lru_cache(maxsize=50_000)
def _category(text: str) -> tuple[str | None, bool, bool, bool]:
    """A token's script, and whether it is a word, a number or a sign. What OCR could not read is a word."""
    script = word_script(text) or (_UNKNOWN_SCRIPT if _UNENCODED_WORD.match(text) else None)
    is_word = text[0].isalpha() or text == "\ufffd" or (script is not None and not text[0].isnumeric())
    is_number = not is_word and text[0].isnumeric()
    return script, is_word, is_number, not is_word and not is_number


class Token(NamedTuple):
    text: str
    start: int
    end: int
    style: Style
    bold: bool
    type: TypeRun
    """Its font, size and colour, as far as the source shows them."""
    printed_line: PrintedLine | None
    line: int
    opens_line: bool
    spaced: bool
    """A space or a line break stands before it."""
    script: str | None
    is_word: bool
    is_number: bool
    is_sign: bool

    @property
    def look(self) -> looks.Look:
        return looks.word_look(self.text, self.style, self.type.font, self.type.colour)


def tokens(page: Page) -> list[Token]:
    """The words, numbers and signs of the page's body."""
    transcript = page.transcript
    found: list[Token] = []
    end = -1
    for number, (line, line_start) in enumerate(zip(transcript.body, transcript.line_starts, strict=False)):
        first, printed, offset = len(found), looks.printed_line(page, number), line_start
        for text, style in _runs(line):
            bold = Style.BOLD in style
            for match in _TOKEN.finditer(text):
                word, start = match[0], offset + match.start()
                spaced, end = end < start, start + len(word)
                type_ = looks.type_at(printed, start - line_start + _plain_letter(word))
                found.append(
                    Token(
                        word,
                        start,
                        end,
                        style,
                        bold,
                        type_,
                        printed,
                        number,
                        len(found) == first,
                        spaced,
                        *_category(word),
                    )
                )
            offset += len(text)
    return _with_whole_captions(found)


def _runs(line: str) -> list[markup.Run]:
    """A line's runs of style. A rare letter that a fallback font set upright goes with its word."""
    if "<" not in line or line.isascii():
        return markup.runs(line)
    text, styles = markup.plain(line), markup.styles(line)
    for rare in _RARE_LETTERS.finditer(text):
        start, end = rare.span()
        around = [at for at in (start - 1, end) if 0 <= at < len(text) and text[at].isalpha()]
        if len(styled := {styles[at] for at in around}) == 1 and Style.PLAIN in styles[start:end]:
            styles[start:end] = [styled.pop() or styles[start]] * (end - start)
    return markup.runs(markup.styled(text, styles))


def _plain_letter(word: str) -> int:
    """The offset of a letter that is in the word's own font, if a fallback font sets its first."""
    return 0 if word[0].isascii() else next((at for at, letter in enumerate(word) if letter.isascii()), 0)


def _with_whole_captions(page: list[Token]) -> list[Token]:
    """With one token for a caption in thick brackets that a line's end has broken."""
    for at in reversed(range(1, len(page) - 2)):
        if page[at - 1].text == "【" and page[at + 1].opens_line and page[at + 2].text == "】":
            whole = page[at]._replace(text=page[at].text + page[at + 1].text, end=page[at + 1].end)
            page[at : at + 3] = [whole, page[at + 2]._replace(opens_line=True)]
    return page


def split(text: str) -> list[str]:
    """The texts of the tokens of plain text."""
    return _TOKEN.findall(text)


def line_widths(page: Sequence[Token]) -> dict[int, str]:
    """For each line, whether it is `full`, `near` that or `short`. A short one ends a paragraph."""
    widths = {}
    for line, group in groupby(page, key=lambda token: token.line):
        widths[line] = sum(
            token.spaced + len(token.text) * (1 + (unicodedata.east_asian_width(token.text[0]) in "WF"))
            for token in group
        )
    full = sorted(widths.values())[len(widths) * 3 // 4] if widths else 0
    return {
        line: "full" if width > _FULL_SHARE * full else "short" if width < _SHORT_SHARE * full else "near"
        for line, width in widths.items()
    }
