"""Times every command, the Python API and the HTTP routes, with peak memory, and prints a Markdown table.

A real Label Studio runs, and a loopback stand-in answers at once in place of a model.
"""

import argparse
import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.interfaces import files, inputs, servers
from benchmarks.interfaces.bench import Bench
from tests.label_studio import free_port, running
from tests.standin import StandIn


def table(benches: Sequence[Bench]) -> Iterator[str]:
    """Growth is the last book's time for each page against that of the book before: above 1 is too fast."""
    *_, before, last = benches[0], *benches
    sizes = "".join(f" {bench.pages:,} pages |" for bench in benches)
    yield f"| Job | Through |{sizes} Growth |"
    yield "|---" * (len(benches) + 3) + "|"
    for key in benches[0].costs:
        costs = [bench.costs.get(key) for bench in benches]
        cells = "".join(
            f" {cost.seconds:.3g} s, {cost.megabytes:.0f} MB |" if cost else " |" for cost in costs
        )
        growth = ""
        if key in last.costs and key in before.costs:
            growth = (
                f"{last.costs[key].seconds / last.pages / (before.costs[key].seconds / before.pages):.2f}"
            )
        yield f"| {' | '.join(key)} |{cells} {growth} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[10, 300, 3000], help="At least 10.")
    parser.add_argument(
        "--patience", type=float, default=60, help="Longer commands are not repeated as calls."
    )
    parser.add_argument("--part", choices=["files", "servers"], help="Both by default.")
    parser.add_argument("--jobs", nargs="+", default=[], help="Only these rows; `routes` is the HTTP rows.")
    parser.add_argument("--keep", type=Path, help="Work in this new folder, and leave it for profiling.")
    options = parser.parse_args()
    os.environ.pop("LABEL_STUDIO_URL", None)
    os.environ["HEADWORD_TRAINING"] = "off"  # benchmarks.recogniser times that.
    benches = []
    with tempfile.TemporaryDirectory() as temporary, StandIn(None) as standin:
        work, standin.seen = (options.keep or Path(temporary)).absolute(), deque(maxlen=0)
        os.environ.update(standin.environment)
        if options.part != "files" and not (work / "empty").exists():
            with running("up", work / "empty", "--port", free_port(), "--backend-port", free_port()):
                pass
        for pages in options.pages:
            bench = Bench(work / str(pages), pages, options.patience, options.jobs)
            bench.folder.mkdir(parents=True)
            standin.answer = inputs.prepare(bench.folder, pages)
            if options.part != "servers":
                files.run(bench)
            if options.part != "files":
                shutil.copytree(work / "empty", bench.folder / "workspace")
                servers.run(bench)
            benches.append(bench)
    print("\n".join(table(benches)))


if __name__ == "__main__":
    main()
