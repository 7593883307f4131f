"""The jobs that need Label Studio."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import psutil

from benchmarks.harness import Cost
from benchmarks.interfaces import routes
from benchmarks.interfaces.bench import COMMAND, Bench
from studio.connecting import connect
from studio.workspace import Workspace
from tests.label_studio import Desk, free_port, running

DONE = "done-command"
"""The book that is nearly finished."""
OPTIONS = "--model openai --fields-model local"
SETTINGS = "Settings(model='openai', fields_model='local')"


def run(bench: Bench) -> None:
    """The workspace has been started once before, so Label Studio's own first start is not timed."""
    space = bench.folder / "workspace"
    os.environ["HEADWORD_WORKSPACE"] = str(space)
    with _started(bench, "demo", "--port", free_port(), "--backend-port", free_port()) as backend:
        client = connect(Workspace(space))
        _fill(bench)
        desk = Desk(client, space, DONE)
        if bench.wants(routes.JOB):
            routes.run(bench, desk, backend)
        _tend(bench)
        bench.time(
            "restore",
            f"restore {DONE}",
            f"restore('workspace', '{DONE}')",
            before=lambda: client.delete(f"/api/projects/{desk.project('transcript')}/"),
        )
    if bench.wants("up"):
        with _started(bench, "up"):
            pass
    if bench.wants("serve"):
        server = {"LABEL_STUDIO_URL": client.url, "LABEL_STUDIO_API_KEY": client.key}
        with patch.dict(os.environ, server), _started(bench, "serve", "--port", free_port()):
            pass


def _fill(bench: Bench) -> None:
    bench.time(
        "import",
        f"import book.pdf --name new-WAY {OPTIONS}",
        f"import_dictionary('book.pdf', 'new-WAY', 'workspace', {SETTINGS})",
        needed=bench.wants("accept") or bench.wants("remove"),
    )
    bench.time(
        "import --corrected",
        f"import book.pdf --name done-WAY --corrected corrected {OPTIONS}",
        f"import_dictionary('book.pdf', 'done-WAY', 'workspace', {SETTINGS}, corrected='corrected')",
        needed=True,
    )


def _tend(bench: Bench) -> None:
    book, time = f"'workspace', '{DONE}'", bench.time
    time("sync", f"sync {DONE}", f"retry({book}, failed=False)")
    time("status", f"status {DONE}", f"status({book})")
    time("export", f"export {DONE} --out export-WAY", f"export({book}, 'export-WAY')")
    time("retry", f"retry {DONE}", f"retry({book})")
    time("lessons", f"lessons {DONE}", f"lessons({book})")
    time("review --send", f"review {DONE} --send 1-3", f"request_second_reading({book}, '4-6')")
    time("review", f"review {DONE}", f"disagreements({book})")
    time("history", f"history {DONE} 1", f"history({book}, '1')")
    time("questions", f"questions {DONE}", f"questions({book})")
    time("proofread", f"proofread {DONE} letters", f"proofread({book})")
    time("team", "team", "team('workspace')")
    time("backup", "backup --out WAY.zip", "backup('workspace', 'WAY.zip')")
    time("accept", "accept new-command --pages 1-5", "accept('workspace', 'new-command', '6-10')")
    time("remove", "remove new-command --pages 1 --yes", "remove('workspace', 'new-command', '2')")
    word = (bench.folder / "rare word.txt").read_text(encoding="utf-8")  # on one page in twenty
    time(
        "replace --apply",
        f"replace {DONE} {word} {word}x --whole-word --apply",
        f"replace_text({book}, '{word}x', '{word}', whole_word=True, apply=True)",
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
