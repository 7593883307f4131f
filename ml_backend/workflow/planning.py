"""What follows from people's submissions: the corrected page, and the tasks that it calls for."""

from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from converters.label_studio_export import MALFORMED, corrected_page, with_spans_of
from converters.page_folder import page_to_json
from dictionary.errors import HeadwordError
from dictionary.page import Page
from label_configs.kinds import Json, Kind
from ml_backend.learning import confidence
from studio.store import Store
from studio.store.tasks import KEEP, Link, Purpose, Task


def plan(store: Store) -> list[str]:
    """Work through the pages whose annotations changed, and name them."""
    pages = store.pages.all().values()
    revision = max((max(page.transcript_revision, page.fields_revision) for page in pages), default=0)
    changed = [page.id for page in pages if page.changed]
    for number, page_id in enumerate(changed, revision + 1):
        with store.database.transaction():
            _plan_page(store, page_id, number)
    return changed


def annotated_tasks(store: Store, page_id: str, *kinds: Kind) -> list[Json]:
    """A page's tasks as Label Studio would export them, from our copy."""
    return [
        {"id": task.remote, "data": store.tasks.identity(task), "annotations": store.annotations.of(task)}
        for kind in kinds
        for task in store.tasks.of(kind, page_id)
    ]


def offer(store: Store, task: Task, draft: Page, basis: str) -> None:
    """Make a page the draft of a task, unless someone has worked on it."""
    origin = draft.stage2 if task.kind == Kind.FIELDS else draft.stage1
    failure = origin.failure if origin else ""
    score = 0 if failure else confidence(draft)
    store.tasks.set_draft(task, page_to_json(draft), basis=basis, score=score, failure=failure)


def transcript_alone(page: Page) -> Page:
    return Page(page.id, page.transcript, page.no_text, stage1=page.stage1)


def _plan_page(store: Store, page_id: str, revision: int) -> None:
    try:
        page = corrected_page(annotated_tasks(store, page_id, Kind.TRANSCRIPT, Kind.FIELDS))
    except (HeadwordError, *MALFORMED) as error:  # Label Studio stores whatever its API is sent
        store.pages.set_corrected(page_id, None, revision)
        store.pages.update(page_id, changed=False, problem=f"an annotation cannot be read: {error}")
        return
    store.pages.set_corrected(page_id, page, revision)
    store.pages.update(page_id, changed=False, problem="", **_edits(store, page_id, page))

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
