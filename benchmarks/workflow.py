"""A long book in a real Label Studio: importing, answering meanwhile, being killed, exporting, opening.

python -m benchmarks.workflow [importing] [kills] [exporting] [annotating]

Pages are the sample's three, stacked into one dense page. A loopback stand-in gives the model's replies.
"""

import argparse
import io
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import httpx
import psutil
import pymupdf
from PIL import Image

from converters.page_folder import read_folder, write_page
from dictionary.page import Page
from dictionary.transcript import Transcript
from headword import sample
from studio.client import connect
from studio.workspace import Workspace
from tests import browser
from tests.label_studio import Desk, eventually, free_port, running, start
from tests.providers import jpeg, number_in
from tests.standin import StandIn, transcript_json

GOLD = read_folder(sample.FOLDER / "gold")
LINES = [line for page in GOLD for line in page.transcript.lines[1:-1]]
COLUMNS = LINES[: len(LINES) // 2], LINES[len(LINES) // 2 :]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
STAND_IN = ["--model", "openai", "--fields-model", "local"]


def scanned_book(path: Path, count: int) -> Path:
    """A PDF with a different JPEG on each page."""
    parts = [Image.open(file).convert("L") for file in sorted((sample.FOLDER / "pages").iterdir())]
    width, height = parts[0].size
    sheet = Image.new("L", (width, 3 * height))
    for index, part in enumerate(parts):
        sheet.paste(part, (0, index * height))
    data = jpeg(sheet, quality=85, comment="<page 0000>")
    with pymupdf.open() as book:
        for number in range(1, count + 1):
            leaf = book.new_page(width=width * 72 / 300, height=3 * height * 72 / 300)
            leaf.insert_image(
                leaf.rect, stream=io.BytesIO(data.replace(b"<page 0000>", b"<page %04d>" % number))
            )
        book.save(path)
    return path


def finished(process: subprocess.Popen, until=lambda: False) -> float:
    """Waits for a process, or ends it once `until` holds, and gives its peak memory in MB."""
    peak, watched = 0, psutil.Process(process.pid)
    while process.poll() is None and not until():
        with suppress(psutil.Error):
            peak = max(peak, watched.memory_info().rss)
        time.sleep(0.05)
    process.kill()
    process.wait()
    return peak / 2**20


def timed(*command) -> tuple[float, float]:
    started = time.perf_counter()
    peak = finished(start(*command, **QUIET))
    return time.perf_counter() - started, peak


def first_draft(desk: Desk) -> bool:
    return desk.name in Workspace(desk.workspace).names() and any(
        task.sent_version for task in desk.store.tasks.all("transcript")
    )


def latencies(desk: Desk, seconds: float) -> dict[str, float]:
    """The 95th percentile of each route in ms, for eight clients that each ask ten times a second."""
    space, project = Workspace(desk.workspace), desk.project("transcript")
    bodies = {
        "/predict": {"project": f"{project}.1", "tasks": [{"data": {"page": "page-0001", "round": 1}}]},
        "/health": None,
        "/setup": {"project": f"{project}.1"},
        "/webhook": {"action": "ANNOTATION_CREATED", "project": {"id": project}, "task": {"id": 1}},
    }
    times: dict[str, list[float]] = {route: [] for route in bodies}
    deadline = time.monotonic() + seconds

    def ask(_):
        with httpx.Client(auth=("headword", space.secrets.backend), trust_env=False) as http:
            url = space.recall("backend_url")
            while time.monotonic() < deadline:
                for route, body in bodies.items():
                    started = time.perf_counter()
                    http.request("POST" if body else "GET", url + route, json=body).raise_for_status()
                    times[route].append(time.perf_counter() - started)
                    time.sleep(0.1)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(ask, range(8)))
    return {route: round(1000 * statistics.quantiles(taken, n=20)[-1]) for route, taken in times.items()}


def importing(work: Path, desk_of, server: StandIn) -> None:
    """`local` is stopped after a minute; the stand-in takes half a second a page."""
    server.answer = lambda seen: time.sleep(0.5) or transcript_json(*COLUMNS)
    for name, count, options in (("100", 100, STAND_IN), ("1000", 1000, STAND_IN), ("local", 1000, [])):
        source, desk = scanned_book(work / f"{name}.pdf", count), desk_of(f"import {name}")
        started = time.perf_counter()
        process = start("import", source, "--name", desk.name, *options, **QUIET)
        with ThreadPoolExecutor(1) as pool:
            limit = 3600 if options else 60
            peak = pool.submit(finished, process, lambda: time.perf_counter() - started > limit)  # noqa: B023
            eventually(lambda: first_draft(desk))  # noqa: B023
            first = time.perf_counter() - started
            routes = latencies(desk, 20) if count > 100 else ""
        print(
            f"{desk.name}: first draft at {first:.1f} s; ended at {time.perf_counter() - started:.0f} s; "
            f"peak {peak.result():.0f} MB; {routes}"
        )


