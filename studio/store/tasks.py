"""The tasks that should be in Label Studio, each with its draft and how much of it has been sent.

A page has a series of tasks per stage, numbered by `round`. The newest is the one to work on.
"""

import json
from collections.abc import Collection
from enum import StrEnum
from typing import Any, NamedTuple

from converters.page_folder import stored_page
from dictionary import page_ids
from dictionary.errors import HeadwordError
from dictionary.outcomes import Outcome, stored
from dictionary.page import Page
from dictionary.transcript import Transcript
from label_configs.codec import fields as fields_codec
from label_configs.kinds import Json, Kind
from studio.store.database import Database

RULES_PAGE = ""
"""The page id of the tasks for the parse rules, which belong to no page."""


class Purpose(StrEnum):
    NEW = "new"
    RECHECK = "recheck"
    SECOND_READING = "second reading"
    REPLACED = "replaced"
    """It is out of the queue, but what is submitted on it still counts."""


class Delivery(StrEnum):
    """Whether Label Studio has a task or an annotation."""

    UNSENT = "unsent"
    SENDING = "sending"
    """It may or may not have arrived."""
    SENT = "sent"
    LOST = "lost"
    """Label Studio had it and no longer does. Only `restore` sends it again."""


class Work(StrEnum):
    """The most that anyone has done on a task."""

    NONE = ""
    SKIPPED = "skipped"
    STARTED = "started"
    SUBMITTED = "submitted"


class DraftKind(StrEnum):
    NONE = "none"
    FAILURE = "failure"
    """It only says why there is no draft."""
    MODEL = "model"
    IMPORTED = "imported"
    """Made elsewhere. No model drafts it again."""
    SUBMITTED = "submitted"
    """A copy of what people submitted on an earlier round."""


class Task(NamedTuple):
    """One round of one page in one stage. Its draft's text is read apart, by `Tasks.draft`."""

    kind: Kind
    page: str
    round: int
    purpose: Purpose
    remote: int | None
    """Its id in Label Studio."""
    delivery: Delivery
    signature: str
    """`Summary.signature`, as it was when its annotations were last copied."""
    work: Work
    started_by: str
    """Who has unsubmitted work on it."""
    sent_data: str
    """The changeable part of its data, as last sent."""
    draft_kind: DraftKind
    version: int
    """Counts its drafts; 0 while it has none."""
    sent_version: int
    digest: str
    """Of the lessons, rules and settings behind its draft."""
    failure: Outcome | None
    """The main model's. A voter may still have given it a draft."""
    score: float
    sound: bool
    """Its draft is a PDF's own text, in which nothing is in doubt."""

    @property
    def key(self) -> tuple[Kind, str, int]:
        return self.kind, self.page, self.round

    @property
    def open(self) -> bool:
        """Whether its draft may change."""
        return not self.work and self.purpose is not Purpose.REPLACED

    @property
    def has_unsent_draft(self) -> bool:
        return bool(self.version) and self.version != self.sent_version and not self.work


_ONE = "dictionary = ? AND kind = ? AND page = ? AND round = ?"


