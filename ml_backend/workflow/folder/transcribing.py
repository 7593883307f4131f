"""One run of `transcribe`: it plans each page, learns from the corrected ones, and reads and refines."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from converters.page_folder.record import STATE
from converters.scans import SourcePage
from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind, Outcome
from dictionary.page import Page
from dictionary.page_ids import natural_key
from dictionary.progress import Progress
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.calls import Caller, run_all
from ml_backend.engines.registry import LOCAL
from ml_backend.learning import Advice, Example, Lessons, learn
from ml_backend.transcription import Transcriber
from ml_backend.workflow.folder.results import StageResult
from ml_backend.workflow.folder.transcripts import TranscriptFolder
from ml_backend.workflow.planner import (
    Action,
    DraftingState,
    Options,
    Retry,
    Step,
    attempts_of,
    is_setback,
    main_failure,
    plan,
)
from ml_backend.workflow.recogniser.folder import RecogniserFolder
from ml_backend.workflow.recogniser.sources import Source, is_wanted

PAGES_READ_BEFORE_TRAINING = 8
"""So many corrected pages show whether `local` needs training. What more would teach, training replaces."""


@dataclass(kw_only=True)
class Transcribed(StageResult):
    """What a run of `transcribe` did."""

    warnings: dict[str, list[str]] = field(default_factory=dict)
    """Each note on this run's drafts, with the pages that have it."""
    recogniser: str = ""
    """What the book's own recogniser has learned from, and the error to expect of it."""


