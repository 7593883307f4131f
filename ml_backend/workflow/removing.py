"""Removing pages or a dictionary, with a copy kept, and bringing them back from that or from a backup."""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from converters.text_files import write_file
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from dictionary.wording import named
from label_configs.kinds import Kind
from ml_backend.workflow import repairs, submissions, sync
from ml_backend.workflow.book import Book
from studio import backup, projects
from studio.client import Client
from studio.pull import pull, pull_unsubmitted
from studio.store import Store, copying
from studio.store.tasks import RULES_PAGE
from studio.strays import is_file_name
from studio.workspace import Workspace


@dataclass(frozen=True)
class Removed:
    pages: list[str]
    copy: Path
    """A backup of what was removed, which `bring_back` takes."""


def remove(book: Book, pages: Sequence[str] | None = None, progress: Progress = silent) -> Removed:
    """Removes pages from the workspace and from Label Studio; with None, the whole dictionary."""
    store = book.store
    with sync.caught_up(book) as gone:
        known = store.pages.all()
        if unknown := [page for page in pages or () if page not in known]:
            raise HeadwordError(f"{book.name} has no page {unknown[0]!r}.")
        if pages is not None and not pages:
            raise HeadwordError("Choose the pages to remove.")
        if pages and gone and store.record.server != projects.server_of(book.client):
            raise projects.ProjectGone(book.client, store, gone[0])  # their tasks would bring them back
        copy = _keep_current_copy(book, pages, gone)
        if pages is None:
            projects.delete(book.client, store)
            store.remove()
            for folder in filter(Path.exists, (book.workspace.folder(book.name), store.pages.images)):
                shutil.rmtree(folder)
            return Removed(list(known), copy)
        sent = [task for task in store.tasks.all(pages=pages) if task.remote and task.kind not in gone]
        for done, task in enumerate(sent, 1):
            book.client.delete(f"/api/tasks/{task.remote}/")
            store.tasks.mark_lost(task)
            progress("Removing tasks", done, len(sent))
        store.remove_pages(pages)
        for file in store.pages.scan_files(set(pages)):
            file.unlink()
        return Removed(list(pages), copy)


def copies(workspace: Workspace) -> list[Path]:
    """The copies that `remove` has kept, the latest first."""
    return sorted(workspace.removed.glob("*.zip"), key=lambda path: -path.stat().st_mtime)


def bring_back(
    workspace: Workspace, archive: Path, client: Client, progress: Progress = silent
) -> dict[str, list[str]]:
    """Adds the dictionaries and pages of a backup that the workspace lacks, and names them.

    Nothing that the workspace has is changed. So corrections cannot come back to a page that was imported
    anew: that is an error, which is raised once all else is restored.
    """
    client.check()
    added, corrected = {}, {}
    with workspace.scratch() as unpacked:
        backup.unpack(archive, unpacked, progress)
        sources = [Store(unpacked, name) for name in unpacked.names()]
        for source in sources:
            workspace.check_new_name(source.name)
            _check_file_names(source, archive)
        for source in sources:
            target, is_new = Store(workspace, source.name), source.name not in workspace.names()
            if unpacked.record.id != workspace.record.id and not source.record.server:
                source.annotations.forget_author_ids()  # they are accounts of another workspace's server
            corrected[source.name] = source.pages.corrected_ids(Kind.TRANSCRIPT)
            lacking = _every_page(source) - (set() if is_new else _every_page(target))
            if _copy_files(source, target, lacking, or_missing=True) or lacking:
                with workspace.lock(source.name, "sync"):
                    _copy_rows(source, target, lacking, with_calls=is_new)
                added[source.name] = [page for page in source.pages.all() if page in lacking]
    for name in added:
        repairs.restore(Book(workspace, name, client), progress, annotations=False)
    for name, pages in corrected.items():
        _require_work_on(Book(workspace, name, client), pages, archive)
    return added


