"""The files that a command wrote into a folder, by which it later tells them from a person's work."""

import codecs
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from converters.text_files import read_json, read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.wording import named

STATE = ".headword"
"""The subfolder of an output folder that holds what Headword keeps for itself."""

Write = Callable[[Path, str], None]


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
            if (path := folder / Path(name).name).is_file() and _digest(path) == digest:
                self._digests[name] = digest

    def __contains__(self, path: Path) -> bool:
        return path.name in self._digests

    def files(self) -> list[Path]:
        """Those that are still there."""
        paths = (self._folder / Path(name).name for name in self._digests)
        return [path for path in paths if path in self and path.is_file()]

    def refuse_edits(self, files: Sequence[Path], also_edited: Sequence[str] = ()) -> None:
        """A file in the way may be replaced only if it is still as it was written."""
        if edited := [*also_edited, *sorted({path.name for path in files if self._is_edited(path)})]:
            raise HeadwordError(
                f"{self._folder} holds files that were edited or made elsewhere ({named(edited, 5)}). "
                "Name another folder, or give --overwrite to replace them."
            )

    @contextmanager
    def writing(self) -> Iterator[Write]:
        """Each file is noted before it is written, so that however the run ends, an edit stays one."""

        def write(path: Path, text: str) -> None:
            data = text.encode()
            journal.write(f"\n{(digest := _digest_of(data))} {path.name}")
            journal.flush()
            write_file(path, data)
            self._digests[path.name] = digest

        try:
            self._journal.parent.mkdir(parents=True, exist_ok=True)
            with self._journal.open("a", encoding="utf-8") as journal:
                yield write
            write_file(self._path, json.dumps({path.name: self._digests[path.name] for path in self.files()}))
            self._journal.unlink(missing_ok=True)
        except OSError as error:
            raise HeadwordError(f"Cannot write in {self._folder}: {error.strerror}.") from error

    def _is_edited(self, path: Path) -> bool:
        return path.is_file() and self._digests.get(path.name) != _digest(path)


def _digest(path: Path) -> str:
    try:
        return _digest_of(path.read_bytes())
    except OSError as error:
        raise HeadwordError(f"Cannot read {path}: {error.strerror}.") from error


def _digest_of(data: bytes) -> str:
    """Line ends and a byte-order mark are no edit."""
    return hashlib.sha256(data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()