class Transcribing:
    """One run of `transcribe`, which fills in `result`. Call `plan`, then `carry_out`."""

    def __init__(
        self,
        folder: TranscriptFolder,
        settings: Settings,
        caller: Caller,
        progress: Progress,
        result: Transcribed,
    ) -> None:
        self._caller, self._recognisers = caller, RecogniserFolder(folder.path / STATE)
        self.transcriber = Transcriber(settings, caller, self._recognisers.model(settings))
        self._folder, self._settings, self._progress, self._result = folder, settings, progress, result
        self._corrected: Sequence[tuple[SourcePage, Transcript]] = ()
        self._pages: Sequence[SourcePage] = ()
        self._retry = Retry.UNANSWERED
        self._left_alone: list[tuple[str, DraftingState, Step]] = []
        self._to_read: dict[str, Step] = {}
        self._to_draft: list[SourcePage] = []
        self._setbacks: dict[str, Outcome | None] = {}
        """The failures of this run that were not stored, since the page has better readings."""

    @property
    def paid_pages(self) -> int:
        """How many pages a model that is not free will be asked for."""
        return sum(not step.free for step in self._to_read.values())

    def plan(
        self, pages: Sequence[SourcePage], corrected: Sequence[tuple[SourcePage, Transcript]], retry: Retry
    ) -> None:
        """Decide what to read and draft. Corrected pages need readings to learn from, but no drafts."""
        self._pages, self._corrected, self._retry = pages, corrected, retry
        will_train = self.transcriber.readers == [LOCAL] and is_wanted(self._settings)
        for page, _ in corrected[-PAGES_READ_BEFORE_TRAINING:] if will_train else corrected:
            step = plan(DraftingState(self._state(page).attempts), self._options)
            if step.action is Action.ASK:
                self._to_read[page.id] = step
        self._plan_drafts()

    def carry_out(self, drafts_to_learn_from: Sequence[tuple[SourcePage, Page]] = ()) -> None:
        result = self._result
        waiting = {page.id: page for page in self._to_draft}
        with result.until_halted(waiting):
            lessons = learn(self._examples(), self._settings)
            self._train(drafts_to_learn_from)
            waiting |= {page.id: page for page in self._to_draft}
            concurrency = self.transcriber.concurrency
            drafts = run_all(self._to_draft, lambda page: self._draft(page, lessons), concurrency)
            self._progress("Transcribing", 0, len(self._to_draft))
            with closing(drafts):  # Calls in flight finish while the store is still open.
                for done, (page, written, failure) in enumerate(drafts, 1):
                    self._count(page, written, failure)
                    del waiting[page.id]
                    self._progress("Transcribing", done, len(self._to_draft))
        for left in self._left_alone:
            result.add_left_alone(*left)
        for ids in (result.drafted, result.kept, *result.warnings.values()):
            ids.sort(key=natural_key)
        result.failed = {page: result.failed[page] for page in sorted(result.failed, key=natural_key)}

    @property
    def _options(self) -> Options:
        return Options(tuple(map(str, self.transcriber.readers)), self._retry, redraft_other_models=False)

    def _state(self, page: SourcePage, recogniser: str | None = None) -> DraftingState:
        return self._folder.state(page, has_lessons=bool(self._corrected), recogniser=recogniser)

    def _plan_drafts(self) -> None:
        """Sorts the pages into those to read, to draft and to leave alone.

        A corrected page that this run has read is not paid for a second time, even if that failed.
        """
        self._to_draft, self._left_alone = [], []
        for page in self._pages:
            options = self._options
            if page.id in self._result.learned_from:
                options = replace(options, retry=Retry.WAITING)
            step = plan(state := self._state(page, self.transcriber.recogniser_version), options)
            if step.action is Action.ASK:
                self._to_read[page.id] = step
            if step.action in (Action.ASK, Action.REDRAFT):
                self._to_draft.append(page)
            else:
                self._left_alone.append((page.id, state, step))

    def _train(self, drafts: Sequence[tuple[SourcePage, Page]]) -> None:
        """Trains the book's recogniser if there is anything new to learn, and has it read the pages anew."""
        folder, settings = self._recognisers, self._settings
        sources = [Source(page.id, page.load, readings=[draft]) for page, draft in drafts] + [
            Source(page.id, page.load, text, self._folder.readings(page.id)) for page, text in self._corrected
        ]
        if due := folder.due(sources[::-1] or [Source(page.id, page.load) for page in self._pages], settings):
            self._progress("Learning the book's letters", 0, 1)
            folder.train(due, settings)
            self._progress("Learning the book's letters", 1, 1)
        self._result.recogniser = str(folder.record()) if folder.model(settings) or due else ""
        transcriber = Transcriber(settings, self._caller, folder.model(settings))
        if transcriber.recogniser_version != self.transcriber.recogniser_version:
            self.transcriber = transcriber
            self._plan_drafts()

    def _examples(self) -> list[Example]:
        """The corrected pages are read with no advice, or their readings would show no mistakes."""
        unread = [page for page, _ in self._corrected if page.id in self._to_read]
        with closing(run_all(unread, self._read, self.transcriber.concurrency)) as readings:
            for done, _ in enumerate(readings, 1):
                self._progress("Reading the corrected pages", done, len(unread))
        self._result.learned_from = [page.id for page, _ in self._corrected]
        return [Example(self._folder.readings(page.id), text) for page, text in self._corrected]

    def _read(self, page: SourcePage, advice: Advice | None = None) -> None:
        step = self._to_read.pop(page.id)
        try:
            scan = page.load()
        except HeadwordError as error:
            readings = self.transcriber.damaged(page.id, error)
        else:
            self._folder.keep_if_turned(page, scan)
            earlier = step.earlier(self._folder.readings(page.id))
            readings = self.transcriber.read(scan, advice, fresh=step.fresh, earlier=earlier)
        if is_setback(self._state(page), attempts := attempts_of(readings)):
            self._setbacks[page.id] = main_failure(attempts)
        else:
            self._folder.set_readings(page.id, readings, page.fingerprint())

    def _draft(self, page: SourcePage, lessons: Lessons) -> tuple[Page, bool, Outcome | None]:
        """The page's draft, whether it was written, and the main model's failure."""
        if page.id in self._to_read:
            self._read(page, lessons.advice)
        readings = self._folder.readings(page.id)
        draft = lessons.refine(readings)
        if page.id in self._result.learned_from:
            draft = replace(draft, notes=(*draft.notes, NoteKind.LEARNED_FROM()))
        draft = replace(draft, image=self._folder.picture(page))
        failure = self._setbacks.get(page.id) or main_failure(attempts_of(readings))
        written = self._folder.write(draft)
        return draft, written, failure if written or not self._folder.is_touched(page.id) else None

    def _count(self, draft: Page, written: bool, failure: Outcome | None) -> None:
        result, has_draft = self._result, not (draft.stage1 and draft.stage1.failure)
        if failure:
            result.add_failure(draft.id, failure, has_draft=has_draft)
        if has_draft or not failure:
            (result.drafted if written else result.kept).append(draft.id)
        for note in draft.without_notes(NoteKind.LEARNED_FROM).notes if written else ():
            result.warnings.setdefault(str(note), []).append(draft.id)
