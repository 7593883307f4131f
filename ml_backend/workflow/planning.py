"""What follows from people's submissions: the corrected page, and the tasks that it calls for."""

from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from converters.label_studio_export import MALFORMED, corrected_page, submitted_pages, with_spans_of
from dictionary.errors import HeadwordError
from dictionary.page import Page
from label_configs.kinds import Json, Kind
from ml_backend.workflow.drafts import offer
from studio.store import Store
from studio.store.tasks import KEEP, Link, Purpose, Task


def plan(store: Store) -> list[str]:
    """Work through the pages whose annotations changed, and name them."""
    changed = list(store.pages.all(changed=True))
    for page_id in changed:
        with store.database.transaction():
            plan_page(store, page_id)
    return changed


def annotated_tasks(store: Store, page_id: str, *kinds: Kind) -> list[Json]:
    """A page's tasks as Label Studio would export them, from our copy."""
    return [
        {"id": task.remote, "data": store.tasks.identity(task), "annotations": store.annotations.of(task)}
        for kind in kinds
        for task in store.tasks.of(kind, page_id)
    ]


def transcript_alone(page: Page) -> Page:
    return Page(page.id, page.transcript, page.no_text, stage1=page.stage1)


def plan_page(store: Store, page_id: str) -> None:
    transcripts = annotated_tasks(store, page_id, Kind.TRANSCRIPT)
    try:
        page = corrected_page(transcripts + annotated_tasks(store, page_id, Kind.FIELDS))
    except (HeadwordError, *MALFORMED) as error:  # Label Studio stores whatever its API is sent
        store.pages.set_corrected(page_id, None)
        store.pages.update(page_id, changed=False, problem=f"an annotation cannot be read: {error}")
        return
    store.pages.set_corrected(page_id, page)
    winner = next((one.task["data"]["round"] for one, _ in submitted_pages(transcripts)), None)
    store.pages.update(
        page_id, changed=False, problem="", winning_round=winner, **_edits(store, page_id, page)
    )

    reading = store.tasks.newest(Kind.TRANSCRIPT, page_id)
    if page and reading and reading.open:
        offer(store, reading, transcript_alone(page), KEEP)
    labelling = store.tasks.newest(Kind.FIELDS, page_id)
    if page and page.transcript.body and not page.no_text:
        _plan_fields(store, page, labelling)
    elif labelling:
        store.tasks.update(labelling, purpose=Purpose.REPLACED)


def _plan_fields(store: Store, page: Page, task: Task | None) -> None:
    tasks = store.tasks
    if task is None:
        task = tasks.add(Kind.FIELDS, page.id, Purpose.NEW, page.transcript)
        if imported := next((one for one in store.pages.readings(page.id) if one.spans), None):
            offer(store, task, with_spans_of(imported, page), KEEP)
        return
    text, draft, basis = tasks.text(task), tasks.drafted_page(task), task.basis
    stale = text.body != page.transcript.body or task.purpose == Purpose.REPLACED
    if stale and (task.link != Link.UNSENT or task.work or draft):
        task = tasks.add(Kind.FIELDS, page.id, Purpose.RECHECK, page.transcript)
    elif stale or text != page.transcript:  # nobody has seen the text, or only its header or footer changed
        tasks.set_text(task, page.transcript)
        if stale:
            tasks.update(task, purpose=Purpose.NEW)
    if page.spans is not None:
        offer(store, task, page, KEEP)
    elif stale and draft:
        offer(store, task, with_spans_of(draft, page), basis)


def _edits(store: Store, page_id: str, page: Page | None) -> dict[str, int | None]:
    """How far people moved each stage's first draft: in characters, and in spans added, moved or removed."""
    edits: dict[str, int | None] = {"transcript_edits": None, "field_edits": None}
    if page and (read := first_draft(store, Kind.TRANSCRIPT, page_id)):
        edits["transcript_edits"] = Levenshtein.distance(
            *("\n".join(one.transcript.lines) for one in (read, page))
        )
    if page and page.spans is not None and (labelled := first_draft(store, Kind.FIELDS, page_id)):
        before, after = (
            {replace(span, id="") for span in spans or ()}
            for spans in (with_spans_of(labelled, page).spans, page.spans)
        )
        edits["field_edits"] = max(len(before - after), len(after - before))
    return edits


def first_draft(store: Store, kind: Kind, page_id: str) -> Page | None:
    """The model's draft that people started from, if there was one."""
    drafts = (store.tasks.drafted_page(task) for task in store.tasks.of(kind, page_id) if not task.failure)
    for draft in filter(None, drafts):
        origin = draft.stage2 if kind is Kind.FIELDS else draft.stage1
        if not (origin and origin.corrected):
            return draft
    return None
