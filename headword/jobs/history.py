"""The versions of a page."""

from pathlib import Path

from headword.jobs import DEFAULT_AUTHOR
from ml_backend.workflow import history as workflow
from ml_backend.workflow.book import Book
from ml_backend.workflow.history import PageVersion
from ml_backend.workflow.sync import current_book
from studio.workspace import Workspace


def history(workspace: str | Path, name: str, page: str, *, offline: bool = False) -> list[PageVersion]:
    """Every version of a page's transcript and fields, oldest first, with the overwritten and deleted."""
    book = current_book(workspace, name, offline=offline)
    return workflow.versions(book.store, book.select_one(page))


def restore_version(
    workspace: str | Path, name: str, page: str, number: int, *, author: str = DEFAULT_AUTHOR
) -> PageVersion:
    """Makes a version count, by submitting a copy, which it returns. That also settles a disagreement."""
    book = Book(Workspace(workspace), name)
    return workflow.restore_version(book, book.select_one(page), number, author)
