"""MUDIDI's column TSV: `column_id`, `line_number` and `text`, written without quoting."""

import re
from collections import defaultdict

from dictionary.errors import HeadwordError
from dictionary.transcript import Transcript

HEADING = ["column_id", "line_number", "text"]
_RANK = {"left": 0, "center": 1, "middle": 1, "right": 2, "single": 3}
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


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
    numbered = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    heading = numbered[0][1] if numbered else ""
    if [cell.strip('" ').lower() for cell in heading.rstrip().split("\t")] != HEADING:
        raise HeadwordError(f"{source}: the first line must be {', '.join(HEADING)}, with tabs between them.")
    rows = []
    for number, line in numbered[1:]:
        cells = line.split("\t", 2)
        if len(cells) < 3:
            raise HeadwordError(f"{source}, line {number}: expected three cells with tabs between them.")
        # A spreadsheet quotes a cell that holds quotes, and doubles those. Print never doubles them.
        if heading.startswith('"') or '""' in cells[2]:
            cells = [match[1].replace('""', '"') if (match := _QUOTED.fullmatch(c)) else c for c in cells]
        rows.append((cells[0].strip().lower(), cells[1].strip(), cells[2]))
    return rows
