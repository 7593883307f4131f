"""Showing and overruling what a dictionary's drafts have learned."""

from collections.abc import Sequence
from pathlib import Path

from ml_backend.workflow import lessons as workflow
from ml_backend.workflow.book import Book
from ml_backend.workflow.transcripts import Transcripts
from studio.workspace import Workspace


def lessons(
    workspace: str | Path,
    name: str,
    *,
    off: Sequence[str] = (),
    on: Sequence[str] = (),
    add: Sequence[tuple[str, str]] = (),
) -> workflow.Learned:
    """The rules, after these changes. The backend then applies them to the untouched drafts."""
    return workflow.lessons(Transcripts(Book(Workspace(workspace), name)), off=off, on=on, add=add)
