"""Rebuilding what someone deleted in Label Studio."""

from pathlib import Path

from dictionary.progress import Progress, silent
from ml_backend.workflow import repairs
from ml_backend.workflow.book import Book
from studio.workspace import Workspace


def restore(
    workspace: str | Path, name: str, progress: Progress = silent, *, annotations: bool = False
) -> repairs.Restored:
    """Rebuilds deleted projects, tasks and settings from the store, on the server that is selected now.

    With `annotations`, each page whose latest submission was deleted also gets its deleted ones back.
    """
    return repairs.restore(Book(Workspace(workspace), name), progress, annotations=annotations)
