"""The screens in Chromium at 1366x768: correcting whole pages, finding the printed line, and opening.

python -m benchmarks.annotating [correcting] [opening] [colours] [--data DIR]

A script plays the annotator against a real Label Studio. The right-to-left page needs Tesseract's Hebrew.
"""

import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lxml import etree

from benchmarks.annotator import colours
from benchmarks.annotator.books import Book, books
from benchmarks.annotator.correcting import Labeller, arrow_through, read_through, retype
from benchmarks.annotator.reading import Reader
from benchmarks.harness import parts_and_data
from converters.page_folder import read_folder
from dictionary.book import join
from dictionary.page import Page, Span
from dictionary.placing import place
from label_configs.codec import fields
from studio.client import connect
from studio.workspace import Workspace
from tests import browser
from tests.label_studio import Desk, eventually, free_port, running, start

DENSEST = "scans/macdonell/p120.jpg"


@dataclass
class Studio:
    workspace: Workspace
    annotator: browser.Annotator

    def run(self, *command) -> None:
        process = start(*command, "--workspace", self.workspace.path, stdout=subprocess.DEVNULL)
        assert process.wait() in (0, 1), command

    def imported(self, name: str, scan: Path, *options) -> Desk:
        self.run("import", scan, "--name", name, *options)
        return Desk(connect(self.workspace), self.workspace.path, name)

    def show(self, desk: Desk, kind: str) -> None:
        self.annotator.open(desk.project(kind), eventually(lambda: desk.task(kind, None))["id"])


def correct_transcript(studio: Studio, desk: Desk, book: Book) -> None:
    annotator, page = studio.annotator, Page(book.scan.stem, book.transcript)
    studio.show(desk, "transcript")
    wrong = retype(reader := Reader(annotator, book), page)
    annotator.submit()
    print(f"{book.name}, transcript, {wrong} lines retyped: {reader}")
    studio.show(desk, "transcript")
    arrow_through(reader := Reader(annotator, book))
    print(f"{book.name}, transcript, with the Down key: {reader}")
    _without_script(studio, desk, "transcript", book)


def correct_fields(studio: Studio, desk: Desk, book: Book, out: Path) -> None:
    annotator, page = studio.annotator, place(Page(book.scan.stem, book.transcript), book.entries)
    studio.show(desk, "fields")
    config = etree.fromstring(desk.client.get(f"/api/projects/{desk.project('fields')}/")["label_config"])
    hotkeys = {label.get("value"): label.get("hotkey") for label in config.iter("Label")}
    labeller = Labeller(Reader(annotator, book), page, hotkeys)
    labeller.run()
    shown = labeller.shown()
    annotator.submit()
    print(f"{book.name}, fields, {labeller.changes} labels changed: {labeller.reader}")
    _without_script(studio, desk, "fields", book)

    studio.run("export", book.name, "--out", out)
    [exported] = read_folder(out)
    spans = [(span.start, span.end, span.marker) for span in exported.spans]
    on_screen = tuple(sorted(Span(*span, f"s{number}") for number, span in enumerate(shown)))
    [expected] = join([replace(page, spans=on_screen)])
    print(
        f"{book.name}, exported: text exact {exported.transcript.columns == book.transcript.columns}, "
        f"{len(labeller.bare(spans))} fields exact {labeller.bare(spans) == labeller.bare(labeller.wanted)}, "
        f"MDF exact {_values(exported) == _values(expected)}"
    )


def _values(page: Page) -> list[tuple[str, str]]:
    """Without a last full stop, which the book's parse rules may keep as an abbreviation's."""
    return [(field.marker, field.value.rstrip(".")) for entry in page.entries for field in entry.fields]


def _without_script(studio: Studio, desk: Desk, kind: str, book: Book) -> None:
    with studio.annotator.without_script():
        studio.show(desk, kind)
        read_through(reader := Reader(studio.annotator, book))
    print(f"{book.name}, {kind}, without the script: {reader}")


def opening(studio: Studio, scan: Path) -> None:
    """The densest page with its own draft, and then with a span on each of its first 600 and 1,000 words."""
    desk = studio.imported("Densest", scan)
    task = desk.task("transcript", None)
    _time(studio, desk, "transcript", f"{len(desk.draft('transcript', None).transcript.body)} lines")
    desk.annotate(task, desk.result(task))
    task, draft = eventually(lambda: desk.task("fields", None)), desk.draft("fields", None)
    _time(studio, desk, "fields", f"{len(draft.spans)} spans")
    words = [word.span() for word in re.finditer(r"\S+", draft.transcript.text)]
    for count in (600, 1000):
        spans = tuple(Span(*word, ("lx", "ps", "ge")[n % 3], f"s{n}") for n, word in enumerate(words[:count]))
        result = fields.encode(replace(draft, spans=spans))
        desk.client.send("PATCH", f"/api/predictions/{task['predictions'][0]['id']}/", {"result": result})
        _time(studio, desk, "fields", f"{len(spans)} spans", times=1)
        assert studio.annotator.page.locator(".hw-text [data-label]").count() == len(spans)


def _time(studio: Studio, desk: Desk, kind: str, size: str, times: int = 5) -> None:
    """From following a link until the text, its spans and the enlarged scan show, and the browser is idle."""
    annotator, task, seconds = studio.annotator, desk.task(kind, None), []
    for _ in range(times):
        annotator.page.goto("about:blank")
        started = time.perf_counter()
        annotator.open(desk.project(kind), task["id"])
        annotator.wait_for_scan()
        seconds.append(time.perf_counter() - started)
    print(f"Ready, {kind}, {size}: {statistics.median(seconds):.1f} s, at worst {max(seconds):.1f}")


@contextmanager
def signed_in(space: Workspace) -> Iterator[Studio]:
    with browser.chromium() as chromium:
        login = space.secrets.email, space.secrets.password
        yield Studio(space, browser.Annotator(chromium, connect(space).url, *login))


def correcting(space: Workspace, book: Book) -> None:
    with signed_in(space) as studio:
        desk = studio.imported(book.name, book.scan, *book.options)
        correct_transcript(studio, desk, book)
        correct_fields(studio, desk, book, space.path.with_name(book.name))


def main() -> None:
    parts, data = parts_and_data(__doc__, ["correcting", "opening", "colours"])
    if "colours" in parts:
        colours.report()
    if parts == ["colours"]:
        return
    # Counts do not depend on the clock, so two pages are corrected at once. Opening is timed alone.
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        work = Path(folder)
        with running("up", work / "workspace", "--port", free_port(), "--backend-port", free_port()):
            space = Workspace(work / "workspace")
            list(pool.map(partial(correcting, space), books(work, data) if "correcting" in parts else ()))
            with signed_in(space) as studio:
                if "opening" in parts and (data / DENSEST).exists():
                    opening(studio, data / DENSEST)


if __name__ == "__main__":
    main()
