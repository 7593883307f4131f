"""Drafting a workspace dictionary's pages from a command, with or without a backend."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace

from dictionary.progress import Progress
from dictionary.wording import counted
from label_configs.kinds import Kind
from ml_backend.calls import Denied, Halt, run_all
from ml_backend.engines.registry import Spec
from ml_backend.transcription.requests import named_models
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafts import failed_tasks, reopen_failed
from ml_backend.workflow.estimates import Estimate, OnEstimate
from ml_backend.workflow.fields import Fields, paid_model
from ml_backend.workflow.planner import Retry
from ml_backend.workflow.repairs import losses
from ml_backend.workflow.rule_drafts import RuleDrafts
from ml_backend.workflow.stage import Asked, Stage
from ml_backend.workflow.transcripts import Transcripts
from studio.client import StudioError

_SECONDS_BETWEEN_SENDS = 3.0


@dataclass
class Drafted:
    """What a run of drafting did."""

    name: str
    drafted: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    """Every page on which the main model failed and that nobody has typed, with the reason."""
    stopped: str = ""
    """Why drafting stopped early: the budget, a spent quota or an outage."""
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """Each remark, with the pages that it is about."""
    cost: float = 0.0
    """US dollars spent on the dictionary during this run."""
    problems: list[str] = field(default_factory=list)
    """What has gone from Label Studio, and on which pages."""


class Drafting:
    """One command's run. `on_estimate` is called before each piece of paid work, and may raise to stop it."""

    def __init__(
        self, book: Book, progress: Progress, on_estimate: OnEstimate, retry: Retry = Retry.WAITING
    ) -> None:
        self._book, self._progress, self._on_estimate, self._retry = book, progress, on_estimate, retry
        self.transcripts, self.fields, self.rules = Transcripts(book), Fields(book), RuleDrafts(book)
        self._result = Drafted(book.name)
        self._spent_before = book.caller.spent()
        self._denied: Denied | None = None
        self._next_send = 0.0

    def transcribe_due(self, pages: list[str], *, again: bool = False, later: Estimate | None = None) -> None:
        """Reads those of the pages that are due; with `again`, all that are untouched.

        `later` estimates the work that the same run will go on to, so that it is agreed to at once.
        """
        with self._book.lock("drafting"):  # the backend leaves the transcripts to us meanwhile
            due = self._due(self.transcripts, pages, again)
            if due:
                costs, what = self.transcripts.transcriber.estimate(len(due)), counted(len(due), "transcript")
                ours = Estimate.of(
                    self._book.caller, len(due), costs, what, named_models(self._book.settings)
                )
                self._on_estimate(replace(ours, later=later))
            self.draft(self.transcripts, due, len(due), again=again)

    def label_due(self, pages: list[str] | None = None, *, again: bool = False) -> None:
        """Drafts the parse rules, and the fields of those corrected pages that are due."""
        if self._result.stopped:
            return
        model, caller = paid_model(self._book.settings), self._book.caller
        if model and self.rules.due(self._retry):
            costs = {str(model): caller.estimate(model, "rules", 1)}
            self._on_estimate(Estimate.of(caller, 1, costs, "the parse rules"))
        with self._until_halted(Kind.RULES):
            self.rules.draft(self._retry)
        if self._result.stopped or not (due := self._due(self.fields, pages, again)):
            return
        if model:
            self._on_estimate(self._fields_estimate(model, len(due)))
        self.draft(self.fields, due, len(due), again=again)

    def fields_estimate(self, pages: list[str] | None, *, again: bool = False) -> Estimate | None:
        """The cost of the fields that `label_due` would draft. None if that costs nothing."""
        model = paid_model(self._book.settings)
        due = self._due(self.fields, pages, again) if model else []
        return self._fields_estimate(model, len(due)) if model and due else None

    def draft(self, stage: Stage, pages: Iterable[str], count: int, *, again: bool = False) -> None:
        """Drafts `count` pages. They may be slow to come, so each is sent soon after it is drafted."""
        answers = run_all(pages, lambda page: stage.draft(page, self._retry, again=again), stage.concurrency)
        step = "Drafting fields" if stage.kind is Kind.FIELDS else "Drafting transcripts"
        with self._until_halted(stage.kind), closing(answers):
            for done, asked in enumerate(answers, 1):
                self._progress(step, done, count)
                self.send_now_and_then()
                if asked:
                    self._count(stage.kind, asked)

    def redraft(self) -> None:
        """Applies today's lessons and rules to every untouched draft, and proposes rules. It is free."""
        self.transcripts.redraft()
        self.fields.redraft()
        self.rules.propose()

    def send_now_and_then(self) -> None:
        """Sends the new drafts. If Label Studio is away for a moment, they wait in the store."""
        if time.monotonic() >= self._next_send:
            with suppress(StudioError):
                sync.sync(self._book, only={})
            self._next_send = time.monotonic() + _SECONDS_BETWEEN_SENDS

    def finish(self) -> Drafted:
        sync.sync(self._book, progress=self._progress)
        if self._denied:
            raise self._denied
        self._result.cost = round(self._book.caller.spent() - self._spent_before, 8)
        self._result.problems = [loss.sentence(self._book.name) for loss in losses(self._book.store)]
        for kind in Kind:
            for task in failed_tasks(self._book.store, kind):
                self._result.failed[task.page or "parse rules"] = _with_stage(kind, str(task.failure))
        return self._result

    def _due(self, stage: Stage, pages: list[str] | None, again: bool) -> list[str]:
        if pages and self._retry is Retry.FAILED:
            reopen_failed(self._book.store, stage.kind, pages)
        chosen = None if pages is None else set(pages)
        return [
            task.page for task in stage.due(self._retry, again=again) if chosen is None or task.page in chosen
        ]

    def _fields_estimate(self, model: Spec, count: int) -> Estimate:
        caller = self._book.caller
        costs = {str(model): caller.estimate(model, "fields", count)}
        return Estimate.of(caller, count, costs, f"the fields of {counted(count, 'page')}")

    def _count(self, kind: Kind, asked: Asked) -> None:
        result, page = self._result, asked.page
        if asked.failure and not asked.is_stored:
            result.failed[page.id] = _with_stage(kind, f"{asked.failure} (it keeps its earlier draft)")
        elif asked.is_stored and not asked.failure:
            result.drafted += 1
            for note in page.notes if kind is Kind.TRANSCRIPT else ():
                result.warnings.setdefault(str(note), []).append(page.id)

    @contextmanager
    def _until_halted(self, kind: Kind) -> Iterator[None]:
        try:
            yield
        except Halt as halt:
            self._result.stopped = str(halt)
            self._denied = halt if isinstance(halt, Denied) else None
            self._book.store.halt(kind, str(halt))
        else:
            self._book.store.resume(kind)


def _with_stage(kind: Kind, reason: str) -> str:
    return f"Stage 2: {reason}" if kind is Kind.FIELDS else reason
