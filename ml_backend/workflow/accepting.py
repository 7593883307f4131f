"""Accepting drafted transcripts unread. They count as finished, but teach nothing and are not gold."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from converters.label_studio_export import ACCEPTED
from dictionary.progress import Progress, silent
from label_configs.codec import transcript
from label_configs.kinds import PAGE_KINDS, Kind
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.submissions import transcript_alone
from ml_backend.workflow.transcripts import Transcripts
from studio.pull import pull_pages
from studio.store import Store
from studio.store.annotations import Provenance, State, Version
from studio.store.tasks import Delivery, DraftKind, Task, Work


@dataclass(frozen=True)
class Accepted:
    accepted: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    """The pages that have no draft, or that someone has worked on."""


@dataclass(frozen=True)
class Undone:
    undone: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    """The pages that are not accepted, or that someone has worked on since."""


def sound_pages(store: Store) -> list[str]:
    """The untouched pages whose draft is a PDF's own text, with no flag or note."""
    untouched = store.tasks.all(Kind.TRANSCRIPT, work=Work.NONE)
    return [task.page for task in untouched if task.sound and _is_unread_draft(task)]


def accept(book: Book, pages: Sequence[str] | None, author: str, progress: Progress = silent) -> Accepted:
    """Submits each page's draft as it is, marked as accepted. None stands for the `sound_pages`."""
    store, result = book.store, Accepted()
    sync.sync(book)
    # A draft may still wait for a replacement, which would never reach it once it is accepted.
    Transcripts(book).redraft(pages=set(sound_pages(store) if pages is None else pages))
    for page in sound_pages(store) if pages is None else pages:
        (result.accepted if accept_draft(store, page, author) else result.left).append(page)
    sync.publish(book, result.accepted, progress)
    return result


def accept_draft(store: Store, page: str, author: str) -> bool:
    """Accepts one page in the store. False if it has no draft that nobody has worked on."""
    with store.transaction():
        task = store.tasks.newest(Kind.TRANSCRIPT, page)
        draft = store.tasks.drafted_page(task) if task and _is_unread_draft(task) else None
        if not (task and draft and draft.has_transcript):
            return False
        annotation = {"result": transcript.encode(transcript_alone(draft)), "last_action": ACCEPTED}
        store.submit(task, annotation, Provenance.ACCEPTED, author)
        return True


def undo(book: Book, pages: Sequence[str], progress: Progress = silent) -> Undone:
    """Sends accepted pages back to be corrected. What was accepted stays in their history."""
    store, result = book.store, Undone()
    with sync.caught_up(book):
        for done, page in enumerate(pages, 1):
            for kind in PAGE_KINDS:  # people go on working while a long list is undone
                pull_pages(book.client, store, kind, [page])
            acceptances = _acceptances(store, page)
            for version in acceptances:
                if version.delivery is Delivery.SENT and store.task_of(version).remote:
                    book.client.delete(f"/api/annotations/{version.remote}/")
                store.withdraw(version)
            (result.undone if acceptances else result.left).append(page)
            progress("Undoing", done, len(pages))
    sync.sync(book)
    return result


def _acceptances(store: Store, page: str) -> list[Version]:
    """A page's submissions, if all of them are accepted drafts and no later work stands on them."""
    live = [one for one in store.annotations.of_page(page) if one.state is State.LIVE and not one.skipped]
    transcripts, labellings = (store.tasks.of(kind, page) for kind in PAGE_KINDS)
    is_built_on = len(transcripts) > 1 or any(task.work is Work.STARTED for task in labellings)
    is_read = any(one.body["last_action"] != ACCEPTED or one.body["lead_time"] for one in live)
    return [] if is_built_on or is_read else live


def _is_unread_draft(task: Task) -> bool:
    return task.open and task.draft_kind in (DraftKind.MODEL, DraftKind.IMPORTED)
