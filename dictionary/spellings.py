"""A second orthography, from a table of spellings."""

import unicodedata
from collections.abc import Mapping

import regex


class Spellings:
    """Respells text by a table.

    Each letter is respelled once, by the longest row that fits, so rows never act on each other's result. A
    row for `a` leaves `â` alone. A row in lower case also serves capitals, and keeps them.
    """

    def __init__(self, table: Mapping[str, str]) -> None:
        self._table = dict(table)
        # Case folding would not do: it takes a long s for s, and a final sigma for any other.
        capitals = {form: row for row in table if row.islower() for form in (row.upper(), row.capitalize())}
        self._row_of = {form: row for form, row in capitals.items() if form.lower() == row}
        rows = map(regex.escape, sorted({*table, *self._row_of}, key=lambda row: (-len(row), row)))
        self._pattern = regex.compile(rf"(?:{'|'.join(rows)})(?![\u0300-\u036f])")

    def __bool__(self) -> bool:
        return bool(self._table)

    def respelled(self, text: str) -> str:
        def modern(found: "regex.Match[str]") -> str:
            printed = found[0]
            if printed in self._table:
                return self._table[printed]
            written = self._table[self._row_of[printed]]
            word = text[: found.start()].rpartition(" ")[2] + text[found.start() :].partition(" ")[0]
            in_capitals = word.isupper() and sum(map(str.isupper, word)) > 1
            return written.upper() if in_capitals else written.capitalize()

        return unicodedata.normalize("NFC", self._pattern.sub(modern, text))
