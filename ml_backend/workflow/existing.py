"""Work that was done elsewhere, taken in as drafts or as finished annotations. It never replaces ours."""

from dataclasses import replace

from dictionary.page import Origin, Page
from dictionary.rules import ParseRules
from label_configs.codec import fields, transcript
from label_configs.codec import rules as rules_codec
from label_configs.kinds import Json, Kind
from ml_backend.workflow import rules
from ml_backend.workflow.planning import offer, transcript_alone
from studio.store import Store
from studio.store.tasks import KEEP, RULES_PAGE, Link, Purpose, Task, Work


def has_transcript(page: Page) -> bool:
    return bool(page.transcript.lines or page.no_text)


def add_page(store: Store, page: Page, *, finished: bool) -> None:
    """Its spans, if it has any, become the Stage 2 draft or annotation."""
    with store.database.transaction():
        rounds = store.tasks.of(Kind.TRANSCRIPT, page.id)
        if not has_transcript(page) or any(task.work not in (Work.NONE, Work.SKIPPED) for task in rounds):
            return
        model = page.stage1.model if page.stage1 else ""
        unreviewed = page.stage1 is not None and not page.stage1.corrected
        draft = replace(page, entries=None, stage1=Origin(model or "imported"), stage2=Origin("imported"))
        if not finished or unreviewed:
            store.pages.set_readings(page.id, [draft])
            offer(store, rounds[-1], replace(draft, spans=None, stage2=None), KEEP)
            return
        task = _unsent(store, rounds[-1])
        _finish(store, task, transcript.encode(transcript_alone(page)))
        if page.spans and (page.stage2 is None or page.stage2.corrected):
            labelling = store.tasks.add(Kind.FIELDS, page.id, Purpose.NEW, page.transcript)
            _finish(store, labelling, fields.encode(page))
        elif page.spans:
            store.pages.set_readings(page.id, [draft])
        store.pages.update(page.id, changed=True)


def add_rules(store: Store, given: ParseRules, *, finished: bool) -> None:
    with store.database.transaction():
        task, text = store.tasks.of(Kind.RULES, RULES_PAGE)[-1], given.to_yaml()
        if not finished:
            rules.offer(store, task, text)
        elif store.recall("given rules") != text:
            _finish(store, _unsent(store, task), rules_codec.encode(text))
            store.remember("given rules", text)


def _unsent(store: Store, task: Task) -> Task:
    """An annotation can only go to Label Studio together with its task."""
    return task if task.link == Link.UNSENT else store.tasks.add(Kind(task.kind), task.page, Purpose.NEW)


def _finish(store: Store, task: Task, result: list[Json]) -> None:
    store.annotations.add(task, result)
    store.tasks.update(task, work=Work.SUBMITTED)
