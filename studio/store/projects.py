"""A dictionary's projects in Label Studio, and how far each has been set up and copied."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from label_configs.kinds import Kind
from studio.store.database import Database


class LastPull(NamedTuple):
    """What a project looked like when all its news had been copied. Times are Label Studio's."""

    since: str
    """Tasks that were updated before this time need not be listed again."""
    latest: str
    """The latest update of any task."""
    surplus: list[int]
    """How many more tasks, annotations and predictions it had than the store."""


class Project(NamedTuple):
    id: int
    created: str
    """Tells it from a project with the same id on another server."""
    screen_digest: str
    """Of the labelling screen that it was last sent. The next two are of its lists and its webhook."""
    lists_digest: str
    backend_digest: str
    images_folder: str
    """The folder that it may serve scans from."""
    last_pull: LastPull | None


class Projects(Mapping[Kind, Project]):
    """One dictionary's projects, by their kind."""

    def __init__(self, database: Database, dictionary: str) -> None:
        self._database, self._dictionary = database, dictionary

    def __getitem__(self, kind: Kind) -> Project:
        return self._all()[kind]

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def add(self, kind: Kind, project: int, created: str) -> None:
        sql = "INSERT OR REPLACE INTO projects (dictionary, kind, id, created) VALUES (?, ?, ?, ?)"
        self._database.query(sql, self._dictionary, kind, project, created)

    def remove(self, kind: Kind) -> None:
        self._database.query("DELETE FROM projects WHERE dictionary = ? AND kind = ?", self._dictionary, kind)

    def screen_sent(self, kind: Kind, digest: str) -> None:
        self._set(kind, screen_digest=digest)

    def lists_sent(self, kind: Kind, digest: str) -> None:
        self._set(kind, lists_digest=digest)

    def backend_connected(self, kind: Kind, digest: str) -> None:
        self._set(kind, backend_digest=digest)

    def images_served(self, kind: Kind, folder: str) -> None:
        self._set(kind, images_folder=folder)

    def pulled(self, kind: Kind, pull: LastPull) -> None:
        self._set(kind, last_pull=json.dumps(pull))

    def forget_pulls(self) -> None:
        """Makes the next pull list every task."""
        self._database.update("projects", {"dictionary": self._dictionary}, {"last_pull": ""})

    def _all(self) -> dict[Kind, Project]:
        rows = self._database.listing(
            "projects", ["kind", *Project._fields], {"dictionary": self._dictionary}
        )
        return {
            Kind(kind): Project._make([*columns, LastPull(*json.loads(pull)) if pull else None])
            for kind, *columns, pull in rows
        }

    def _set(self, kind: Kind, **columns: str) -> None:
        self._database.update("projects", {"dictionary": self._dictionary, "kind": kind}, columns)
