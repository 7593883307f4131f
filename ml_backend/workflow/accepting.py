"""Accepting drafted transcripts unread. They count as finished, but teach nothing and are not gold."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from converters.label_studio_export import ACCEPTED
from dictionary.progress import Progress, silent
from label_configs.codec import transcript
from label_configs.kinds import Kind
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.submissions import transcript_alone
from ml_backend.workflow.transcripts import Transcripts
from studio.store import Store
from studio.store.annotations import Provenance
from studio.store.tasks import DraftKind, Task, Work


@dataclass(frozen=True)
class Accepted:
    accepted: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    """The pages that have no draft, or that someone has worked on."""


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
        if not (task and draft and (draft.transcript.lines or draft.no_text)):
            return False
        annotation = {"result": transcript.encode(transcript_alone(draft)), "last_action": ACCEPTED}
        store.submit(task, annotation, Provenance.ACCEPTED, author)
        return True


def _is_unread_draft(task: Task) -> bool:
    return task.open and task.draft_kind in (DraftKind.MODEL, DraftKind.IMPORTED)
