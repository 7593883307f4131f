"""Replacing a mistake that was found late, across a book."""

from pathlib import Path

from dictionary.progress import Progress, silent
from ml_backend.workflow import replacing, sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.replacing import Replacement
from ml_backend.workflow.transcripts import Transcripts
from studio.workspace import Workspace


def replace_text(
    workspace: str | Path,
    name: str,
    old: str,
    new: str,
    progress: Progress = silent,
    *,
    whole_word: bool = False,
    apply: bool = False,
) -> Replacement:
    """The lines of corrected transcripts that the replacement changes. Nothing changes without `apply`."""
    rule = replacing.rule_for(old, new, whole_word)
    if not apply:
        return replacing.preview(sync.current_book(workspace, name).store, rule)
    book = Book(Workspace(workspace), name)
    sync.sync(book)
    result = replacing.apply(book, rule, progress)
    _follow(book, progress)
    return result


def undo_replacement(
    workspace: str | Path, name: str, number: int, progress: Progress = silent
) -> Replacement:
    book = Book(Workspace(workspace), name)
    sync.sync(book)
    result = replacing.undo(book, number, progress)
    _follow(book, progress)
    return result


def _follow(book: Book, progress: Progress) -> None:
    """Brings the drafts and Label Studio in line. A running backend redrafts, the nearest pages first."""
    sync.catch_up(book)
    if not book.workspace.is_running:
        Transcripts(book).redraft()
    sync.sync(book, progress=progress)
