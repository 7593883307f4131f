"""How long the workspace's queries take on a book of 1,000 pages and 50,000 entries.

python -m benchmarks.large_workspace [FOLDER]

No Label Studio runs. The workspace is built in FOLDER if that has none, and is kept there.
"""

import sys
import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from dictionary.geometry import Geometry, PrintedLine
from dictionary.page import Origin, Page, Span
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword import sample
from label_configs.codec import fields, transcript
from label_configs.kinds import Kind
from ml_backend.workflow import accepting, exporting, history, repairs, replacing, second_readings, states
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafts import offer
from ml_backend.workflow.status import dictionary_status
from ml_backend.workflow.submissions import update_page
from studio import backup
from studio.store import Store
from studio.store.annotations import Provenance
from studio.store.tasks import RULES_PAGE, Purpose
from studio.workspace import Workspace

NAME, PAGES, ENTRIES_PER_PAGE = "Large", 1000, 50
PAGES_PER_SECOND_READING = 10
STEM = "qqq"
"""Starts each headword of a model page. Every copy of the page gets three other letters."""


def model_page(page_id: str) -> Page:
    lines, spans, at = [], [], 0
    for number, letters in zip(range(ENTRIES_PER_PAGE), product("aeiouŋ", "bdkmnprst"), strict=False):
        word = STEM + "".join(letters)
        parts = {
            "lx": word,
            "ps": "n.",
            "ge": "water of the lower river",
            "xv": f"{word} ta miro",
            "xe": "it flows by",
        }
        for marker, text in parts.items():
            spans.append(Span(at, at + len(text), marker, f"{marker}{number}"))
            at += len(text) + 1
        lines += [f"<b>{word}</b> <i>n.</i> {parts['ge']}", f"<i>{parts['xv']}</i> {parts['xe']}"]
    boxes = tuple(PrintedLine(50, 12 * row, 600, 12 * row + 10, row % 2) for row in range(len(lines)))
    text = Transcript.of(["\n".join(lines)])
    return Page(
        page_id, text, spans=tuple(spans), geometry=Geometry(1000, 1400, boxes), stage1=Origin("local")
    )


def add_finished(store: Store, page: Page, *, read_twice: bool) -> None:
    def submit(kind: Kind, result: list, author: str) -> None:
        task = store.tasks.newest(kind, page.id)
        store.submit(task, {"result": result, "lead_time": 300}, Provenance.SUBMITTED, author)
        update_page(store, page.id)

    store.pages.add(Scan(page.id, (sample.FOLDER / "pages" / "page-0001.png").read_bytes()), page.id)
    store.pages.set_readings(page.id, [reading := replace(page, spans=None)])
    offer(store, store.tasks.add(Kind.TRANSCRIPT, page.id, Purpose.NEW), reading)
    if read_twice:
        misread = Transcript.of(["\n".join(page.transcript.lines).replace("miro", "mino", 1)])
        submit(Kind.TRANSCRIPT, transcript.encode(Page(page.id, misread)), "Ben")
        store.tasks.add(Kind.TRANSCRIPT, page.id, Purpose.SECOND_READING)
        store.questions.add(page.id, Kind.TRANSCRIPT, "Is this right?", "Ben", 1, "")
    submit(Kind.TRANSCRIPT, transcript.encode(page), "Ana")
    offer(store, store.tasks.newest(Kind.FIELDS, page.id), page)
    submit(Kind.FIELDS, fields.encode(page), "Ana")


def copy_page(store: Store, model: str, page_id: str, stem: str) -> None:
    """Copying rows is a hundred times quicker than submitting."""
    query = store.database.query
    for table, key, serial in (
        ("pages", "id", "serial"),
        ("tasks", "page", ""),
        ("annotations", "page", "id"),
        ("questions", "page", "id"),
    ):
        for row in query(f"SELECT * FROM {table} WHERE {key} = ?", model):
            values = [
                None
                if name == serial
                else value.replace(model, page_id).replace(STEM, stem)
                if isinstance(value, str)
                else value
                for name, value in dict(row).items()
            ]
            query(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", *values)
    (store.pages.images / f"{page_id}.png").hardlink_to(store.pages.image(model))


def build(folder: Path) -> Book:
    """A finished book, of which every tenth page has a question and a second reading that disagrees."""
    workspace = Workspace(folder)
    if NAME not in workspace.names():
        workspace.save_settings(NAME, Settings())
        store, models = Store(workspace, NAME), ("page-0001", "page-0002")
        with store.transaction():
            store.create("")
            store.tasks.add(Kind.RULES, RULES_PAGE, Purpose.NEW)
            for model in models:
                add_finished(store, model_page(model), read_twice=model == models[1])
            for number, stem in zip(range(3, PAGES + 1), product(ascii_lowercase, repeat=3), strict=False):
                copy_page(
                    store, models[number % PAGES_PER_SECOND_READING == 2], f"page-{number:04}", "".join(stem)
                )
            for project, kind in enumerate(Kind, 1):
                store.projects.add(kind, project, "")
            store.database.query("UPDATE tasks SET remote = rowid, delivery = 'sent'")
            store.database.query("UPDATE annotations SET remote = id, delivery = 'sent'")
    return Book(workspace, NAME)


def measure(book: Book, scratch: Path) -> None:
    store, rule = book.store, replacing.rule_for("ŋb", "ŋp", whole_word=False)
    second_readings.disputed_pages(store)  # as the backend does after each submission
    queries = {
        "page states": lambda: states.page_rows(book),
        "status": lambda: dictionary_status(book),
        "next task": lambda: states.next_task(book, 1, "Ana"),
        "losses": lambda: repairs.losses(store),
        "sound pages": lambda: accepting.sound_pages(store),
        "questions": store.questions.all,
        "disputed pages": lambda: second_readings.disputed_pages(store),
        "two readings": lambda: second_readings.compare(store, "page-0502"),
        "history": lambda: history.versions(store, "page-0502"),
        "replace, preview": lambda: replacing.preview(store, rule),
        "backup": lambda: backup.back_up(book.workspace, scratch / "backup.zip"),
        "export": lambda: exporting.export(book, scratch / "out"),
        "export, with a deposit": lambda: exporting.export(book, scratch / "more", formats=["deposit"]),
    }
    for name, query in queries.items():
        started = time.process_time()
        query()
        print(f"{name}: {time.process_time() - started:.3f} CPU s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        measure(build(Path(sys.argv[1] if sys.argv[1:] else Path(temporary, "workspace"))), Path(temporary))
