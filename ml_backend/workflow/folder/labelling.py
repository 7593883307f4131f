"""One run of `label`: it plans each page, asks for the fields, and joins and writes the book."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from converters.text_files import write_file
from dictionary import book, page_ids
from dictionary.outcomes import FailureKind, NoteKind
from dictionary.page import Page, Span
from dictionary.placing import place_entries
from dictionary.placing.restricted import restriction_marks
from dictionary.progress import Progress
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.span_ids import inheriting
from ml_backend.calls import Caller, Halt, run_all
from ml_backend.labelling import Labeller, asking, flags, infer_rules, propose, sample_page
from ml_backend.labelling.inference import RulesAwaited
from ml_backend.workflow.folder.fields import FieldFolder
from ml_backend.workflow.folder.inputs import Scans
from ml_backend.workflow.folder.results import StageResult
from ml_backend.workflow.planner import Action, Attempt, DraftingState, Options, Retry, Step, is_setback, plan

PROPOSED = "proposed-rules.yaml"


@dataclass(kw_only=True)
class Labelled(StageResult):
    """What a run of `label` did."""

    rules: Path
    """The file of the parse rules that were used."""
    entries: int = 0
    """On the drafted pages."""
    without_scan: list[str] = field(default_factory=list)
    """Sent to the model as text alone."""
    orphaned: list[str] = field(default_factory=list)
    """Pages whose first fields are in no entry, because the page before is missing."""
    proposed: Path | None = None
    """The rules with what the corrections suggest, if they suggest anything."""


class Labelling:
    """One run of `label`, which fills in `result`.

    Call `plan`, then `infer` if there are no parse rules yet, then `carry_out`.
    """

    def __init__(
        self, folder: FieldFolder, settings: Settings, scans: Scans, progress: Progress, result: Labelled
    ) -> None:
        self.result = result
        self.to_ask: dict[str, tuple[DraftingState, Step]] = {}
        self._folder, self._settings, self._scans, self._progress = folder, settings, scans, progress
        self._models = asking.models(settings)
        self._earlier = folder.earlier
        self._book = dict(self._earlier)
        """Every page of the folder, as this run has it so far."""
        self._to_write: set[str] = set()
        self._restrictions: dict[str, tuple[Span, ...]] = {}

    def plan(self, pages: Sequence[Page], retry: Retry, *, again: bool) -> None:
        """Decide which pages to ask for, and which to draft from an earlier answer."""
        models = [str(model) for model in self._models]
        options = Options((models[0],), retry, again, redraft_other_models=False)
        self._restrictions = {page.id: restriction_marks(page) for page in pages}
        for page in map(flags.cleared, pages):
            if not page.has_transcript:
                self._book.setdefault(page.id, page)
                self.result.add_failure(page.id, FailureKind.NO_TRANSCRIPT())
                continue
            step = plan(state := self._folder.state(page, models), options)
            if step.action is Action.KEEP:
                self.result.add_left_alone(page.id, state, step)
                continue
            self._folder.check_name(page)
            if step.action is Action.ASK:
                self.to_ask[page.id] = state, step
            else:  # A page that is left failed is written too, as its transcript may have changed.
                earlier = self._earlier[page.id]
                notes = (*page.notes, *flags.fallback_notes(earlier))
                page = replace(page, stage2=earlier.stage2, notes=notes)
            self._book[page.id] = page
            self._to_write.add(page.id)

    def infer(
        self, caller: Caller, pages: Sequence[Page], introduction: Sequence[Scan], *, fresh: bool
    ) -> ParseRules | None:
        """Infer the parse rules and write them to the folder. None if the run is stopped."""
        sample = sample_page(pages) or pages[0]
        is_llm = self._models[0].is_llm
        scan = self._scans.of(sample) if is_llm else None
        with self.result.until_halted(self.to_ask):
            try:
                rules = infer_rules(
                    self._settings, caller, introduction, sample, scan, first_pages=pages, fresh=fresh
                )
            except RulesAwaited as awaited:
                raise Halt(str(awaited)) from awaited
            self._folder.write_rules(rules, starter=not is_llm)
            return rules
        return None

    def carry_out(
        self, caller: Caller, rules: ParseRules, corrected: Sequence[Page], introduction: Sequence[Scan]
    ) -> None:
        labeller = Labeller(self._settings, caller, rules, corrected, introduction)
        self.result.learned_from = [page.id for page in corrected if self._settings.learn]
        self._ask(labeller, caller)
        pages = self._drafted_in_order(labeller)
        self._write(pages, rules)
        self._propose(rules, pages, corrected)

    def _ask(self, labeller: Labeller, caller: Caller) -> None:
        """Label the due pages. An LLM's page is written as it arrives, so a killed run loses none."""
        previous, is_llm = book.predecessors(list(self._book.values())), self._models[0].is_llm
        # Local drafts are made one by one, each before the last is accepted, and look at the page before.
        local_drafts: dict[str, Page] = {}

        def draft(page_id: str) -> Page:
            page = self._book[page_id]
            scan = self._scans.of(page) if is_llm else None
            if is_llm and scan is None and page.transcript.body and not page.no_text:
                self.result.without_scan.append(page_id)
            before = previous.get(page_id, "")
            fresh = self.to_ask[page_id][1].fresh
            page = labeller.draft(page, scan, local_drafts.get(before) or self._book.get(before), fresh=fresh)
            if not is_llm:
                local_drafts[page_id] = page
            return page

        waiting = dict.fromkeys(self.to_ask)
        concurrency = caller.concurrency(self._models[0]) if is_llm else 1
        drafts = run_all(list(self.to_ask), draft, concurrency)
        with self.result.until_halted(waiting), closing(drafts):
            for done, page in enumerate(drafts, 1):
                self._accept(page, write=is_llm)
                del waiting[page.id]
                self._progress("Labelling", done, len(self.to_ask))
        for page_id in waiting:
            self._give_up(page_id)
        self.result.without_scan.sort(key=page_ids.natural_key)

    def _accept(self, page: Page, *, write: bool) -> None:
        failure = page.stage2 and page.stage2.failure
        if failure and is_setback(self.to_ask[page.id][0], [Attempt(str(self._models[0]), failure)]):
            self._give_up(page.id)
            self.result.add_failure(page.id, failure, has_draft=True)
            self.result.kept.append(page.id)
            return
        self._book[page.id] = page
        if write:
            self._folder.write(self._finished(page))

    def _finished(self, draft: Page) -> Page:
        """A draft with the span ids of the one that it replaces, and the restrictions of the input.

        A page that failed has no spans but those, since its transcript is written all the same.
        """
        draft = inheriting(draft, self._earlier.get(draft.id, draft))
        marks = self._restrictions[draft.id]
        return replace(draft, spans=(*(draft.spans or ()), *marks)) if marks else draft

    def _give_up(self, page_id: str) -> None:
        """Leave a page as it was before this run."""
        self._to_write.remove(page_id)
        self._book[page_id] = self._earlier.get(page_id, self._book[page_id])

    def _drafted_in_order(self, labeller: Labeller) -> list[Page]:
        """The book with its final drafts. A reply may have run past its page onto the top of the next."""
        previous = book.predecessors(list(self._book.values()))
        pages = {page.id: page for page in place_entries(list(self._book.values()))}
        for page_id, page in pages.items():
            if page_id in self._to_write:
                before = pages.get(previous.get(page_id, ""))
                takes_overflow = before and before.overflow and page.stage2 and page.stage2.reply
                if page_id not in self.to_ask or takes_overflow:
                    page = labeller.redraft(page, before)
                pages[page_id] = self._finished(page)
        return list(pages.values())

    def _write(self, pages: Sequence[Page], rules: ParseRules) -> None:
        result = self.result
        for done, page in enumerate(book.join(pages, rules, self._settings), 1):
            earlier = self._earlier.get(page.id)
            if page.id not in self._to_write:
                # An earlier run's last entry may run on into one of today's pages.
                if earlier and earlier.spans and earlier.entries != page.entries:
                    self._folder.write(page)
            elif not self._folder.write(page):
                result.kept.append(page.id)
            elif page.stage2 and page.stage2.failure:
                result.add_failure(page.id, page.stage2.failure)
            else:
                result.drafted.append(page.id)
                result.entries += len(page.entries or ())
                result.orphaned += [page.id] if page.notes_of(NoteKind.ORPHANED) else []
            self._progress("Writing", done, len(pages))

    def _propose(self, rules: ParseRules, pages: Sequence[Page], corrected: Sequence[Page]) -> None:
        answers = {page.id: page for page in pages if page.stage2 and page.stage2.reply}
        # A page shows a habit only against a model's answer, or in the values typed on its spans.
        telling = [page for page in corrected if page.id in answers or page.spans]
        proposed = propose(rules, [(answers.get(page.id, page), page) for page in telling])
        if proposed != rules and not (self._folder.path / PROPOSED).exists():
            self.result.proposed = self._folder.path / PROPOSED
            write_file(self.result.proposed, proposed.to_yaml())