def kills(work: Path, desk_of, server: StandIn) -> None:
    """`import` and `sync` are killed 20 times at random, while someone keeps correcting."""
    server.answer = lambda seen: time.sleep(0.3) or transcript_json(*COLUMNS)
    server.seen.clear()
    space, chance, count, concurrency = work / "killed", random.Random(1), 200, 4
    desk = Desk(desk_of("").client, space, "killed")
    remote = os.environ | {"LABEL_STUDIO_URL": desk.client.url, "LABEL_STUDIO_API_KEY": desk.client.key}
    options = ["--name", desk.name, *STAND_IN, "--concurrency", concurrency]
    commands = [["import", scanned_book(work / "kills.pdf", count), *options], ["sync", desk.name]]
    corrected: list[str] = []
    for kill in range(20):
        process = start(*commands[kill >= 14], "--workspace", space, env=remote, **QUIET)
        time.sleep(chance.uniform(0.5, 5))
        process.kill()
        process.wait()
        if first_draft(desk):
            page = f"page-{len(corrected) + 1:04}"
            with suppress(TypeError, ValueError):  # the page has no task or draft yet
                desk.correct(page, "river mouth", f"river mouth of {page}")
                corrected.append(page)
    for command in (*commands, ["export", desk.name, "--out", work / "kept"]):
        start(*command, "--workspace", space, env=remote, **QUIET).wait()
    tasks = desk.tasks("transcript") + desk.tasks("fields") + desk.tasks("rules")
    kept = sum(
        f"of {page}" in (work / "kept" / f"{page}.txt").read_text(encoding="utf-8") for page in corrected
    )
    print(
        f"{len(tasks)} tasks of {count + len(corrected) + 1} expected; predictions per task: "
        f"{dict(Counter(len(task['predictions']) for task in tasks))}; "
        f"{kept} of {len(corrected)} corrections kept; "
        f"{len(server.seen) - len(set(map(number_in, server.seen)))} calls repeated"
    )


def corrected_book(work: Path, desk: Desk, count: int) -> None:
    entries = tuple(entry for page in GOLD for entry in page.entries)
    page = Page("", Transcript.of(["\n".join(column) for column in COLUMNS]), entries=entries)
    for number in range(1, count + 1):
        write_page(work / desk.name, replace(page, id=f"page-{number:04}"))
    source = scanned_book(work / f"{desk.name}.pdf", count)
    seconds, _ = timed("import", source, "--name", desk.name, "--corrected", work / desk.name)
    print(f"{count} corrected pages of {len(entries)} entries imported in {seconds:.0f} s")


def exporting(work: Path, desk_of, server: StandIn) -> None:
    for count in (100, 1000):
        desk = desk_of(f"export {count}")
        corrected_book(work, desk, count)
        time.sleep(10)
        for command in (["export", desk.name, "--out", work / f"out{count}"], ["status", desk.name]):
            print("  {}: {:.1f} s, peak {:.0f} MB".format(command[0], *timed(*command)))
        assert len(list((work / f"out{count}").glob("page-*.mdf"))) == count


def annotating(work: Path, desk_of, server: StandIn) -> None:
    """How long an annotator waits: for each screen, for the fields task, and for a lesson."""
    misread = [[line.replace("the", "tlie") for line in column] for column in COLUMNS]
    server.answer = lambda seen: transcript_json(*misread)
    desk = desk_of("annotating")
    start("import", scanned_book(work / "short.pdf", 100), "--name", desk.name, *STAND_IN, **QUIET).wait()
    store = desk.store

    def wait_for(what: str, condition) -> None:
        started = time.perf_counter()
        eventually(condition)
        print(f"{what}: {time.perf_counter() - started:.1f} s")

    def sent(kind: str, page: str) -> bool:
        task = store.tasks.newest(kind, page)
        return bool(task and task.sent_version == task.version > 0)

    desk.correct("page-0001", "tlie", "the")
    wait_for("From Submit to the fields task", lambda: sent("fields", "page-0001"))
    desk.correct("page-0002", "tlie", "the")
    third = store.tasks.newest("transcript", "page-0003")
    wait_for(
        "From the second correction to the next page's draft",
        lambda: (
            "tlie" not in json.dumps(store.tasks.drafted_page(third).transcript.lines)
            and sent("transcript", "page-0003")
        ),
    )
    secrets = Workspace(desk.workspace).secrets
    with browser.chromium() as chromium:
        annotator = browser.Annotator(chromium, desk.client.url, secrets.email, secrets.password)
        for kind in ("transcript", "transcript", "fields"):  # the first loads Label Studio's own scripts
            task, started = desk.task(kind, "page-0002"), time.perf_counter()
            annotator.open(desk.project(kind), task["id"])
            annotator.page.evaluate("new Promise(requestIdleCallback)")
            print(
                f"The {kind} screen, {len(desk.result(task))} results: {time.perf_counter() - started:.1f} s"
            )


def main() -> None:
    parts = {part.__name__: part for part in (annotating, kills, importing, exporting)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    chosen = parser.parse_args().parts
    with tempfile.TemporaryDirectory() as folder, StandIn(None) as server:
        work = Path(folder)
        os.environ.pop("LABEL_STUDIO_URL", None)
        os.environ.update(server.environment, HEADWORD_WORKSPACE=str(work / "workspace"))
        with running("up", work / "workspace", "--port", free_port(), "--backend-port", free_port()):
            client = connect(Workspace(work / "workspace"))
            for name in chosen:
                parts[name](work, lambda name: Desk(client, work / "workspace", name), server)


if __name__ == "__main__":
    main()
