"""Accepting transcripts that need no reading."""

from pathlib import Path

from dictionary.progress import Progress, silent
from headword.jobs import DEFAULT_AUTHOR
from ml_backend.workflow import accepting
from ml_backend.workflow.book import Book
from studio.workspace import Workspace


def accept(
    workspace: str | Path,
    name: str,
    pages: str | None = None,
    progress: Progress = silent,
    *,
    author: str = DEFAULT_AUTHOR,
) -> accepting.Accepted:
    """Accepts drafted transcripts unread. They go on to Stage 2, but teach nothing and are not gold.

    Without `pages`, it accepts those that are a PDF's own text, with no flag or note.
    """
    book = Book(Workspace(workspace), name)
    return accepting.accept(book, None if pages is None else book.select(pages), author, progress)


def undo_acceptance(
    workspace: str | Path, name: str, pages: str, progress: Progress = silent
) -> accepting.Undone:
    """Sends accepted pages back to be corrected, except those that someone has worked on since."""
    book = Book(Workspace(workspace), name)
    return accepting.undo(book, book.select(pages), progress)
