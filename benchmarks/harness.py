"""What the benchmarks share: their command line and their clock."""

import argparse
import time
from collections.abc import Callable, Collection
from pathlib import Path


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
