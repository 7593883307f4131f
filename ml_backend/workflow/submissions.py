"""What follows from people's submissions: the corrected page, and the tasks that it calls for."""

from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from converters.label_studio_export import MALFORMED, corrected_page, submitted_pages, with_spans_of
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.transcript import Transcript
from label_configs import palette
from label_configs.kinds import Json, Kind
from ml_backend.workflow import questions
from ml_backend.workflow.drafts import first_draft, offer
from ml_backend.workflow.geometry import with_known_geometry
from studio.store import Store
from studio.store.annotations import State
from studio.store.tasks import Delivery, DraftKind, Purpose, Task, Work


def update_pages(store: Store) -> list[str]:
    """Works through the pages whose annotations changed, and names them."""
    changed = store.pages.changed()
    for page_id in changed:
        with store.transaction():
            update_page(store, page_id)
    return changed


def annotated_tasks(store: Store, page_id: str, kind: Kind) -> list[Json]:
    """A page's tasks as Label Studio would export them, but with the store's ids for the annotations."""
    live = [one for one in store.annotations.of_page(page_id, kind) if one.state is State.LIVE]
    return [
        {
            "id": task.remote,
            "data": store.tasks.identity(task),
            "annotations": [one.body | {"id": one.id} for one in live if one.round == task.round],
        }
        for task in store.tasks.of(kind, page_id)
    ]


def transcript_alone(page: Page) -> Page:
    return Page(page.id, page.transcript, page.no_text, geometry=page.geometry, stage1=page.stage1)


def update_page(store: Store, page_id: str) -> None:
    """Works out a page from its annotations, and gives it the tasks and drafts that follow."""
    questions.take_notes(store, page_id)
    transcripts, labellings = (
        annotated_tasks(store, page_id, kind) for kind in (Kind.TRANSCRIPT, Kind.FIELDS)
    )
    try:
        page = corrected_page(transcripts + labellings)
    except (HeadwordError, *MALFORMED) as error:  # Label Studio stores whatever its API is sent
        store.pages.mark_unreadable(page_id, f"an annotation cannot be read: {error}")
        return
    page = page and with_known_geometry(store, page)
    store.pages.set_corrected(page_id, page)
    winning_round = next((one.task["data"]["round"] for one, _ in submitted_pages(transcripts)), None)
    store.pages.mark_updated(
        page_id, winning_round, _compare_transcript(store, page), _count_field_edits(store, page)
    )

    reading = store.tasks.newest(Kind.TRANSCRIPT, page_id)
    if page and reading and reading.open:
        offer(store, reading, transcript_alone(page), DraftKind.SUBMITTED)
    labelling = store.tasks.newest(Kind.FIELDS, page_id)
    if page and page.transcript.body:
        _update_fields_task(store, page, labelling, labellings)
    elif labelling:
        store.tasks.withdraw(labelling)


def _update_fields_task(store: Store, page: Page, task: Task | None, labellings: list[Json]) -> None:
    """Sees to it that the page's newest fields task shows its current text."""
    tasks = store.tasks
    if task is None:
        task = tasks.add(Kind.FIELDS, page.id, Purpose.NEW, page.transcript)
        if imported := next((one for one in store.pages.readings(page.id) if one.spans), None):
            offer(store, task, with_spans_of(imported, page), DraftKind.IMPORTED)
        return
    old, text, draft = task, tasks.text(task), tasks.drafted_page(task)
    is_stale = text.body != page.transcript.body or task.purpose is Purpose.REPLACED
    if is_stale and _was_fixed_on(task, page, labellings):
        return
    if is_stale and (task.delivery is not Delivery.UNSENT or task.work or draft):
        task = tasks.add(Kind.FIELDS, page.id, Purpose.RECHECK, page.transcript)
    elif is_stale:
        tasks.reuse(task, page.transcript)
    elif text != page.transcript:
        tasks.set_margins(task, page.transcript)
    if page.spans is not None:
        offer(store, task, page, DraftKind.SUBMITTED)
    elif is_stale and draft:
        offer(store, task, with_spans_of(draft, page), old.draft_kind, digest=old.digest)


def _was_fixed_on(task: Task, page: Page, labellings: list[Json]) -> bool:
    """Whether the labels that count were drawn on the current text, as when it was fixed on their screen."""
    labelled = next((one for _, one in submitted_pages(labellings)), None)
    is_finished = task.work is Work.SUBMITTED and task.purpose is not Purpose.REPLACED
    return is_finished and labelled is not None and labelled.transcript.body == page.transcript.body


def _compare_transcript(store: Store, page: Page | None) -> int | None:
    """Adds the signs that a person typed to the palette, and counts the characters that they changed."""
    if not (page and page.stage1 and page.stage1.corrected) or page.no_text:
        return None
    draft, known = first_draft(store, Kind.TRANSCRIPT, page.id), store.record.typed_letters
    if (
        typed := palette.with_typed(known, draft.transcript if draft else Transcript(), page.transcript)
    ) != known:
        store.set_typed_letters(typed)
    return (
        Levenshtein.distance(*("\n".join(one.transcript.lines) for one in (draft, page))) if draft else None
    )


def _count_field_edits(store: Store, page: Page | None) -> int | None:
    """How many of the first draft's spans people added, moved or removed."""
    if not page or page.spans is None or not (draft := first_draft(store, Kind.FIELDS, page.id)):
        return None
    before, after = (
        {replace(span, id="") for span in spans or ()}
        for spans in (with_spans_of(draft, page).spans, page.spans)
    )
    return max(len(before - after), len(after - before))
