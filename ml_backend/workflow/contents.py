"""A dictionary's pages as people corrected them and as models drafted them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from converters.label_studio_export import MALFORMED, submitted_pages, with_spans_of
from dictionary.book import join
from dictionary.errors import HeadwordError
from dictionary.page import Origin, Page
from label_configs.kinds import PAGE_KINDS, Kind
from ml_backend.workflow import rules
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafts import first_draft
from ml_backend.workflow.geometry import with_known_geometry
from ml_backend.workflow.submissions import annotated_tasks
from ml_backend.workflow.sync import current_book
from studio.projects import public_url, task_url
from studio.store import Store
from studio.store.tasks import DraftKind, Task


def joined(book: Book, pages: list[Page]) -> list[Page]:
    """The pages with their entries, joined across page ends under the rules in force."""
    return join(pages, rules.current(book.store).rules.in_force(), book.settings)


def drafts_and_corrections(workspace: str | Path, name: str) -> tuple[list[Page], list[Page]]:
    """The corrected pages as they were drafted, and as they are now."""
    book = current_book(workspace, name)
    corrected = [
        page for page in joined(book, list(stored_pages(book))) if page.stage1 and page.stage1.corrected
    ]
    read = [first_draft(book.store, Kind.TRANSCRIPT, page.id) or Page(page.id) for page in corrected]
    # Stage 2 drafted on the corrected text, so its entries are cut from that.
    labelled = (first_draft(book.store, Kind.FIELDS, page.id) for page in corrected)
    with_entries = {page.id: page for page in joined(book, [page for page in labelled if page])}
    drafted = []
    for page, done in zip(read, corrected, strict=True):
        fields = with_entries.get(page.id, Page(page.id))
        drafted.append(
            replace(page, spans=None, entries=fields.entries, stage2=fields.stage2, image=done.image)
        )
    return drafted, corrected


def stored_pages(book: Book, *, drafts: bool = False) -> Iterator[Page]:
    """Every page. What nobody reviewed is empty, unless `drafts` asks for it."""
    store, base, projects = book.store, public_url(book.store), dict(book.store.projects)
    newest = {kind: store.tasks.newest_by_page(kind) for kind in PAGE_KINDS}

    def linked(origin: Origin | None, kind: Kind, page_id: str) -> Origin | None:
        task = newest[kind].get(page_id)
        if not (origin and task and task.remote and kind in projects):
            return origin
        return replace(origin, url=task_url(base, projects[kind], task.remote))

    for stored in store.pages.all().values():
        reading, labelling = (tasks.get(stored.id) for tasks in newest.values())
        page = store.pages.corrected(stored.id)
        if drafts and page is None:
            page = _unreviewed(store, reading)
            if page and (labelled := submitted_labels(store, stored.id)):
                page = with_spans_of(labelled, page)
        elif drafts and page and page.spans is None and not page.no_text:
            draft = _unreviewed(store, labelling)
            page = (
                replace(with_spans_of(draft, page), flags=draft.flags, notes=draft.notes) if draft else page
            )
        if page and not page.geometry:  # its lines may have been found since it was stored
            page = with_known_geometry(store, page)
        page = page or Page(stored.id, stage1=Origin())
        yield replace(
            page,
            image=str(store.pages.images / stored.file),
            stage1=linked(page.stage1, Kind.TRANSCRIPT, page.id),
            stage2=linked(page.stage2, Kind.FIELDS, page.id),
        )


def submitted_labels(store: Store, page_id: str) -> Page | None:
    """A page as it was labelled. Its restrictions hold even if its corrected transcript has gone."""
    with suppress(HeadwordError, *MALFORMED):
        for _, labelled in submitted_pages(annotated_tasks(store, page_id, Kind.FIELDS)):
            return labelled
    return None


def _unreviewed(store: Store, task: Task | None) -> Page | None:
    """A task's draft. It may be the copy of a submission that has since been deleted."""
    draft = store.tasks.drafted_page(task) if task and task.draft_kind is not DraftKind.FAILURE else None
    if draft is None:
        return None
    stage1, stage2 = (
        stage and replace(stage, corrected=False, accepted=False) for stage in (draft.stage1, draft.stage2)
    )
    return replace(draft, stage1=stage1, stage2=stage2)
