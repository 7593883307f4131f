"""How long each view of the home page takes on a book of 1,000 pages and 50,000 entries.

python -m benchmarks.home [FOLDER]

The book is made in FOLDER, and is used again if it is there. Requests go to the backend itself, with no
Label Studio. Each time is also given as a ratio to the limit of half a second.
"""

import sys
import tempfile
import time
from pathlib import Path

import pytest

from benchmarks.books import scanned_book
from benchmarks.large_workspace import NAME, PAGES, build
from ml_backend.workflow import second_readings
from tests.home import Home

LIMIT = 0.5
BOOK = f"/headword/dictionaries/{NAME}"
PAGE = f"{BOOK}/pages/page-0502"
VIEWS = [
    *(f"/headword/{path}" for path in ("", "team", "backups", "import")),
    *(f"{BOOK}/{path}" for path in ("", "next", "pages", "accept", "questions", "readings")),
    *(f"{BOOK}/{path}" for path in ("export", "settings", "repairs", "remove?pages=1-900")),
    *(PAGE + path for path in ("", "/versions/1", "/readings", "/scan", "/lines/9")),
    *(
        f"{BOOK}/proofreading/{path}"
        for path in ("headwords", "headwords?find=ŋa", "parts-of-speech?text=n.")
    ),
    *(f"{BOOK}/proofreading/{path}" for path in ("abbreviations", "abbreviations?text=n.", "letters")),
    *(
        f"{BOOK}/proofreading/{path}"
        for path in ("letters?text=a", "findings", "replace?old=ŋb&new=ŋp", "lessons")
    ),
]


def timed(home: Home, path: str) -> tuple[float, float, bool]:
    """Seconds, the request's own CPU seconds, and whether the view said that it is going through the book."""
    started, used = time.perf_counter(), time.thread_time()
    reply = home.ask("GET", path)
    assert reply.status_code in (200, 303), (path, reply.status_code)
    return time.perf_counter() - started, time.thread_time() - used, b"Going through the book" in reply.data


def report(name: str, seconds: float, cpu: float, remark: str = "") -> None:
    print(f"{name:52} {seconds:7.3f} {cpu:7.3f} {seconds / LIMIT:8.2f}  {remark}", flush=True)


def measure(home: Home, scratch: Path) -> None:
    """Each view's first request, which is its slowest."""
    second_readings.disputed_pages(home.book(NAME).store)  # as the backend does after each submission
    with scanned_book(scratch / "book.pdf", PAGES).open("rb") as file:
        form = home.ask("POST", "/headword/uploads", data={"files": (file, "book.pdf")}).headers["Location"]
    print(f"{'view':52} seconds   CPU s  / limit")
    for path in [*VIEWS, form, f"{form}/pages/500"]:
        started, (*times, is_waiting) = time.process_time(), timed(home, path)
        report(path.removeprefix(BOOK), *times)
        if is_waiting:
            report("  the progress view meanwhile", *timed(home, f"{BOOK}/")[:2])
            while (again := timed(home, path))[2]:
                time.sleep(2)
            report("  with its rows", *again[:2], f"after {time.process_time() - started:.1f} CPU s")
    home.ask("POST", f"{form}/discard")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, pytest.MonkeyPatch.context() as patch:
        folder = Path(sys.argv[1] if sys.argv[1:] else Path(temporary, "workspace"))
        build(folder)
        measure(Home(folder, patch), Path(temporary))
