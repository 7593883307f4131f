"""The replacements that were made across a book, each with the way back."""

import json

from studio.store.database import Database

Lines = tuple[str, ...]


class Replacements:
    """One dictionary's replacements."""

    def __init__(self, database: Database, dictionary: str) -> None:
        self._database, self._dictionary = database, dictionary

    def add(self, rule: str) -> int:
        """Stores a rule, as JSON, and returns its number."""
        sql = "INSERT INTO replacements (dictionary, rule) VALUES (?, ?) RETURNING id"
        return int(self._database.query(sql, self._dictionary, rule)[0][0])

    def all(self) -> list[tuple[int, str, bool]]:
        """Each one's number, its rule and whether it was undone, oldest first."""
        sql = "SELECT id, rule, undone FROM replacements WHERE dictionary = ? ORDER BY id"
        return [(row[0], row[1], bool(row[2])) for row in self._database.query(sql, self._dictionary)]

    def mark_undone(self, number: int) -> bool:
        """Marks a replacement as undone. False if the dictionary has none of this number."""
        sql = "UPDATE replacements SET undone = 1 WHERE dictionary = ? AND id = ? RETURNING id"
        return bool(self._database.query(sql, self._dictionary, number))

    def keep_page(self, number: int, page: str, old: Lines, new: Lines) -> None:
        sql = "INSERT INTO replaced_pages VALUES (?, ?, ?, ?)"
        self._database.query(sql, number, page, json.dumps(old), json.dumps(new))

    def pages(self, number: int) -> dict[str, tuple[Lines, Lines]]:
        """The lines before and after, of each page on which it has yet to be undone."""
        sql = "SELECT page, old_lines, new_lines FROM replaced_pages WHERE replacement = ?"
        rows = self._database.query(sql, number)
        return {page: (tuple(json.loads(old)), tuple(json.loads(new))) for page, old, new in rows}

    def page_undone(self, number: int, page: str) -> None:
        self._database.query("DELETE FROM replaced_pages WHERE replacement = ? AND page = ?", number, page)
