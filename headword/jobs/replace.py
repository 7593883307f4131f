"""Replacing a mistake that was found late, across a book."""

from pathlib import Path

from dictionary.progress import Progress, silent
from headword.jobs.corrections import current_book
from ml_backend.workflow import replacing, sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.replacing import Replacement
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
        return replacing.preview(current_book(workspace, name).store, rule)
    book = Book(Workspace(workspace), name)
    sync.sync(book)
    result = replacing.apply(book, rule, progress)
    sync.sync(book, progress=progress)
    return result


def undo_replacement(
    workspace: str | Path, name: str, number: int, progress: Progress = silent
) -> Replacement:
    book = Book(Workspace(workspace), name)
    sync.sync(book)
    result = replacing.undo(book, number, progress)
    sync.sync(book, progress=progress)
    return result
