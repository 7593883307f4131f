"""The jobs that need Label Studio, each interface on books of its own in one workspace."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from benchmarks.harness import Cost
from benchmarks.interfaces import routes
from benchmarks.interfaces.bench import COMMAND, Bench
from studio.client import connect
from studio.workspace import Workspace
from tests.label_studio import Desk, free_port, running

OPTIONS = "--model openai --fields-model local"
SETTINGS = "Settings(model='openai', fields_model='local')"


def run(bench: Bench) -> None:
    """The workspace has been started once before, so Label Studio's own first start is not timed."""
    space = bench.folder / "workspace"
    os.environ["HEADWORD_WORKSPACE"] = str(space)
    with _started(bench, "demo", "--port", free_port(), "--backend-port", free_port()) as backend:
        client = connect(Workspace(space))
        _fill(bench)
        desk = Desk(client, space, f"done-{bench.interfaces[0]}")
        if bench.wants(routes.JOB):
            routes.run(bench, desk, backend)
        _tend(bench)
        for way in bench.interfaces if bench.wants("restore") else ():
            client.send(
                "DELETE", f"/api/projects/{Desk(client, space, f'done-{way}').project('transcript')}/"
            )
        bench.time("restore", "restore done-WAY", "restore('workspace', 'done-WAY')")
    if bench.wants("up"):
        with _started(bench, "up"):
            pass
    if bench.wants("serve"):
        with _started(bench, "serve", "--port", free_port()):
            pass


def _fill(bench: Bench) -> None:
    bench.time(
        "import",
        f"import book.pdf --name new-WAY {OPTIONS}",
        f"import_dictionary('book.pdf', 'new-WAY', 'workspace', {SETTINGS})",
    )
    bench.time(
        "import --corrected",
        f"import book.pdf --name done-WAY --corrected corrected {OPTIONS}",
        f"import_dictionary('book.pdf', 'done-WAY', 'workspace', {SETTINGS}, corrected='corrected')",
        needed=True,
    )


def _tend(bench: Bench) -> None:
    book, time = "'workspace', 'done-WAY'", bench.time
    time("sync", "sync done-WAY", f"retry({book}, failed=False)")
    time("status", "status done-WAY", f"status({book})")
    time("export", "export done-WAY --out export-WAY", f"export({book}, 'export-WAY')")
    time("retry", "retry done-WAY", f"retry({book})")
    time("lessons", "lessons done-WAY", f"lessons({book})")
    time("review --send", "review done-WAY --send 1-3", f"request_second_reading({book}, '1-3')")
    time("review", "review done-WAY", f"disagreements({book})")
    word = (bench.folder / "rare word.txt").read_text(encoding="utf-8")  # on one page in twenty
    time(
        "replace --apply",
        f"replace done-WAY {word} {word}x --whole-word --apply",
        f"replace_text({book}, '{word}', '{word}x', whole_word=True, apply=True)",
    )


@contextmanager
def _started(bench: Bench, command: str, *options: object) -> Iterator[psutil.Process]:
    """Notes the time until it is ready, and the memory then, Label Studio's included."""
    started = time.perf_counter()
    with running(command, bench.folder / "workspace", *options) as process:
        seconds, root = time.perf_counter() - started, psutil.Process(process.pid)
        family = [root, *root.children(recursive=True)]
        cpu = sum(sum(member.cpu_times()[:2]) for member in family)
        bench.note(command, COMMAND, Cost(seconds, cpu, sum(one.memory_info().rss for one in family) / 2**20))
        yield root
