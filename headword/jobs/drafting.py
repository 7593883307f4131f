"""Drafting a workspace dictionary's pages from a command, with or without a backend."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from dictionary.page import Page
from dictionary.progress import Progress
from dictionary.wording import counted
from headword.jobs.estimates import Estimate
from label_configs.kinds import Kind
from ml_backend.calls import Denied, Halt, run_all
from ml_backend.engines.registry import parse_spec
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.fields import Fields
from ml_backend.workflow.transcripts import Transcripts
from studio.client import StudioError
from studio.store.tasks import Purpose, Task, Work

Announce = Callable[[str], None]
_SECONDS_BETWEEN_SENDS = 3.0


def quiet(message: str) -> None:
    """The default for `announce`, which is told the estimated cost before any paid work."""


@dataclass
class Drafted:
    name: str
    drafted: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    """Every page that still has no draft and that nobody has typed, with the reason."""
    stopped: str = ""
    """Why drafting stopped early: the budget, a spent quota or an outage."""
    warnings: dict[str, list[str]] = field(default_factory=dict)
    cost: float = 0.0
    """US dollars spent on the dictionary during this run."""


class Drafting:
    def __init__(self, book: Book, progress: Progress, announce: Announce) -> None:
        self._book, self._progress, self._announce = book, progress, announce
        self.transcripts, self.fields = Transcripts(book), Fields(book)
        self._result = Drafted(book.name)
        self._spent_before = book.caller.spent()
        self._denied: Denied | None = None
        self._next_send = 0.0

    def transcribe(self, page_ids: Iterable[str], count: int, again: Sequence[str] = ()) -> None:
        """`page_ids` may be slow to come: each page is in Label Studio soon after it is drafted."""
        transcriber = self.transcripts.transcriber
        self._estimate(counted(count, "transcript"), count, transcriber.estimate(count))

        def draft(page_id: str) -> Page | None:
            return self.transcripts.draft(page_id, again=page_id in again)

        self._run(Kind.TRANSCRIPT, run_all(page_ids, draft, transcriber.concurrency), count)

    def label(
        self, again: Sequence[str] = (), only: set[str] | None = None, *, retry_rules: bool = False
    ) -> None:
        """The parse rules, and the fields of the corrected pages that are due."""
        if self._result.stopped:
            return
        model = parse_spec(self._book.model(Kind.FIELDS))
        if self.fields.rules_due() and model.paid and model.is_llm:
            self._estimate("the parse rules", 1, {str(model): self._book.caller.estimate(model, "rules", 1)})
        with self._until_halted(Kind.RULES):
            self.fields.draft_rules(again=retry_rules)
        due = list(dict.fromkeys([*(task.page for task in self.fields.due()), *again]))
        due = [page for page in due if only is None or page in only]
        if self._result.stopped or not due or self.fields.waits_for_rules:
            return
        if model.paid and model.is_llm:
            cost = self._book.caller.estimate(model, "fields", len(due))
            self._estimate(f"the fields of {counted(len(due), 'page')}", len(due), {str(model): cost})

        def draft(page_id: str) -> Page | None:
            return self.fields.draft(page_id, again=page_id in again)

        self._run(Kind.FIELDS, run_all(due, draft, self._book.concurrency(Kind.FIELDS)), len(due))

    def finish(self) -> Drafted:
        sync.sync(self._book, progress=self._progress)
        if self._denied:
            raise self._denied
        self._result.cost = round(self._book.caller.spent() - self._spent_before, 8)
        for kind in Kind:
            for task in failed_tasks(self._book, kind):
                stage = "Stage 2: " if kind is Kind.FIELDS else ""
                self._result.failed[task.page or "parse rules"] = f"{stage}{task.failure}"
        return self._result

    def send_now_and_then(self) -> None:
        """If Label Studio is away for a moment, the drafts wait in the store for the next try."""
        if time.monotonic() >= self._next_send:
            with suppress(StudioError):
                sync.sync(self._book, only={})
            self._next_send = time.monotonic() + _SECONDS_BETWEEN_SENDS

    def _run(self, kind: Kind, drafts: Generator[Page | None, None, None], count: int) -> None:
        with self._until_halted(kind), closing(drafts):
            for done, page in enumerate(drafts, 1):
                self._progress(f"Drafting {'fields' if kind is Kind.FIELDS else 'transcripts'}", done, count)
                self.send_now_and_then()
                origin = page and (page.stage2 or page.stage1)
                if page and origin and not origin.failure:
                    self._result.drafted += 1
                    for note in page.notes if kind is Kind.TRANSCRIPT else ():
                        self._result.warnings.setdefault(str(note), []).append(page.id)

    @contextmanager
    def _until_halted(self, kind: Kind) -> Iterator[None]:
        try:
            yield
        except Halt as halt:
            self._result.stopped = str(halt)
            self._denied = halt if isinstance(halt, Denied) else None
        self._book.store.remember(f"halt/{kind}", self._result.stopped)

    def _estimate(self, what: str, pages: int, costs: dict[str, float | None]) -> None:
        estimate = Estimate(pages, costs, self._book.caller.spent(), self._book.settings.max_cost)
        for sentence in estimate.sentences(what) if pages else ():
            self._announce(sentence)


def failed_tasks(book: Book, kind: Kind) -> list[Task]:
    """The tasks whose draft failed and that nobody has done by hand."""
    tasks = [task for task in book.store.tasks.all(kind) if task.failure and task.purpose != Purpose.REPLACED]
    if kind is Kind.RULES:
        return [task for task in tasks if task.work != Work.SUBMITTED]
    done = book.store.pages.corrected_ids(kind)
    return [task for task in tasks if task.page not in done]
