"""The record of every call to a model, and the replies that need not be paid for again."""

import time
from dataclasses import asdict, dataclass
from typing import NamedTuple

from studio.store.database import Database

LOST = "lost"
"""How a call ends whose process died before the reply came."""

_RECENT_CALLS = 50
_LOOK_BACK = 500
"""Tries among which they are sought: a free or unpriced model has none in the whole book."""


@dataclass(frozen=True)
class Totals:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    """US dollars, of the calls whose cost is known."""
    unpriced_calls: int = 0
    """Calls that may have cost something: the model has no known price, or the reply never came."""


@dataclass(frozen=True)
class Call:
    dictionary: str
    key: str
    task: str
    name: str
    model: str
    expected_cost: float | None
    highest_cost: float


@dataclass(frozen=True)
class Ending:
    stop: str
    detail: str
    seconds: float
    cost: float | None
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0


class StoredReply(NamedTuple):
    call: int
    text: str
    stop: str
    detail: str
    rejection: str
    """Why the reply was of no use, if its reader said so."""
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost: float | None
    seconds: float


def totals(database: Database, dictionary: str) -> Totals:
    [row] = database.query(
        "SELECT count(*), total(input_tokens), total(output_tokens), total(cost), count(*) - count(cost) "
        "FROM calls WHERE dictionary = ? AND stop IS NOT NULL",
        dictionary,
    )
    return Totals(row[0], int(row[1]), int(row[2]), row[3], row[4])


def begin(database: Database, call: Call) -> int:
    """Record a call as in flight, and return its id."""
    columns = asdict(call) | {"started": time.time()}
    places = ", ".join("?" * len(columns))
    with database.transaction():
        database.query(f"INSERT INTO calls ({', '.join(columns)}) VALUES ({places})", *columns.values())
        return int(database.query("SELECT last_insert_rowid()")[0][0])


def finish(database: Database, call: int, outcome: Ending, final_text: str | None = None) -> None:
    """Record how a call ended and, if that is the request's final answer, its text."""
    columns = asdict(outcome)
    with database.transaction():
        changes = ", ".join(f"{column} = ?" for column in columns)
        database.query(f"UPDATE calls SET {changes} WHERE id = ?", *columns.values(), call)
        if final_text is not None:
            database.query("REPLACE INTO replies SELECT key, id, ? FROM calls WHERE id = ?", final_text, call)


def reject(database: Database, call: int, reason: str) -> None:
    database.query("UPDATE calls SET rejection = ? WHERE id = ?", reason, call)


def stored(database: Database, key: str) -> StoredReply | None:
    """The last final answer to a request."""
    columns = ", ".join(StoredReply._fields)
    rows = database.query(f"SELECT {columns} FROM replies JOIN calls ON id = call WHERE replies.key = ?", key)
    return StoredReply(*rows[0]) if rows else None


def any_stored(database: Database) -> bool:
    return bool(database.query("SELECT 1 FROM replies LIMIT 1"))


def in_flight(database: Database, dictionary: str) -> dict[str, float]:
    """The most that each unfinished call can cost, by key."""
    rows = database.query(
        "SELECT key, highest_cost FROM calls INDEXED BY calls_in_flight "
        "WHERE stop IS NULL AND dictionary = ?",
        dictionary,
    )
    return {row["key"]: row["highest_cost"] for row in rows}


def mark_lost(database: Database, key: str) -> None:
    free = "CASE expected_cost WHEN 0 THEN 0 END"
    database.query(f"UPDATE calls SET stop = ?, cost = {free} WHERE key = ? AND stop IS NULL", LOST, key)


class Charges:
    """What counts against the budget: a finished call of unknown cost counts as an ordinary one.

    A running total, since it is needed before every call. Threads share one only inside transactions.
    """

    def __init__(self, database: Database, dictionary: str) -> None:
        self._database = database
        self._dictionary = dictionary
        self._total = 0.0
        self._last = 0
        self._unfinished: list[int] = []

    def total(self) -> float:
        select = "SELECT id, stop, coalesce(cost, expected_cost, 0) AS charge FROM calls NOT INDEXED WHERE"
        places = ", ".join("?" * len(self._unfinished))
        rows = self._database.query(
            f"{select} id IN ({places}) UNION ALL {select} id > ? AND dictionary = ?",
            *(*self._unfinished, self._last, self._dictionary),
        )
        self._total += sum(row["charge"] for row in rows if row["stop"])
        self._unfinished = [row["id"] for row in rows if not row["stop"]]
        self._last = max([self._last, *(row["id"] for row in rows)])
        return self._total


def models_called(database: Database, dictionary: str) -> set[str]:
    return {
        row[0] for row in database.query("SELECT DISTINCT model FROM calls WHERE dictionary = ?", dictionary)
    }


def charged(database: Database, dictionary: str) -> float:
    return Charges(database, dictionary).total()


def recent_costs(database: Database, dictionary: str, model: str, task: str) -> list[tuple[str, float]]:
    """The request's name and the cost of a model's latest calls, except those that ended in an error."""
    rows = database.query(
        "SELECT name, cost, stop FROM calls WHERE dictionary = ? AND model = ? AND task = ? "
        "ORDER BY id DESC LIMIT ?",
        *(dictionary, model, task, _LOOK_BACK),
    )
    return [(name, cost) for name, cost, stop in rows if cost and stop != "error"][:_RECENT_CALLS]
