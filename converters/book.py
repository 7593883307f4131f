"""What every whole-book writer is given."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from converters.entry_ids import with_ids
from converters.mdf import MdfFile
from dictionary.entry import Entry, Field
from dictionary.page import Page
from dictionary.settings import Settings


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


def _with_page_state(page: Page) -> list[Entry]:
    from converters.page_folder import is_draft

    entries = list(page.entries or ())
    return [replace(entry, draft=True) for entry in entries] if is_draft(page) else entries
