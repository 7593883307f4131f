"""How fast scoring is: `python -m benchmarks.scoring [--peers PYTHON]`.

PYTHON is the interpreter of an environment that has dinglehopper and jiwer.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil

from benchmarks.harness import cpu_seconds
from headword.jobs.score import score_mdf, score_transcript
from tests.evaluation.samples import vectors

SCORERS: dict[int, Callable[..., Any]] = {1: score_transcript, 2: score_mdf}
Pair = tuple[str, str]

# Each peer gets the pages without tags, and gives character and word error rates.
PEERS = """
import json, re, sys, time
import dinglehopper, jiwer

def lines_joined(text):
    return " ".join(text.split())

def with_dinglehopper(gold, pred):
    dinglehopper.word_error_rate(gold, pred)
    return dinglehopper.character_error_rate(gold, pred)

def with_jiwer(gold, pred):
    jiwer.wer(lines_joined(gold), lines_joined(pred))
    return jiwer.cer(lines_joined(gold), lines_joined(pred))

pages = [[re.sub("</?[bi]>", "", text) for text in page] for page in json.load(sys.stdin)]
found = {}
for name, score in ("dinglehopper", with_dinglehopper), ("jiwer", with_jiwer):
    score("warm up", "warmed up")
    started = time.process_time()
    rates = [score(*page) for page in pages]
    found[name] = time.process_time() - started, rates
print(json.dumps(found))
"""


def pairs(found: Sequence[dict[str, Any]]) -> list[Pair]:
    return [(vector["gold"], vector["pred"]) for vector in found]


def full_pages(stage: int) -> list[dict[str, Any]]:
    return [vector for vector in vectors(stage) if "script" in vector]


def cpu(stage: int, pages: Sequence[Pair], *, paper: bool, repeats: int = 3) -> float:
    """The median of the repeats, with every diagnosis and the JSON form included."""

    def score_all() -> None:
        for page in pages:
            SCORERS[stage](*page, paper=paper).to_json()

    return sorted(cpu_seconds(score_all) for _ in range(repeats))[repeats // 2]


def against_published() -> None:
    for stage in SCORERS:
        published = sum(vector["reference_cpu_s"] for vector in vectors(stage))
        paper, default = (cpu(stage, pairs(vectors(stage)), paper=mode) for mode in (True, False))
        print(
            f"Stage {stage} vectors: paper {paper:.3f} s, 1/{published / paper:.0f} of the "
            f"published {published:.1f} s; default {default:.3f} s, {default / paper:.2f} times paper"
        )


def hard_pages() -> None:
    for stage in SCORERS:
        pages = full_pages(stage)
        tenfold = [
            ("\n".join(one["gold"] for one in ten), "\n".join(one["pred"] for one in ten))
            for fault in {page["fault"] for page in pages}
            for ten in [sorted(pages, key=lambda page, fault=fault: page["fault"] != fault)[:10]]
        ]
        runaway = [
            (gold, "\n".join(lines[:20] + lines[20:21] * 5000))
            for gold, _ in pairs(pages[::4])
            for lines in [[line for line in gold.splitlines() if line]]
        ]
        for name, found in (("ten pages as one", tenfold), ("one line 5,000 times", runaway)):
            worst = [
                max(cpu(stage, [page], paper=mode, repeats=1) for page in found) for mode in (True, False)
            ]
            print(f"Stage {stage}, {name}, slowest: paper {worst[0]:.2f} s, default {worst[1]:.2f} s")


def command(count: int) -> None:
    """The whole command with start-up, on folders of both stages."""
    for stages in ({1: "txt"}, {2: "mdf"}, {1: "txt", 2: "mdf"}):
        with tempfile.TemporaryDirectory() as name:
            sides = [Path(name, side) for side in ("gold", "pred")]
            for side in sides:
                side.mkdir()
                for stage, suffix in stages.items():
                    for number, page in enumerate(islice(cycle(full_pages(stage)), count)):
                        (side / f"p{number}.{suffix}").write_text(page[side.name], encoding="utf-8")
            print(f"headword score, {count:,} × {' and '.join(stages.values())}: {watched(sides)}")


def watched(sides: list[Path]) -> str:
    """Time and memory, worker processes included."""
    started, memory = time.perf_counter(), 0
    used: dict[int, float] = {}
    arguments = [sys.executable, "-m", "headword", "score", *sides, "--json"]
    with psutil.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()]
                memory = max(memory, sum(one.memory_info().rss for one in family))
                used |= {one.pid: sum(one.cpu_times()[:2]) for one in family}
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit("headword score failed")
    return (
        f"{time.perf_counter() - started:.1f} s, {sum(used.values()):.1f} s of CPU, {memory / 2**20:.0f} MB"
    )


def against_peers(python: str) -> None:
    found = [page for page in full_pages(1) if page["pred"].strip()]
    reply = subprocess.run(
        [python, "-c", PEERS], input=json.dumps(pairs(found)).encode(), stdout=subprocess.PIPE, check=True
    )
    ours = cpu(1, pairs(found), paper=False)
    tools = {"headword": (ours, [score_transcript(*page).gcer for page in pairs(found)])} | json.loads(
        reply.stdout
    )
    for name, (seconds, rates) in tools.items():
        reordered = [
            rate for rate, page in zip(rates, found, strict=True) if page["fault"] == "columns_interleaved"
        ]
        print(
            f"{name}, {len(found)} pages: {seconds:.2f} s, {seconds / ours:.2f} times ours; "
            f"character error where the columns are interleaved {sum(reordered) / len(reordered):.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON")
    arguments = parser.parse_args()
    against_published()
    hard_pages()
    command(1)
    command(1000)
    if arguments.peers:
        against_peers(arguments.peers)


if __name__ == "__main__":
    main()
