"""Drafts a workspace's parse rules: from the introduction, then from what people keep correcting."""

from collections.abc import Iterable, Iterator

from converters.label_studio_export import with_spans_of
from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind, failure_in
from dictionary.page import Page
from dictionary.rules import ParseRules
from label_configs.kinds import Kind
from ml_backend.calls import Halt
from ml_backend.labelling import infer_rules, opening_pages, propose, sample_page
from ml_backend.workflow import rules
from ml_backend.workflow.book import Book, Latest
from ml_backend.workflow.drafts import first_draft, step_for
from ml_backend.workflow.geometry import with_known_geometry
from ml_backend.workflow.planner import Action, Retry
from ml_backend.workflow.stage import MOST_EXAMPLES
from ml_backend.workflow.submissions import transcript_alone
from studio.store import Store
from studio.store.tasks import RULES_PAGE, DraftKind, Task

_LEAST_CANDIDATES = 8
"""Drafted pages to choose the sample from."""


class RuleDrafts:
    """Drafts a dictionary's parse rules, and proposes further ones."""

    def __init__(self, book: Book) -> None:
        self._book, self._store = book, book.store
        self._proposed: Latest[None] = Latest()

    def due(self, retry: Retry = Retry.WAITING) -> list[Task]:
        """The rules' task, if it needs a draft. It waits for a choice of samples, unless a page needs it."""
        tasks = self._store.tasks
        due = [
            task for task in tasks.of(Kind.RULES, RULES_PAGE) if step_for(task, retry).action is Action.ASK
        ]
        pages = tasks.all(Kind.TRANSCRIPT) if due else []
        read = sum(step_for(task).action is not Action.ASK for task in pages)
        return due if read >= min(_LEAST_CANDIDATES, len(pages)) or tasks.any(Kind.FIELDS) else []

    def draft(self, retry: Retry = Retry.WAITING) -> None:
        """Infers the rules if they are due, once there is a page to take as the sample."""
        store = self._store
        with self._book.lock("rules"):
            task = store.tasks.newest(Kind.RULES, RULES_PAGE)
            if task is None or (step := step_for(task, retry)).action is not Action.ASK:
                return
            if (sample := self._sample()) is None:
                return
            store.choose_sample(sample.id)
            inputs = store.pages.introduction_scans(), sample, store.pages.scan(sample.id)
            first = opening_pages(read_pages(store, store.tasks.newest_by_page(Kind.TRANSCRIPT)))
            try:
                inferred = infer_rules(
                    self._book.settings, self._book.caller, *inputs, first_pages=first, fresh=step.fresh
                )
            except Halt:
                raise
            except HeadwordError as error:
                failure = failure_in(error)
                notes = [NoteKind.NO_RULES_DRAFT(failure=failure)]
                rules.offer(store, task, ParseRules().to_yaml(), DraftKind.FAILURE, notes, failure)
            else:
                rules.offer(store, task, inferred.to_yaml(), DraftKind.MODEL)

    def propose(self) -> None:
        """Turns what annotators keep doing by hand into proposals on the rules screen."""
        store = self._store
        current, revision = rules.current(store).rules, store.pages.revision(Kind.FIELDS)

        def build() -> None:
            corrected = store.pages.latest_corrected(Kind.FIELDS, MOST_EXAMPLES)
            drafts = ((first_draft(store, Kind.FIELDS, page.id), page) for page in corrected)
            pairs = [(with_spans_of(draft, page), page) for draft, page in drafts if draft]
            rules.show_proposals(store, propose(current, pairs))

        if revision and self._book.settings.learn:
            self._proposed.get((current, revision), build)

    def _sample(self) -> Page | None:
        """The sample page. Once chosen it stays, so that a stored or awaited reply still fits."""
        store = self._store
        pages, chosen = store.tasks.newest_by_page(Kind.TRANSCRIPT), store.record.sample_page
        kept = sample_page(read_pages(store, [chosen])) if chosen in pages else None
        return kept or sample_page(read_pages(store, pages))


def read_pages(store: Store, page_ids: Iterable[str]) -> Iterator[Page]:
    """Those of the pages that have been read: as corrected or else as drafted, with any known geometry."""
    for page_id in page_ids:
        page = store.pages.corrected(page_id)
        if not page and (task := store.tasks.newest(Kind.TRANSCRIPT, page_id)):
            draft = store.tasks.drafted_page(task)
            page = draft and transcript_alone(draft)
        if page:
            yield page if page.geometry else with_known_geometry(store, page)
