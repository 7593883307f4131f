"""Running one cell on one page. No model and no learner ever gets that page's gold, but as the input."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from dictionary import markup
from dictionary.book import join
from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind, Outcome, failure_in
from dictionary.page import Origin, Page
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from ml_backend.calls import Caller, Halt
from ml_backend.labelling import Labeller, infer_rules, reply
from ml_backend.learning import Example, Lessons, learn
from ml_backend.transcription import Transcriber
from ml_backend.workflow.book import Latest
from ml_backend.workflow.experiment.cells import Cell
from ml_backend.workflow.experiment.dictionaries import Dictionary
from ml_backend.workflow.experiment.one_call import scan_to_mdf
from ml_backend.workflow.planner import Action, Attempt, Draft, DraftingState, Options, Retry, plan


def failure_of(page: Page) -> Outcome | None:
    """The failure of the page's first stage that failed, if any did."""
    return next((stage.failure for stage in (page.stage1, page.stage2) if stage and stage.failure), None)


def why_due(page: Page) -> Outcome | None:
    """Why a trial must be run again before it is scored. A wrong, blocked or cut-off answer is scored."""
    for failure in (failure_of(page), *page.notes_of(NoteKind.NO_HINT)):
        state = DraftingState((Attempt("cell", failure),), Draft.CURRENT)
        if plan(state, Options(("cell",), Retry.ERRORS)).action is Action.ASK:
            return failure
    return None


class Trials:
    """Runs cells on the pages of one dictionary, through one caller. Safe to use from several threads."""

    def __init__(self, dictionary: Dictionary, caller: Caller) -> None:
        self._dictionary, self._caller = dictionary, caller
        self._scan = lru_cache(maxsize=32)(dictionary.scan)
        self._introduction: Latest[list[Scan]] = Latest()
        self._lessons: dict[tuple[Cell, tuple[str, ...]], Latest[Lessons]] = {}

    def run(self, cell: Cell, gold: Page) -> Page:
        """What the cell makes of a gold page's scan or transcript."""
        if cell.stage == "transcript":
            return self._transcribed(cell, gold.id)
        page = self._input(cell, gold)
        if failure_of(page):
            return page
        try:
            rules = self._rules(cell, page)
        except Halt:
            raise
        except HeadwordError as error:
            return replace(page, stage2=Origin(str(cell.spec), failure=failure_in(error)))
        return self._labelled(cell, page, rules)

    def _transcribed(self, cell: Cell, page_id: str) -> Page:
        training = tuple(page.id for page in self._dictionary.training_pages(cell, "transcript", page_id))
        if not training:
            return self._read(cell, page_id)[0]
        held = self._lessons.setdefault((cell, training), Latest())
        lessons = held.get(None, lambda: self._learn(cell, training))
        return lessons.refine(self._read(cell, page_id, lessons))

    def _learn(self, cell: Cell, training: Sequence[str]) -> Lessons:
        gold = {page.id: page.transcript for page in self._dictionary.pages}
        examples = [Example(self._read(cell, page_id), gold[page_id]) for page_id in training]
        return learn(examples, cell.settings(self._dictionary.settings))

    def _read(self, cell: Cell, page_id: str, lessons: Lessons | None = None) -> list[Page]:
        scan = self._scan(page_id)
        assert scan is not None, "A cell that reads gets only pages with scans."
        transcriber = Transcriber(cell.settings(self._dictionary.settings), self._caller)
        return transcriber.read(scan, lessons.advice if lessons else None)

    def _input(self, cell: Cell, gold: Page) -> Page:
        if cell.options.transcript == "none":
            return Page(gold.id)
        page = self._transcribed(cell, gold.id) if cell.transcribes else Page(gold.id, gold.transcript)
        return _as_given(cell, page)

    def _rules(self, cell: Cell, page: Page) -> ParseRules:
        """Pass 1. With no other page to be its sample, it sees what pass 2 is about to see."""
        if cell.options.rules == "corrected" and self._dictionary.rules:
            return self._dictionary.rules
        other = self._dictionary.sample_for(page.id)
        sample = _as_given(cell, Page(other.id, other.transcript)) if other else page
        settings = cell.settings(self._dictionary.settings)
        return infer_rules(
            settings, self._caller, self._introduction_for(cell), sample, self._scan(sample.id)
        )

    def _labelled(self, cell: Cell, page: Page, rules: ParseRules) -> Page:
        settings, scan = cell.settings(self._dictionary.settings), self._scan(page.id)
        introduction = self._introduction_for(cell)
        if cell.options.transcript == "none" and scan:
            origin = scan_to_mdf(settings, self._caller, rules, scan, introduction)
            return replace(page, entries=reply.read(origin.reply, "").entries, stage2=origin)
        corrected = [
            _as_given(cell, each) for each in self._dictionary.training_pages(cell, "fields", page.id)
        ]
        labeller = Labeller(settings, self._caller, rules, corrected, introduction)
        return join([labeller.draft(page, scan)], rules.in_force(), settings)[0]

    def _introduction_for(self, cell: Cell) -> list[Scan]:
        if cell.options.introduction == "no" or not cell.spec.is_llm:
            return []
        return self._introduction.get(None, lambda: [load() for load in self._dictionary.introduction])


def _as_given(cell: Cell, page: Page) -> Page:
    """The page as the cell's model gets it: without bold and italics where the cell leaves markup out."""
    if cell.options.markup:
        return page
    return replace(page, transcript=page.transcript.refilled(map(markup.plain, page.transcript.lines)))
