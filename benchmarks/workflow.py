"""A book under way in a real Label Studio: its first draft, being killed, and learning from a correction.

python -m benchmarks.workflow [importing] [kills] [learning]

A loopback stand-in gives the model's replies.
"""

import json
import os
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.books import scanned_book
from benchmarks.harness import QUIET, parts_and_data, watched
from benchmarks.interfaces.routes import calling
from converters.page_folder import read_folder
from dictionary.settings import Settings
from headword import sample
from studio.connecting import connect
from studio.workspace import Workspace
from tests.label_studio import Desk, eventually, free_port, running, start
from tests.providers import number_in
from tests.standin import StandIn, transcript_json

GOLD = read_folder(sample.FOLDER / "gold")
LINES = [line for page in GOLD for line in page.transcript.lines[1:-1]]
COLUMNS = LINES[: len(LINES) // 2], LINES[len(LINES) // 2 :]
STAND_IN = ["--model", "openai", "--fields-model", "local"]


def first_draft(desk: Desk) -> bool:
    return desk.name in Workspace(desk.workspace).names() and any(
        task.sent_version for task in desk.store.tasks.all("transcript")
    )


def importing(work: Path, desk_of, server: StandIn) -> None:
    """The first half minute of 1,000 pages. The stand-in takes half a second a page."""
    server.answer = lambda seen: time.sleep(0.5) or transcript_json(*COLUMNS)
    source = scanned_book(work / "long.pdf", 1000)
    for name, options in (("stand-in", STAND_IN), ("local", [])):
        desk, started = desk_of(name), time.perf_counter()
        process = start("import", source, "--name", name, *options, **QUIET)
        eventually(lambda: first_draft(desk))  # noqa: B023
        first = time.perf_counter() - started
        with calling(desk) as percentiles:
            cost = watched(process, lambda: time.perf_counter() - started > 30)  # noqa: B023
        process.kill()
        process.wait()
        routes = {route: round(1000 * seconds) for route, seconds in percentiles.items()}
        print(f"{name}: first draft at {first:.1f} s; peak {cost.megabytes:.0f} MB; p95 in ms {routes}")
        Workspace(desk.workspace).save_settings(
            name, Settings(model="openai", max_cost=0)
        )  # so that it rests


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


def learning(work: Path, desk_of, server: StandIn) -> None:
    """How long an annotator waits: for the fields task, and for a lesson."""
    misread = [[line.replace("the", "tlie") for line in column] for column in COLUMNS]
    server.answer = lambda seen: transcript_json(*misread)
    desk = desk_of("learning")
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


def main() -> None:
    parts = {part.__name__: part for part in (learning, kills, importing)}
    chosen, _ = parts_and_data(__doc__, parts)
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
