"""Where each page of a dictionary is, and who has it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from dictionary.outcomes import Outcome
from dictionary.page_ids import natural_key
from label_configs.kinds import PAGE_KINDS, Kind
from ml_backend.workflow.book import Book
from ml_backend.workflow.fields import waits_for_rules
from studio.projects import public_url, task_url
from studio.store.pages import StoredPage
from studio.store.tasks import DraftKind, Purpose, Task, Work


class PageState(StrEnum):
    UNDRAFTED = "not drafted"
    FAILED = "draft failed"
    DRAFTED = "transcript to correct"
    SKIPPED = "transcript skipped"
    SECOND_READING = "second reading"
    WAITING_FOR_RULES = "waiting for parse rules"
    FIELDS_UNDRAFTED = "fields not drafted"
    FIELDS_FAILED = "fields draft failed"
    FIELDS_DRAFTED = "fields to correct"
    FIELDS_SKIPPED = "fields skipped"
    RECHECK = "fields to recheck"
    NO_TEXT = "no dictionary text"
    DONE = "done"
    UNREADABLE = "annotation unreadable"


FINISHED = (PageState.DONE, PageState.NO_TEXT)
READY = (PageState.DRAFTED, PageState.SECOND_READING, PageState.FIELDS_DRAFTED, PageState.RECHECK)
"""The states in which a page has a draft for someone to correct, and so is in its stage's queue."""
_LAST_RESORT = (
    *(PageState.UNDRAFTED, PageState.FAILED, PageState.SKIPPED),
    *(PageState.FIELDS_FAILED, PageState.FIELDS_SKIPPED),
)


@dataclass(frozen=True)
class PageRow:
    """One page's state, the task to work on, and who has worked on it."""

    page: str
    state: PageState
    stage: Kind
    """That of the task to work on next or, once the page is finished, of its last task."""
    url: str
    """That task; empty while Label Studio does not have it."""
    started_by: str
    """Who has unsubmitted work on that task."""
    first_readers: tuple[int, ...]
    """For a second reading, the ids of the users who should not be handed it."""
    transcript_by: tuple[str, ...]
    """Who submitted the transcript, the latest last."""
    fields_by: tuple[str, ...]
    accepted: bool
    """Its transcript was accepted unread."""
    failure: Outcome | None
    """Why the main model made no draft for that task."""
    problem: str
    """Why an annotation cannot be read."""
    open_questions: int


def page_rows(book: Book) -> list[PageRow]:
    """Every page, in order, from the store alone."""
    store = book.store
    pages = store.pages.all().values()  # before the tasks, since an import may be adding both
    tasks = {kind: store.tasks.newest_by_page(kind) for kind in PAGE_KINDS}
    readers = {kind: store.annotations.submitters(kind) for kind in PAGE_KINDS}
    questions = Counter(one.page for one in store.questions.all() if one.closed_by is None)
    waits, base, projects = waits_for_rules(book), public_url(store), dict(store.projects)

    def row(page: StoredPage) -> PageRow:
        state, task = _state(page, tasks[Kind.TRANSCRIPT][page.id], tasks[Kind.FIELDS].get(page.id), waits)
        by = {kind: readers[kind].get(page.id, {}) for kind in PAGE_KINDS}
        is_submitted = page.fields_revision if task.kind is Kind.FIELDS else page.transcript_revision
        return PageRow(
            page=page.id,
            state=state,
            stage=task.kind,
            url=task_url(base, projects[task.kind], task.remote) if task.remote else "",
            started_by=task.started_by,
            first_readers=tuple(filter(None, by[task.kind])) if state is PageState.SECOND_READING else (),
            transcript_by=tuple(filter(None, by[Kind.TRANSCRIPT].values())),
            fields_by=tuple(filter(None, by[Kind.FIELDS].values())),
            accepted=bool(page.accepted),
            failure=None if is_submitted else task.failure,
            problem=page.problem,
            open_questions=questions[page.id],
        )

    return [row(page) for page in pages if page.id in tasks[Kind.TRANSCRIPT]]


def next_task(book: Book, user_id: int, name: str, busy: Collection[str] = ()) -> PageRow | None:
    """The page that an annotator should open: their unsubmitted work, or else one after their last.

    They are never handed what they skipped, the second reading of their own page, a page that someone else
    has started, or one of the `busy` pages.
    """
    rows = [row for row in page_rows(book) if row.url and row.state in (*READY, *_LAST_RESORT)]
    if own := next((row for row in rows if f", {name}, " in f", {row.started_by}, "), None):
        return own
    skipped = book.store.annotations.skipped_by(user_id)
    stage, last_page = book.store.annotations.latest_by(user_id) or (Kind.TRANSCRIPT, "")

    def is_free(row: PageRow) -> bool:
        read_by = row.fields_by if row.stage is Kind.FIELDS else row.transcript_by
        is_own = row.state is PageState.SECOND_READING and (user_id in row.first_readers or name in read_by)
        return not (is_own or row.started_by or row.page in busy or (row.stage, row.page) in skipped)

    def rank(row: PageRow) -> tuple[bool, bool, bool]:
        is_behind = bool(last_page) and natural_key(row.page) < natural_key(last_page)
        return row.state not in READY, row.stage is not stage, is_behind

    return min(filter(is_free, rows), key=rank, default=None)


def _state(page: StoredPage, reading: Task, labelling: Task | None, waits: bool) -> tuple[PageState, Task]:
    """The page's state, and the task that it is about."""
    if page.problem:
        return PageState.UNREADABLE, labelling or reading
    if not page.transcript_revision:
        return _before_submission(reading, PageState.UNDRAFTED), reading
    for task in filter(None, (reading, labelling)):
        if task.purpose is Purpose.SECOND_READING and task.work is not Work.SUBMITTED:
            return PageState.SECOND_READING, task
    if page.no_text or labelling is None or labelling.purpose is Purpose.REPLACED:
        return PageState.NO_TEXT, reading
    if page.fields_revision:
        return PageState.DONE if labelling.work is Work.SUBMITTED else PageState.RECHECK, labelling
    undrafted = PageState.WAITING_FOR_RULES if waits else PageState.FIELDS_UNDRAFTED
    return _before_submission(labelling, undrafted), labelling


def _before_submission(task: Task, undrafted: PageState) -> PageState:
    is_fields = task.kind is Kind.FIELDS
    if task.draft_kind is DraftKind.FAILURE:
        return PageState.FIELDS_FAILED if is_fields else PageState.FAILED
    if task.work in (Work.SKIPPED, Work.SUBMITTED):  # submitted, yet not corrected: the form was empty
        return PageState.FIELDS_SKIPPED if is_fields else PageState.SKIPPED
    if not task.version:
        return undrafted
    return PageState.FIELDS_DRAFTED if is_fields else PageState.DRAFTED
