"""The one record of which files in an output folder Headword wrote, and so which are a person's work.

It is a log, `.headword/written.jsonl`. Each line has a file's name and the digests that its content may
have, each with the command that wrote it. A file's last line counts.
"""

import codecs
import hashlib
import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from converters.page_folder.old_records import OldRecords
from converters.text_files import Content, chunks, read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.wording import named

STATE = ".headword"
"""The subfolder of an output folder that holds what Headword keeps for itself."""

Write = Callable[[Path, Content], None]

_MOST_LINES_PER_FILE = 6
"""A log that has grown longer is written anew, with one line for each file."""


class Record:
    """The record as one command sees it: a file is ours if that command wrote it. Threads may share it."""

    def __init__(self, folder: Path, command: str) -> None:
        self._folder, self._command = folder, command
        self._log = folder / STATE / "written.jsonl"
        self._old = OldRecords(folder / STATE)
        self._lock = threading.Lock()
        self._versions = self._old.digests()
        """By file name, the command for each digest."""
        lines = read_text(self._log).split("\n") if self._log.exists() else []
        for line in lines:
            with suppress(ValueError, TypeError):  # A power cut can leave half a line.
                name, versions = json.loads(line)
                self._versions[str(name)] = dict(versions)
        self._is_long = len(lines) > _MOST_LINES_PER_FILE * len(self._versions)

    def writer(self, path: Path) -> str | None:
        """The command that wrote a file. None if it was edited since, or made elsewhere."""
        versions = self._versions.get(self._name(path))
        return self._old.writer(path) if versions is None else versions.get(_digest(path))

    def is_ours(self, path: Path) -> bool:
        return self.writer(path) == self._command

    def is_edited(self, path: Path) -> bool:
        """Whether a command wrote the file, and it has changed since."""
        return self._name(path) in self._versions and self.writer(path) is None

    def files(self) -> list[Path]:
        """The files that this command wrote and that are still there, edited or not."""
        names = (
            Path(name) for name, versions in self._versions.items() if self._command in versions.values()
        )
        paths = (self._folder / name for name in names if not name.anchor and ".." not in name.parts)
        return [path for path in paths if path.is_file()]

    def refuse_edits(self, files: Iterable[Path], *, of_any_command: bool = False) -> None:
        """Raises unless each file in the way is ours or, with `of_any_command`, at least Headword's."""
        may_replace = self.writer if of_any_command else self.is_ours
        if edited := sorted({self._name(path) for path in files if path.is_file() and not may_replace(path)}):
            raise HeadwordError(
                f"{self._folder} holds files that were edited or made elsewhere ({named(edited, 5)}). "
                "Name another --out, or give --overwrite to replace them."
            )

    def write(self, path: Path, content: Content) -> None:
        """Write a file as ours. While it is replaced, both versions count, so a crash looks like no edit."""
        name, digest = self._name(path), _Digest()
        before = self._versions.get(name)
        if before is None:
            before = {_digest(path): writer} if path.is_file() and (writer := self.writer(path)) else {}

        def noted() -> Iterator[bytes]:
            yield from map(digest.add, chunks(content))
            self._note(name, before | {str(digest): self._command})

        write_file(path, noted())
        self._note(name, {str(digest): self._command})

    def _note(self, name: str, versions: dict[str, str]) -> None:
        with self._lock:
            if self._versions.get(name) == versions:
                return
            if self._is_long:
                write_file(self._log, map(_line, Record(self._folder, self._command)._versions.items()))
                self._is_long = False
            try:
                self._log.parent.mkdir(parents=True, exist_ok=True)
                with self._log.open("a", encoding="utf-8") as log:
                    log.write(_line((name, versions)))
            except OSError as error:
                raise HeadwordError(f"Cannot write in {self._folder}: {error.strerror}.") from error
            self._versions[name] = versions

    def _name(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()


def _line(entry: tuple[str, dict[str, str]]) -> str:
    """The line break comes first, so that it ends a line that a crash left unfinished."""
    return "\n" + json.dumps(entry)


class _Digest:
    """SHA-256 of a file that comes in pieces. Line ends and a byte-order mark are no edit."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()
        self._held: bytes | None = None
        """A carriage return at the end of the last piece; None before the first."""

    def add(self, piece: bytes) -> bytes:
        data = piece.removeprefix(codecs.BOM_UTF8) if self._held is None else self._held + piece
        self._held = b"\r" * data.endswith(b"\r")
        self._hash.update(data.removesuffix(b"\r").replace(b"\r\n", b"\n"))
        return piece

    def __str__(self) -> str:
        whole = self._hash.copy()
        whole.update(self._held or b"")
        return whole.hexdigest()


def _digest(path: Path) -> str:
    digest = _Digest()
    try:
        with path.open("rb") as file:
            while piece := file.read(2**20):
                digest.add(piece)
    except OSError as error:
        raise HeadwordError(f"Cannot read {path}: {error.strerror}.") from error
    return str(digest)
