"""Copies a dictionary's rows from one store to another. Rows with a serial id get a new one."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from studio.store import Store

Row = dict[str, Any]

_OF_DICTIONARY = "dictionary = ?"
_OF_PAGES = "dictionary = ? AND page IN (SELECT value FROM json_each(?))"


def copy_dictionary(source: Store, target: Store) -> dict[int, int]:
    """Copies what belongs to no page. Returns each replacement's new number by its old one."""
    for row in _rows(source, "dictionaries", "name = ?"):
        _insert(target, "dictionaries", row)
    for row in _rows(source, "projects"):
        _insert(target, "projects", row | {"last_pull": ""})
    return {
        row["id"]: _insert(target, "replacements", row | {"id": None})
        for row in _rows(source, "replacements")
    }


def copy_calls(source: Store, target: Store) -> None:
    """Copies the finished calls to models, with the replies that the target lacks."""
    rows = _rows(source, "calls", f"{_OF_DICTIONARY} AND stop IS NOT NULL")
    calls = {row["id"]: _insert(target, "calls", row | {"id": None}) for row in rows}
    for row in _rows(source, "replies", f"call IN (SELECT id FROM calls WHERE {_OF_DICTIONARY})"):
        if call := calls.get(row["call"]):
            target.database.query(
                "INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", row["key"], call, row["text"]
            )


def copy_pages(source: Store, target: Store, pages: Collection[str], replacements: Mapping[int, int]) -> None:
    """Copies pages with their tasks, every version of their annotations, and their questions.

    `replacements` gives the target's number for each of the source's replacements that it has.
    """
    ids = json.dumps(list(pages))
    for row in _rows(source, "pages", "dictionary = ? AND id IN (SELECT value FROM json_each(?))", ids):
        _insert(target, "pages", row | {"serial": None})
    for row in _rows(source, "tasks", _OF_PAGES, ids):
        _insert(target, "tasks", row)
    versions = {
        row["id"]: _insert(target, "annotations", row | {"id": None})
        for row in _rows(source, "annotations", _OF_PAGES, ids)
    }
    questions = {
        row["id"]: _insert(
            target, "questions", row | {"id": None, "annotation": versions.get(row["annotation"])}
        )
        for row in _rows(source, "questions", _OF_PAGES, ids)
    }
    for row in _rows(source, "answers", f"question IN (SELECT id FROM questions WHERE {_OF_PAGES})", ids):
        _insert(target, "answers", row | {"question": questions[row["question"]]})
    for old, new in replacements.items():
        for page, lines in source.replacements.pages(old).items():
            if page in pages:
                target.replacements.keep_page(new, page, *lines)


def _rows(store: Store, table: str, condition: str = _OF_DICTIONARY, *more: object) -> list[Row]:
    sql = f"SELECT * FROM {table} WHERE {condition} ORDER BY rowid"
    return [dict(row) for row in store.database.query(sql, store.name, *more)]


def _insert(store: Store, table: str, row: Row) -> int:
    """Returns the new row's id. A column's name may come from a stranger's backup, so it is quoted."""
    columns = ", ".join('"' + name.replace('"', '""') + '"' for name in row)
    sql = f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))}) RETURNING rowid"
    return int(store.database.query(sql, *row.values())[0][0])
