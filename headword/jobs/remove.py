"""Removing pages, or a whole dictionary."""

from collections.abc import Callable
from pathlib import Path

from dictionary.progress import Progress, silent
from ml_backend.workflow import removing
from ml_backend.workflow.book import Book
from studio.workspace import Workspace


def remove(
    workspace: str | Path,
    name: str,
    pages: str | None = None,
    progress: Progress = silent,
    *,
    confirm: Callable[[list[str]], None] | None = None,
) -> removing.Removed:
    """Removes `pages`, or else the dictionary, and keeps a copy that `restore_backup` brings back.

    `confirm` is first given the pages' ids, and may raise to stop.
    """
    book = Book(Workspace(workspace), name)
    chosen = book.select(pages)
    if confirm:
        confirm(chosen)
    return removing.remove(book, None if pages is None else chosen, progress)
