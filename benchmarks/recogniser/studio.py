"""Submits Apte's first three pages in real Label Studio, and waits for the fourth page's draft to improve.

python -m benchmarks.recogniser.studio [--data DIR] [--database FILE]

The backend's routes are timed before the submissions and while it trains and reads again.
"""

import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.harness import parser_with_data
from benchmarks.interfaces.routes import calling
from converters.text_files import read_text
from dictionary.page import Page
from dictionary.transcript import Transcript
from label_configs.kinds import Kind
from ml_backend.ocr.book.errors import count_errors
from studio.client import Client
from studio.workspace import Workspace
from tests.label_studio import Desk, eventually, free_port, running, start

PAGES = ("p120", "p121", "p122", "p123")
QUIET_SECONDS, PATIENCE = 20, 1800


def measure(book: Path, work: Path) -> None:
    port = free_port()
    with running("up", work, "--port", port, "--backend-port", free_port()):
        start("import", book / "scans", "--name", "Apte", "--pages", "1-4", "--workspace", work).wait()
        client = Client(f"http://127.0.0.1:{port}", Workspace(work).secrets.token, local=True)
        desk, golds = Desk(client, work, "Apte"), [read_text(book / f"gold/{page}.txt") for page in PAGES]
        store = desk.store

        def error() -> float:
            task = store.tasks.newest(Kind.TRANSCRIPT, PAGES[-1])
            draft = task and not task.has_unsent_draft and store.tasks.drafted_page(task)
            return count_errors(draft.transcript.body, golds[-1].splitlines()).rate if draft else 1.0

        with calling(desk) as quiet:
            time.sleep(QUIET_SECONDS)
        before, started = error(), time.monotonic()
        with calling(desk) as busy:
            for page, gold in zip(PAGES[:-1], golds, strict=False):
                desk.submit(desk.task("transcript", page), Page(page, Transcript.of([gold.strip()])))
            eventually(lambda: error() < before / 4, PATIENCE)
        shown = count_errors(desk.draft("transcript", PAGES[-1]).transcript.body, golds[-1].splitlines()).rate
        print(
            f"The fourth draft went from {before:.1%} to {shown:.1%} in {time.monotonic() - started:.0f} s."
        )
        for route, seconds in busy.items():
            print(f"{route}: {1000 * quiet[route]:.0f} ms at rest, {1000 * seconds:.0f} ms while it learns")


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--database", type=Path, help="A migrated, empty one saves the first start's minute.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if arguments.database:
            (folder := Workspace(Path(temporary)).server_folder).mkdir(parents=True)
            shutil.copy(arguments.database, folder / "label_studio.sqlite3")
        measure(arguments.data / "books/apte", Path(temporary))


if __name__ == "__main__":
    main()
