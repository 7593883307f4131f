"""The files that a command wrote into a folder, by which it later tells them from a person's work."""

import codecs
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from converters.text_files import read_json, write_file
from dictionary.errors import HeadwordError
from dictionary.wording import named

STATE = ".headword"
"""The subfolder of an output folder that holds what Headword keeps for itself."""

_UNFINISHED = ""


class Record:
    def __init__(self, folder: Path, command: str) -> None:
        self._folder, self._path = folder, folder / STATE / f"{command}.json"
        self._digests: dict[str, str] = {}
        if self._path.exists():
            stored = read_json(self._path)
            self._digests = stored if isinstance(stored, dict) else {}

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
    def writing(self, files: Sequence[Path]) -> Iterator[None]:
        """Records `files` as the block leaves them, however it ends. An edit it did not reach stays one."""
        edits = {path: _digest(path) for path in files if self._is_edited(path)}
        self._save({path.name: _UNFINISHED for path in files if path not in edits})
        is_done = False
        try:
            yield
            is_done = True
        finally:
            now = {path: _digest(path) for path in files if path.is_file()}
            self._digests = {path.name: self._digests[path.name] for path in self.files()}
            self._save({path.name: new for path, new in now.items() if is_done or edits.get(path) != new})

    def _is_edited(self, path: Path) -> bool:
        return path.is_file() and self._digests.get(path.name) not in (_UNFINISHED, _digest(path))

    def _save(self, digests: dict[str, str]) -> None:
        self._digests |= digests
        write_file(self._path, json.dumps(self._digests))


def _digest(path: Path) -> str:
    """Line ends and a byte-order mark are no edit."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise HeadwordError(f"Cannot read {path}: {error.strerror}.") from error
    return hashlib.sha256(data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()
