"""Stage 2 in a workspace: drafts fields, and drafts untouched pages again where that is free."""

from typing import NamedTuple

from converters.label_studio_export import with_spans_of
from dictionary.page import Page
from dictionary.settings import Settings
from label_configs.kinds import Kind
from ml_backend.engines.registry import Spec, parse_spec
from ml_backend.labelling import Labeller
from ml_backend.workflow import rules
from ml_backend.workflow.book import Book, Latest
from ml_backend.workflow.drafts import offer, step_for, takes_answer
from ml_backend.workflow.geometry import latest_located, located
from ml_backend.workflow.planner import Action, Retry
from ml_backend.workflow.stage import MOST_EXAMPLES, Asked, Redrafter, Stage
from ml_backend.workflow.submissions import transcript_alone
from studio.store.tasks import Task, Work

_MOST_SCANS_LOOKED_AT = 8
"""Finding an imported page's lines is slow and someone may be waiting, so each training does only so many."""


class _Trained(NamedTuple):
    rules_digest: str
    """A digest of what people have decided: the settings, the rules and the introduction."""
    digest: str
    """A digest of the same, and of the corrections."""
    labeller: Labeller


def paid_model(settings: Settings) -> Spec | None:
    """Stage 2's model, if it costs money."""
    model = parse_spec(settings.stage2_model)
    return model if model.paid and model.is_llm else None


def waits_for_rules(book: Book) -> bool:
    """Whether labelling must wait. Nothing is paid for on rules that no person has looked at."""
    return bool(paid_model(book.settings)) and not rules.current(book.store).submitted


class Fields(Stage):
    """Drafts the fields of a dictionary's corrected transcripts."""

    kind = Kind.FIELDS

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self._trained: Latest[_Trained] = Latest()

    @property
    def concurrency(self) -> int:
        return self.book.caller.concurrency(self.book.settings.stage2_model)

    def due(self, retry: Retry = Retry.WAITING, *, again: bool = False) -> list[Task]:
        due = super().due(retry, again=again)
        return [] if due and waits_for_rules(self.book) else due

    def digest(self) -> str:
        return self._digests()[1]

    def labeller(self) -> Labeller:
        """Today's labeller, at once: one that is still learning the latest corrections is not waited for."""
        return self._train(at_once=True).labeller

    def draft(self, page_id: str, retry: Retry = Retry.WAITING, *, again: bool = False) -> Asked | None:
        store = self._store
        with self.book.lock("fields", page_id):
            task, page = store.tasks.newest(Kind.FIELDS, page_id), store.pages.corrected(page_id)
            if not (task and page) or (step := step_for(task, retry, again=again)).action is not Action.ASK:
                return None
            _, digest, labeller = self._train(at_once=True)
            scan = store.pages.scan(page_id) if store.pages.has(page_id) else None
            text = located(self.book, transcript_alone(page))
            draft = labeller.draft(text, scan, self.previous(page_id), fresh=step.fresh)
            failure = draft.stage2.failure if draft.stage2 else None
            with store.transaction():
                # The transcript may have been corrected again while the model worked.
                task, page = store.tasks.newest(Kind.FIELDS, page_id), store.pages.corrected(page_id)
                if not (task and page and takes_answer(task, failure)):
                    return Asked(draft, failure, is_stored=False)
                if page.transcript.body != draft.transcript.body:
                    draft = with_spans_of(draft, transcript_alone(page))
                offer(store, task, draft, digest=digest)
            return Asked(draft, failure)

    def learn(self) -> None:
        """Learns from the latest corrections now, if a page that will need that is still to come."""
        untouched = self._store.tasks.all(Kind.TRANSCRIPT, work=Work.NONE)
        if self._store.pages.revision(Kind.FIELDS) and any(task.open for task in untouched):
            self._train()

    def previous(self, page_id: str) -> Page | None:
        """The page whose text this one continues, as people labelled it or else as it was drafted."""
        store = self._store
        if (before := store.pages.predecessor(page_id)) is None:
            return None
        page, task = store.pages.corrected(before), store.tasks.newest(Kind.FIELDS, before)
        if page and page.spans is not None:
            return page
        return store.tasks.drafted_page(task) if task else None

    def _redrafter(self) -> tuple[str, Redrafter]:
        _, digest, labeller = self._train()

        def redrafter(task: Task) -> Page | None:
            old = self._store.tasks.drafted_page(task)
            return old and labeller.redraft(located(self.book, old), self.previous(task.page))

        return digest, redrafter

    def _digests(self) -> tuple[str, str]:
        pages, in_force = self._store.pages, rules.current(self._store).rules.in_force()
        rules_digest = self.book.digest(in_force, list(pages.all(introduction=True)))
        return rules_digest, self.book.digest(rules_digest, pages.revision(Kind.FIELDS))

    def _train(self, *, at_once: bool = False) -> _Trained:
        """The labeller for today's rules and corrections.

        `at_once` makes do without the latest corrections, which a redraft then brings in.
        """
        book, pages = self.book, self._store.pages
        rules_digest, digest = self._digests()
        if at_once and (last := self._trained.last) and last.rules_digest == rules_digest:
            return last

        def build() -> _Trained:
            settings, in_force = book.settings, rules.current(self._store).rules.in_force()
            latest = pages.latest_corrected(Kind.FIELDS, MOST_EXAMPLES)
            corrected = latest_located(book, latest, _MOST_SCANS_LOOKED_AT)
            scans = pages.introduction_scans() if settings.intro_with_fields else ()
            return _Trained(rules_digest, digest, Labeller(settings, book.caller, in_force, corrected, scans))

        return self._trained.get(digest, build)
