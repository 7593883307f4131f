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
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.fields import Fields
from ml_backend.workflow.transcripts import Transcripts
from studio.client import Client
from studio.projects import server_of
from studio.store.tasks import Task
from studio.workspace import Workspace

log = logging.getLogger("headword")

_PERIOD = 5.0
_PERIOD_WITH_WEBHOOKS = 30.0
_IDLE_SHARE = 20
"""A lane whose step is slow rests longer, so that it works a twentieth of the time."""
_REDRAFTS_AT_ONCE = 10
_LONGEST_PAUSE = 900.0
_GRACE = 15.0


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
                self._woken.wait(max(_PERIOD, min(_IDLE_SHARE * (time.monotonic() - started), 60)))
            self._woken.clear()


class Worker:
    """One dictionary's lanes. Copying never waits behind a model, nor labelling behind learning."""

    def __init__(self, book: Book, stopping: threading.Event) -> None:
        self.book, self.transcripts, self.fields = book, Transcripts(book), Fields(book)
        self._news: defaultdict[Kind, set[int]] = defaultdict(set)
        self._news_lock = threading.Lock()
        self._full_sync_due = 0.0
        self._stopping = stopping
        self._redrafted: dict[Kind, tuple[int, float]] = {}
        self._halted: dict[Kind, tuple[Settings, float]] = {}
        self._sync = Lane(book, "sync", self._reconcile, stopping)
        self._stages = (
            Lane(book, "transcripts", self._transcribe, stopping),
            Lane(book, "fields", self._label, stopping),
            Lane(book, "learning fields", self._learn_fields, stopping),
        )
        self.lanes = (self._sync, *self._stages)

    def notify(self, kind: Kind, remote: int | None) -> None:
        """A task has news; with None, any of them may."""
        with self._news_lock:
            if remote is None:
                self._full_sync_due = 0.0
            else:
                self._news[kind].add(remote)
        self._sync.wake()

    def publish(self) -> None:
        """There are drafts to send."""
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
            for lane in self._stages:
                lane.wake()
        if full:
            sync.connect_backend(self.book)
            with self._news_lock:
                if self._full_sync_due:  # webhooks are coming, so polling is only for those that get lost
                    self._full_sync_due = started + _PERIOD_WITH_WEBHOOKS
        return False

    def _transcribe(self) -> bool:
        self._redraft(Kind.TRANSCRIPT, self.transcripts.redraft)
        with suppress(Timeout), self.book.workspace.lock(self.book.name, "drafting").acquire(timeout=0):
            return self._draft(Kind.TRANSCRIPT, self.transcripts.due(), self.transcripts.draft)
        return False  # a command is drafting them

    def _label(self) -> bool:
        self._draft(Kind.RULES, self.fields.rules_due(), lambda _: self.fields.draft_rules())
        return self._draft(Kind.FIELDS, self.fields.due(), self.fields.draft)

    def _learn_fields(self) -> bool:
        self.fields.learn()
        self._redraft(Kind.FIELDS, self.fields.redraft)
        self.fields.propose_rules()
        return False

    def _redraft(self, kind: Kind, redraft: Callable[[int], bool]) -> None:
        """After a submission the nearest pages go at once. The rest trickle, to keep Label Studio quick."""
        news = self.book.store.annotations.last_id()
        seen, due = self._redrafted.get(kind, (None, 0.0))
        if (news != seen or time.monotonic() >= due) and redraft(_REDRAFTS_AT_ONCE):
            self.publish()
            self._redrafted[kind] = news, time.monotonic() + _PERIOD

    def _draft(self, kind: Kind, due: Sequence[Task], draft: Callable[[str], object]) -> bool:
        """Drafts a batch. After a halt it pauses, until the settings change or the admin retries."""
        store = self.book.store
        if not due:
            store.remember(f"halt/{kind}", "")
            return False
        settings = self.book.settings
        halted_under, until = self._halted.get(kind, (None, 0.0))
        if halted_under == settings and time.monotonic() < until and store.recall(f"halt/{kind}"):
            return False
        fresh, drafted = [task for task in due if not task.version], False
        try:
            concurrency = self.book.concurrency(kind)
            batch = (task.page for task in fresh[: 4 * concurrency] or due if not self._stopping.is_set())
            for page in run_all(batch, draft, concurrency):
                drafted |= page is not None
                if fresh:
                    self.publish()
        except HeadwordError as error:
            store.remember(f"halt/{kind}", str(error))
            self._halted[kind] = settings, time.monotonic() + _LONGEST_PAUSE
            raise
        store.remember(f"halt/{kind}", "")
        return bool(fresh) and drafted


class Runner:
    def __init__(self, workspace: Workspace, client: Client) -> None:
        self.workspace, self._client, self._server = workspace, client, server_of(client)
        self._workers: dict[str, Worker] = {}
        self._lock = threading.Lock()
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="dictionaries", daemon=True).start()

    def stop(self) -> None:
        """Calls in flight are paid for, so they get a while to finish."""
        self._stopping.set()
        deadline = time.monotonic() + _GRACE
        with self._lock:
            lanes = [lane for worker in self._workers.values() for lane in worker.lanes]
        for lane in lanes:
            lane.wake()
            lane.join(max(deadline - time.monotonic(), 0))

    def worker_of(self, project_id: int) -> tuple[Worker, Kind] | None:
        rows = self.workspace.database.query(
            "SELECT dictionary, kind FROM projects JOIN dictionaries ON name = dictionary "
            "WHERE id = ? ORDER BY server = ? DESC",
            *(project_id, self._server),
        )
        return (self._worker(rows[0][0]), Kind(rows[0][1])) if rows else None

    def _watch(self) -> None:
        """Dictionaries may be imported while we run."""
        while not self._stopping.wait(0.5):
            try:
                for name in self.workspace.names():
                    self._worker(name)
            except HeadwordError as error:
                log.warning("%s", error)
                self._stopping.wait(60)

    def _worker(self, name: str) -> Worker:
        with self._lock:
            if name not in self._workers:
                self._workers[name] = Worker(Book(self.workspace, name, self._client), self._stopping)
                for lane in self._workers[name].lanes:
                    lane.start()
            return self._workers[name]
