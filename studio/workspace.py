"""The folder that holds an admin's dictionaries."""

import secrets
import unicodedata
from functools import cached_property
from pathlib import Path

import regex
from filelock import BaseFileLock, FileLock
from pydantic import BaseModel, Field

from converters.text_files import read_text, write_file
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from studio.store.database import Database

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
    """Nothing is created on disk until something is stored."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).resolve()
        self.images = self.path / "images"
        """All that Label Studio may serve: a folder of page images per dictionary."""
        self.server_folder = self.path / "label-studio"
        self._store = self.path / "store.sqlite"

    @property
    def exists(self) -> bool:
        return self._store.exists()

    @cached_property
    def database(self) -> Database:
        return Database(self._store)

    @cached_property
    def secrets(self) -> Secrets:
        path = self.path / "secrets.yaml"
        with self.lock("secrets"):
            if not path.exists():
                write_file(path, yaml_text.dump(Secrets().model_dump()), private=True)
        return yaml_text.load(read_text(path), Secrets, str(path))

    def lock(self, *name: str) -> BaseFileLock:
        """A lock between threads and processes, which the system frees when its holder dies."""
        return FileLock(self.path.joinpath("locks", *name[:-1], f"{name[-1]}.lock"))

    def names(self) -> list[str]:
        rows = self.database.query("SELECT name FROM dictionaries ORDER BY name") if self.exists else []
        return [row["name"] for row in rows]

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

    def settings(self, name: str) -> Settings:
        path = self.folder(name) / "settings.yaml"
        return yaml_text.load(read_text(path), Settings, str(path))

    def save_settings(self, name: str, settings: Settings) -> None:
        write_file(self.folder(name) / "settings.yaml", yaml_text.dump(settings.model_dump(mode="json")))

    def recall(self, key: str) -> str:
        """One of the workspace's own notes, such as the local server's address; empty if there is none."""
        rows = self.database.query("SELECT value FROM notes WHERE key = ?", key) if self.exists else []
        return str(rows[0]["value"]) if rows else ""

    def remember(self, key: str, value: str) -> None:
        self.database.query("INSERT OR REPLACE INTO notes VALUES (?, ?)", key, value)
