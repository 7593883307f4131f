"""Reconciles the store and Label Studio. It is safe to repeat, and to interrupt at any point."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from converters.text_files import read_text
from dictionary.errors import HeadwordError
from dictionary.page import MARKS
from dictionary.progress import Progress, silent
from label_configs import palette
from label_configs.kinds import Kind
from ml_backend.workflow import rules, submissions
from ml_backend.workflow.book import Book
from studio import projects
from studio.client import Unreachable
from studio.connecting import IsACopy
from studio.pull import pull, pull_pages
from studio.push import Push
from studio.store import Store
from studio.store.tasks import Delivery, Task
from studio.workspace import Workspace

log = logging.getLogger("headword")

Only = Mapping[Kind, Sequence[int]]
"""Label Studio's ids of the tasks that have news."""


def sync(book: Book, only: Only | None = None, progress: Progress = silent) -> None:
    """Copies annotations, works out what follows from them, and sends what is due.

    With `only`, just those tasks' pages are read, and only what is known to be behind is sent.
    """
    with book.lock("sync"):
        if not book.store.projects:  # they may be on the server already, with people's work in them
            projects.create(book.client, book.store, book.settings)
        gone, pages = _copy(book, only), _update(book.store)
        if gone:
            raise projects.ProjectGone(book.client, book.store, gone[0])
        pages += _pages_of(book.store, only or {})  # a command may have updated them meanwhile
        _send(book, None if only is None else pages, progress)


def publish(book: Book, pages: Sequence[str], progress: Progress = silent) -> None:
    """Works out what follows from our own changes to these pages, and sends it."""
    with book.lock("sync"):
        is_unsure = bool(book.store.tasks.all(delivery=Delivery.SENDING))
        if is_unsure:
            _copy(book, None)
        _send(book, [*pages, *_update(book.store)], progress)


def catch_up(book: Book) -> list[Kind]:
    """Copies the annotations and works out their pages, but sends nothing. Names any deleted project."""
    with caught_up(book) as gone:
        return gone


@contextmanager
def caught_up(book: Book) -> Iterator[list[Kind]]:
    """Does `catch_up`, and keeps any other sync from running until the block ends."""
    with book.lock("sync"):
        gone = _copy(book, None)
        _update(book.store)
        yield gone


def current_book(workspace: str | Path, name: str, *, offline: bool = False) -> Book:
    """Opens a dictionary, with every correction that Label Studio has. A workspace's copy stays as it is."""
    book = Book(Workspace(workspace), name)
    try:
        gone = [] if offline else catch_up(book)
    except Unreachable as error:
        is_complete = not book.store.record.server and book.workspace.servers.stopped_cleanly
        if not (is_complete or isinstance(error, IsACopy)):
            raise Unreachable(f"{error} `export --offline` uses the workspace's copy as it is.") from error
    else:
        # A deleted project's corrections are in the store. One on another server may have newer ones.
        if gone and book.store.record.server != projects.server_of(book.client):
            raise projects.ProjectGone(book.client, book.store, gone[0])
    submissions.update_pages(book.store)
    return book


def catch_up_all(workspace: Workspace) -> None:
    """Copies every dictionary's latest submissions for a backup, and warns of any that it will lack.

    A backup has the local server's own database, so only an existing server can hold more.
    """
    for book in (Book(workspace, name) for name in workspace.names()):
        try:
            catch_up(book)
        except HeadwordError as error:
            if book.store.record.server:
                log.warning("The backup lacks any work on %s since its last sync. %s", book.name, error)


def connect_backend(book: Book) -> None:
    """Tells Label Studio of the workspace's backend, if one is running."""
    if url := book.workspace.servers.backend_url:
        with book.lock("sync"):
            projects.connect_backend(book.client, book.store, url, book.workspace.secrets.backend)


def _copy(book: Book, only: Only | None) -> list[Kind]:
    store, client = book.store, book.client
    if store.tasks.all(delivery=Delivery.SENDING):  # only a whole listing tells whether they arrived
        only = None
    gone, pages = projects.missing(client, store), _pages_of(store, only or {})
    for kind in [kind for kind in Kind if kind in store.projects and kind not in gone]:
        if only is None:
            pull(client, store, kind)
        else:
            pull_pages(client, store, kind, pages, only.get(kind, ()))
    return gone


def _pages_of(store: Store, only: Only) -> list[str]:
    return [task.page for kind, ids in only.items() for task in store.tasks.all(kind, remotes=ids)]


def _update(store: Store) -> list[str]:
    changed = submissions.update_pages(store)
    rules.update_task(store)
    return changed


def _send(book: Book, pages: list[str] | None, progress: Progress) -> None:
    store, client, settings = book.store, book.client, book.settings
    if (text := read_text(book.workspace.settings_file(book.name))) != store.record.settings_text:
        store.keep_settings(text)
    projects.create(client, store, settings)
    push = Push(client, store, pages)
    letters = palette.keys(settings.alphabet, store.record.typed_letters)
    projects.update_screens(client, store, settings, letters, _markers(store, push.tasks[Kind.FIELDS]))
    if client.local:
        projects.serve_images(client, store)
    push.run(progress)


def _markers(store: Store, tasks: Sequence[Task]) -> dict[str, str]:
    """The book's own labels. They are only ever added, and before any span that uses them is sent."""
    record = store.record
    markers = record.markers | {rule.marker: rule.description for rule in rules.current(store).rules.markers}
    used, revision = store.pages.markers_corrected_since(record.markers_revision)
    for task in tasks:
        if task.version != task.sent_version and (draft := store.tasks.drafted_page(task)):
            used += [span.marker for span in draft.spans or ()]
    markers |= {code: "" for code in used if code not in markers and code not in MARKS}
    if (markers, revision) != (record.markers, record.markers_revision):
        store.set_markers(markers, revision)
    return markers
