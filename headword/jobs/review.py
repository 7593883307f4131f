"""Second readings, and where readers disagree."""

from pathlib import Path

from label_configs.kinds import Kind
from ml_backend.workflow import second_readings
from ml_backend.workflow.book import Book
from ml_backend.workflow.second_readings import Disagreement, TwoReadings
from ml_backend.workflow.sync import current_book
from studio.workspace import Workspace


def request_second_reading(
    workspace: str | Path, name: str, pages: str, *, fields: bool = False
) -> list[str]:
    """Gives each corrected page among `pages` a task that starts from its correction, and names those."""
    book = Book(Workspace(workspace), name)
    return second_readings.request(book, book.select(pages), Kind.FIELDS if fields else Kind.TRANSCRIPT)


def disagreements(workspace: str | Path, name: str, *, offline: bool = False) -> list[Disagreement]:
    """Where a page's other submissions differ from the one that counts."""
    return second_readings.disagreements(current_book(workspace, name, offline=offline).store)


def two_readings(workspace: str | Path, name: str, page: str, *, offline: bool = False) -> list[TwoReadings]:
    """The version of a page that counts, beside each that differs from it. `restore_version` chooses one."""
    book = current_book(workspace, name, offline=offline)
    return second_readings.compare(book.store, book.select_one(page))
