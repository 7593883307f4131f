"""MUDIDI's column TSV: `column_id`, `line_number` and `text`, as MUDIDI or a spreadsheet saves it."""

import re
from collections import defaultdict

from dictionary.errors import HeadwordError
from dictionary.transcript import Transcript

HEADING = ["column_id", "line_number", "text"]
_RANK = {"left": 0, "center": 1, "middle": 1, "right": 2, "single": 3}
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"\s*')
_QUOTED_FOR = '",;\t\n'


def parse(text: str, source: str) -> Transcript:
    parts: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for column, number, line in _rows(text, source):
        in_file_order = column in ("header", "footer") or not (number.isdecimal() and len(number) < 10)
        parts[column].append((0 if in_file_order else int(number), line))
    lines = {
        column: [line for _, line in sorted(part, key=lambda row: row[0])] for column, part in parts.items()
    }
    header, footer = lines.pop("header", []), lines.pop("footer", [])
    columns = [lines[column] for column in sorted(lines, key=lambda name: (_RANK.get(name, 4), name))]
    return Transcript.of(map("\n".join, columns), "\n".join(header), "\n".join(footer))


def _rows(text: str, source: str) -> list[tuple[str, str, str]]:
    numbered = _numbered_rows(text)
    heading = numbered[0][1] if numbered else ""
    names = [cell.strip('" ').lower() for cell in heading.rstrip().split("\t")]
    if not set(HEADING) <= set(names):
        raise HeadwordError(
            f"{source}: the first line must name {', '.join(HEADING)}, with tabs between them."
        )
    places, rows = [names.index(name) for name in HEADING], []
    for number, line in numbered[1:]:
        # Only a text in the last column can hold a tab without moving the other cells.
        cells = line.split("\t", len(names) - 1 if names[-1] == "text" else -1)
        if not max(places) < len(cells) <= len(names):
            raise HeadwordError(
                f"{source}, line {number}: expected {len(names)} cells with tabs between them."
            )
        rows.append([cells[place] for place in places])
    bare = "".join(cells[2].rstrip() for cells in rows if not _QUOTED.fullmatch(cells[2]))
    signs = '"\n' if '"' in bare else "".join(sign for sign in _QUOTED_FOR if sign not in bare)
    return [_unquoted(cells, signs, all_quoted=heading.startswith('"')) for cells in rows]


def _numbered_rows(text: str) -> list[tuple[int, str]]:
    """Each row that is not blank, with its first line's number. A quoted cell may hold line breaks."""
    rows: list[tuple[int, list[str]]] = []
    in_quotes = False
    for number, line in enumerate(text.split("\n"), 1):
        if in_quotes and line.count("\t") < 2:
            rows[-1][1].append(line)
            in_quotes = line.count('"') % 2 == 0
        elif line.strip():
            rows.append((number, [line]))
            in_quotes = '\t"' in line and line.count('"') % 2 == 1
    return [(number, "\n".join(lines)) for number, lines in rows]


def _unquoted(cells: list[str], signs: str, *, all_quoted: bool) -> tuple[str, str, str]:
    """A row without a spreadsheet's quotes, but with those that are printed.

    A spreadsheet quotes every cell, or else each cell that holds one of `signs`: the separators that
    stand outside quotes nowhere in the file.
    """
    column, number, text = cells
    quoted = _QUOTED.fullmatch(text)
    if quoted and (all_quoted or column.startswith('"') or any(sign in quoted[1] for sign in signs)):
        text = quoted[1].replace('""', '"')
    return column.strip('" ').lower(), number.strip('" '), text
