"""What follows from people's submissions: the corrected page, and the tasks that it calls for.

A page has a series of tasks in each stage, its rounds, and one submission among them all counts. A fields
task keeps the text that it was sent with, since its spans are offsets into that. So a corrected transcript
that changes again calls for a new round of fields, with the labels carried over.
"""

from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from converters.label_studio_export import MALFORMED, corrected_page, submitted_pages, with_spans_of
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.transcript import Transcript
from label_configs import palette
from label_configs.kinds import PAGE_KINDS, Json, Kind
from ml_backend.workflow import questions
from ml_backend.workflow.drafts import first_draft, offer
from ml_backend.workflow.geometry import with_known_geometry
from studio.store import Store
from studio.store.annotations import State
from studio.store.tasks import Delivery, DraftKind, Purpose, Task, Work


def update_pages(store: Store) -> list[str]:
    """Updates each page whose annotations have changed, and returns the ids of those."""
    changed = store.pages.changed()
    for page_id in changed:
        with store.transaction():
            update_page(store, page_id)
    return changed


def annotated_tasks(store: Store, page_id: str, kind: Kind) -> list[Json]:
    """A page's tasks in one stage, in the form of Label Studio's export, which `corrected_page` reads.

    Overwritten and deleted annotations are left out, and the others have the store's ids.
    """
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
    """The page without its fields, flags, notes and comments."""
    return Page(page.id, page.transcript, page.no_text, geometry=page.geometry, stage1=page.stage1)


def update_page(store: Store, page_id: str) -> None:
    """Works out a page from its annotations, and gives it the tasks and drafts that follow."""
    questions.take_notes(store, page_id)
    transcripts, labellings = (annotated_tasks(store, page_id, kind) for kind in PAGE_KINDS)
    try:
        page = corrected_page(transcripts + labellings)
    except (HeadwordError, *MALFORMED) as error:  # Label Studio stores whatever its API is sent
        store.pages.mark_unreadable(page_id, f"an annotation cannot be read: {error}")
        return
    page = page and with_known_geometry(store, page)
    store.pages.set_corrected(page_id, page)
    winning_round = next((one.task["data"]["round"] for one, _ in submitted_pages(transcripts)), None)
    letter_edits = None
    if page and page.stage1 and page.stage1.corrected and not page.no_text:  # a person has read its text
        draft = first_draft(store, Kind.TRANSCRIPT, page_id)
        _add_typed_letters(store, draft, page)
        letter_edits = _count_letter_edits(draft, page) if draft else None
    store.pages.mark_updated(page_id, winning_round, letter_edits, _count_field_edits(store, page))

    transcribing = store.tasks.newest(Kind.TRANSCRIPT, page_id)
    if page and transcribing and transcribing.open:  # such as a second reading: it starts from what counts
        offer(store, transcribing, transcript_alone(page), DraftKind.SUBMITTED)
    labelling = store.tasks.newest(Kind.FIELDS, page_id)
    if page and page.transcript.body:
        _update_fields_task(store, page, labelling, labellings)
    elif labelling:
        store.tasks.withdraw(labelling)


def _update_fields_task(store: Store, page: Page, task: Task | None, labellings: list[Json]) -> None:
    """Makes the page's newest fields task show its current text, with the best labels so far as its draft.

    `task` is the newest until now, and `labellings` are all the rounds, as `annotated_tasks` gives them.
    """
    tasks = store.tasks
    if task is None:
        task = tasks.add(Kind.FIELDS, page.id, Purpose.NEW, page.transcript)
        if imported := next((one for one in store.pages.readings(page.id) if one.spans), None):
            offer(store, task, with_spans_of(imported, page), DraftKind.IMPORTED)
        return
    old, text, draft = task, tasks.text(task), tasks.drafted_page(task)
    is_stale = text.body != page.transcript.body or task.purpose is Purpose.REPLACED  # or withdrawn
    if is_stale and _is_done_on_current_text(task, page, labellings):
        return
    if is_stale and (task.delivery is not Delivery.UNSENT or task.work or draft):
        task = tasks.add(Kind.FIELDS, page.id, Purpose.RECHECK, page.transcript)
    elif is_stale:  # nobody has seen it, and it has no draft
        tasks.reuse(task, page.transcript)
    elif text != page.transcript:  # only the header or the footer has changed
        tasks.set_margins(task, page.transcript)
    if page.spans is not None:
        offer(store, task, page, DraftKind.SUBMITTED)
    elif is_stale and draft:  # with no digest, so that it is drafted again where that is free
        offer(store, task, with_spans_of(draft, page), old.draft_kind)


def _is_done_on_current_text(task: Task, page: Page, labellings: list[Json]) -> bool:
    """Whether a task needs no recheck, as when its annotator fixed a letter on the fields screen itself."""
    labelled = next((one for _, one in submitted_pages(labellings)), None)
    is_finished = task.work is Work.SUBMITTED and task.purpose is not Purpose.REPLACED
    return is_finished and labelled is not None and labelled.transcript.body == page.transcript.body


def _add_typed_letters(store: Store, draft: Page | None, page: Page) -> None:
    """Gives the screens a button for each special letter that a person had to type."""
    known = store.record.typed_letters
    typed = palette.with_typed(known, draft.transcript if draft else Transcript(), page.transcript)
    if typed != known:
        store.set_typed_letters(typed)


def _count_letter_edits(draft: Page, page: Page) -> int:
    return Levenshtein.distance("\n".join(draft.transcript.lines), "\n".join(page.transcript.lines))


def _count_field_edits(store: Store, page: Page | None) -> int | None:
    """How many of the first draft's spans people added, moved or removed."""
    if not page or page.spans is None or not (draft := first_draft(store, Kind.FIELDS, page.id)):
        return None
    before, after = (
        {replace(span, id="") for span in spans or ()}
        for spans in (with_spans_of(draft, page).spans, page.spans)
    )
    return max(len(before - after), len(after - before))
