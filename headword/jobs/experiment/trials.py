"""Running one cell on one page. No model and no learner ever gets that page's gold, but as the input."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from dictionary import markup
from dictionary.book import join
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, NoteKind, Outcome, failure_in
from dictionary.page import Origin, Page
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.transcript import Transcript
from headword.jobs.experiment.cells import Cell
from headword.jobs.experiment.dictionaries import Dictionary
from ml_backend.calls import Caller, Halt
from ml_backend.labelling import Labeller, infer_rules, reply
from ml_backend.learning import Example, Lessons, learn
from ml_backend.one_call import scan_to_mdf
from ml_backend.transcription import Transcriber
from ml_backend.workflow.book import Latest

_NO_ANSWER = {
    *(FailureKind.ERROR, FailureKind.NO_ANSWER, FailureKind.NO_HINT_FILE),
    *(FailureKind.WAITING, FailureKind.REPLY_TURNED_DOWN),
}


def _failures(page: Page) -> list[Outcome]:
    return [stage.failure for stage in (page.stage1, page.stage2) if stage and stage.failure]


def failure_of(page: Page) -> str:
    return next(map(str, _failures(page)), "")


def unanswered(page: Page) -> str:
    """Why the page cannot be scored yet. A wrong, blocked or cut-off answer is an answer."""
    reasons = [*_failures(page)[:1], *page.notes_of(NoteKind.NO_HINT)]
    return next((str(why) for why in reasons if any(one.kind in _NO_ANSWER for one in why.causes())), "")


class Bench:
    """One dictionary and one way to call models. Safe to use from several threads."""

    def __init__(self, dictionary: Dictionary, caller: Caller) -> None:
        self._dictionary, self._caller = dictionary, caller
        self._scan = lru_cache(maxsize=32)(dictionary.scan)
        self._introduction: Latest[list[Scan]] = Latest()
        self._lessons: dict[tuple[Cell, tuple[str, ...]], Latest[Lessons]] = {}

    def run(self, cell: Cell, gold: Page) -> Page:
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
        teachers = tuple(page.id for page in self._dictionary.teachers(cell, "transcript", page_id))
        if not teachers:
            return self._read(cell, page_id)[0]
        held = self._lessons.setdefault((cell, teachers), Latest())
        lessons = held.get(None, lambda: self._learn(cell, teachers))
        return lessons.refine(self._read(cell, page_id, lessons))

    def _learn(self, cell: Cell, teachers: Sequence[str]) -> Lessons:
        gold = {page.id: page.transcript for page in self._dictionary.pages}
        examples = [Example(self._read(cell, page_id), gold[page_id]) for page_id in teachers]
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
        return infer_rules(settings, self._caller, self._introduced(cell), sample, self._scan(sample.id))

    def _labelled(self, cell: Cell, page: Page, rules: ParseRules) -> Page:
        settings, scan = cell.settings(self._dictionary.settings), self._scan(page.id)
        introduction = self._introduced(cell)
        if cell.options.transcript == "none" and scan:
            origin = scan_to_mdf(settings, self._caller, rules, scan, introduction)
            return replace(page, entries=reply.read(origin.reply, "").entries, stage2=origin)
        corrected = [_as_given(cell, each) for each in self._dictionary.teachers(cell, "fields", page.id)]
        labeller = Labeller(settings, self._caller, rules, corrected, introduction)
        return join([labeller.draft(page, scan)], rules.in_force(), settings)[0]

    def _introduced(self, cell: Cell) -> list[Scan]:
        if cell.options.introduction == "no" or not cell.spec.is_llm:
            return []
        return self._introduction.get(None, lambda: [load() for load in self._dictionary.introduction])


def _as_given(cell: Cell, page: Page) -> Page:
    if cell.options.markup:
        return page
    old = page.transcript
    header, *columns, footer = (
        tuple(map(markup.plain, part)) for part in (old.header, *old.columns, old.footer)
    )
    return replace(page, transcript=Transcript(header, tuple(columns), footer))
