"""CSV with a row per sense and a column per marker in use."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from converters.book import Book, status
from converters.writers.senses import FlatSense, senses
from dictionary.entry import Entry
from dictionary.markers import MARKERS, marker

_FIRST = ("lx", "hm", "se", "ps", "sn")
_LAST = ("page", "printed page", "column", "review", "entry id")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def write(book: Book) -> Iterator[str]:
    """The rows, after a byte-order mark, without which Excel garbles UTF-8."""
    codes = list(dict.fromkeys([*_FIRST, *(code for code in MARKERS if code in book.markers), *book.markers]))
    names = [f"\\{code}" if marker(code).name == code else marker(code).name for code in codes]
    yield "\ufeff" + _line([*names, *_LAST])
    for entry in book.entries:
        place = entry.place
        where = (place.page, place.printed_page or "", str(place.column)) if place else ("", "", "")
        for sense in senses(entry):
            cells = _cells(entry, sense)
            row = [*(cells.get(code, "") for code in codes), *where, status(entry), entry.id]
            yield _line([f"'{cell}" if cell and _FORMULA.match(cell) else cell for cell in row])


def _line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _cells(entry: Entry, sense: FlatSense) -> dict[str, str]:
    """A sense's cells, by marker.

    Repeats take a line each. A translation is on the same line of its cell as its example.
    """
    lines: dict[str, list[str]] = defaultdict(list)
    for field in filter(None, (entry.fields[0], sense.subentry, sense.part_of_speech, sense.number)):
        lines[field.marker].append(field.value)
    groups = Counter[str]()
    for item in sense.items:
        fields = [field for field in item.flat() if field.value]
        family = "xv" if item.field.marker == "rf" else item.field.marker
        for code, value, _ in fields:
            lines[code] += [""] * (groups[family] - len(lines[code])) + [value]
        groups[family] += bool(fields)
    return {code: "\n".join(values) for code, values in lines.items()}