class Tasks:
    """One dictionary's tasks."""

    def __init__(self, database: Database, dictionary: str) -> None:
        self._database, self._dictionary = database, dictionary

    def all(
        self,
        kind: Kind | None = None,
        *,
        pages: Collection[str] | None = None,
        remotes: Collection[int] | None = None,
        delivery: Delivery | None = None,
        work: Work | None = None,
    ) -> list[Task]:
        """The tasks in the book's order. Each argument that is given narrows the list."""
        kinds = [kind] if kind else list(Kind)
        return self._where(
            {"kind": kinds, "page": pages, "remote": remotes, "delivery": delivery, "work": work}
        )

    def behind(self) -> list[Task]:
        """The tasks that Label Studio lacks, or has with an older draft or no data of ours."""
        outdated = "sent_data = '' OR (version != sent_version AND work = '')"
        unsent, sent = Delivery.UNSENT, Delivery.SENT
        return self._where({}, f"delivery = '{unsent}' OR (delivery = '{sent}' AND ({outdated}))")

    def any(self, kind: Kind, *, sent: bool = False) -> bool:
        sql = "SELECT 1 FROM tasks WHERE dictionary = ? AND kind = ? AND (remote OR NOT ?) LIMIT 1"
        return bool(self._database.query(sql, self._dictionary, kind, sent))

    def newest_by_page(self, kind: Kind) -> dict[str, Task]:
        return {task.page: task for task in self.all(kind)}

    def of(self, kind: Kind, page: str) -> list[Task]:
        """A page's rounds, oldest first."""
        return self.all(kind, pages=[page])

    def newest(self, kind: Kind, page: str) -> Task | None:
        return next(reversed(self.of(kind, page)), None)

    def draft(self, task: Task) -> str:
        """A page's JSON or, for the rules, JSON with their `text` and `notes`; empty if there is none."""
        return str(self._value(task, "draft") or "")

    def drafted_page(self, task: Task) -> Page | None:
        return stored_page(text) if (text := self.draft(task)) else None

    def text(self, task: Task) -> Transcript:
        """What a fields task shows."""
        return fields_codec.transcript_of(self.identity(task))

    def identity(self, task: Task) -> Json:
        """The part of the task's data that says which page and text it is about."""
        data = {"page": task.page, "dictionary": self._dictionary, "kind": task.kind, "round": task.round}
        if task.kind is Kind.FIELDS:
            data["transcript"] = json.loads(self._value(task, "text"))
        return data

    def add(self, kind: Kind, page: str, purpose: Purpose, text: Transcript | None = None) -> Task:
        """Adds the page's next round, which replaces the one before. A fields task needs its `text`."""
        with self._database.transaction():
            if before := self.newest(kind, page):
                self.withdraw(before)
            self._database.query(
                "INSERT INTO tasks (dictionary, kind, page, round, purpose, text) VALUES (?, ?, ?, ?, ?, ?)",
                *(self._dictionary, kind, page, before.round + 1 if before else 1, purpose),
                _as_json(text) if text and kind is Kind.FIELDS else None,
            )
            return self.of(kind, page)[-1]

    def withdraw(self, task: Task) -> None:
        self._set(task, purpose=Purpose.REPLACED)

    def reuse(self, task: Task, text: Transcript) -> None:
        """Gives a fields task that nobody has seen another text."""
        self._set(task, purpose=Purpose.NEW, text=_as_json(text), sent_data="")

    def set_margins(self, task: Task, text: Transcript) -> None:
        """Gives a fields task a text that differs only in its header or footer, where no span lies."""
        self._set(task, text=_as_json(text), sent_data="")

    def set_draft(
        self,
        task: Task,
        draft: str,
        kind: DraftKind,
        *,
        digest: str = "",
        score: float = 1,
        failure: Outcome | None = None,
        sound: bool = False,
    ) -> None:
        """Stores a task's draft, unless someone has worked on the task."""
        self._database.query(
            "UPDATE tasks SET version = version + (draft IS NOT ?), draft = ?, draft_kind = ?, digest = ?, "
            f"score = ?, failure = ?, sound = ? WHERE {_ONE} AND work = ''",
            *(draft, draft, kind, digest, score, stored.to_text(failure), sound, self._dictionary, *task.key),
        )

    def discard_draft(self, task: Task) -> None:
        """Makes it due again. Label Studio shows the old draft until there is a new one."""
        self._set(
            task, draft=None, draft_kind=DraftKind.NONE, version=0, sent_version=0, failure="", sound=False
        )

    def set_work(self, task: Task, work: Work, started_by: str = "") -> None:
        self._set(task, work=work, started_by=started_by)

    def annotations_copied(self, task: Task, signature: str) -> None:
        self._set(task, signature=signature)

    def mark_sending(self, task: Task) -> None:
        self._set(task, delivery=Delivery.SENDING)

    def mark_unsent(self, task: Task) -> None:
        self._set(task, remote=None, delivery=Delivery.UNSENT, signature="", sent_data="", sent_version=0)

    def mark_sent(self, task: Task, remote: int) -> None:
        """Records a task's id in Label Studio.

        A task that had this id before is lost: on SQLite, Label Studio hands out a deleted id again.
        """
        with self._database.transaction():
            for earlier in self.all(task.kind, remotes=[remote]):
                self.mark_lost(earlier)
            self._set(task, remote=remote, delivery=Delivery.SENT)

    def mark_lost(self, task: Task) -> None:
        """Records that Label Studio no longer has a task. Its annotations stay here, and still count."""
        self._set(task, remote=None, delivery=Delivery.LOST)

    def data_sent(self, task: Task, data: str) -> None:
        self._set(task, sent_data=data)

    def draft_sent(self, task: Task) -> None:
        """The version that `task` names has arrived. A newer one may have been stored since."""
        self._set(task, sent_version=task.version)

    def draft_lost(self, task: Task) -> None:
        self._set(task, sent_version=0)

    def _set(self, task: Task, **columns: object) -> None:
        which = {"dictionary": self._dictionary, "kind": task.kind, "page": task.page, "round": task.round}
        self._database.update("tasks", which, columns)

    def _where(self, values: dict[str, object], condition: str = "1") -> list[Task]:
        rows = self._database.listing(
            "tasks", Task._fields, {"dictionary": self._dictionary, **values}, condition
        )
        return sorted(map(_task, rows), key=lambda task: (page_ids.natural_key(task.page), task.round))

    def _value(self, task: Task, column: str) -> Any:
        sql = f"SELECT {column} FROM tasks WHERE {_ONE}"
        if not (rows := self._database.query(sql, self._dictionary, *task.key)):
            raise HeadwordError(f"{self._dictionary} has no page {task.page!r}.")
        return rows[0][0]


_TYPED_COLUMNS = [
    (Task._fields.index(name), {member.value: member for member in values})
    for name, values in (
        *(("kind", Kind), ("purpose", Purpose), ("delivery", Delivery)),
        *(("work", Work), ("draft_kind", DraftKind)),
    )
]
_FAILURE_COLUMN = Task._fields.index("failure")


def _task(row: list[Any]) -> Task:
    for column, members in _TYPED_COLUMNS:
        row[column] = members[row[column]]
    row[_FAILURE_COLUMN] = stored.from_text(row[_FAILURE_COLUMN])
    return Task._make(row)


def _as_json(text: Transcript) -> str:
    return json.dumps(fields_codec.text_data(text), ensure_ascii=False)
