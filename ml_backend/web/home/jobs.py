"""Slow work that a view starts. It runs in the backend, so it goes on whatever the browser does."""

import logging
import secrets
import shutil
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from dictionary.errors import HeadwordError
from ml_backend.workflow.estimates import Estimate

Value = TypeVar("Value")

PATIENCE = 0.3
"""Seconds for which a view waits for work to end before it shows its progress instead."""
_MOST_KEPT = 20
_AGREED = "agreed"


class _NotAgreed(Exception):
    """Stops work before it costs money."""


@dataclass
class Job:
    """One piece of slow work: the form that started it, its progress, and how it ended."""

    title: str
    dictionary: str
    back: str
    """The address of the view that it belongs to."""
    report: str
    action: str
    form: tuple[tuple[str, str], ...] | None
    """What was posted to `action`, unless that was files. Agreeing to an estimate posts it again."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    folder: Path = Path()
    """For the files that it makes. It does not exist until the work makes it."""
    step: tuple[str, int, int] = ("", 0, 0)
    result: Any = None
    error: str = ""
    estimates: tuple[Estimate, ...] = ()
    """The cost at which it stopped, for the admin to agree to."""
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def agreement(self) -> list[tuple[str, str]]:
        """The form that lets it go on."""
        return [*(self.form or ()), *((_AGREED, _terms(one)) for one in self.estimates)]

    def progress(self, step: str, done: int, total: int) -> None:
        self.step = step, done, total

    def before_paying(self, *estimates: Estimate) -> None:
        """Stops the work, unless it is free and private or the admin has seen these very estimates."""
        parts = (part for estimate in estimates for part in (estimate, estimate.later) if part)
        paid = tuple(one for one in parts if one.costs or one.first_uses)
        if any((_AGREED, _terms(one)) not in (self.form or ()) for one in paid):
            self.estimates = paid
            raise _NotAgreed

    def wait(self) -> None:
        self.ended.wait(PATIENCE)


class Jobs:
    """The running jobs and the latest that ended. Their files go when they do."""

    def __init__(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        self._folder, self._lock = folder, threading.Lock()
        self._jobs: dict[str, Job] = {}

    def find(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def running(self) -> list[Job]:
        return [job for job in list(self._jobs.values()) if not job.ended.is_set()]

    def start(self, job: Job, work: Callable[[Job], Any]) -> Job:
        """Runs the work in a thread. A form that is sent twice gets the job that it started first."""
        with self._lock:
            for other in self.running():
                if job.form is not None and (other.action, other.form) == (job.action, job.form):
                    return other
            for old in [one for one in self._jobs.values() if one.ended.is_set()][:-_MOST_KEPT]:
                shutil.rmtree(self._jobs.pop(old.id).folder, ignore_errors=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._jobs[job.id], job.folder = job, self._folder / job.id
        threading.Thread(target=_run, args=(job, work), name="home page", daemon=True).start()
        return job


class Background(Generic[Value]):
    """A value that takes seconds to make on a large book. Views show the last one until the next is there."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._made: tuple[object, Value | None, str] = None, None, ""

    def get(self, key: object, make: Callable[[], Value]) -> tuple[Value | None, bool]:
        """The latest value, if any, and whether it is the one for this key."""
        with self._lock:
            if self._made[0] != key and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._make, args=(key, make), daemon=True)
                self._thread.start()
        if self._made[0] != key and self._thread:
            self._thread.join(PATIENCE / 2)
        made_for, value, error = self._made
        if error and made_for == key:
            raise HeadwordError(error)
        return value, made_for == key

    def _make(self, key: object, make: Callable[[], Value]) -> None:
        try:
            self._made = key, make(), ""
        except Exception as error:
            if not isinstance(error, HeadwordError):
                logging.getLogger("headword").exception("A view failed")
            self._made = key, None, str(error) or repr(error)


def _run(job: Job, work: Callable[[Job], Any]) -> None:
    try:
        job.result = work(job)
    except _NotAgreed:
        pass
    except (HeadwordError, OSError) as error:
        job.error = str(error)
    except Exception as error:
        logging.getLogger("headword").exception("%s failed", job.action)
        job.error = f"Unexpected {error!r}"
    finally:
        job.ended.set()


def _terms(estimate: Estimate) -> str:
    return repr((estimate.work, sorted(estimate.costs)))
