"""Runs one job through the command and through the API, each in a new process, and keeps the costs."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.harness import Cost, watched

COMMAND, API = "command", "API"
_TIMED = """
import time
import headword
from headword import Settings, {function}
started = time.perf_counter()
{statement}
print(time.perf_counter() - started)
"""


@dataclass
class Bench:
    folder: Path
    pages: int
    patience: float
    """Seconds. A job whose command takes longer is not done again through the API."""
    only: list[str]
    costs: dict[tuple[str, str], Cost] = field(default_factory=dict)

    def wants(self, job: str) -> bool:
        return not self.only or job in self.only

    def time(
        self,
        job: str,
        command: str,
        call: str = "",
        *,
        needed: bool = False,
        before: Callable[[], object] = list,
    ) -> None:
        """`WAY` in either stands for the interface, so that each can have its own output.

        A job that later ones need runs even if others were chosen. The API's time leaves out Python's start
        and the function's import.
        """
        if not (needed or self.wants(job)):
            return
        before()
        cost, _ = self._run("-m", "headword", *command.replace("WAY", COMMAND).split())
        self.note(job, COMMAND, cost)
        if call and cost.seconds <= self.patience:
            before()
            source = _TIMED.format(function=call.partition("(")[0], statement=call.replace("WAY", API))
            cost, printed = self._run("-c", source)
            self.note(job, API, replace(cost, seconds=float(printed)))

    def note(self, job: str, way: str, cost: Cost) -> None:
        self.costs[job, way] = cost
        figures = f"{cost.seconds:.3f} s, {cost.cpu:.1f} s CPU, {cost.megabytes:.0f} MB"
        print(f"{self.pages} pages, {job}, {way}: {figures}", file=sys.stderr, flush=True)

    def _run(self, *arguments: str) -> tuple[Cost, str]:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            options = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            process = subprocess.Popen([sys.executable, *arguments], cwd=self.folder, **options)
            cost = watched(process)
            output.seek(0)
            printed = output.read()
        # No page may fail, but an export may have findings: its last pages keep their misreadings.
        assert 0 <= process.returncode <= ("export" in arguments), (
            f"{arguments} ended with {process.returncode}:\n{printed[-2000:]}"
        )
        return cost, printed
