"""One dictionary of a workspace, as the workflow sees it."""

import hashlib
import re
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from filelock import BaseFileLock

from dictionary import page_ids
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from ml_backend.calls import Caller
from studio.client import Client
from studio.connecting import connect
from studio.store import Store
from studio.workspace import Workspace

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """A cache of one value, which is built again only when its key changes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: tuple[object, Value] | None = None

    @property
    def last(self) -> Value | None:
        """The value that was built last. It comes at once, even while a newer one is being built."""
        return held[1] if (held := self._held) else None

    def get(self, key: object, build: Callable[[], Value]) -> Value:
        with self._lock:
            if self._held is None or self._held[0] != key:
                self._held = key, build()
            return self._held[1]


class Book:
    """A dictionary's store, settings, Label Studio client and model caller."""

    def __init__(self, workspace: Workspace, name: str, client: Client | None = None) -> None:
        workspace.require(name)
        self.workspace, self.name = workspace, name
        self.store = Store(workspace, name)
        self._overrides: dict[str, object] = {}
        self._client = client
        self._caller: Latest[Caller] = Latest()

    @cached_property
    def client(self) -> Client:
        return self._client or connect(self.workspace)

    @property
    def settings(self) -> Settings:
        """The settings as their file is now, since people edit it while the backend runs."""
        return self.workspace.settings(self.name).changed(self._overrides)

    def with_settings(self, **overrides: object) -> "Book":
        """The same dictionary, with settings that hold for one run and are not stored."""
        book = Book(self.workspace, self.name, self._client)
        book._overrides = overrides
        return book

    @property
    def caller(self) -> Caller:
        settings = self.settings
        return self._caller.get(settings, lambda: Caller(self.store.database, self.name, settings))

    def lock(self, *name: str) -> BaseFileLock:
        return self.workspace.lock(self.name, *name)

    def digest(self, *parts: object) -> str:
        """A digest of the stored settings and of `parts`. A run's overrides do not change it."""
        return hashlib.sha256(repr((self.workspace.settings(self.name), parts)).encode()).hexdigest()[:16]

    def select(self, pages: str | None) -> list[str]:
        """The pages named by ids, or by the numbers in them, such as `97-123,p140`. None names them all."""
        known = self.store.pages.all()
        chosen: set[str] = set()
        for part in map(str.strip, pages.split(",")) if pages is not None else ():
            found = [part] if part in known else []
            if not found and (numbers := re.fullmatch(r"(\d+)(?:\s*[-–]\s*(\d+))?", part)):
                wanted = range(int(numbers[1]), int(numbers[2] or numbers[1]) + 1)
                found = [
                    one for one in known if (number := page_ids.number(one)) is not None and number in wanted
                ]
            if not found:
                have = f" Its pages run from {next(iter(known))} to {next(reversed(known))}." if known else ""
                raise HeadwordError(f"{self.name} has no page {part!r}.{have}")
            chosen.update(found)
        return [page for page in known if pages is None or page in chosen]

    def select_one(self, page: str) -> str:
        first, *others = self.select(page)
        if others:
            raise HeadwordError(f"{page!r} names several pages of {self.name}. Give one id, such as {first}.")
        return first
