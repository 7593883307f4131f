"""How many calls a model gets at once, and how long to wait between tries."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ml_backend.calls.pool import pause
from ml_backend.engines.faults import Transient

POLL = 0.05


@dataclass(frozen=True)
class Patience:
    tries: int = 6
    """At one request."""
    first_wait: float = 1.0
    longest_wait: float = 60.0
    longest_asked: float = 900.0
    """A service that asks for a longer wait stops the run."""

    def wait(self, fault: Transient, faults_so_far: int) -> float:
        if fault.wait:  # A wait of 0 would use up every try in a moment.
            return fault.wait
        return min(self.first_wait * 2.0**faults_so_far, self.longest_wait) * random.uniform(0.75, 1.25)


STANDARD = Patience()
FLEX = Patience(tries=10, first_wait=5, longest_wait=300, longest_asked=3600)


class Gate:
    """Halves the calls in flight at a rate limit, and adds one again after each round of successes."""

    def __init__(self, most: int) -> None:
        self.limit = float(most)
        self.has_answered = False
        self._most = most
        self._inside = 0
        self._given_up = 0
        self._closed_until = 0.0
        self._last_cut = 0.0
        self._changed = threading.Condition()

    @contextmanager
    def entered(self) -> Iterator[None]:
        with self._changed:
            while self._inside >= int(self.limit) or time.monotonic() < self._closed_until:
                pause()
                self._changed.wait(POLL)
            pause()
            self._inside += 1
        try:
            yield
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify_all()

    def answered(self) -> None:
        with self._changed:
            self.has_answered = True
            self._given_up = 0
            self.limit = min(self.limit + 1 / self.limit, self._most)

    def slow_down(self, sent: float, seconds: float) -> None:
        """Calls that were sent before the last cut say nothing about the present limit."""
        with self._changed:
            now = time.monotonic()
            self._closed_until = max(self._closed_until, now + seconds)
            if sent >= self._last_cut:
                self._last_cut = now
                self.limit = max(self.limit / 2, 1)

    def give_up(self) -> int:
        """Count a request that ran out of tries, and return how many did so since the last answer."""
        with self._changed:
            self._given_up += 1
            return self._given_up
