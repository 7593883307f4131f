"""Drafts a dictionary's parse rules and fields, and drafts untouched pages again where that is free."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from converters.label_studio_export import with_spans_of
from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind, failure_in
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from label_configs.kinds import Kind
from ml_backend.calls import Halt
from ml_backend.engines.registry import parse_spec
from ml_backend.labelling import Labeller, infer_rules, propose, sample_page
from ml_backend.workflow import rules
from ml_backend.workflow.book import Book, Latest
from ml_backend.workflow.drafts import MOST_EXAMPLES, is_due, offer, redraftable, renew, was_answered
from ml_backend.workflow.planning import first_draft, transcript_alone
from studio.store.tasks import KEEP, RULES_PAGE, Task, Work

_LEAST_CANDIDATES = 8


class _Taught(NamedTuple):
    terms: str
    """A digest of what people have decided: the settings and the rules."""
    basis: str
    """Of those and the corrections."""
    labeller: Labeller


class Fields:
    def __init__(self, book: Book) -> None:
        self._book, self._store = book, book.store
        self._labeller: Latest[_Taught] = Latest()
        self._proposed: Latest[None] = Latest()

    @property
    def waits_for_rules(self) -> bool:
        """Nothing is paid for on rules that no person has looked at."""
        model = parse_spec(self._book.settings.stage2_model)
        return model.paid and model.is_llm and not rules.standing(self._store).submitted

    def due(self) -> list[Task]:
        due = [task for task in self._store.tasks.undrafted(Kind.FIELDS) if is_due(task)]
        return [] if due and self.waits_for_rules else due

    def rules_due(self) -> list[Task]:
        """The rules wait for a choice of sample pages, unless a page is waiting for them."""
        tasks = self._store.tasks
        if not (due := [task for task in tasks.of(Kind.RULES, RULES_PAGE) if is_due(task)]):
            return []
        pages = tasks.all(Kind.TRANSCRIPT)
        enough = sum(not is_due(task) for task in pages) >= min(_LEAST_CANDIDATES, len(pages))
        return due if enough or tasks.any(Kind.FIELDS) else []

    def draft_rules(self, *, again: bool = False) -> None:
        """Pass 1, once there is a page to take as the sample."""
        store = self._store
        with self._book.workspace.lock(self._book.name, "rules"):
            task = store.tasks.newest(Kind.RULES, RULES_PAGE)
            if task is None or not (is_due(task) or (again and task.open and task.failure)):
                return
            if (sample := self._sample()) is None:
                return
            store.remember("sample", sample.id)
            inputs = self._introduction(), sample, store.pages.scan(sample.id)
            try:
                inferred = infer_rules(self._book.settings, self._book.caller, *inputs, fresh=again)
            except Halt:
                raise
            except HeadwordError as error:
                failure = failure_in(error)
                note = NoteKind.NO_RULES_DRAFT(failure=failure)
                rules.offer(store, task, ParseRules().to_yaml(), [note], failure=failure)
            else:
                rules.offer(store, task, inferred.to_yaml())

    def draft(self, page_id: str, *, again: bool = False) -> Page | None:
        """Label one page, unless that was done meanwhile. `again` labels even a drafted or failed one."""
        store = self._store
        with self._book.workspace.lock(self._book.name, "fields", page_id):
            task, page = store.tasks.newest(Kind.FIELDS, page_id), store.pages.corrected(page_id)
            if not (task and page and (is_due(task) or (again and task.open and task.basis != KEEP))):
                return None
            _, basis, labeller = self._ready(at_once=True)
            scan = store.pages.scan(page_id) if store.pages.has(page_id) else None
            fresh = again and was_answered(task)
            draft = labeller.draft(transcript_alone(page), scan, self._previous(page_id), fresh=fresh)
            with store.database.transaction():
                # The transcript may have been corrected again while the model worked.
                task = store.tasks.of(Kind.FIELDS, page_id)[-1]
                if (text := store.tasks.text(task)).body != draft.transcript.body:
                    draft = with_spans_of(draft, Page(page_id, text, stage1=page.stage1))
                if task.basis != KEEP:
                    offer(store, task, draft, basis)
            return draft

    def redraft(self, most: int | None = None) -> bool:
        """Apply today's rules and lessons to untouched pages. No model is called."""
        store = self._store
        if not (drafted := redraftable(store, Kind.FIELDS)):
            return False
        _, basis, labeller = self._ready()
        stale = [task for task in drafted if task.basis != basis]
        for task in stale[:most]:
            if old := store.tasks.drafted_page(task):
                renew(store, task, labeller.redraft(old, self._previous(task.page)), basis)
        return bool(stale)

    def learn(self) -> None:
        """Learn from the latest corrections now, if a page that will need that is still to come."""
        store = self._store
        if store.pages.revision(Kind.FIELDS) and any(
            task.open for task in store.tasks.all(Kind.TRANSCRIPT, work=Work.NONE)
        ):
            self._ready()

    def propose_rules(self) -> None:
        """Turn what annotators keep doing by hand into proposals on the rules screen."""
        store = self._store
        current, revision = rules.standing(store).rules, store.pages.revision(Kind.FIELDS)

        def build() -> None:
            corrected = store.pages.latest_corrected(Kind.FIELDS, MOST_EXAMPLES)
            drafts = ((first_draft(store, Kind.FIELDS, page.id), page) for page in corrected)
            pairs = [(with_spans_of(draft, page), page) for draft, page in drafts if draft]
            rules.propose(store, propose(current, pairs))

        if revision and self._book.settings.learn:
            self._proposed.get((current, revision), build)

    def _ready(self, *, at_once: bool = False) -> _Taught:
        """`at_once` makes do without the latest corrections, which a redraft then brings in."""
        store, settings = self._store, self._book.settings
        in_force = rules.standing(store).rules.in_force()
        terms = self._book.basis(in_force, list(store.pages.all(introduction=True)))
        if at_once and (last := self._labeller.last) and last.terms == terms:
            return last
        basis = self._book.basis(terms, store.pages.revision(Kind.FIELDS))

        def build() -> _Taught:
            corrected = list(store.pages.latest_corrected(Kind.FIELDS, MOST_EXAMPLES))
            scans = self._introduction() if settings.intro_with_fields else ()
            return _Taught(terms, basis, Labeller(settings, self._book.caller, in_force, corrected, scans))

        return self._labeller.get(basis, build)

    def _introduction(self) -> Sequence[Scan]:
        return [self._store.pages.scan(page_id) for page_id in self._store.pages.all(introduction=True)]

    def _sample(self) -> Page | None:
        """Once chosen it stays, so that a reply which is stored, or which a person is writing, still fits."""
        pages, tasks, chosen = self._store.pages, self._store.tasks, self._store.recall("sample")
        newest = tasks.newest_by_page(Kind.TRANSCRIPT)

        def best(candidates: Iterable[Task]) -> Page | None:
            texts = (pages.corrected(task.page) or tasks.drafted_page(task) for task in candidates)
            return sample_page(filter(None, texts))

        return (best([newest[chosen]]) if chosen else None) or best(newest.values())

    def _previous(self, page_id: str) -> Page | None:
        """The page before, as people labelled it or else as it was drafted."""
        store = self._store
        if (before := store.pages.before(page_id)) is None:
            return None
        page, task = store.pages.corrected(before), store.tasks.newest(Kind.FIELDS, before)
        if page and page.spans is not None:
            return page
        return store.tasks.drafted_page(task) if task else None
