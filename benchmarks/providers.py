"""`transcribe` against a loopback stand-in for the providers: under faults, against the clock, and killed.

python -m benchmarks.providers [faults] [speed] [kills] [--data DIR]
"""

import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pymupdf
from PIL import Image

from benchmarks.harness import parts_and_data
from converters.page_folder import read_folder
from dictionary.settings import Settings
from headword.jobs.transcribe import transcribe
from ml_backend.calls import pacing
from tests.providers import QUICK, columns_of, faithful, jpeg, number_in, picture, reading_of, unreliable
from tests.standin import StandIn

MODELS = ("gemini", "openai")
REPLY_SECONDS, CONCURRENCY = 2, 16


def small_scans(folder: Path, count: int) -> Path:
    folder.mkdir()
    for number in range(1, count + 1):
        (folder / f"p{number}.jpg").write_bytes(picture(number))
    return folder


def wrong_drafts(out: Path) -> int:
    pages = [page for page in read_folder(out) if page.transcript.lines]
    return sum(list(map(list, page.transcript.columns)) != columns_of(int(page.id[1:])) for page in pages)


def command(source: Path, out: Path, model: str, concurrency: int) -> list[str]:
    options = ["--out", str(out), "--model", model, "--concurrency", str(concurrency), "--json"]
    return [sys.executable, "-m", "headword", "transcribe", str(source), *options]


def faults(work: Path, data: Path) -> None:
    """One call in five fails. Waits between tries are cut to milliseconds."""
    scans = small_scans(work / "scans", 1000)
    for model in MODELS:
        with (
            StandIn(unreliable(0.2)) as server,
            patch.dict(os.environ, server.environment),
            patch.object(pacing, "STANDARD", QUICK),
        ):
            result = transcribe(scans, work / model, Settings(model=model, concurrency=CONCURRENCY))
        reasons = Counter(reason.partition(":")[0] for reason in result.failed.values())
        print(
            f"{model}: {len(result.drafted)} drafted, {wrong_drafts(work / model)} of them wrong; "
            f"{len(result.failed)} failed {dict(reasons)}; {len(result.left)} left; "
            f"{len(server.seen)} calls, {result.calls} recorded"
        )


def speed(work: Path, data: Path) -> None:
    """The whole command, start-up included, on copies of a real 300 dpi page that differ by a speck."""
    count, page = 320, Image.open(data / "scans" / "lanman" / "p140.png").convert("L")
    (work / "folder").mkdir()
    with pymupdf.open() as book:
        for number in range(count):
            page.paste(
                0, (8 * (number % 64), 8 * (number // 64), 8 * (number % 64) + 2, 8 * (number // 64) + 2)
            )
            data = jpeg(page, quality=85)
            (work / "folder" / f"p{number}.jpg").write_bytes(data)
            leaf = book.new_page(width=page.width * 72 / 300, height=page.height * 72 / 300)
            leaf.insert_image(leaf.rect, stream=io.BytesIO(data))
            leaf.draw_line((0, 0), (1, 1))  # So that the page must be rendered, not just unpacked.
        book.save(work / "book.pdf")
    ideal = count * REPLY_SECONDS / CONCURRENCY
    for source, model in (("folder", "gemini"), ("folder", "openai"), ("book.pdf", "gemini")):
        with StandIn(lambda seen: time.sleep(REPLY_SECONDS) or reading_of(1)) as server:
            before, started = os.times(), time.perf_counter()
            line = command(work / source, work / f"{source}-{model}", model, CONCURRENCY)
            subprocess.run(line, env=os.environ | server.environment, capture_output=True, check=True)
            seconds = time.perf_counter() - started
            cpu = sum(os.times()[2:4]) - sum(before[2:4])
        print(
            f"{source}, {model}: {len(server.seen)} calls in {seconds:.1f} s, {seconds / ideal:.2f} times "
            f"the ideal; {cpu:.1f} s of CPU; at most {server.most_at_once} at once"
        )


def kills(work: Path, data: Path) -> None:
    """Twenty kills, each at a random moment after the run's first call, then a run to the end."""
    scans, pick, concurrency = small_scans(work / "scans", 400), random.Random(1), 4
    line = command(scans, work / "out", "openai", concurrency)
    with StandIn(lambda seen: time.sleep(0.1) or faithful(seen)) as server:
        environment = os.environ | server.environment
        for _ in range(20):
            calls = len(server.seen)
            with subprocess.Popen(line, env=environment, stderr=subprocess.DEVNULL) as process:
                while len(server.seen) == calls and process.poll() is None:
                    time.sleep(0.01)
                time.sleep(pick.uniform(0, 0.5))
                process.kill()
        result = json.loads(subprocess.run(line, env=environment, capture_output=True, check=True).stdout)
    repeated = len(server.seen) - len(set(map(number_in, server.seen)))
    whole = sum(bool(page.stage1 and page.transcript.lines) for page in read_folder(work / "out"))
    print(
        f"{whole} of 400 pages whole, {wrong_drafts(work / 'out')} wrong, {len(result['failed'])} failed; "
        f"{repeated} calls repeated, of at most {20 * concurrency} in flight"
    )


def main() -> None:
    parts = {part.__name__: part for part in (faults, speed, kills)}
    chosen, data = parts_and_data(__doc__, parts)
    for name in chosen:
        with tempfile.TemporaryDirectory() as work:
            parts[name](Path(work), data)


if __name__ == "__main__":
    main()
