"""Where each dictionary's replies are stored, and how much it may spend."""

from collections.abc import Sequence
from typing import NamedTuple

from dictionary.settings import Settings
from ml_backend.workflow.experiment.dictionaries import Dictionary
from studio.store import replies
from studio.store.database import Database


class Account(NamedTuple):
    """The arguments of a `Caller`."""

    database: Database
    name: str
    settings: Settings

    @property
    def totals(self) -> replies.Totals:
        return replies.totals(self.database, self.name)

    @property
    def is_used(self) -> bool:
        return self.totals.calls > 0


class Accounts:
    """A workspace's dictionary uses that workspace's store, and any other the experiment's.

    `budget` covers all that the experiment's store has spent on these dictionaries, and what this run adds
    to workspaces. Each dictionary's own budget holds as well.
    """

    def __init__(self, database: Database, dictionaries: Sequence[Dictionary], budget: float | None) -> None:
        self._database, self._dictionaries, self.budget = database, dictionaries, budget
        self._not_ours = sum(self._charged(each) for each in dictionaries if each.workspace)

    def of(self, dictionary: Dictionary) -> Account:
        settings = dictionary.settings
        if self.budget is not None:
            left = max(0.0, self.budget + self._not_ours - sum(map(self._charged, self._dictionaries)))
            limits = [self._charged(dictionary) + left, settings.max_cost]
            settings = settings.changed({"max_cost": min(limit for limit in limits if limit is not None)})
        return Account(self._store(dictionary), dictionary.name, settings)

    def _store(self, dictionary: Dictionary) -> Database:
        return dictionary.workspace.database if dictionary.workspace else self._database

    def _charged(self, dictionary: Dictionary) -> float:
        return replies.charged(self._store(dictionary), dictionary.name)
