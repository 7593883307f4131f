"""The files that a command wrote into a folder, by which it later tells them from a person's work."""

import codecs
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from converters.text_files import Content, chunks, read_json, read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.wording import named

STATE = ".headword"
"""The subfolder of an output folder that holds what Headword keeps for itself."""

Write = Callable[[Path, Content], None]


class Record:
    def __init__(self, folder: Path, command: str) -> None:
        self._folder, self._path = folder, folder / STATE / f"{command}.json"
        self._journal = self._path.with_suffix(".journal")
        self._digests: dict[str, str] = {}
        if self._path.exists():
            stored = read_json(self._path)
            self._digests = stored if isinstance(stored, dict) else {}
        # What a run that was killed had got to.
        for line in read_text(self._journal).split("\n") if self._journal.exists() else ():
            digest, _, name = line.partition(" ")
            if (path := self._inside(name)) and path.is_file() and _digest(path) == digest:
                self._digests[name] = digest

    def files(self) -> list[Path]:
        """Those that are still there."""
        return [path for path in map(self._inside, self._digests) if path and path.is_file()]

    def refuse_edits(self, files: Sequence[Path], also_edited: Sequence[str] = ()) -> None:
        """A file in the way may be replaced only if it is still as it was written."""
        if edited := [*also_edited, *sorted({self._name(path) for path in files if self._is_edited(path)})]:
            raise HeadwordError(
                f"{self._folder} holds files that were edited or made elsewhere ({named(edited, 5)}). "
                "Name another --out, or give --overwrite to replace them."
            )

    @contextmanager
    def writing(self) -> Iterator[Write]:
        """Each file is noted before it is written, so that however the run ends, an edit stays one."""

        def write(path: Path, content: Content) -> None:
            digest = _Digest()

            def noted() -> Iterator[bytes]:
                yield from map(digest.add, chunks(content))
                journal.write(f"\n{digest} {self._name(path)}")
                journal.flush()

            write_file(path, noted())
            self._digests[self._name(path)] = str(digest)

        try:
            self._journal.parent.mkdir(parents=True, exist_ok=True)
            with self._journal.open("a", encoding="utf-8") as journal:
                yield write
            names = map(self._name, self.files())
            write_file(self._path, json.dumps({name: self._digests[name] for name in names}))
            self._journal.unlink(missing_ok=True)
        except OSError as error:
            raise HeadwordError(f"Cannot write in {self._folder}: {error.strerror}.") from error

    def _name(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()

    def _inside(self, name: str) -> Path | None:
        """The file with a recorded name; None for a name that would lead out of the folder."""
        return None if Path(name).anchor or ".." in Path(name).parts else self._folder / name

    def _is_edited(self, path: Path) -> bool:
        name = self._name(path)
        return path.is_file() and (name not in self._digests or self._digests[name] != _digest(path))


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
