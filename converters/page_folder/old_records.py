"""Reads the records that version 0.2.0 kept in an output folder, one for each command.

They are never changed. `Record` asks them about the files that it has no line for.
"""

import hashlib
import json
import re
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from converters import mdf
from converters.page_folder.page_json import page_from_json
from converters.text_files import read_json, read_text
from dictionary.errors import HeadwordError
from dictionary.transcript import clean_lines

_IMAGE_LINE = re.compile(r'^  "image": .*\n', re.MULTILINE)


class OldRecords:
    """The old records of one output folder. `state` is its `.headword`."""

    def __init__(self, state: Path) -> None:
        self._state = state

    def digests(self) -> dict[str, dict[str, str]]:
        """By file name, the digests that `convert` and `export` noted, each with its command."""
        found: dict[str, dict[str, str]] = {}
        for command in ("convert", "export"):
            path, journal = (self._state / f"{command}.{suffix}" for suffix in ("json", "journal"))
            stored = read_json(path) if path.exists() else {}
            noted = [(digest, name) for name, digest in stored.items()] if isinstance(stored, dict) else []
            noted += re.findall(r"(\w+) (.+)", read_text(journal)) if journal.exists() else []
            for digest, name in noted:
                found.setdefault(name, {})[str(digest)] = command
        return found

    def writer(self, path: Path) -> str | None:
        """The command that wrote a page's file or the starter rules, if the file is still as it was."""
        if path.parent != self._state.parent or not any(map(Path.exists, self._sources(path))):
            return None
        try:
            text = read_text(path)
            content = "\n".join(clean_lines(text)) if path.suffix == ".txt" else text
            if _sha256(_IMAGE_LINE.sub("", content)) in self._transcribed(path):
                return "transcribe"
            name = path.name if path.suffix == ".yaml" else unquote(path.stem)
            if _sha256(f"{name}\n{content}")[:24] in self._labelled:
                return "label"
            return "convert-pages" if self._was_converted(path, content) else None
        except (HeadwordError, ValueError):  # A file that cannot be read is somebody's.
            return None

    def _sources(self, path: Path) -> tuple[Path, Path, Path]:
        return (
            self._state / "transcribed" / f"{path.stem}.json",
            self._state / "labelled.txt",
            self._state / "convert.json",
        )

    def _transcribed(self, path: Path) -> list[str]:
        record = self._sources(path)[0]
        return list(json.loads(read_text(record)).get("digests", ())) if record.exists() else []

    @cached_property
    def _labelled(self) -> set[str]:
        record = self._state / "labelled.txt"
        return set(read_text(record).split()) if record.exists() else set()

    def _was_converted(self, path: Path, content: str) -> bool:
        """`convert` noted no digests of pages. A file was its own if it agreed with the page's .json."""
        if not self._sources(path)[2].exists():
            return False
        page = page_from_json(read_text(path.with_suffix(".json")))
        written = {".txt": "\n".join(page.transcript.lines), ".mdf": mdf.format_entries(page.entries or ())}
        return path.suffix == ".json" or content == written.get(path.suffix)


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
