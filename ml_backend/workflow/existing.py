"""Work that was done elsewhere, taken in as drafts or as finished annotations. It never replaces ours."""

from dataclasses import replace

from converters.label_studio_export import with_spans_of
from dictionary.page import Origin, Page
from dictionary.rules import ParseRules
from label_configs.codec import fields, transcript
from label_configs.codec import rules as rules_codec
from label_configs.kinds import Json, Kind
from ml_backend.workflow import rules
from ml_backend.workflow.drafts import offer
from ml_backend.workflow.submissions import transcript_alone, update_page
from studio.store import Store
from studio.store.annotations import Provenance
from studio.store.tasks import RULES_PAGE, DraftKind, Task, Work


def add_page(store: Store, page: Page, *, finished: bool) -> bool:
    """Takes in a page's transcript and fields. False if people's work stood in the way of some of it.

    Drafts in finished work stay drafts, and so do transcripts that were accepted unread.
    """
    if not page.has_transcript:
        return not page.entries
    done = [finished and (stage is None or stage.corrected) for stage in (page.stage1, page.stage2)]
    with store.transaction():
        update_page(store, page.id)
        ours = store.pages.corrected(page.id)
        taken = (
            _add_transcript(store, page, done[0])
            if ours is None
            else ours.transcript.lines == page.transcript.lines
        )
        return _add_fields(store, page, all(done)) and taken if page.spans else taken


def _add_transcript(store: Store, page: Page, finished: bool) -> bool:
    task = store.tasks.of(Kind.TRANSCRIPT, page.id)[-1]
    if task.work is Work.STARTED or (task.work and not finished):
        return False
    if finished:
        _finish(store, task, transcript.encode(transcript_alone(page)))
        update_page(store, page.id)
    else:
        draft = _imported(page)
        store.pages.set_readings(page.id, [draft])
        offer(store, task, replace(draft, spans=None, stage2=None), DraftKind.IMPORTED)
    return True


def _add_fields(store: Store, page: Page, finished: bool) -> bool:
    """Takes in the spans. Until the transcript is corrected, they wait in the page's reading."""
    ours, task = store.pages.corrected(page.id), store.tasks.newest(Kind.FIELDS, page.id)
    if ours is None or task is None:
        return any(reading.spans for reading in store.pages.readings(page.id))
    carried = with_spans_of(_imported(page), ours)
    if ours.spans is not None or task.work is Work.STARTED or (task.work and not finished):
        return ours.spans == carried.spans
    if finished:
        _finish(store, task, fields.encode(replace(carried, flags=(), notes=())))
        update_page(store, page.id)
    else:
        offer(store, task, carried, DraftKind.IMPORTED)
    return True


def _imported(page: Page) -> Page:
    model = page.stage1.model if page.stage1 else ""
    return replace(page, entries=None, stage1=Origin(model or "imported"), stage2=Origin("imported"))


def add_rules(store: Store, given: ParseRules, *, finished: bool) -> None:
    with store.transaction():
        task, text = store.tasks.of(Kind.RULES, RULES_PAGE)[-1], given.to_yaml()
        if not finished:
            rules.offer(store, task, text, DraftKind.IMPORTED)
        elif store.record.imported_rules != text:
            _finish(store, task, rules_codec.encode(text))
            store.rules_imported(text)


def _finish(store: Store, task: Task, result: list[Json]) -> None:
    store.submit(task, {"result": result}, Provenance.IMPORTED)
