"""A second orthography, from a table of spellings."""

import unicodedata
from collections.abc import Mapping

import regex


class Spellings:
    """Each letter is respelled once, by the longest row that fits, so rows never act on each other's result.

    A row for `a` leaves `â` alone. A row in lower case also serves capitals, and keeps them.
    """

    def __init__(self, table: Mapping[str, str]) -> None:
        self._table = dict(table)
        rows = (
            f"(?i:{regex.escape(printed)})" if printed.islower() else regex.escape(printed)
            for printed in sorted(table, key=len, reverse=True)
        )
        self._pattern = regex.compile(rf"(?:{'|'.join(rows)})(?![\u0300-\u036f])")

    def __bool__(self) -> bool:
        return bool(self._table)

    def respelled(self, text: str) -> str:
        def modern(found: "regex.Match[str]") -> str:
            printed = found[0]
            if printed in self._table:
                return self._table[printed]
            written = self._table.get(printed.lower(), printed)
            around = text[max(found.start() - 1, 0) : found.end() + 1]
            return written.upper() if around.isupper() else written.capitalize()

        return unicodedata.normalize("NFC", self._pattern.sub(modern, text))
