"""Keeps every dictionary of a workspace moving while the backend runs."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress

from filelock import Timeout

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from label_configs.kinds import Kind
from ml_backend.calls import run_all
from ml_backend.engines.registry import Spec
from ml_backend.transcription.requests import named_models
from ml_backend.workflow import repairs, second_readings, sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.estimates import privacy_notice
from ml_backend.workflow.fields import Fields
from ml_backend.workflow.recogniser.workspace import WorkspaceRecogniser
from ml_backend.workflow.rule_drafts import RuleDrafts
from ml_backend.workflow.stage import Stage
from ml_backend.workflow.transcripts import Transcripts
from studio.client import Client
from studio.projects import server_of
from studio.store.tasks import Task
from studio.workspace import Workspace

log = logging.getLogger("headword")

# In seconds.
_WATCH_PERIOD = 0.5
_PERIOD = 5.0
_PERIOD_WITH_WEBHOOKS = 30.0
_LONGEST_REST = 60.0
_PAUSE_AFTER_A_HALT = 900.0
_GRACE = 15.0

_IDLE_SHARE = 20
"""A lane whose step is slow rests longer, so that it works a twentieth of the time."""
_REDRAFTS_AT_ONCE = 10
_ROUNDS_PER_BATCH = 4
"""A batch has this many pages for each that is drafted at once. Between batches, new lessons are applied."""


class Lane:
    """A thread that repeats one step: when woken, at once if the step has more to do, and now and then."""

    def __init__(self, book: Book, name: str, step: Callable[[], bool], stopping: threading.Event) -> None:
        self._book, self._name, self._step, self._stopping = book, name, step, stopping
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"{book.name} {name}", daemon=True)
        self.start, self.wake, self.join = self._thread.start, self._woken.set, self._thread.join

    def _run(self) -> None:
        reported = ""
        while not self._stopping.is_set():
            started, more, problem = time.monotonic(), False, ""
            try:
                more = self._step()
            except HeadwordError as error:
                problem = str(error)
            except Exception as error:  # a fault on one round must not end the lane
                problem = f"Unexpected {error!r}"
                if problem != reported:
                    log.exception("%s, %s", self._book.name, self._name)
            if problem and problem != reported and not self._stopping.is_set():
                log.warning("%s, %s: %s", self._book.name, self._name, problem)
            reported = problem
            if not more:
                self._woken.wait(max(_PERIOD, min(_IDLE_SHARE * (time.monotonic() - started), _LONGEST_REST)))
            self._woken.clear()


class Worker:
    """The threads that keep one dictionary moving. Each job has its own, so none waits behind a slow one."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.transcripts, self.fields, self.rules = Transcripts(book), Fields(book), RuleDrafts(book)
        self.stages: dict[Kind, Stage] = {Kind.TRANSCRIPT: self.transcripts, Kind.FIELDS: self.fields}
        self.stopping = threading.Event()
        self.recogniser = WorkspaceRecogniser(book, self.transcripts, self.stopping)
        self._news: defaultdict[Kind, set[int]] = defaultdict(set)
        self._news_lock = threading.Lock()
        self._full_sync_due = self._further_due = 0.0
        self._redrafted: dict[Kind, tuple[int, float]] = {}
        self._halted: dict[Kind, tuple[Settings, float]] = {}
        self._losses: list[repairs.Loss] = []
        self._named_models: set[str] = set()
        self._sync = Lane(book, "sync", self._reconcile, self.stopping)
        self._reading = Lane(book, "reading again", self._read_again, self.stopping)
        self._drafting = (
            Lane(book, "transcripts", self._transcribe, self.stopping),
            Lane(book, "training", self._train, self.stopping),
            self._reading,
            Lane(book, "fields", self._label, self.stopping),
            Lane(book, "learning fields", self._learn_fields, self.stopping),
        )
        self.lanes = (self._sync, *self._drafting)

    def start(self) -> None:
        self.book.store.projects.forget_pulls()  # anything may have happened to the server meanwhile
        for lane in self.lanes:
            lane.start()

    def notify(self, kind: Kind, remote: int | None) -> None:
        """Has the task with this id in Label Studio copied soon; with None, every task."""
        with self._news_lock:
            if remote is None:
                self._full_sync_due = 0.0
            else:
                self._news[kind].add(remote)
        self._sync.wake()

    def publish(self) -> None:
        """Has the new drafts sent to Label Studio soon."""
        with self._news_lock:
            self._news.setdefault(Kind.TRANSCRIPT, set())
        self._sync.wake()

    def _reconcile(self) -> bool:
        with self._news_lock:
            news, self._news = self._news, defaultdict(set)
            started = time.monotonic()
            if full := started >= self._full_sync_due:
                self._full_sync_due = started + _PERIOD
            if not (full or news):
                return False
        try:
            sync.sync(self.book, None if full else {kind: sorted(ids) for kind, ids in news.items()})
        finally:
            for lane in self._drafting:
                lane.wake()
        second_readings.disputed_pages(self.book.store)  # so that the home page need not compare them
        if full:
            self._report_losses()
            sync.connect_backend(self.book)
            with self._news_lock:
                if self._full_sync_due:  # webhooks are coming, so polling is only for those that get lost
                    self._full_sync_due = started + _PERIOD_WITH_WEBHOOKS
        return False

    def _report_losses(self) -> None:
        earlier, self._losses = self._losses, repairs.losses(self.book.store)
        for loss in (loss for loss in self._losses if loss not in earlier):
            log.warning("%s: %s", self.book.name, loss.sentence(self.book.name))

    def _transcribe(self) -> bool:
        self._redraft(self.transcripts)
        with suppress(Timeout), self.book.lock("drafting").acquire(timeout=0):
            return self._draft_stage(self.transcripts)
        return False  # a command is drafting them

    def _train(self) -> bool:
        if has_trained := self.recogniser.train():
            self._reading.wake()
        return has_trained

    def _read_again(self) -> bool:
        """The pages ahead of people at once. The rest trickle."""
        if is_ahead := self.recogniser.read_ahead():
            self.publish()
        elif time.monotonic() >= self._further_due and self.recogniser.read_further():
            self.publish()
            self._further_due = time.monotonic() + _PERIOD
        return is_ahead

    def _label(self) -> bool:
        self._draft(Kind.RULES, self.rules.due(), lambda _: self.rules.draft(), lambda: 1)
        return self._draft_stage(self.fields)

    def _learn_fields(self) -> bool:
        self.fields.learn()
        self._redraft(self.fields)
        self.rules.propose()
        return False

    def _redraft(self, stage: Stage) -> None:
        """Redrafts the nearest pages at once after a submission. The rest trickle, to spare Label Studio."""
        news = self.book.store.annotations.last_id()
        seen, due = self._redrafted.get(stage.kind, (None, 0.0))
        if (news != seen or time.monotonic() >= due) and stage.redraft(_REDRAFTS_AT_ONCE):
            self.publish()
            self._redrafted[stage.kind] = news, time.monotonic() + _PERIOD

    def _draft_stage(self, stage: Stage) -> bool:
        return self._draft(stage.kind, stage.due(), stage.draft, lambda: stage.concurrency)

    def _draft(
        self, kind: Kind, due: Sequence[Task], draft: Callable[[str], object], concurrency: Callable[[], int]
    ) -> bool:
        """Drafts a batch; True if more may follow.

        After a halt it pauses, until the settings change or the admin retries.
        """
        store = self.book.store
        if not due:
            store.resume(kind)
            return False
        settings = self.book.settings
        halted_under, until = self._halted.get(kind, (None, 0.0))
        if halted_under == settings and time.monotonic() < until and kind in store.halts:
            return False
        undrafted, drafted = [task for task in due if not task.version], False
        try:
            self._name_hosted_models(kind, settings)
            batch = undrafted[: _ROUNDS_PER_BATCH * concurrency()] or due
            for asked in run_all(
                (task.page for task in batch if not self.stopping.is_set()), draft, concurrency()
            ):
                drafted |= asked is not None
                if undrafted:
                    self.publish()
        except HeadwordError as error:
            store.halt(kind, str(error))
            self._halted[kind] = settings, time.monotonic() + _PAUSE_AFTER_A_HALT
            raise
        store.resume(kind)
        return bool(undrafted) and drafted

    def _name_hosted_models(self, kind: Kind, settings: Settings) -> None:
        """Says what a hosted model is sent, before its first use: it may have been named in the settings."""
        models: Sequence[str | Spec] = (
            named_models(settings) if kind is Kind.TRANSCRIPT else [settings.stage2_model]
        )
        for model in set(self.book.caller.first_uses(models)) - self._named_models:
            self._named_models.add(model)
            log.warning("%s: %s", self.book.name, privacy_notice(model))


