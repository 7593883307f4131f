"""The backend's routes on a nearly finished book, and how long its annotator waits."""

import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil

from benchmarks.harness import Cost
from benchmarks.interfaces.bench import Bench
from benchmarks.interfaces.inputs import UNCORRECTED
from studio.workspace import Workspace
from tests.label_studio import Desk, eventually

JOB, HTTP = "routes", "HTTP"
_CLIENTS = 8


def run(bench: Bench, desk: Desk, backend: psutil.Process) -> None:
    """Someone finishes the last pages, so the backend is learning while the routes are called."""
    store, pages = desk.store, [f"page-{bench.pages - back:04}" for back in reversed(range(UNCORRECTED))]

    def note(job: str, seconds: float) -> None:
        bench.note(job, HTTP, Cost(seconds, 0, backend.memory_info().rss / 2**20))

    def drafted(kind: str, page: str) -> bool:
        task = store.tasks.newest(kind, page)
        return bool(task and task.sent_version == task.version > 0)

    def submit(kind: str, page: str) -> None:
        [task] = desk.client.listing(
            "/api/tasks", "tasks", project=desk.project(kind), fields="all", query=_only(store, kind, page)
        )
        desk.annotate(task, desk.result(task))

    waits = []
    with calling(desk) as percentiles:
        for page in pages:
            submit("transcript", page)
            waits.append(_seconds_until(lambda: drafted("fields", page)))  # noqa: B023
            submit("fields", page)
            eventually(lambda: page in store.pages.corrected_ids("fields"))  # noqa: B023
    for route, seconds in percentiles.items():
        note(route, seconds)
    note("Submit to the fields task", max(waits))


@contextmanager
def calling(desk: Desk) -> Iterator[dict[str, float]]:
    """Eight clients each call ten times a second. Afterwards this holds each route's 95th percentile."""
    space, project = Workspace(desk.workspace), desk.project("transcript")
    bodies = {
        "/health": None,
        "/setup": {"project": f"{project}.1"},
        "/predict": {"project": f"{project}.1", "tasks": [{"data": {"page": "page-0001", "round": 1}}]},
        "/webhook": {"action": "ANNOTATION_CREATED", "project": {"id": project}, "task": {"id": 1}},
    }
    times: dict[str, list[float]] = {route: [] for route in bodies}
    percentiles: dict[str, float] = {}
    over = False

    def call() -> None:
        with httpx.Client(auth=("headword", space.secrets.backend), trust_env=False, timeout=60) as http:
            url = space.servers.backend_url
            while not over:
                for route, body in bodies.items():
                    started = time.perf_counter()
                    http.request("POST" if body else "GET", url + route, json=body).raise_for_status()
                    times[route].append(time.perf_counter() - started)
                    time.sleep(0.1)

    with ThreadPoolExecutor(_CLIENTS) as pool:
        clients = [pool.submit(call) for _ in range(_CLIENTS)]
        try:
            yield percentiles
        finally:
            over = True
    for client in clients:
        client.result()
    percentiles.update({route: statistics.quantiles(taken, n=20)[-1] for route, taken in times.items()})


def _only(store, kind: str, page: str) -> str:
    return f'{{"selectedItems": {{"all": false, "included": [{store.tasks.newest(kind, page).remote}]}}}}'


def _seconds_until(condition: Callable[[], bool]) -> float:
    started = time.perf_counter()
    eventually(condition, 600)
    return time.perf_counter() - started
