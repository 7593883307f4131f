"""CSV with a row per sense and a column per marker in use."""

import csv
import io
import re
from collections import Counter, defaultdict

from converters.book import Book, status
from converters.writers.senses import FlatSense, senses
from dictionary.entry import Entry
from dictionary.markers import MARKERS, marker

_FIRST = ("lx", "hm", "se", "ps", "sn")
_LAST = ("page", "printed page", "column", "review", "entry id")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def write(book: Book) -> str:
    """It starts with a byte-order mark, without which Excel garbles UTF-8."""
    used = dict.fromkeys([code for entry in book.entries for code, value, _ in entry.fields if value])
    codes = list(dict.fromkeys([*_FIRST, *(code for code in MARKERS if code in used), *used]))
    file = io.StringIO()
    rows = csv.writer(file)
    rows.writerow([*(marker(code).name if code in MARKERS else f"\\{code}" for code in codes), *_LAST])
    for entry in book.entries:
        place = entry.place
        where = (place.page, place.printed_page or "", str(place.column)) if place else ("", "", "")
        for sense in senses(entry):
            cells = _cells(entry, sense)
            row = [*(cells.get(code, "") for code in codes), *where, status(entry), entry.id]
            rows.writerow([f"'{cell}" if cell and _FORMULA.match(cell) else cell for cell in row])
    return "\ufeff" + file.getvalue()


def _cells(entry: Entry, sense: FlatSense) -> dict[str, str]:
    """Repeats take a line each. A translation is on the same line of its cell as its example."""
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
