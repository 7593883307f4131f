"""One dictionary of a workspace, as the workflow sees it."""

import hashlib
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from dictionary.settings import Settings
from label_configs.kinds import Kind
from ml_backend.calls import Caller
from studio.client import Client, connect
from studio.store import Store
from studio.workspace import Workspace

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """A value that is built again only when what it depends on has changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: tuple[object, Value] | None = None

    @property
    def last(self) -> Value | None:
        """At once, even while a newer one is being built."""
        return held[1] if (held := self._held) else None

    def get(self, basis: object, build: Callable[[], Value]) -> Value:
        with self._lock:
            if self._held is None or self._held[0] != basis:
                self._held = basis, build()
            return self._held[1]


class Book:
    def __init__(self, workspace: Workspace, name: str, client: Client | None = None) -> None:
        workspace.require(name)
        self.workspace, self.name = workspace, name
        self.store = Store(workspace, name)
        self.overrides: dict[str, object] = {}
        """Settings for this run alone."""
        self._client = client
        self._caller: Latest[Caller] = Latest()

    @cached_property
    def client(self) -> Client:
        return self._client or connect(self.workspace)

    @property
    def settings(self) -> Settings:
        """As the file is now: people edit it while the backend runs."""
        return self.workspace.settings(self.name).changed(self.overrides)

    @property
    def caller(self) -> Caller:
        settings = self.settings
        return self._caller.get(settings, lambda: Caller(self.store.database, self.name, settings))

    def basis(self, *parts: object) -> str:
        """A digest of what drafts depend on. It is the same in every process, whatever a run overrides."""
        return hashlib.sha256(repr((self.workspace.settings(self.name), parts)).encode()).hexdigest()[:16]

    def model(self, kind: Kind) -> str:
        return self.settings.model if kind is Kind.TRANSCRIPT else self.settings.stage2_model

    def concurrency(self, kind: Kind) -> int:
        return self.caller.concurrency(self.model(kind))
