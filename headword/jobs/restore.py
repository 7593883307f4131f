"""Rebuilding what someone deleted in Label Studio."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from converters.label_studio_export import submissions
from dictionary.progress import Progress, silent
from label_configs.kinds import Kind
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.planning import annotated_tasks
from studio.client import StudioError
from studio.projects import server_of
from studio.store.annotations import State
from studio.store.tasks import Link
from studio.workspace import Workspace


@dataclass(frozen=True)
class Restored:
    projects: list[str]
    tasks: int
    annotations: int


def restore(
    workspace: str | Path, name: str, progress: Progress = silent, *, annotations: bool = False
) -> Restored:
    """Rebuild deleted projects and tasks from the workspace's copy, on the server that is selected now.

    With `annotations`, also give each page that has no submission left its last deleted ones.
    """
    book = Book(Workspace(workspace), name)
    store = book.store
    gone = sync.catch_up(book)
    with book.workspace.lock(name, "sync"), store.database.transaction():
        store.move_to(server_of(book.client), rebuilding=bool(gone))
        for kind in gone:
            store.forget_project(kind)
        for task in (task for kind in Kind for task in store.tasks.all(kind, link=Link.LOST)):
            store.resend(task)
        due = [task for kind in Kind for task in store.tasks.all(kind, link=Link.UNSENT)]
        count = sum(len(store.annotations.of(task)) for task in due)
    sync.sync(book, progress=progress)
    count += _undelete(book) if annotations else 0
    sync.sync(book)
    with suppress(StudioError):  # the backend keeps trying, and says why if it cannot
        sync.connect_backend(book)
    return Restored([str(kind) for kind in gone], sum(bool(task.version or task.work) for task in due), count)


def _undelete(book: Book) -> int:
    """They get today's date, so they go back oldest first, and only where no submission is left."""
    store, count = book.store, 0
    for kind in Kind:
        for page_id in store.tasks.newest_by_page(kind):
            if submissions(annotated_tasks(store, page_id, kind)):
                continue
            deleted = [
                {"id": task.remote, "data": store.tasks.identity(task), "annotations": gone[-1:]}
                for task in store.tasks.of(kind, page_id)
                if task.remote and (gone := store.annotations.of(task, State.DELETED))
            ]
            for one in submissions(deleted):
                body = {key: one.annotation[key] for key in ("result", "lead_time")}
                book.client.send("POST", f"/api/tasks/{one.task['id']}/annotations/", body)
                count += 1
    return count
