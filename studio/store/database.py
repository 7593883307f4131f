"""The one versioned SQLite store: its tables, and a connection that threads and processes can share."""

import json
import sqlite3
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dictionary.errors import HeadwordError

# The store's version is the number of steps applied. Append a step to change a released table.
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


class Database:
    """A connection to a store's file, which is made or migrated when it is opened."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                path, timeout=60, isolation_level=None, check_same_thread=False
            )
            self._connection.row_factory = sqlite3.Row
        self.query("PRAGMA journal_mode = WAL")
        self.was_migrated = self._version() != len(MIGRATIONS)
        """It was new, or an earlier release's, when it was opened."""
        if self.was_migrated:
            self._migrate()

    def query(self, sql: str, *parameters: Any) -> Sequence[sqlite3.Row]:
        """Run one statement. Outside `transaction` it commits by itself."""
        with self._lock, self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def listing(
        self, table: str, columns: Sequence[str], values: Mapping[str, object], condition: str = "1"
    ) -> list[list[Any]]:
        """The rows that have these values. None stands for any value, and a collection for any of its items.

        They come in one step, since each gives up Python's lock and a busy thread is slow to hand it back.
        """
        tests, parameters = _matching(values)
        sql = f"SELECT json_group_array(json_array({', '.join(columns)})) FROM {table}"
        rows: list[list[Any]] = json.loads(
            self.query(f"{sql} WHERE ({condition}) AND {tests}", *parameters)[0][0]
        )
        return rows

    def update(self, table: str, values: Mapping[str, object], changes: Mapping[str, object]) -> None:
        """Changes columns in the rows that have these values."""
        tests, parameters = _matching(values)
        assignments = ", ".join(f"{name} = ?" for name in changes)
        self.query(f"UPDATE {table} SET {assignments} WHERE {tests}", *changes.values(), *parameters)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and no other writer meanwhile. Keep slow work out of it."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            self.query("BEGIN IMMEDIATE")
            try:
                yield
                self.query("COMMIT")
            except BaseException:
                self._connection.rollback()
                raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _version(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    def _migrate(self) -> None:
        with self.transaction():
            if self._version() > len(MIGRATIONS):
                raise HeadwordError(f"{self.path} was written by a newer Headword. Upgrade to open it.")
            for step in MIGRATIONS[self._version() :]:
                for statement in step.read_text(encoding="utf-8").split(";\n"):
                    self.query(statement)
            self.query(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            raise HeadwordError(f"Cannot use the store {self.path}: {error}.") from error


def _matching(values: Mapping[str, object]) -> tuple[str, list[object]]:
    tests = ["1"]
    parameters: list[object] = []
    for name, value in values.items():
        if isinstance(value, Collection) and not isinstance(value, str):
            tests.append(f"{name} IN (SELECT value FROM json_each(?))")
            parameters.append(json.dumps(list(value)))
        elif value is not None:
            tests.append(f"{name} = ?")
            parameters.append(value)
    return " AND ".join(tests), parameters


def read_only(path: Path, sql: str) -> list[tuple[object, ...]] | None:
    """Runs a query on a store without migrating it. None if it is not there, or cannot answer."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(sql).fetchall()
    except sqlite3.DatabaseError:
        return None


def is_store(path: Path) -> bool:
    """Whether a file can be read as a workspace's store, of any version."""
    return bool(read_only(path, "SELECT count(*) FROM dictionaries"))


def snapshot(path: Path, copy: Path) -> None:
    """Copies any SQLite database as it is at one moment, while others go on writing to it."""
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            connection.execute("VACUUM INTO ?", [str(copy)])
    except sqlite3.DatabaseError as error:
        raise HeadwordError(f"Cannot copy {path}: {error}.") from error
