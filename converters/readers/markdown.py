"""Markdown from an OCR model, as a transcript.

Only what is surely syntax goes. Backticks, tildes, carets, apostrophes, list dashes, `>` and unpaired
asterisks stay: in a dictionary they are tone marks, letters and signs. markdown-it-py reads the inline
syntax. Its block rules are not used: they drop a list's numbers, a table's extra cells and a final `#`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from converters.readers import latex
from converters.readers.markdown_latex import without_latex
from dictionary import markup
from dictionary.transcript import Transcript, printable

_MAX_EMPHASIS_CHARACTERS = 1000
_HEADING = re.compile(r"^ {0,3}#{1,6} +")
_FENCE_OR_RULE = re.compile(r"\s*(?:```[\w-]*|-{3,}|\*{3,}|_{3,}|={3,})\s*")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*--)[\s|:-]+")
_BAR = re.compile(r"(?<!\\)\|")
# `[n.](pl.)` is print. Only a web address or a picture makes a link.
_ADDRESS = re.compile(r"https?://|data:image/|.*\.(?:png|jpe?g|gif|webp|svg)$", re.IGNORECASE)
_TAG = re.compile(r"<(/?)(\w*)")
_TOKENS = {"strong_open": "<b>", "strong_close": "</b>", "em_open": "<i>", "em_close": "</i>"}
_TOKENS |= {"softbreak": "\n", "hardbreak": "\n", "image": "", "link_open": "", "link_close": ""}
_LAYOUT_TAGS = {
    **dict.fromkeys(("br", "tr", "div", "table", "thead", "tbody", "html", "body", "center"), "\n"),
    **{f"h{level}": "\n" for level in range(1, 7)},
    **{"td": " ", "th": " ", "img": ""},
}
# These count only with their closing tag: `<p>` and `<u>` are also how a linguist writes a letter.
_PAIRED_TAGS = {"strong": ("<b>", "</b>"), "em": ("<i>", "</i>"), "p": ("\n", "\n")}
_PAIRED_TAGS |= dict.fromkeys(("u", "span", "sup", "sub"), ("", ""))
_SHIFTS = {"sup": "<super>", "sub": "<sub>"}


def to_transcript(text: str) -> Transcript:
    """A transcript of one column, since Markdown says nothing of headers or columns."""
    return Transcript.of([to_lines(text)])


def to_lines(text: str) -> str:
    """The text with `<b>` and `<i>` as its only markup, and a table's row on one line."""
    text = "\n".join(_without_blocks(without_latex(printable(text).replace("\r\n", "\n"))))
    return "\n".join(_closed_on_each_line(_inline(paragraph)) for paragraph in text.split("\n\n"))


def _without_blocks(text: str) -> Iterator[str]:
    """The lines without fences, rules, headings' hashes, and the bars of a table that has a rule."""
    in_table = False
    for line, following in pairwise([*text.split("\n"), ""]):
        in_table = "|" in line and (in_table or _TABLE_RULE.fullmatch(following) is not None)
        if in_table and not _TABLE_RULE.fullmatch(line):
            yield " ".join(filter(None, map(str.strip, _BAR.split(line))))
        elif not in_table and not _FENCE_OR_RULE.fullmatch(line):
            yield _HEADING.sub("", line)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"html": True})
    parser.enable(["newline", "escape", "emphasis", "entity", "link", "image", "html_inline"])
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.validateLink = lambda url: bool(_ADDRESS.match(url))  # type: ignore[method-assign]
    return parser


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark's rule, changed for dictionaries.

    Bold may touch anything, as in `**aba:**dog`. A single star may not touch a letter on its outer side
    nor reach over a line end, since in `*kan/*ken` it marks reconstructions.
    """
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    text, end = state.src, state.pos
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    earlier = text[max(0, start - _MAX_EMPHASIS_CHARACTERS) : start].rpartition("\n")[2]
    later = text[end : end + _MAX_EMPHASIS_CHARACTERS].partition("\n")[0]
    for delimiter in state.delimiters[start - end :]:
        if end - start == 1:
            delimiter.open &= not before.isalnum() and text[start] in later
            delimiter.close &= (
                not (after.isalnum() or after == "(" or before in "([/<") and text[start] in earlier
            )
        elif text[start] == "*":
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _inline(paragraph: str) -> str:
    (line,) = _parser().parseInline(paragraph)
    tokens = line.children or []
    paired = _paired(tokens)
    parts: list[str] = []
    shift = ""
    for index, token in enumerate(tokens):
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        if tag and index in paired:
            parts.append(_PAIRED_TAGS[tag[2]][bool(tag[1])])
            shift = shift if tag[2] not in _SHIFTS else "" if tag[1] else _SHIFTS[tag[2]]
        elif tag:
            text = "" if token.content.startswith("<!--") else _LAYOUT_TAGS.get(tag[2], token.content)
            parts += [] if text == " " and parts[-1:] == [" "] else [text]
        else:
            parts.append(
                _TOKENS.get(token.type, latex.shifted(token.content, shift) if shift else token.content)
            )
    return "".join(parts)


def _paired(tokens: Sequence[Token]) -> set[int]:
    """The indexes of the opening and closing tags in `_PAIRED_TAGS` that have their other half."""
    paired: set[int] = set()
    waiting: dict[str, list[int]] = {name: [] for name in _PAIRED_TAGS}
    for index, token in enumerate(tokens):
        if token.type == "html_inline" and (tag := _TAG.match(token.content)) and tag[2] in waiting:
            if not tag[1]:
                waiting[tag[2]].append(index)
            elif waiting[tag[2]]:
                paired |= {waiting[tag[2]].pop(), index}
    return paired


def _closed_on_each_line(paragraph: str) -> str:
    lines: list[list[markup.Run]] = [[]]
    for text, style in markup.runs(paragraph):
        first, *others = text.split("\n")
        lines[-1].append(markup.Run(first, style))
        lines += [[markup.Run(other, style)] for other in others]
    return "\n".join(map(markup.write, lines))
