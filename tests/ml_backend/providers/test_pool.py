import itertools
import threading
import time
from contextlib import nullcontext, suppress

import numpy  # noqa: F401  (It loads BLAS.)
import pytest
from threadpoolctl import threadpool_info

from ml_backend.calls import Halt, run_all
from ml_backend.calls.pool import pause


def test_items_are_taken_only_as_threads_come_free():
    numbers = itertools.count()
    results = run_all(numbers, lambda number: number, 3)
    assert len(list(itertools.islice(results, 10))) == 10
    results.close()
    assert next(numbers) <= 13


def test_results_come_as_they_finish():
    others_done = threading.Event()
    results = run_all([0, 1, 2], lambda number: (number or others_done.wait(10)) and number, 2)
    assert [next(results), next(results)] == [1, 2]
    others_done.set()
    assert list(results) == [0]


def test_a_halt_ends_waits_but_keeps_work_that_was_in_flight():
    def work(item):
        if item == "halts":
            raise Halt("No credit.")
        with suppress(Halt) if item == "in flight" else nullcontext():
            pause(60)
        return item

    done = []
    with pytest.raises(Halt, match="No credit"):
        done += run_all(["waits", "in flight", "halts", "never"], work, 3)
    assert done == ["in flight"]


def test_ctrl_c_starts_nothing_new_and_lets_work_in_flight_finish():
    finished = []
    results = run_all(range(100), lambda number: finished.append(time.sleep(0.05 * number)), 2)
    next(results)
    with pytest.raises(KeyboardInterrupt):
        results.throw(KeyboardInterrupt())
    assert len(finished) == 3


def test_numpy_keeps_to_one_thread_for_the_length_of_a_run():
    def threads(_=None):
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    before = threads()
    [during] = run_all([1], threads, 1)
    assert during <= {1}  # threadpoolctl does not see every BLAS.
    assert threads() == before