class Runner:
    """Starts a worker for each dictionary of a workspace, and stops it when the dictionary is removed."""

    def __init__(self, workspace: Workspace, client: Client) -> None:
        self.workspace, self.client, self._server = workspace, client, server_of(client)
        self._workers: dict[str, Worker] = {}
        self._lock = threading.Lock()
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="dictionaries", daemon=True).start()

    def stop(self) -> None:
        """Stops every lane. Calls in flight are paid for, so they get a while to finish."""
        self._stopping.set()
        deadline = time.monotonic() + _GRACE
        with self._lock:
            workers = list(self._workers.values())
        for worker in workers:
            worker.stopping.set()
        for lane in (lane for worker in workers for lane in worker.lanes):
            lane.wake()
            lane.join(max(deadline - time.monotonic(), 0))

    def worker_of(self, project_id: int) -> tuple[Worker, Kind] | None:
        """The worker and the kind of a Label Studio project, if it is ours."""
        found = self.workspace.record.owner_of(project_id, self._server)
        return (self.worker(found[0]), found[1]) if found else None

    def worker(self, name: str) -> Worker:
        """A dictionary's worker, which is started if need be."""
        with self._lock:
            if name not in self._workers:
                self._workers[name] = worker = Worker(Book(self.workspace, name, self.client))
                if self._stopping.is_set():
                    worker.stopping.set()
                worker.start()
            return self._workers[name]

    def _watch(self) -> None:
        """Follows the dictionaries that are imported and removed while we run."""
        while not self._stopping.wait(_WATCH_PERIOD):
            try:
                with self._lock:
                    names = self.workspace.names()
                    for removed in self._workers.keys() - set(names):
                        self._workers.pop(removed).stopping.set()
                for name in names:
                    self.worker(name)
            except HeadwordError as error:
                log.warning("%s", error)
                self._stopping.wait(_LONGEST_REST)
