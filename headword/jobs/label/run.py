"""One run of `label`: which pages to ask for, and the book that comes of them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from rapidfuzz import fuzz

from converters.text_files import write_file
from dictionary import book, page_ids
from dictionary.outcomes import FailureKind, NoteKind, may_clear
from dictionary.outcomes.failures import fallbacks_tried
from dictionary.page import Page
from dictionary.placing import place_entries
from dictionary.progress import Progress
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.span_ids import inheriting
from headword.jobs.label.result import Labelled
from ml_backend.calls import Caller, Denied, Halt, run_all
from ml_backend.labelling import Labeller, asking, doubts, infer_rules, inputs, propose, sample_page
from ml_backend.labelling.inference import RulesAwaited
from ml_backend.labelling.out_folder import OutFolder

PROPOSED = "proposed-rules.yaml"


class Run:
    def __init__(
        self, target: OutFolder, settings: Settings, scans: inputs.Scans, progress: Progress, result: Labelled
    ) -> None:
        self.result = result
        self.due: list[str] = []
        """The pages to ask for."""
        self._target, self._settings, self._scans, self._progress = target, settings, scans, progress
        self._models = asking.models(settings)
        self._earlier = target.pages()
        self._book = dict(self._earlier)
        self._ours: set[str] = set()
        self._fresh: set[str] = set()

    def plan(self, pages: Sequence[Page], *, retry_failed: bool, again: bool) -> None:
        """Sort the pages into those to ask for, those to draft from an earlier answer, and those to leave."""
        names = [str(model) for model in self._models]
        for page in map(doubts.cleared, pages):
            earlier = self._earlier.get(page.id, page)
            origin = earlier.stage2
            if not page.transcript.lines and not page.no_text:
                self._book.setdefault(page.id, page)
                self.result.add_failure(page.id, FailureKind.NO_TRANSCRIPT())
            elif self._target.is_touched(page):
                self.result.kept.append(page.id)
            elif origin and origin.reply and not origin.failure and origin.model not in names and not again:
                self.result.kept.append(page.id)
                self.result.other_model.append(page.id)
            else:
                self._target.check_name(page)
                self._ours.add(page.id)
                if retry_failed and origin and origin.failure and not may_clear(origin.failure):
                    self._fresh.add(page.id)
                if again or page.id in self._fresh or not _is_answered(page, earlier, names):
                    self.due.append(page.id)
                else:
                    page = replace(page, stage2=origin, notes=(*page.notes, *doubts.fallback_notes(earlier)))
                self._book[page.id] = page

    def infer(
        self, caller: Caller, pages: Sequence[Page], introduction: Sequence[Scan], *, fresh: bool
    ) -> ParseRules | None:
        """None if the run is stopped."""
        sample = sample_page(pages) or pages[0]
        is_llm = self._models[0].is_llm
        scan = self._scans.of(sample) if is_llm else None
        try:
            rules = infer_rules(self._settings, caller, introduction, sample, scan, fresh=fresh)
        except Denied:
            raise
        except (Halt, RulesAwaited) as halt:
            self.result.stopped, self.result.left = str(halt), self.due
            return None
        self._target.write_rules(rules, starter=not is_llm)
        return rules

    def carry_out(
        self, caller: Caller, rules: ParseRules, corrected: Sequence[Page], introduction: Sequence[Scan]
    ) -> None:
        labeller = Labeller(self._settings, caller, rules, corrected, introduction)
        self.result.learned_from = [page.id for page in corrected if self._settings.learn]
        self._ask(labeller, caller)
        pages = self._settled(labeller)
        self._write(pages, rules)
        self._propose(rules, pages, corrected)

    def _ask(self, labeller: Labeller, caller: Caller) -> None:
        """A model's page is written as it arrives, so that a run that is killed pays for none again."""
        previous, is_llm = book.predecessors(list(self._book.values())), self._models[0].is_llm

        def draft(page_id: str) -> Page:
            page = self._book[page_id]
            scan = self._scans.of(page) if is_llm else None
            if is_llm and scan is None and page.transcript.body and not page.no_text:
                self.result.without_scan.append(page_id)
            before = self._book.get(previous.get(page_id, ""))
            return labeller.draft(page, scan, before, fresh=page_id in self._fresh)

        waiting = dict.fromkeys(self.due)
        try:
            concurrency = caller.concurrency(self._models[0]) if is_llm else 1
            with closing(run_all(self.due, draft, concurrency)) as drafts:
                for done, page in enumerate(drafts, 1):
                    self._book[page.id] = page
                    del waiting[page.id]
                    if is_llm:
                        self._target.write(inheriting(page, self._earlier.get(page.id, page)))
                    self._progress("Labelling", done, len(self.due))
        except Denied:
            raise
        except Halt as halt:
            self.result.stopped, self.result.left = str(halt), list(waiting)
            self._ours -= set(waiting)
            self._book |= {page_id: self._earlier[page_id] for page_id in waiting if page_id in self._earlier}
        self.result.without_scan.sort(key=page_ids.natural_key)

    def _settled(self, labeller: Labeller) -> list[Page]:
        """In order, since a reply may have run past its page onto the top of the next."""
        previous, due = book.predecessors(list(self._book.values())), set(self.due)
        pages = {page.id: page for page in place_entries(list(self._book.values()))}
        for page_id, page in pages.items():
            if page_id in self._ours:
                before = pages.get(previous.get(page_id, ""))
                if page_id not in due or (before and before.overflow and page.stage2 and page.stage2.reply):
                    page = labeller.redraft(page, before)
                pages[page_id] = inheriting(page, self._earlier.get(page_id, page))
        return list(pages.values())

    def _write(self, pages: Sequence[Page], rules: ParseRules) -> None:
        result = self.result
        for done, page in enumerate(book.join(pages, rules, self._settings), 1):
            earlier = self._earlier.get(page.id)
            if page.id not in self._ours:
                # An earlier run's last entry may run on into one of today's pages.
                if earlier and earlier.spans and earlier.entries != page.entries:
                    self._target.write(page)
            elif not self._target.write(page):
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
        if proposed != rules and not (self._target.path / PROPOSED).exists():
            self.result.proposed = self._target.path / PROPOSED
            write_file(self.result.proposed, proposed.to_yaml())


def _is_answered(page: Page, earlier: Page, models: Sequence[str]) -> bool:
    """Whether today's models have had their say on this page, a few corrected letters aside."""
    origin, old, new = earlier.stage2, earlier.transcript, page.transcript
    if origin is None or len(old.body) != len(new.body) or fuzz.ratio(old.text, new.text) < 95:
        return False
    if origin.failure:
        tried = {origin.model, *fallbacks_tried(origin.failure)}.issuperset(models)
        return tried and not may_clear(origin.failure)
    return bool(origin.reply or (doubts.fallback_notes(earlier) and len(models) > 1))
