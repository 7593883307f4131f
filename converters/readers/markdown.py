"""Markdown from an OCR model, as a transcript.

Only what is surely syntax goes. Backticks, tildes, carets, apostrophes, list dashes, `>` and unpaired
asterisks stay: in a dictionary they are tone marks, letters and signs.
"""

import html
import re

from converters.readers import latex
from dictionary import markup
from dictionary.transcript import Transcript

# Literal characters wait as control codes, which no transcript holds, until the syntax is gone.
_LITERALS, _CODES = "*_$|\\#", "\x01\x02\x03\x04\x05\x06"
_HIDE, _SHOW = str.maketrans(_LITERALS, _CODES), str.maketrans(_CODES, _LITERALS)

_FENCE = re.compile(r"^ {0,3}```[\w-]* *$", re.MULTILINE)
_MATH = re.compile(
    r"\\\((?P<a>[^\n]{0,500}?)\\\)|\\\[\s(?P<b>[^$]{0,500}?)\s\\\]|\$\$(?P<c>[^$]{1,2000})\$\$"
    r"|(?<!\\)\$(?P<d>(?=[^$\n]{0,500}[\\^_{])[^$\n]{1,500}|[^$\s]{1,40})\$(?!\d)"
)
_TABULAR = re.compile(r"\\begin\{tabular\}(?:\[\w\])?\{[^\n]{0,200}?\}(?=\s|\\)|\\end\{tabular\}")
_CELL_SPAN = re.compile(r"\\multi(?:column|row)(?:\[\w\])?\{\d+\}\{[^{}]{0,40}\}\{([^{}]{0,2000})\}")
_GROUP = re.compile(latex.COMMAND.pattern + r"(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}\}){0,500}\}){0,2000}\}")
_ESCAPE = re.compile(r"\\([*_$|\\#`~\[\]()<>&%{}.!+-])")
_PICTURE = re.compile(r"!\[[^\]\n]{0,500}\]\([^)\n]{0,2000}\)|<img\s[^<>]*>|<!--[^<>]*-->")
_LINK = re.compile(r"\[([^\]\n]{1,500})\]\(https?://[^)\s]{1,2000}\)")
_ATTRIBUTES = r"(?:\s+[\w-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+))*\s*/?>"
_SHIFT = re.compile(r"<(sup|sub)>([^<>]*)</\1>")
_BREAK = re.compile(rf"<(?:br|/?(?:tr|div|table|thead|tbody|html|body|center|h[1-6])){_ATTRIBUTES}")
_CELL = re.compile(rf"(?:<(?:/?t[dh]){_ATTRIBUTES} *)+")
_ELEMENT = re.compile(r"<(strong|em|u|p|span|sup|sub)" + _ATTRIBUTES + r"(.{0,2000}?)</\1>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|amp|lt|gt|quot|apos|nbsp);")
_HEADING = re.compile(r"^ {0,3}#{1,6} +")
_RULE = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,}|={3,})\s*")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*--)[\s|:-]+")
_EMPHASES = [
    (re.compile(r"\*\*\*(?=[^\s*])([^*]{1,1000})(?<=\S)\*\*\*(?!\*)"), r"<b><i>\1</i></b>"),
    (re.compile(r"\*\*(?=\S)((?:[^*]|\*(?!\*)|\*(?=\*\*(?!\*))){1,1000}?)(?<=\S)\*\*(?!\*)"), r"<b>\1</b>"),
    (re.compile(r"(?<!\w)__(?=[^\s_])([^_\n]{1,1000})(?<=\S)__(?!\w)"), r"<b>\1</b>"),
    # A closing star is never followed by a letter or `(`: `*kan/*ken` are two reconstructions.
    (re.compile(r"(?<![*\w])\*(?=[^\s*])([^*\n]{1,1000})(?<=[^\s(\[/<>])\*(?![*\w(])"), r"<i>\1</i>"),
    (re.compile(r"(?<!\w)_(?=[^\s_])([^_\n]{1,1000})(?<=\S)_(?!\w)"), r"<i>\1</i>"),
]
_TAGS = {"strong": ("<b>", "</b>"), "em": ("<i>", "</i>"), "p": ("\n", "\n")}


def to_transcript(text: str) -> Transcript:
    """One column: Markdown says nothing of headers or columns."""
    return Transcript.of([to_lines(text)])


def to_lines(text: str) -> str:
    """The text with `<b>` and `<i>` as its only markup, and a table's row on one line."""
    text = re.sub(f"[{_CODES}]", "\ufffd", text).replace("\r\n", "\n")
    text = _without_latex(_PICTURE.sub("", _FENCE.sub("", text)))
    text = _ESCAPE.sub(lambda match: match[1].translate(_HIDE), text)
    text = _without_blocks(_without_html(_LINK.sub(r"\1", text)))
    lines = "\n".join(map(_with_tags, text.split("\n\n")))
    return _ENTITY.sub(lambda match: html.unescape(match[0]), lines.translate(_SHOW))


def _without_latex(text: str) -> str:
    parts = _TABULAR.split(text)
    for index in range(1, len(parts), 2):
        rows = _CELL_SPAN.sub(r"\1", parts[index]).replace("\\hline", "").replace("\\\\", "\n")
        parts[index] = "\n".join(
            " ".join(c.strip() for c in re.split(r"(?<!\\)&", r)) for r in rows.split("\n")
        )
    text = _MATH.sub(
        lambda match: _literal(latex.to_text(match[match.lastindex or 0].strip())), "\n".join(parts)
    )
    return _GROUP.sub(lambda match: _literal(latex.to_text(match[0], mathematics=False)), text)


def _literal(text: str) -> str:
    return text.translate(_HIDE)


def _without_html(text: str) -> str:
    text = _SHIFT.sub(
        lambda match: latex.shifted(match[2], "<super>" if match[1] == "sup" else "<sub>"), text
    )
    for _ in range(3):
        text = _ELEMENT.sub(lambda match: match[2].join(_TAGS.get(match[1], ("", ""))), text)
    return _BREAK.sub("\n", _CELL.sub(" ", text))


def _without_blocks(text: str) -> str:
    """Headings lose their hashes and tables their bars. Bars count only in a table with a rule."""
    lines = text.split("\n")
    kept: list[str] = []
    in_table = False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        in_table = "|" in line and (in_table or _TABLE_RULE.fullmatch(following) is not None)
        if _RULE.fullmatch(line) or (in_table and _TABLE_RULE.fullmatch(line)):
            continue
        kept.append(
            " ".join(filter(None, map(str.strip, line.split("|")))) if in_table else _HEADING.sub("", line)
        )
    return "\n".join(kept)


def _with_tags(paragraph: str) -> str:
    """Emphasis as tags, closed at the end of each line."""
    for pattern, tags in _EMPHASES if "*" in paragraph or "_" in paragraph else ():
        paragraph = pattern.sub(tags, paragraph)
    if "<" not in paragraph:
        return paragraph
    lines: list[list[markup.Run]] = [[]]
    for text, style in markup.runs(paragraph):
        first, *others = text.split("\n")
        lines[-1].append(markup.Run(first, style))
        lines += [[markup.Run(other, style)] for other in others]
    return "\n".join(map(markup.write, lines))
