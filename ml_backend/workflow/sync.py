"""Reconciles the store and Label Studio. It is safe to repeat, and to interrupt at any point."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache

from dictionary.page import MARKS
from dictionary.progress import Progress, silent
from label_configs.kinds import Kind
from label_configs.palette import special_letters
from ml_backend.workflow import planning, rules
from ml_backend.workflow.book import Book
from studio import projects
from studio.pull import pull
from studio.push import Push
from studio.store import Store
from studio.store.tasks import Link, Task

_PAGES_FOR_THE_PALETTE = 20

Only = Mapping[Kind, Sequence[int]]
"""Label Studio's ids of the tasks that have news."""


def sync(book: Book, only: Only | None = None, progress: Progress = silent) -> None:
    """Copy annotations, work out what follows from them, and send what is due."""
    with book.workspace.lock(book.name, "sync"):
        gone, pages = _copy(book, only), _plan(book.store)
        if gone:
            raise projects.ProjectGone(book.client, book.store, gone[0])
        for kind, ids in (only or {}).items():  # a command may have planned them meanwhile
            pages += [task.page for task in book.store.tasks.all(kind, remote=list(ids))]
        _send(book, None if only is None else pages, progress)


def catch_up(book: Book) -> list[Kind]:
    """The first half of `sync`, which changes nothing that annotators see. Names any deleted project."""
    with book.workspace.lock(book.name, "sync"):
        gone = _copy(book, None)
        _plan(book.store)
        return gone


def connect_backend(book: Book) -> None:
    """Tell Label Studio of the workspace's backend, if one is running."""
    if url := book.workspace.recall("backend_url"):
        with book.workspace.lock(book.name, "sync"):
            projects.connect_backend(book.client, book.store, url, book.workspace.secrets.backend)


def _copy(book: Book, only: Only | None) -> list[Kind]:
    store, client = book.store, book.client
    if any(store.tasks.all(kind, link=Link.SENDING) for kind in Kind):
        only = None
    gone = projects.missing(client, store)
    for kind in store.projects:
        if kind not in gone and (only is None or only.get(kind)):
            pull(client, store, kind, None if only is None else only[kind])
    return gone


def _plan(store: Store) -> list[str]:
    if (changed := planning.plan(store)) or not store.pages.revision(Kind.TRANSCRIPT):
        _note_letters(store)
    rules.plan(store)
    return changed


def _send(book: Book, pages: list[str] | None, progress: Progress) -> None:
    store, client, settings = book.store, book.client, book.settings
    projects.create(client, store, settings)
    push = Push(client, store, pages)
    letters = special_letters(settings.alphabet, [store.recall("letters")])
    projects.update_screens(client, store, settings, letters, _markers(store, push.tasks[Kind.FIELDS]))
    if client.local:
        projects.serve_images(client, store)
    push.run(progress)


def _markers(store: Store, tasks: Sequence[Task]) -> dict[str, str]:
    """The book's own labels. They are only ever added, and before any span that uses them is sent."""
    markers: dict[str, str] = json.loads(store.recall("markers") or "{}")
    markers |= {rule.marker: rule.description for rule in rules.standing(store).rules.markers}
    used, revision = store.pages.markers_corrected_since(int(store.recall("markers as of") or 0))
    for task in tasks:
        if task.version != task.sent_version and (draft := store.tasks.drafted_page(task)):
            used += [span.marker for span in draft.spans or ()]
    markers |= {code: "" for code in used if code not in markers and code not in MARKS}
    store.remember("markers", json.dumps(markers))
    store.remember("markers as of", str(revision))
    return markers


def _note_letters(store: Store) -> None:
    """The palette has the letters that people typed or confirmed and, until then, those of the drafts."""
    pages = list(store.pages.latest_corrected(Kind.TRANSCRIPT, _PAGES_FOR_THE_PALETTE))
    first_tasks = () if pages else store.tasks.all(Kind.TRANSCRIPT)[:_PAGES_FOR_THE_PALETTE]
    pages += filter(None, map(store.tasks.drafted_page, first_tasks))
    store.remember("letters", _letters_in(*(page.transcript.text for page in pages)))


@lru_cache(maxsize=8)
def _letters_in(*texts: str) -> str:
    return " ".join(special_letters("", texts))
