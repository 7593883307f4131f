"""What the workspace's store holds about one dictionary. All SQL is in this package."""

import hashlib
import json
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, NamedTuple

from dictionary.errors import HeadwordError
from label_configs.kinds import Json, Kind
from studio.store.annotations import Annotations, Provenance, Version
from studio.store.pages import Pages
from studio.store.projects import Projects
from studio.store.questions import Questions
from studio.store.replacements import Replacements
from studio.store.tasks import Task, Tasks, Work

if TYPE_CHECKING:
    from studio.workspace import Workspace


class DictionaryRecord(NamedTuple):
    key: str
    """Marks the dictionary's projects, so that those which the store does not know are found again."""
    server: str
    """The address of its Label Studio; empty for the workspace's own."""
    renumbered: bool
    """Some pages were imported under numbers of the admin's choosing."""
    sample_page: str
    """The page from which the parse rules were drafted."""
    typed_letters: str
    """The signs that people have typed, with spaces between them."""
    markers_revision: int
    """The latest `fields_revision` whose markers are among `markers`."""
    imported_rules: str
    """The checked parse rules that an import last brought."""
    handled_rules: str
    """The last submission of the parse rules that has been acted on."""
    settings_text: str
    """A copy of settings.yaml, in case the file is deleted."""
    markers: dict[str, str]
    """The labels that the fields screen offers first, each with its description."""


