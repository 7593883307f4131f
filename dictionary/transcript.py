"""What is printed on a page: header, columns and footer, one printed line per line."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice

from dictionary import markup

# Control characters and lone surrogates are never print, and HTML, XML and UTF-8 drop or refuse them,
# which would shift every offset after them. They show as U+FFFD, where a person sees them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def clean_lines(text: str) -> tuple[str, ...]:
    """The non-blank lines of a text, each in canonical form."""
    lines = map(markup.clean, printable(text).splitlines())
    return tuple(line for line in lines if line)


@dataclass(frozen=True)
class Transcript:
    """Canonical lines with `<b>` and `<i>`. Build one from outside text with `Transcript.of`.

    Columns are in reading order, so the first is the rightmost in a right-to-left book. A page read by
    rows has one column: each row starts a line, its cells follow one another with a space between them,
    and a line breaks only where a cell wraps.
    """

    header: tuple[str, ...] = ()
    columns: tuple[tuple[str, ...], ...] = ()
    footer: tuple[str, ...] = ()

    @classmethod
    def of(cls, columns: Iterable[str], header: str = "", footer: str = "") -> "Transcript":
        """A transcript from one text for each part. Blank lines and empty columns are dropped."""
        cleaned = tuple(column for column in map(clean_lines, columns) if column)
        return cls(clean_lines(header), cleaned, clean_lines(footer))

    def refilled(self, lines: Iterable[str]) -> "Transcript":
        """The same header, columns and footer, with each of `self.lines` replaced by one of `lines`."""
        rest = iter(lines)
        header, *columns, footer = (
            tuple(islice(rest, len(part))) for part in (self.header, *self.columns, self.footer)
        )
        return Transcript(header, tuple(columns), footer)

    @cached_property
    def body(self) -> tuple[str, ...]:
        return tuple(line for column in self.columns for line in column)

    @property
    def lines(self) -> tuple[str, ...]:
        """The canonical ordered lines: header, body, footer."""
        return self.header + self.body + self.footer

    @cached_property
    def text(self) -> str:
        """The body without tags, lines joined by a newline. Spans count code points of this string."""
        return "\n".join(map(markup.plain, self.body))

    @cached_property
    def styles(self) -> tuple[markup.Style, ...]:
        """The style of each character of `text`. Line breaks are plain."""
        return tuple(style for line in self.body for style in (*markup.styles(line), markup.Style.PLAIN))

    @cached_property
    def line_starts(self) -> tuple[int, ...]:
        """Where each body line starts in `text`."""
        return tuple(accumulate((len(line) + 1 for line in self.text.split("\n")[:-1]), initial=0))

    def line_at(self, offset: int) -> int:
        """The index in `body` of the line that holds an offset of `text`."""
        return bisect_right(self.line_starts, offset) - 1

    def column_at(self, offset: int) -> int:
        """The index of the column that holds an offset of `text`."""
        return bisect_right(list(accumulate(map(len, self.columns))), self.line_at(offset))

    @property
    def printed_number(self) -> str | None:
        """The page number in the header or footer, where they hold exactly one number.

        A number that stands alone counts before one on a word, such as a guide word's homograph number.
        """
        text = markup.plain(" ".join(self.header + self.footer))
        numbers = re.findall(r"\b\d+\b", text) or re.findall(r"\d+", text)
        return numbers[0] if len(numbers) == 1 else None
