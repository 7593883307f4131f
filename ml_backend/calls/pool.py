"""Running many pieces of work at once, and stopping them."""

import logging
import threading
from collections.abc import Callable, Generator, Iterable
from contextvars import ContextVar
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from ml_backend.engines.faults import Halt

T = TypeVar("T")
R = TypeVar("R")

_stopping: ContextVar[threading.Event] = ContextVar("stopping")
_NO_MORE: Any = object()


def pause(seconds: float = 0) -> None:
    """Wait, unless the run that this thread works for has stopped."""
    if _stopping.get(threading.Event()).wait(seconds):
        raise Halt("The run was stopped.")


def run_all(items: Iterable[T], work: Callable[[T], R], concurrency: int) -> Generator[R, None, None]:
    """Results as they finish. An item is taken only when a thread is free for it.

    After an error or Ctrl-C nothing new starts and every `pause` ends. Calls in flight are paid for, so
    they may finish; after an error their results still come out, and then the error is raised.
    """
    pool = _Pool(work)
    waiting = iter(items)
    first_error: BaseException | None = None
    # A page's matrix products are small, and BLAS's other threads would spin between them at twice the cost.
    limit = threadpool_limits(1, "blas")
    try:
        pool.start(islice(waiting, max(concurrency, 1)))
        while pool.running:
            result, error = pool.take()
            first_error = first_error or error
            if not (first_error or pool.stopping.is_set()):
                pool.start(islice(waiting, 1))
            if error is None:
                yield result
    except KeyboardInterrupt:
        logging.getLogger(__name__).warning("Finishing the work in flight. Ctrl-C again abandons it.")
        raise
    finally:
        pool.close()
        limit.restore_original_limits()
    if first_error:
        raise first_error


class _Pool:
    """Unlike an executor's threads, these do not hold up the end of the process."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.stopping = threading.Event()
        self.running = 0
        self._work = work
        self._threads = 0
        self._items: SimpleQueue[Any] = SimpleQueue()
        self._results: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()

    def start(self, items: Iterable[Any]) -> None:
        for item in items:
            if self.running == self._threads:
                threading.Thread(target=self._serve, daemon=True).start()
                self._threads += 1
            self._items.put(item)
            self.running += 1

    def take(self) -> tuple[Any, BaseException | None]:
        while True:
            try:
                finished = self._results.get(timeout=0.2)  # Windows lets Ctrl-C in only between waits.
            except Empty:
                continue
            self.running -= 1
            return finished

    def close(self) -> None:
        self.stopping.set()
        for _ in range(self._threads):
            self._items.put(_NO_MORE)
        while self.running:
            self.take()

    def _serve(self) -> None:
        _stopping.set(self.stopping)
        for item in iter(self._items.get, _NO_MORE):
            try:
                self._results.put((self._work(item), None))
            except BaseException as error:
                self._results.put((None, error))
                self.stopping.set()
