"""One table for the terminal, CSV, LaTeX and HTML. Whatever a cell holds stays text in each."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evaluation.intervals import Interval

_PADDING = 3
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


@dataclass(frozen=True)
class Figure:
    """A measured rate. None is one that does not apply."""

    value: float | None
    interval: Interval | None = None
    best: bool = False

    def __str__(self) -> str:
        return "n/a" if self.value is None else f"{self.value:.3f}"

    @property
    def range(self) -> str:
        return f"[{self.interval.low:.3f}, {self.interval.high:.3f}]" if self.interval else ""


TableCell = str | int | Figure


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[TableCell]]
    note: str = ""

    def text_rows(self, *, first_range: bool = False) -> list[list[str]]:
        """For a terminal, which has room for the interval of each row's first figure at most."""
        rows = [[printable(str(cell)) for cell in row] for row in self.rows]
        for row, texts in zip(self.rows, rows, strict=True):
            figures = [(at, cell) for at, cell in enumerate(row) if isinstance(cell, Figure)]
            if first_range and figures:
                at, figure = figures[0]
                texts[at] = f"{figure} {figure.range}".strip()
        return rows

    def fitted(self, width: int) -> Iterator["Table"]:
        """As text, in parts that fit a terminal, each with the leading columns that name the rows."""
        kinds = [type(cell) for cell in self.rows[0]]
        columns = list(zip(self.headings, *self.text_rows(first_range=True), strict=True))
        names = next((at for at, kind in enumerate(kinds) if kind is not str), 1)
        parts = [columns[:names]]
        for column in columns[names:]:
            needed = 1 + sum(max(map(len, one)) + _PADDING for one in [*parts[-1], column])
            if needed > width and len(parts[-1]) > names:
                parts.append(columns[:names])
            parts[-1].append(column)
        for part in parts:
            headings, *rows = zip(*part, strict=True)
            yield Table(self.title, headings, rows)

    def to_csv(self) -> str:
        """Figures at full precision; a column with intervals is followed by their two ends."""
        ranged = {
            index
            for row in self.rows
            for index, cell in enumerate(row)
            if isinstance(cell, Figure) and cell.interval
        }
        output = io.StringIO()
        writer = csv.writer(output)
        writer.writerow(
            csv_text(heading + end)
            for index, heading in enumerate(self.headings)
            for end in (("", "_low", "_high") if index in ranged else ("",))
        )
        for row in self.rows:
            writer.writerow(part for index, cell in enumerate(row) for part in _csv(cell, index in ranged))
        return output.getvalue()

    def to_latex(self) -> str:
        """A `table` environment that needs the booktabs package. The best figures are bold."""
        first = self.rows[0] if self.rows else self.headings
        columns = "".join("l" if isinstance(cell, str) else "r" for cell in first)
        heading, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.headings, *self.rows])
        caption = latex_text(f"{self.title}. {self.note}".strip())
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{caption}}}",
            rf"\begin{{tabular}}{{{columns}}}",
        ]
        lines += [r"\toprule", heading, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}"]
        return "\n".join(lines) + "\n"


def printable(text: str) -> str:
    """Control characters, which could steer a terminal or reorder a line, spelled out."""
    return _CONTROL.sub(lambda found: f"U+{ord(found[0]):04X}", text)


def csv_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def latex_text(text: str) -> str:
    return printable(text).translate(_LATEX)


def _csv(cell: TableCell, ranged: bool) -> list[object]:
    if isinstance(cell, Figure):
        return [cell.value, *(cell.interval or (None, None))] if ranged else [cell.value]
    return [csv_text(cell) if isinstance(cell, str) else cell, *([None, None] if ranged else [])]


def _latex(cell: TableCell) -> str:
    text = latex_text(str(cell))
    return rf"\textbf{{{text}}}" if isinstance(cell, Figure) and cell.best else text
