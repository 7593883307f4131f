"""What every whole-book writer is given."""

import gc
import hashlib
import os
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from converters.mdf import MdfFile
from dictionary.entry import Entry, Field
from dictionary.page import Page
from dictionary.settings import Settings

_NOT_IDENTITY = frozenset({"lx", "hm", "dt"})


@dataclass(frozen=True)
class Book:
    pages: Sequence[Page]
    settings: Settings
    title: str
    folder: Path
    """Where the file is going."""
    source: MdfFile | None = None
    """The MDF file that the whole book was read from, if it was."""

    @cached_property
    def entries(self) -> list[Entry]:
        """Each with an id, and marked as a draft if its page is one."""
        return [entry for page in with_ids(self.pages) for entry in _with_page_state(page)]

    def link(self, image: str) -> str:
        """A scan's address relative to the file, so that both can be copied together."""
        try:
            return (
                quote(Path(os.path.relpath(image, self.folder)).as_posix(), errors="replace") if image else ""
            )
        except ValueError:  # Another drive on Windows.
            return Path(image).absolute().as_uri()


def status(entry: Entry) -> str:
    return ", ".join(word for word, on in (("draft", entry.draft), ("incomplete", entry.incomplete)) if on)


def with_status(entry: Entry, fields: Sequence[Field]) -> Sequence[Field]:
    """With `\\st draft` or `\\st incomplete` before the first subentry, where FLEx gives it to the entry."""
    if not (words := status(entry)) or any(field[:2] == ("st", words) for field in fields):
        return fields
    end = next((index for index, field in enumerate(fields) if field.marker == "se"), len(fields))
    return (*fields[:end], Field("st", words), *fields[end:])


def derived_id(*parts: str) -> str:
    digest = hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()
    return f"{digest[:8]}-{digest[8:12]}-8{digest[13:16]}-a{digest[17:20]}-{digest[20:32]}"


def with_ids(pages: Sequence[Page]) -> list[Page]:
    """Give an id to entries from plain MDF: the UUID in `\\id` or `\\guid`, or else a digest.

    The digest leaves out the headword, so that it survives a correction, unless two entries then agree.
    """
    entries = [entry for page in pages for entry in page.entries or ()]
    keys = [entry.id or _own_id(entry) or _digest(entry) for entry in entries]
    counts, seen = Counter(keys), Counter[str]()
    identified = []
    for entry, key in zip(entries, keys, strict=True):
        if counts[key] > 1:
            key = derived_id(key, *(field.value for field in entry.fields if field.marker in ("lx", "hm")))
        seen[key] += 1
        key = key if seen[key] == 1 else derived_id(key, str(seen[key]))
        identified.append(Entry(entry.fields, key, entry.place, entry.incomplete, entry.draft))
    rest = iter(identified)
    return [replace(page, entries=page.entries and tuple(next(rest) for _ in page.entries)) for page in pages]


@contextmanager
def in_bulk() -> Iterator[None]:
    """Millions of small objects with no cycles: the collector would only walk them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _digest(entry: Entry) -> str:
    return derived_id(*[f"{code} {value}" for code, value, _ in entry.fields if code not in _NOT_IDENTITY])


def _own_id(entry: Entry) -> str:
    written = next((value for code, value, _ in entry.fields if code in ("id", "guid")), "")
    try:
        return written and str(uuid.UUID(written))
    except ValueError:
        return ""


def _with_page_state(page: Page) -> list[Entry]:
    from converters.page_folder import is_draft

    entries = list(page.entries or ())
    return [replace(entry, draft=True) for entry in entries] if is_draft(page) else entries
