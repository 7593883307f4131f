"""Where each page of each dictionary is."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from statistics import mean
from typing import Any

from label_configs.kinds import Kind
from ml_backend.workflow import rules
from ml_backend.workflow.book import Book
from ml_backend.workflow.fields import Fields
from ml_backend.workflow.sync import catch_up
from studio.client import Client, Unreachable, connect
from studio.projects import ProjectGone, public_url
from studio.store.pages import StoredPage
from studio.store.replies import totals
from studio.store.tasks import RULES_PAGE, Link, Purpose, Task, Work
from studio.workspace import Workspace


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


@dataclass(frozen=True)
class DictionaryStatus:
    name: str
    url: str
    projects: dict[str, int]
    counts: dict[str, int]
    pages: dict[str, PageState]
    rules: str
    failures: dict[str, str]
    problems: list[str]
    """What needs the admin."""
    cost: dict[str, Any]
    annotators: dict[str, dict[str, float | None]]
    """Per stage: pages, minutes per page, and corrections per page (characters, or spans)."""


@dataclass(frozen=True)
class Status:
    url: str
    dictionaries: list[DictionaryStatus]
    problems: list[str]
    credentials: dict[str, str]
    """Empty unless asked for."""


def status(workspace: str | Path, name: str | None = None, *, credentials: bool = False) -> Status:
    """Up to date with Label Studio where that can be reached, and otherwise from the workspace's copy."""
    space, problems, client = Workspace(workspace), [], None
    books = [Book(space, one) for one in ([name] if name else space.names())]
    try:
        client = connect(space)
        client.check()
    except Unreachable as error:
        if not space.exists:
            raise
        problems.append(f"{error} These figures are from the workspace's copy.")
    reports = [_dictionary(book, reachable=not problems) for book in books]
    secrets = _credentials(space, client, reachable=not problems) if credentials and client else {}
    return Status(client.url if client else "", reports, problems, secrets)


def page_states(book: Book) -> dict[str, PageState]:
    pages = book.store.pages.all().values()  # before the tasks, since an import may be adding both
    reading, labelling = (book.store.tasks.newest_by_page(kind) for kind in (Kind.TRANSCRIPT, Kind.FIELDS))
    waits = Fields(book).waits_for_rules
    return {page.id: _state(page, reading[page.id], labelling.get(page.id), waits) for page in pages}


def _state(page: StoredPage, reading: Task, labelling: Task | None, waits_for_rules: bool) -> PageState:
    if page.problem:
        return PageState.UNREADABLE
    if not page.transcript_revision:
        return _progress(reading, PageState.UNDRAFTED, PageState.FAILED, PageState.DRAFTED, PageState.SKIPPED)
    if any(
        one and one.purpose == Purpose.SECOND_READING and one.work != Work.SUBMITTED
        for one in (reading, labelling)
    ):
        return PageState.SECOND_READING
    if page.no_text or labelling is None or labelling.purpose == Purpose.REPLACED:
        return PageState.NO_TEXT
    if page.fields_revision:
        return PageState.DONE if labelling.work == Work.SUBMITTED else PageState.RECHECK
    undrafted = PageState.WAITING_FOR_RULES if waits_for_rules else PageState.FIELDS_UNDRAFTED
    return _progress(
        labelling, undrafted, PageState.FIELDS_FAILED, PageState.FIELDS_DRAFTED, PageState.FIELDS_SKIPPED
    )


def _progress(
    task: Task, undrafted: PageState, failed: PageState, drafted: PageState, skipped: PageState
) -> PageState:
    if task.failure:
        return failed
    if task.work in (Work.SKIPPED, Work.SUBMITTED):  # submitted, yet not corrected: the form was empty
        return skipped
    return drafted if task.version else undrafted


def _dictionary(book: Book, *, reachable: bool) -> DictionaryStatus:
    store, problems = book.store, []
    if reachable:
        problems += [str(ProjectGone(book.client, store, kind)) for kind in catch_up(book)[:1]]
    states, pages, standing = page_states(book), store.pages.all().values(), rules.standing(store)
    tasks = [task for kind in Kind for task in store.tasks.newest_by_page(kind).values()]
    failed = {PageState.FAILED: Kind.TRANSCRIPT, PageState.FIELDS_FAILED: Kind.FIELDS}
    failures = {
        task.page: str(task.failure)
        for task in tasks
        if task.page in states and failed.get(states[task.page]) == task.kind
    }
    failures |= {page.id: page.problem for page in pages if page.problem}
    problems += [f"Drafting has stopped: {halt}" for kind in Kind if (halt := store.recall(f"halt/{kind}"))]
    problems += [f"{standing.error} The earlier rules apply."] if standing.error else []
    if lost := sum(task.link == Link.LOST for task in tasks):
        problems.append(f'{lost} tasks were deleted. `headword restore "{book.name}"` brings them back.')
    counts = Counter(states.values())
    return DictionaryStatus(
        name=book.name,
        url=public_url(store),
        projects={str(kind): store.projects[kind].id for kind in Kind if kind in store.projects},
        counts={str(state): counts[state] for state in PageState if counts[state]},
        pages=states,
        rules="submitted" if standing.submitted else _rules_state(store.tasks.newest(Kind.RULES, RULES_PAGE)),
        failures=failures,
        problems=list(dict.fromkeys(problems)),
        cost=asdict(totals(store.database, book.name)) | {"budget": book.settings.max_cost},
        annotators={
            "transcript": _effort(
                book, Kind.TRANSCRIPT, (p.transcript_edits for p in pages if p.transcript_revision)
            ),
            "fields": _effort(
                book, Kind.FIELDS, (page.field_edits for page in pages if page.fields_revision)
            ),
        },
    )


def _rules_state(task: Task | None) -> str:
    if task and task.failure:
        return f"draft failed ({task.failure})"
    return "to correct" if task and task.version else "not drafted"


def _effort(book: Book, kind: Kind, edits: Iterable[int | None]) -> dict[str, float | None]:
    edits, seconds = list(edits), book.store.annotations.seconds_by_page(kind).values()
    counted = [count for count in edits if count is not None]
    return {
        "pages": len(edits),
        "minutes_per_page": round(mean(seconds) / 60, 2) if seconds else None,
        "corrections_per_page": round(mean(counted), 1) if counted else None,
    }


def _credentials(space: Workspace, client: Client, *, reachable: bool) -> dict[str, str]:
    found = {"api_key": client.key, "backend_secret": space.secrets.backend}
    if client.local:
        found |= {"email": space.secrets.email, "password": space.secrets.password}
    if client.local and reachable:
        token = client.get("/api/invite")["token"]
        found["invitation"] = f"{space.recall('public_url') or client.url}/user/signup/?token={token}"
    return found
