"""Rebuilding what Label Studio has lost, from the store."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from converters.text_files import write_file
from dictionary.errors import HeadwordError
from dictionary.page_ids import natural_key
from dictionary.progress import Progress
from dictionary.wording import named
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from studio.projects import server_of
from studio.store import Store
from studio.store.annotations import State, Version
from studio.store.tasks import Delivery, Purpose


class LossKind(StrEnum):
    TASKS = "tasks"
    """Tasks were deleted. What was submitted on them still counts."""
    REVERTED = "reverted"
    """Label Studio's database was put back. The work that it lacks still counts."""
    DELETED = "deleted"
    """The latest submission was deleted, and no longer counts."""


_SENTENCES = {
    LossKind.TASKS: "Label Studio lacks the deleted tasks of {pages}. `{restore}` brings them back.",
    LossKind.REVERTED: "Label Studio has gone back to an earlier state, and lacks work on {pages}. "
    "That work still counts, and `{restore}` sends it again.",
    LossKind.DELETED: "The latest submission was deleted on {pages}, and no longer counts. "
    "`{restore} --annotations` brings it back; `headword history` lets you choose.",
}


@dataclass(frozen=True)
class Loss:
    kind: LossKind
    pages: list[str]
    """In order. The parse rules have an empty id."""

    def sentence(self, dictionary: str) -> str:
        pages = named([page or "the parse rules" for page in self.pages])
        return _SENTENCES[self.kind].format(pages=pages, restore=f'headword restore "{dictionary}"')


@dataclass(frozen=True)
class Restored:
    projects: list[str]
    tasks: int
    annotations: int
    settings: bool
    """Whether settings.yaml was missing, and was written again."""


def restore(book: Book, progress: Progress, *, annotations: bool) -> Restored:
    """Sends again the projects, tasks and annotations that the server lacks.

    With `annotations`, that includes those that people deleted, on pages whose latest submission was.
    """
    store, settings = book.store, _restore_settings(book)
    with sync.caught_up(book) as gone, store.transaction():
        store.move_to(server_of(book.client), rebuilding=bool(gone))
        for kind in gone:
            store.forget_project(kind)
        for task in store.tasks.all(delivery=Delivery.LOST):
            store.resend(task)
        for version in [
            *store.annotations.with_delivery(Delivery.LOST),
            *(deleted_work(store) if annotations else ()),
        ]:
            store.resubmit(version)
        tasks = sum(bool(task.version or task.work) for task in store.tasks.all(delivery=Delivery.UNSENT))
        count = len(store.annotations.with_delivery(Delivery.UNSENT))
    sync.sync(book, progress=progress)
    sync.sync(book)  # replaced tasks leave the queue, and the annotations' new ids are learned
    with suppress(HeadwordError):  # the backend keeps trying, and says why if it cannot
        sync.connect_backend(book)
    return Restored([str(kind) for kind in gone], tasks, count, settings)


def losses(store: Store) -> list[Loss]:
    """What has gone from Label Studio, and on which pages."""
    lost = store.tasks.all(delivery=Delivery.LOST)
    pages = {
        LossKind.TASKS: {task.page for task in lost if task.purpose is not Purpose.REPLACED},
        LossKind.REVERTED: {one.page for one in store.annotations.with_delivery(Delivery.LOST)},
        LossKind.DELETED: {one.page for one in deleted_work(store)},
    }
    return [Loss(kind, sorted(ids, key=natural_key)) for kind, ids in pages.items() if ids]


def deleted_work(store: Store) -> list[Version]:
    """The deleted submissions of each page and stage whose latest submission is deleted.

    A later version that was withdrawn, or never submitted, does not count as the latest.
    """
    found = []
    for page, kind in dict.fromkeys((one.page, one.kind) for one in store.annotations.deleted()):
        every = store.annotations.of_page(page, kind)
        versions = [one for one in every if not one.skipped and one.state is not State.EDITED]
        if versions and max(versions, key=lambda one: (one.saved, one.id)).state is State.DELETED:
            found += [one for one in versions if one.state is State.DELETED]
    return found


def _restore_settings(book: Book) -> bool:
    if (path := book.workspace.settings_file(book.name)).exists():
        return False
    if not (text := book.store.record.settings_text):
        raise HeadwordError(
            f"{path} is missing, and the workspace has no copy of it. Take it from a backup, "
            "or write it anew: an empty file gives the default settings."
        )
    write_file(path, text)
    return True
