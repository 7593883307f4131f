"""The tasks that should be in Label Studio, each with its draft and how much of it has been sent.

A page has a series of tasks per stage, numbered by `round`. The newest is the one to work on.
"""

import json
from enum import StrEnum
from typing import Any, NamedTuple

from converters.page_folder import stored_page
from dictionary import page_ids
from dictionary.outcomes import Outcome, stored
from dictionary.page import Page
from dictionary.transcript import Transcript
from label_configs.codec import fields as fields_codec
from label_configs.kinds import Json, Kind
from studio.store.database import Database

RULES_PAGE = ""
KEEP = "keep"
"""The basis of a draft that holds people's work, and so is never drafted again."""


class Purpose(StrEnum):
    NEW = "new"
    RECHECK = "recheck"
    SECOND_READING = "second reading"
    REPLACED = "replaced"


class Link(StrEnum):
    UNSENT = "unsent"
    SENDING = "sending"
    """It may or may not have arrived."""
    SENT = "sent"
    LOST = "lost"
    """Someone deleted it."""


class Work(StrEnum):
    NONE = ""
    SKIPPED = "skipped"
    STARTED = "started"
    SUBMITTED = "submitted"


class Task(NamedTuple):
    kind: str
    page: str
    round: int
    purpose: str
    remote: int | None
    """Its id in Label Studio."""
    link: str
    seen: str
    """Its state in Label Studio when its annotations were last copied."""
    work: str
    sent_data: str
    version: int
    """Counts its drafts; 0 while it has none."""
    sent_version: int
    basis: str
    """A digest of the lessons and rules behind its draft."""
    failure: Outcome | None
    score: float

    @property
    def key(self) -> tuple[str, str, int]:
        return self.kind, self.page, self.round

    @property
    def open(self) -> bool:
        """Whether its draft may change."""
        return not self.work and self.purpose != Purpose.REPLACED


_ONE = "dictionary = ? AND kind = ? AND page = ? AND round = ?"


class Tasks:
    def __init__(self, database: Database, dictionary: str) -> None:
        self._database, self._dictionary = database, dictionary

    def all(self, kind: Kind, **columns: Any) -> list[Task]:
        """In the book's order. With `columns`, only the tasks that have those values, or one of a list."""
        return self._where({"kind": kind, **columns})

    def undrafted(self, kind: Kind) -> list[Task]:
        """The untouched tasks that have no draft, or a failed one."""
        return self._where({"kind": kind, "work": Work.NONE}, "version = 0 OR failure != ''")

    def behind(self) -> list[Task]:
        """Of all kinds, those that Label Studio lacks, or has with an older draft or no data of ours."""
        unsent = "sent_data = '' OR (version != sent_version AND work = '')"
        return self._where({}, f"link = '{Link.UNSENT}' OR (link = '{Link.SENT}' AND ({unsent}))")

    def any(self, kind: Kind, *, sent: bool = False) -> bool:
        sql = "SELECT 1 FROM tasks WHERE dictionary = ? AND kind = ? AND (remote OR NOT ?) LIMIT 1"
        return bool(self._database.query(sql, self._dictionary, kind, sent))

    def newest_by_page(self, kind: Kind) -> dict[str, Task]:
        return {task.page: task for task in self.all(kind)}

    def of(self, kind: Kind, page: str) -> list[Task]:
        return self.all(kind, page=page)

    def newest(self, kind: Kind, page: str) -> Task | None:
        return next(reversed(self.of(kind, page)), None)

    def add(self, kind: Kind, page: str, purpose: Purpose, text: Transcript | None = None) -> Task:
        """The page's next round, which replaces the one before."""
        with self._database.transaction():
            before = self.newest(kind, page)
            if before:
                self.update(before, purpose=Purpose.REPLACED)
            self._database.query(
                "INSERT INTO tasks (dictionary, kind, page, round, purpose) VALUES (?, ?, ?, ?, ?)",
                *(self._dictionary, kind, page, before.round + 1 if before else 1, purpose),
            )
            task = self.of(kind, page)[-1]
            if text:
                self.set_text(task, text)
            return task

    def repeat(self, task: Task, purpose: Purpose) -> Task:
        """The next round, on the same text."""
        return self.add(
            Kind(task.kind), task.page, purpose, self.text(task) if task.kind == Kind.FIELDS else None
        )

    def update(self, task: Task, **columns: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        sql = f"UPDATE tasks SET {assignments} WHERE {_ONE}"
        self._database.query(sql, *columns.values(), self._dictionary, *task.key)

    def attach(self, task: Task, remote: int, **columns: Any) -> None:
        """On SQLite, Label Studio hands out a deleted task's id again."""
        self._database.query(
            "UPDATE tasks SET remote = NULL, link = ? WHERE dictionary = ? AND kind = ? AND remote = ?",
            *(Link.LOST, self._dictionary, task.kind, remote),
        )
        self.update(task, remote=remote, link=Link.SENT, **columns)

    def set_draft(
        self, task: Task, draft: str, *, basis: str, score: float = 1, failure: Outcome | None = None
    ) -> None:
        """Does nothing once someone has worked on the task."""
        self._database.query(
            "UPDATE tasks SET version = version + (draft IS NOT ?), draft = ?, basis = ?, score = ?, "
            f"failure = ? WHERE {_ONE} AND work = ''",
            *(draft, draft, basis, score, stored.to_text(failure), self._dictionary, *task.key),
        )

    def draft(self, task: Task) -> str:
        """A page's JSON or, for the rules, JSON with their `text` and `notes`; empty if there is none."""
        return str(self._value(task, "draft") or "")

    def drafted_page(self, task: Task) -> Page | None:
        return stored_page(text) if (text := self.draft(task)) else None

    def set_text(self, task: Task, text: Transcript) -> None:
        self.update(task, text=json.dumps(fields_codec.text_data(text), ensure_ascii=False), sent_data="")

    def text(self, task: Task) -> Transcript:
        """What a fields task shows."""
        return fields_codec.transcript_of(self.identity(task))

    def identity(self, task: Task) -> Json:
        """The part of the task's data that says which page and text it is about."""
        data: Json = {
            "page": task.page,
            "dictionary": self._dictionary,
            "kind": task.kind,
            "round": task.round,
        }
        return (
            data | {"transcript": json.loads(self._value(task, "text"))} if task.kind == Kind.FIELDS else data
        )

    def _where(self, values: dict[str, Any], condition: str = "1") -> list[Task]:
        values = {"dictionary": self._dictionary, **values}
        rows = self._database.listing("tasks", Task._fields, values, condition)
        tasks = (Task._make([*row, stored.from_text(failure), score]) for *row, failure, score in rows)
        return sorted(tasks, key=lambda task: (page_ids.natural_key(task.page), task.round))

    def _value(self, task: Task, column: str) -> Any:
        return self._database.query(f"SELECT {column} FROM tasks WHERE {_ONE}", self._dictionary, *task.key)[
            0
        ][0]