class Store:
    """One dictionary's part of the workspace's store, with an attribute for each of its tables."""

    def __init__(self, workspace: "Workspace", name: str) -> None:
        self.workspace, self.name = workspace, name
        self.database = database = workspace.database
        self.projects = Projects(database, name)
        self.pages = Pages(database, name, workspace.images / name)
        self.tasks = Tasks(database, name)
        self.annotations = Annotations(database, name)
        self.replacements = Replacements(database, name)
        self.questions = Questions(database, name)

    def transaction(self) -> AbstractContextManager[None]:
        return self.database.transaction()

    def create(self, server: str) -> None:
        """Adds the dictionary, unless it is there.

        Its key comes from its name and the workspace's id, so a workspace that is put back from a backup
        finds the projects of a dictionary that was imported since.
        """
        key = hashlib.sha256(f"{self.workspace.record.id} {self.name}".encode()).hexdigest()[:12]
        sql = "INSERT OR IGNORE INTO dictionaries (name, key, server) VALUES (?, ?, ?)"
        self.database.query(sql, self.name, key, server)

    @property
    def record(self) -> DictionaryRecord:
        if not (rows := self.database.listing("dictionaries", DictionaryRecord._fields, {"name": self.name})):
            raise HeadwordError(f"The dictionary {self.name} has been removed.")
        *columns, markers = rows[0]
        return DictionaryRecord._make([*columns, json.loads(markers)])

    def move_to(self, server: str, *, rebuilding: bool) -> None:
        """Records the dictionary's server. Unless its projects need `rebuilding`, only the address is new."""
        if rebuilding and server != self.record.server:
            self.annotations.forget_author_ids()
        self._set(server=server)

    def mark_renumbered(self) -> None:
        self._set(renumbered=True)

    def choose_sample(self, page: str) -> None:
        self._set(sample_page=page)

    def set_typed_letters(self, letters: str) -> None:
        self._set(typed_letters=letters)

    def set_markers(self, markers: Mapping[str, str], revision: int) -> None:
        self._set(markers=json.dumps(markers), markers_revision=revision)

    def rules_imported(self, text: str) -> None:
        self._set(imported_rules=text)

    def rules_handled(self, text: str) -> None:
        self._set(handled_rules=text)

    def keep_settings(self, text: str) -> None:
        self._set(settings_text=text)

    @property
    def halts(self) -> dict[Kind, str]:
        """Why drafting has stopped, for each kind of task whose drafting has."""
        rows = self.database.listing("halts", ["kind", "reason"], {"dictionary": self.name})
        return {Kind(kind): reason for kind, reason in rows}

    def halt(self, kind: Kind, reason: str) -> None:
        self.database.query("INSERT OR REPLACE INTO halts VALUES (?, ?, ?)", self.name, kind, reason)

    def resume(self, kind: Kind) -> None:
        if kind in self.halts:
            self.database.query("DELETE FROM halts WHERE dictionary = ? AND kind = ?", self.name, kind)

    def submit(self, task: Task, annotation: Json, provenance: Provenance, author: str = "") -> None:
        """Adds a submission that was not made in Label Studio. It counts at once."""
        with self.transaction():
            self.annotations.add(task, annotation, provenance, author)
            self.tasks.set_work(task, Work.SUBMITTED)
            self.pages.mark_changed(task.page)

    def resubmit(self, version: Version) -> None:
        """Has an annotation that was deleted or lost sent again, under its own author and time."""
        with self.transaction():
            self.annotations.mark_unsent(version)
            if not version.skipped:
                self.tasks.set_work(self.task_of(version), Work.SUBMITTED)
            self.pages.mark_changed(version.page)

    def withdraw(self, version: Version) -> None:
        """Takes back a submission that Label Studio does not have. Unlike a deleted one, it is not missed."""
        with self.transaction():
            self.annotations.mark_withdrawn(version)
            self.tasks.set_work(self.task_of(version), Work.NONE)
            self.pages.mark_changed(version.page)

    def task_of(self, version: Version) -> Task:
        return self.tasks.of(version.kind, version.page)[version.round - 1]

    def resend(self, task: Task) -> None:
        """Has a task sent again, with its annotations. Unsubmitted work went with the old one."""
        with self.transaction():
            self.tasks.mark_unsent(task)
            for version in (versions := self.annotations.of(task)):
                self.annotations.mark_unsent(version)
            if task.work is Work.STARTED:
                self.tasks.set_work(task, Work.SKIPPED if versions else Work.NONE)

    def forget_project(self, kind: Kind) -> None:
        """Makes everything that was in a deleted project due to be sent again."""
        with self.transaction():
            self.projects.remove(kind)
            for task in self.tasks.all(kind):
                self.resend(task)
            if kind is Kind.TRANSCRIPT:  # uploaded images belong to this project
                self.pages.forget_urls()

    def remove_pages(self, pages: Collection[str]) -> None:
        """Deletes every row about these pages. What they cost stays in the dictionary's total."""
        theirs = "dictionary = ?1 AND page IN (SELECT value FROM json_each(?2))"
        statements = [
            f"DELETE FROM answers WHERE question IN (SELECT id FROM questions WHERE {theirs})",
            "DELETE FROM replaced_pages WHERE page IN (SELECT value FROM json_each(?2)) "
            "AND replacement IN (SELECT id FROM replacements WHERE dictionary = ?1)",
            *(f"DELETE FROM {table} WHERE {theirs}" for table in ("questions", "annotations", "tasks")),
            "DELETE FROM pages WHERE dictionary = ?1 AND id IN (SELECT value FROM json_each(?2))",
        ]
        with self.transaction():
            for statement in statements:
                self.database.query(statement, self.name, json.dumps(list(pages)))
            if self.record.sample_page in pages:
                self.choose_sample("")

    def remove(self) -> None:
        """Deletes every row about the dictionary, the models' replies too."""
        with self.transaction():
            tasks, introduction = self.tasks.all(), self.pages.all(introduction=True)
            self.remove_pages({*(task.page for task in tasks), *introduction})
            self.database.query(
                "DELETE FROM replies WHERE call IN (SELECT id FROM calls WHERE dictionary = ?)", self.name
            )
            for table in ("calls", "replacements", "halts", "projects"):
                self.database.query(f"DELETE FROM {table} WHERE dictionary = ?", self.name)
            self.database.query("DELETE FROM dictionaries WHERE name = ?", self.name)

    def _set(self, **columns: object) -> None:
        self.database.update("dictionaries", {"name": self.name}, columns)
