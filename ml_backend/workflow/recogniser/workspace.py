"""A workspace dictionary's recogniser: trained while people work, and put to the pages ahead of them."""

import time
import zlib
from contextlib import suppress
from functools import partial
from threading import Event

from filelock import Timeout

from label_configs.kinds import Kind
from ml_backend.engines.registry import LOCAL
from ml_backend.workflow import replacement_rules
from ml_backend.workflow.book import Book
from ml_backend.workflow.recogniser.sources import MOST_PAGES, MOST_WITH_DRAFTS, Source, is_wanted
from ml_backend.workflow.transcripts import Transcripts
from studio.store.tasks import DraftKind, Task, Work

NEW_SHARE = 0.25
"""It trains again once this share of its pages are new or changed."""
PAGES_AHEAD = 8
"""After each page that someone has worked on, so many are read by every new model."""
_SECONDS_AFTER_A_FAILURE = 900.0


class WorkspaceRecogniser:
    """Decides when a dictionary's recogniser trains, and which pages it then reads again."""

    def __init__(self, book: Book, transcripts: Transcripts, stopping: Event) -> None:
        self._book, self._store, self._transcripts, self._stopping = book, book.store, transcripts, stopping
        self._folder = transcripts.recognisers
        self._settled: object = None
        self._next_try = 0.0
        self._read_by: dict[str, tuple[int, str | None]] = {}
        """By page: the version of its draft, and of the recogniser behind that."""

    def train(self) -> bool:
        """Trains if that is due, for one dictionary of the workspace at a time. True if it did."""
        settings = self._book.settings
        if not is_wanted(settings) or time.monotonic() < self._next_try:
            return False
        drafted = [task.page for task in self._drafted()]
        state = settings, self._store.pages.revision(Kind.TRANSCRIPT), drafted, self._folder.version(settings)
        if state == self._settled:
            return False
        replacement = max((one.number for one in replacement_rules.made(self._store)), default=0)
        if not (due := self._folder.due(self._sources(drafted), settings, NEW_SHARE)):
            self._settled = state
            return False
        with suppress(Timeout), self._book.workspace.lock("training").acquire(timeout=0):
            self._folder.train(due, settings, self._stopping, replacement)
            if self._folder.record().failure:
                self._next_try = time.monotonic() + _SECONDS_AFTER_A_FAILURE
            return True
        return False

    def read_ahead(self) -> bool:
        """Reads again the first page that people will soon reach and an older model read. True if any."""
        settings = self._book.settings
        if not (self._folder.model(settings) or self._folder.record().judges):
            return False
        return self._read_first(self._ahead(), {self._folder.version(settings)})

    def read_further(self) -> bool:
        """Reads again one other page, if a much poorer model read it. True if there was one."""
        if not (version := self._folder.version(self._book.settings)):
            return False
        return self._read_first(self._transcripts.nearest_first(), {version, *self._folder.record().recent})

    def _read_first(self, tasks: list[Task], good: set[str]) -> bool:
        if LOCAL not in self._transcripts.transcriber.readers:
            return False
        for task in tasks:
            if task.draft_kind is DraftKind.MODEL and self._reader_of(task) not in good:
                self._transcripts.draft(task.page, read_again=True)
                # If the planner would not have it, the page is left until its draft changes.
                self._read_by[task.page] = task.version, self._transcripts.transcriber.recogniser_version
                return True
        return False

    def _reader_of(self, task: Task) -> str | None:
        """The version of the recogniser that read a task's page. None if `local` has not read it."""
        if self._read_by.get(task.page, (None,))[0] != task.version:
            origins = (page.stage1 for page in self._store.pages.readings(task.page))
            versions = (origin.recogniser for origin in origins if origin and origin.model == str(LOCAL))
            self._read_by[task.page] = task.version, next(versions, None)
        return self._read_by[task.page][1]

    def _ahead(self) -> list[Task]:
        """The open tasks that follow the book's start or a page with work on it, the nearest first."""
        corrected, found, since = self._store.pages.corrected_ids(Kind.TRANSCRIPT), [], 0
        for task in self._store.tasks.all(Kind.TRANSCRIPT):
            since = 0 if task.page in corrected or task.work is Work.STARTED else since + 1
            if task.open and since <= PAGES_AHEAD:
                found.append((since, task))
        return [task for _, task in sorted(found, key=lambda one: one[0])]

    def _drafted(self) -> list[Task]:
        """A few uncorrected pages from all over the book. Most stay the same as more are drafted."""
        corrected = self._store.pages.corrected_ids(Kind.TRANSCRIPT)
        tasks = {
            task.page: task
            for task in self._store.tasks.all(Kind.TRANSCRIPT)
            if task.draft_kind is DraftKind.MODEL and task.page not in corrected
        }
        return sorted(tasks.values(), key=lambda task: zlib.crc32(task.page.encode()))[:MOST_WITH_DRAFTS]

    def _sources(self, drafted: list[str]) -> list[Source]:
        pages = self._store.pages
        corrected = [page for page in pages.latest_corrected(Kind.TRANSCRIPT, MOST_PAGES) if not page.no_text]
        texts = {page.id: page.transcript for page in reversed(corrected)}
        return [
            Source(page, partial(pages.scan, page), texts.get(page), pages.readings(page))
            for page in (*texts, *drafted)
        ]
