"""The folder that holds an admin's dictionaries."""

import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, Field

from converters.text_files import read_text, write_file
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from studio.store.database import Database
from studio.store.workspace_record import Servers, WorkspaceRecord

STORE = "store.sqlite"
_OWNER_ONLY = 0o700

# A name is a folder's name and part of a project's title, which holds at most 50 characters.
_NAME = regex.compile(r"[\p{L}\p{N}]([\p{L}\p{M}\p{N} _.'’-]{0,32}[\p{L}\p{M}\p{N}'’])?")
_DEVICE = regex.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", regex.IGNORECASE)


def _as_folder(name: str) -> str:
    """Names that are equal in this form share a folder on macOS."""
    return unicodedata.normalize("NFD", name).casefold()


class Secrets(BaseModel):
    email: str = "admin@headword.localhost"
    password: str = Field(default_factory=lambda: secrets.token_hex(10))
    token: str = Field(default_factory=lambda: secrets.token_hex(20))
    backend: str = Field(default_factory=lambda: secrets.token_urlsafe(32))


class Workspace:
    """A workspace's files and locks. Nothing is made until something is stored, and only for its owner."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).resolve()
        self.images = self.path / "images"
        """All that Label Studio may serve: a folder of page images per dictionary."""
        self.server_folder = self.path / "label-studio"
        self.removed = self.path / "removed"
        """Holds a copy of each dictionary and page that was removed."""
        self._store = self.path / STORE

    @property
    def exists(self) -> bool:
        return self._store.exists()

    @cached_property
    def database(self) -> Database:
        self._create_folder()
        database = Database(self._store)
        if database.was_migrated:
            self._make_private()
        record = WorkspaceRecord(database)
        if (folder := record.folder) != self.path and not (folder and record.is_same_as(folder / STORE)):
            record.move_to(self.path)
        return database

    @property
    def record(self) -> WorkspaceRecord:
        return WorkspaceRecord(self.database)

    @property
    def servers(self) -> Servers:
        return self.record.servers if self.exists else Servers()

    @property
    def original(self) -> Path | None:
        """The workspace that this one is a copy of, for as long as that one is in its place."""
        folder = self.record.folder if self.exists else None
        return folder if folder and folder.exists() and not folder.samefile(self.path) else None

    def stand_alone(self) -> None:
        """Makes a copy a workspace in its own right."""
        self.record.move_to(self.path)

    @property
    def is_running(self) -> bool:
        """Whether `up` or `serve` is running on this very folder."""
        try:
            with self.lock("backend").acquire(timeout=0):
                return False
        except Timeout:
            return True

    @cached_property
    def secrets(self) -> Secrets:
        path = self.path / "secrets.yaml"
        with self.lock("secrets"):
            if not path.exists():
                write_file(path, yaml_text.dump(Secrets().model_dump()), private=True)
        return yaml_text.load(read_text(path), Secrets, str(path))

    @contextmanager
    def scratch(self) -> Iterator["Workspace"]:
        """An empty workspace for the length of a `with` block. It is on this one's disk, and as private."""
        self._create_folder()
        with TemporaryDirectory(prefix=".scratch-", dir=self.path) as folder:
            space = Workspace(folder)
            try:
                yield space
            finally:
                space.close()

    def close(self) -> None:
        """Closes the store, which is opened again when it is next needed."""
        if database := vars(self).pop("database", None):
            database.close()

    def lock(self, *name: str) -> BaseFileLock:
        """A lock between threads and processes, which the system frees when its holder dies."""
        self._create_folder()
        return FileLock(self.path.joinpath("locks", *name[:-1], f"{name[-1]}.lock"))

    def names(self) -> list[str]:
        return self.record.names() if self.exists else []

    def require(self, name: str) -> None:
        if name not in (names := self.names()):
            known = f"It has: {', '.join(names)}." if names else "Is --workspace right?"
            raise HeadwordError(f"The workspace {self.path} has no dictionary named {name!r}. {known}")

    def check_new_name(self, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise HeadwordError(
                f"{name!r} cannot be a dictionary's name. Use up to 34 letters and digits, "
                "with spaces, hyphens, dots or underscores between them."
            )
        if name in (names := self.names()):
            return
        if _DEVICE.fullmatch(name.partition(".")[0].rstrip()):
            raise HeadwordError(
                f"Windows allows no folder named {name!r}. Add a word, as in '{name[:3]} dictionary'."
            )
        for known in names:
            if _as_folder(known) == _as_folder(name):
                raise HeadwordError(f"There is already a dictionary named {known!r}. Use that spelling.")

    def folder(self, name: str) -> Path:
        """Where the files of a dictionary that people edit are."""
        return self.path / "dictionaries" / name

    def settings_file(self, name: str) -> Path:
        return self.folder(name) / "settings.yaml"

    def settings(self, name: str) -> Settings:
        if not (path := self.settings_file(name)).exists():
            raise HeadwordError(
                f'{path} is missing. `headword restore "{name}"` writes it again, '
                f'and `headword remove "{name}"` drops the dictionary.'
            )
        return yaml_text.load(read_text(path), Settings, str(path))

    def save_settings(self, name: str, settings: Settings) -> None:
        """Writes them. In a file that is there, only the lines that differ change, and comments stay."""
        self._create_folder()
        path, wanted = self.settings_file(name), settings.model_dump(mode="json")
        if path.exists():
            stored = self.settings(name).model_dump(mode="json")
            changes = {key: value for key, value in wanted.items() if value != stored[key]}
            write_file(path, yaml_text.edited(read_text(path), changes, str(path)))
        else:
            write_file(path, yaml_text.dump(wanted))

    def _create_folder(self) -> None:
        self.path.mkdir(mode=_OWNER_ONLY, parents=True, exist_ok=True)

    def _make_private(self) -> None:
        """Closes what we keep to other users. The folder itself may be one that the admin shares."""
        for folder in (self.images, self.path / "dictionaries", self.path / "locks"):
            folder.mkdir(exist_ok=True)
            folder.chmod(_OWNER_ONLY)
        if self.server_folder.exists():
            self.server_folder.chmod(_OWNER_ONLY)
        for file in self.path.glob(f"{STORE}*"):
            file.chmod(0o600)
