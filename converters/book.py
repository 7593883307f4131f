"""What every whole-book writer is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from converters import references
from converters.entry_ids import with_ids
from converters.languages import language_tags
from converters.mdf import MdfFile
from dictionary.entry import Entry, Field
from dictionary.markers import marker
from dictionary.page import Page
from dictionary.settings import Settings


@dataclass(frozen=True)
class Book:
    pages: Sequence[Page]
    settings: Settings
    name: str
    """Names its files, and is its title unless the settings give one."""
    folder: Path
    """Where its files are going."""
    source: MdfFile | None = None
    """The MDF file that the whole book was read from, if it was."""
    left_out: Sequence[Page] = ()
    """Labelled pages that are not written. An entry that is restricted there may reach onto `pages`."""

    @property
    def title(self) -> str:
        return self.settings.about.title or self.name

    @property
    def facts(self) -> list[str]:
        """What is known about the book, as lines such as `Author: ...`."""
        facts = {"title": self.title} | self.settings.about.facts()
        return [f"{key.capitalize()}: {value}" for key, value in facts.items()]

    @cached_property
    def entries(self) -> list[Entry]:
        """All the entries, each with an id, and marked as a draft if its page is one."""
        return [entry for page in with_ids(self.pages) for entry in _with_page_state(page)]

    @cached_property
    def index(self) -> references.Index:
        return references.Index(self.entries)

    @cached_property
    def markers(self) -> list[str]:
        """The markers of the fields that hold text, in order of first use."""
        return list({code: None for entry in self.entries for code, value, _ in entry.fields if value})

    @cached_property
    def tags(self) -> dict[str, str]:
        """The language tag of each of the marker table's slots."""
        return language_tags(self.settings, self.markers)

    def tag(self, code: str) -> str:
        """The language tag of a marker's text."""
        return self.tags[marker(code).slot]


def status(entry: Entry) -> str:
    """An entry's review status: `draft`, `incomplete`, both or nothing."""
    return ", ".join(word for word, on in (("draft", entry.draft), ("incomplete", entry.incomplete)) if on)


def with_status(entry: Entry, fields: Sequence[Field]) -> Sequence[Field]:
    """The fields with the entry's `status` as `\\st`, before any subentry, so FLEx gives it to the entry."""
    if not (words := status(entry)) or any(field[:2] == ("st", words) for field in fields):
        return fields
    end = next((index for index, field in enumerate(fields) if field.marker == "se"), len(fields))
    return (*fields[:end], Field("st", words), *fields[end:])


def _with_page_state(page: Page) -> list[Entry]:
    from converters.page_folder import is_draft

    entries = list(page.entries or ())
    return [replace(entry, draft=True) for entry in entries] if is_draft(page) else entries