def _require_work_on(book: Book, pages: Collection[str], archive: Path) -> None:
    """Raises if the workspace has no annotation at all on one of the pages that a backup has corrected."""

    def blank() -> list[str]:
        return [page for page in book.store.pages.all(ids=pages) if not book.store.annotations.of_page(page)]

    if blank():
        sync.catch_up(book)  # Label Studio may have what the store lacks
    if found := blank():
        raise HeadwordError(
            f"The corrections of {named(found)} in {archive.name} were not restored, since {book.name} has "
            f'uncorrected pages of those names. Run `headword remove "{book.name}" --pages '
            f"{','.join(found)}`, and restore again. All else was restored."
        )


def _keep_current_copy(book: Book, pages: Sequence[str] | None, gone: Collection[Kind]) -> Path:
    """Makes the copy, and makes it again if someone has submitted one of its pages meanwhile."""
    store = book.store
    for kind in store.projects.keys() - {*gone, Kind.RULES}:
        pull_unsubmitted(book.client, store, kind, pages)
    while True:
        copy = _keep_copy(store, pages)
        for kind in store.projects.keys() - gone:
            pull(book.client, store, kind)
        if not any(pages is None or page in pages for page in store.pages.changed()):
            return copy
        submissions.update_pages(store)
        copy.unlink()


def _keep_copy(store: Store, pages: Sequence[str] | None) -> Path:
    workspace, chosen = store.workspace, _every_page(store) if pages is None else {RULES_PAGE, *pages}
    workspace.removed.mkdir(mode=0o700, exist_ok=True)
    stem = f"{store.name} {datetime.now().astimezone():%Y-%m-%d %H.%M}"
    paths = (workspace.removed / f"{stem}{f' ({number})' * (number > 1)}.zip" for number in count(1))
    with workspace.scratch() as scratch:
        copy = Store(scratch, store.name)
        _copy_files(store, copy, chosen)
        _copy_rows(store, copy, chosen, with_calls=pages is None)
        if not (settings := scratch.settings_file(store.name)).exists():
            write_file(settings, store.record.settings_text)
        scratch.record.become_copy_of(workspace.record)
        return backup.back_up(scratch, next(path for path in paths if not path.exists()))


def _every_page(store: Store) -> set[str]:
    return {RULES_PAGE, *store.pages.all(), *store.pages.all(introduction=True)}


def _copy_files(source: Store, target: Store, pages: Collection[str], *, or_missing: bool = False) -> bool:
    """Copies the pages' scans, and what the dictionary's folder lacks. True if anything was copied.

    `or_missing` adds the scans that the target's own pages have lost.
    """
    folder, target_folder = (store.workspace.folder(store.name) for store in (source, target))
    scans = source.pages.scan_files(pages)
    due = {target.pages.images / file.name: file for file in scans}
    lacking = {target_folder / file.relative_to(folder): file for file in folder.rglob("*")}
    if or_missing:
        own = [*target.pages.all().values(), *target.pages.all(introduction=True).values()]
        lacking |= {target.pages.images / page.file: source.pages.images / page.file for page in own}
    due |= {copy: file for copy, file in lacking.items() if file.is_file() and not copy.exists()}
    for copy, file in due.items():
        write_file(copy, file.read_bytes())
    return bool(due)


def _copy_rows(source: Store, target: Store, pages: Collection[str], *, with_calls: bool) -> None:
    """Pages that join an existing dictionary have lost their tasks, which are marked to be sent again."""
    with target.transaction():
        if is_known := target.name in target.workspace.names():
            ours = {(number, rule) for number, rule, _ in target.replacements.all()}
            numbers = {
                number: number for number, rule, _ in source.replacements.all() if (number, rule) in ours
            }
        else:
            numbers = copying.copy_dictionary(source, target)
        if with_calls:
            copying.copy_calls(source, target)
        copying.copy_pages(source, target, pages, numbers)
        for task in target.tasks.all(pages=pages) if is_known else ():
            target.resend(task)
            if task.kind is Kind.TRANSCRIPT:
                target.pages.set_url(task.page, "")


def _check_file_names(store: Store, archive: Path) -> None:
    """Refuses page ids and file names that could leave their folder. A backup may be anyone's."""
    for page in (*store.pages.all().values(), *store.pages.all(introduction=True).values()):
        if not (is_file_name(page.id) and is_file_name(page.file)):
            raise HeadwordError(f"{archive} is damaged: the page {page.id!r} has no proper file name.")
