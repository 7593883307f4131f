"""A page folder that a run writes to: which of its pages are the run's own, and which are people's work."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from pydantic import BaseModel, ValidationError

from converters.page_folder import PageFiles, file_stem, page_from_json, page_to_json, write_page
from converters.page_folder.record import STATE
from converters.page_folder.target import TargetFolder
from converters.scans import SourcePage
from converters.text_files import read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, Outcome
from dictionary.page import Page
from dictionary.transcript import clean_lines

RECORDS = Path(STATE, "transcribed")


class State(Enum):
    NEW = auto()
    FAILED = auto()
    UNWRITTEN = auto()
    """Read, but its files are missing or were left half written."""
    DRAFTED = auto()
    TOUCHED = auto()
    """Edited, or put there by someone else. Never written to."""


class Record(BaseModel):
    """What the run knows of a page. It is saved before the page's files, so a crash loses nothing."""

    fingerprint: str = ""
    readers: list[str] = []
    readings: list[Page] = []
    """Raw, so that they can be refined again without a call."""
    digests: list[str] = []
    """Of the files that the run wrote, or is replacing."""
    is_written: bool = False

    @property
    def failure(self) -> Outcome | None:
        """The first reader's, if all failed."""
        failures = [page.stage1.failure if page.stage1 else None for page in self.readings]
        return failures[0] if failures and all(failures) else None


class RunFolder(TargetFolder):
    def record(self, page_id: str) -> Record:
        path = self._record_path(page_id)
        try:
            return Record.model_validate_json(read_text(path)) if path.exists() else Record()
        except ValidationError:  # As a power cut can leave it. The page's files then count as touched.
            return Record()

    def state(self, page_id: str) -> State:
        record, files = self.record(page_id), self._files(page_id)
        if files.mdf or files.tsv or not set(_digests_on_disk(files)) <= set(record.digests):
            return State.TOUCHED
        if not record.readings:
            return State.NEW
        if record.failure:
            return State.FAILED if files.json else State.NEW
        return State.DRAFTED if record.is_written and files.txt and files.json else State.UNWRITTEN

    def knows_another_image(self, page: SourcePage) -> bool:
        """A page whose files were deleted, or whose scan was damaged, is free to take a new scan."""
        record = self.record(page.id)
        if not record.fingerprint or (record.failure and record.failure.kind is FailureKind.DAMAGED_SCAN):
            return False
        return self._files(page.id) != PageFiles() and record.fingerprint != page.fingerprint()

    def remember(self, page_id: str, fingerprint: str, readers: Sequence[str], readings: list[Page]) -> None:
        record = self.record(page_id)
        record.fingerprint, record.readers, record.readings = fingerprint, list(readers), readings
        record.is_written = False
        self._save(page_id, record)

    def write(self, page: Page) -> bool:
        """False, and nothing written, if a person has touched the page, however lately, or if it is there."""
        state, record = self.state(page.id), self.record(page.id)
        digests = [_digest_of_lines(page.transcript.lines), _digest_of_page(page)]
        if state is State.TOUCHED or (state is State.DRAFTED and digests == record.digests):
            return False
        record.digests, record.is_written = record.digests + digests, False
        self._save(page.id, record)
        write_page(self.path, page)
        record.digests, record.is_written = digests, True
        self._save(page.id, record)
        return True

    def _record_path(self, page_id: str) -> Path:
        return self.path / RECORDS / f"{file_stem(page_id)}.json"

    def _save(self, page_id: str, record: Record) -> None:
        write_file(self._record_path(page_id), json.dumps(record.model_dump(mode="json")))


def _digests_on_disk(files: PageFiles) -> list[str]:
    """Line ends and a byte-order mark are no edit. A file that cannot be read is somebody's."""
    try:
        lines = [_digest_of_lines(clean_lines(read_text(files.txt)))] if files.txt else []
        return lines + ([_digest_of_page(page_from_json(read_text(files.json)))] if files.json else [])
    except HeadwordError:
        return ["unreadable"]


def _digest_of_lines(lines: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _digest_of_page(page: Page) -> str:
    return _digest_of_lines([page_to_json(replace(page, image=""))])
