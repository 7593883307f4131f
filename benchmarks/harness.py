"""What the benchmarks share: their command line and their clocks."""

import argparse
import subprocess
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def parser_with_data(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="The third-party data.")
    return parser


def parts_and_data(description: str | None, parts: Collection[str]) -> tuple[list[str], Path]:
    """The parts that the command line names, or else all."""
    parser = parser_with_data(description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}. All by default.")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in parts]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(parts)}")
    return arguments.parts or list(parts), arguments.data


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    megabytes: float
    """At the peak, with the process's children."""


def watched(process: subprocess.Popen, until: Callable[[], bool] = lambda: False) -> Cost:
    """Waits for a process that has just been started, or until the condition holds."""
    started, peak, cpu, root = time.perf_counter(), 0, 0.0, psutil.Process(process.pid)
    family, rounds = [root], 0
    while process.poll() is None and not until():
        with suppress(psutil.Error):
            if (rounds := rounds + 1) % 25 == 0:  # finding children is slow
                family = [root, *root.children(recursive=True)]
            cpu = sum(root.cpu_times()[:4])
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.02)
    return Cost(time.perf_counter() - started, cpu, peak / 2**20)
