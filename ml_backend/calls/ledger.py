"""One dictionary's calls in the store: who is asking what, and whether the budget allows one more."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import fmean

from filelock import BaseFileLock, FileLock, Timeout

from dictionary.errors import HeadwordError
from dictionary.scan import is_further_column
from dictionary.settings import Settings
from dictionary.wording import dollars
from ml_backend.calls.pacing import POLL
from ml_backend.calls.pool import pause
from ml_backend.calls.prices import how_to_price, price
from ml_backend.engines.base import MAX_OUTPUT_TOKENS, Request, Usage
from ml_backend.engines.faults import Halt
from ml_backend.engines.registry import Spec
from studio.store import replies
from studio.store.database import Database

PROBE = "probe"
"""What calls about test images are recorded as, in place of their task."""

# What a dense page is taken to need, thinking included, until the dictionary's own calls say better.
_TYPICAL = {
    PROBE: Usage(input_tokens=1200, output_tokens=400),
    "transcript": Usage(input_tokens=4000, output_tokens=4000),
    "rules": Usage(input_tokens=15000, output_tokens=5000),
    "fields": Usage(input_tokens=8000, output_tokens=8000),
}
_LARGEST = Usage(input_tokens=40000, output_tokens=MAX_OUTPUT_TOKENS)


class Ledger:
    """Records each call in the store, and admits it only if the budget allows."""

    def __init__(self, database: Database, dictionary: str, settings: Settings) -> None:
        self._database = database
        self._dictionary = dictionary
        self._settings = settings
        self._charges = replies.Charges(database, dictionary)

    def expected(self, spec: Spec, task: str) -> float | None:
        """The likely cost of one page, which takes several calls where it is read by columns."""
        recent = replies.recent_costs(self._database, self._dictionary, str(spec), task)
        pages = sum(not is_further_column(name) for name, _ in recent)
        return sum(cost for _, cost in recent) / pages if pages else typical_cost(spec, task, self._settings)

    @contextmanager
    def alone_with(self, key: str) -> Iterator[None]:
        """Keeps other threads and processes from asking this request meanwhile. A dead one frees it."""
        lock = self._lock(key)
        while not _acquired(lock):
            pause(POLL)
        try:
            replies.mark_lost(self._database, key)
            yield
        finally:
            lock.release()
            if replies.stored(self._database, key):  # Whoever still waits on the old file finds the reply.
                with suppress(OSError):
                    Path(lock.lock_file).unlink()

    def begin(self, spec: Spec, request: Request, key: str) -> int:
        """Record a call once the budget allows it.

        Calls in flight count at the most they can cost, so near the limit calls go one at a time, and only
        the last can overrun it.
        """
        budget = self._settings.max_cost
        while True:
            with self._database.transaction():  # No call may end between the estimate and the sum.
                call = self._call(spec, request, key)
                if budget is None or call.expected_cost == 0:
                    return replies.begin(self._database, call)
                charged = self._charges.total()
                flying = replies.in_flight(self._database, self._dictionary)
                committed = charged + sum(flying.values())
                if committed < budget and committed + (call.expected_cost or 0) <= budget + 1e-9:
                    return replies.begin(self._database, call)
            if not flying:
                raise Halt(
                    f"The budget of {dollars(budget)} is reached: {dollars(charged)} is spent, and the next "
                    f"call to {spec} would pass it. Raise it with --max-cost to go on."
                )
            self._bury(flying)
            pause(POLL)

    def _call(self, spec: Spec, request: Request, key: str) -> replies.Call:
        """Until a model with no listed price has reported a cost, one call may take the whole budget."""
        task = PROBE if request.is_probe else request.task
        largest = price(spec, _LARGEST, self._settings)
        recent = self._recent(spec, task)
        known = recent + ([] if largest is None else [largest])
        highest = max(known, default=self._settings.max_cost or 0)
        expected = self._expected(spec, task, recent)
        return replies.Call(self._dictionary, key, task, request.name, str(spec), expected, highest)

    def _expected(self, spec: Spec, task: str, recent: list[float]) -> float | None:
        return fmean(recent) if recent else typical_cost(spec, task, self._settings)

    def _bury(self, keys: dict[str, float]) -> None:
        for key in keys:
            if _acquired(lock := self._lock(key)):
                try:
                    replies.mark_lost(self._database, key)
                finally:
                    lock.release()

    def _recent(self, spec: Spec, task: str) -> list[float]:
        return [cost for _, cost in replies.recent_costs(self._database, self._dictionary, str(spec), task)]

    def _lock(self, key: str) -> BaseFileLock:
        return FileLock(self._database.path.with_name("locks") / "calls" / key)


def typical_cost(spec: Spec, task: str, settings: Settings) -> float | None:
    return price(spec, _TYPICAL[task], settings)


def check_budget(spec: Spec, task: str, settings: Settings) -> None:
    """Refuses a budget for a model whose cost cannot be known, since it could not be kept."""
    unpriced = typical_cost(spec, task, settings) is None and not spec.kind.reports_cost
    if unpriced and settings.max_cost is not None:
        raise HeadwordError(
            f"No price is known for {spec}, so the budget cannot be kept. Set {how_to_price(spec)}, "
            "or do without --max-cost."
        )


def _acquired(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    except OSError as error:
        raise HeadwordError(f"Cannot write {lock.lock_file}: {error.strerror}.") from error
    return True
