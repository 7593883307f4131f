"""Replacing a mistake that was found late, across a book."""

from pathlib import Path

from dictionary.progress import Progress, silent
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
        return replacing.preview(sync.current_book(workspace, name).store, rule)
    return replacing.apply(Book(Workspace(workspace), name), rule, progress)


def undo_replacement(
    workspace: str | Path, name: str, number: int, progress: Progress = silent
) -> Replacement:
    """Takes a replacement back, but for the lines that have been edited since."""
    return replacing.undo(Book(Workspace(workspace), name), number, progress)
