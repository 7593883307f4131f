"""A dictionary's progress, cost and problems, from the store alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from statistics import mean
from typing import Any

from label_configs.kinds import PAGE_KINDS, Kind
from ml_backend.workflow import repairs, rules
from ml_backend.workflow.book import Book
from ml_backend.workflow.recogniser.folder import RecogniserFolder
from ml_backend.workflow.states import PageRow, PageState, page_rows
from studio.projects import public_url
from studio.store import Store
from studio.store.replies import totals
from studio.store.tasks import RULES_PAGE, Task

_RECENT_PAGES = 10
"""The error left in drafts is judged by this many of the last corrected pages, since drafts improve."""


@dataclass(frozen=True)
class DictionaryStatus:
    """What `headword status` shows of a dictionary: only its name and problem if it cannot be opened."""

    name: str
    url: str = ""
    projects: dict[str, int] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    pages: dict[str, PageState] = field(default_factory=dict)
    started: dict[str, str] = field(default_factory=dict)
    """Who has unsubmitted work on which page."""
    accepted: list[str] = field(default_factory=list)
    """The pages whose transcripts were accepted unread."""
    rules: str = ""
    failures: dict[str, str] = field(default_factory=dict)
    open_questions: int = 0
    problems: list[str] = field(default_factory=list)
    """What needs the admin."""
    cost: dict[str, Any] = field(default_factory=dict)
    annotators: dict[str, dict[str, float | None]] = field(default_factory=dict)
    """Per stage: pages, minutes per page, and corrections per page (characters, or spans)."""
    left: dict[str, dict[str, float | None]] = field(default_factory=dict)
    """Per stage: the pages to do, their hours at that pace, and the corrections that they will need."""
    recogniser: dict[str, Any] = field(default_factory=dict)
    """The book's own: what it learned from and the `error` to expect, also as an English `summary`."""


def dictionary_status(book: Book, rows: Sequence[PageRow] | None = None) -> DictionaryStatus:
    """A dictionary's status from the store. `rows` are its `page_rows`, if the caller has them."""
    store, rows = book.store, page_rows(book) if rows is None else rows
    counts, current = Counter(row.state for row in rows), rules.current(store)
    problems = [f"Drafting has stopped: {halt}" for halt in store.halts.values()]
    problems += [f"{current.error} The earlier rules apply."] if current.error else []
    efforts = {kind: _effort(store, kind, rows) for kind in PAGE_KINDS}
    return DictionaryStatus(
        name=book.name,
        url=public_url(store),
        projects={str(kind): store.projects[kind].id for kind in Kind if kind in store.projects},
        counts={str(state): counts[state] for state in PageState if counts[state]},
        pages={row.page: row.state for row in rows},
        started={row.page: row.started_by for row in rows if row.started_by},
        accepted=[row.page for row in rows if row.accepted],
        rules="submitted" if current.submitted else _rules_state(store.tasks.newest(Kind.RULES, RULES_PAGE)),
        failures={row.page: row.problem or str(row.failure) for row in rows if row.problem or row.failure},
        open_questions=store.questions.count_open(),
        problems=list(
            dict.fromkeys([*problems, *(loss.sentence(book.name) for loss in repairs.losses(store))])
        ),
        cost=asdict(totals(store.database, book.name)) | {"budget": book.settings.max_cost},
        annotators={str(kind): done for kind, (done, _) in efforts.items()},
        left={str(kind): left for kind, (_, left) in efforts.items()},
        recogniser=_recogniser(book),
    )


def _recogniser(book: Book) -> dict[str, Any]:
    record = RecogniserFolder(book.workspace.folder(book.name)).record()
    if not (book.settings.learn and str(record)):
        return {}
    shown = {"has_model", "corrected", "drafted", "error", "stock_error", "failure"}
    return record.model_dump(include=shown) | {"summary": str(record)}


def _rules_state(task: Task | None) -> str:
    if task and task.failure:
        return f"draft failed ({task.failure})"
    return "to correct" if task and task.version else "not drafted"


def _effort(
    store: Store, kind: Kind, rows: Sequence[PageRow]
) -> tuple[dict[str, float | None], dict[str, float | None]]:
    """What people have done in a stage, and what is left of it at that rate."""
    pages = [page for page in store.pages.all().values() if not (kind is Kind.FIELDS and page.no_text)]
    if kind is Kind.TRANSCRIPT:
        done = [(page.transcript_revision, page.transcript_edits) for page in pages if not page.accepted]
    else:
        done = [(page.fields_revision, page.field_edits) for page in pages]
    edits = [
        count for revision, count in sorted(done, key=lambda one: one[0]) if revision and count is not None
    ]
    unread = sum(not revision for revision, _ in done)
    to_do = unread + sum(
        row.stage is kind and row.state in (PageState.SECOND_READING, PageState.RECHECK) for row in rows
    )
    seconds = store.annotations.seconds_by_page(kind).values()
    so_far = {
        "pages": len(done) - unread,
        "minutes_per_page": round(mean(seconds) / 60, 2) if seconds else None,
        "corrections_per_page": round(mean(edits), 1) if edits else None,
    }
    return so_far, {
        "pages": to_do,
        "hours": round(to_do * mean(seconds) / 3600, 2) if seconds else None,
        "corrections": round(unread * mean(edits[-_RECENT_PAGES:])) if edits else None,
    }
