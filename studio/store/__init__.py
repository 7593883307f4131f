"""What the workspace's store holds about one dictionary."""

import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING

from label_configs.kinds import Kind
from studio.store.annotations import Annotations
from studio.store.pages import Pages
from studio.store.tasks import Link, Task, Tasks

if TYPE_CHECKING:
    from studio.workspace import Workspace


@dataclass(frozen=True)
class Project:
    id: int
    created: str
    """Tells it from a project with the same id on another server."""


class Store:
    def __init__(self, workspace: "Workspace", name: str) -> None:
        self.workspace, self.name = workspace, name
        self.database = workspace.database
        self.pages = Pages(self.database, name, workspace.images / name)
        self.tasks = Tasks(self.database, name)
        self.annotations = Annotations(self.database, name)

    def create(self, server: str) -> None:
        self.database.query(
            "INSERT OR IGNORE INTO dictionaries VALUES (?, ?, ?)", self.name, secrets.token_hex(6), server
        )

    @property
    def key(self) -> str:
        """Marks the dictionary's projects, so that one made just before a crash is found again."""
        return str(self.database.query("SELECT key FROM dictionaries WHERE name = ?", self.name)[0][0])

    @property
    def server(self) -> str:
        """The address of its Label Studio; empty for the workspace's own."""
        return str(self.database.query("SELECT server FROM dictionaries WHERE name = ?", self.name)[0][0])

    @property
    def moved_after(self) -> int:
        """The last annotation from an earlier server, whose users' ids mean other people on this one."""
        return int(self.recall("moved after") or 0)

    def move_to(self, server: str, *, rebuilding: bool) -> None:
        """A server that still has the projects is the same one, at a new address."""
        if rebuilding and server != self.server:
            self.remember("moved after", str(self.annotations.last_id()))
        self.database.query("UPDATE dictionaries SET server = ? WHERE name = ?", server, self.name)

    @property
    def projects(self) -> dict[Kind, Project]:
        rows = self.database.query("SELECT * FROM projects WHERE dictionary = ?", self.name)
        return {Kind(row["kind"]): Project(row["id"], row["created"]) for row in rows}

    def set_project(self, kind: Kind, project: Project) -> None:
        self.database.query(
            "INSERT OR REPLACE INTO projects VALUES (?, ?, ?, ?)",
            self.name,
            kind,
            project.id,
            project.created,
        )

    def forget_project(self, kind: Kind) -> None:
        """Make everything that was in a deleted project due to be sent again."""
        with self.database.transaction():
            self.database.query("DELETE FROM projects WHERE dictionary = ? AND kind = ?", self.name, kind)
            for task in self.tasks.all(kind):
                self.resend(task)
            if kind is Kind.TRANSCRIPT:  # uploaded images belong to this project
                self.database.query("UPDATE pages SET url = '' WHERE dictionary = ?", self.name)

    def resend(self, task: Task) -> None:
        with self.database.transaction():
            self.tasks.update(task, remote=None, link=Link.UNSENT, seen="", sent_data="", sent_version=0)
            self.annotations.detach(task)

    def recall(self, key: str) -> str:
        return self.workspace.recall(f"{self.name}/{key}")

    def remember(self, key: str, value: str) -> None:
        if self.recall(key) != value:
            self.workspace.remember(f"{self.name}/{key}", value)
