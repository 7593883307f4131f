"""One run of `transcribe`: it plans each page, learns from the corrected ones, and reads and refines."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from converters.scans import SourcePage
from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind, Outcome
from dictionary.page import Page
from dictionary.page_ids import natural_key
from dictionary.progress import Progress
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.calls import Caller, run_all
from ml_backend.learning import Advice, Example, Lessons, learn
from ml_backend.transcription import Transcriber
from ml_backend.workflow.folder.results import StageResult
from ml_backend.workflow.folder.transcripts import TranscriptFolder
from ml_backend.workflow.planner import (
    Action,
    Options,
    PageState,
    Retry,
    Step,
    attempts_of,
    is_setback,
    main_failure,
    plan,
)


@dataclass(kw_only=True)
class Transcribed(StageResult):
    """What a run of `transcribe` did."""

    warnings: dict[str, list[str]] = field(default_factory=dict)
    """Each note on this run's drafts, with the pages that have it."""


class Transcribing:
    """Call `plan`, then `carry_out`. Both fill in `result`."""

    def __init__(
        self,
        folder: TranscriptFolder,
        settings: Settings,
        caller: Caller,
        progress: Progress,
        result: Transcribed,
    ) -> None:
        self.transcriber = Transcriber(settings, caller)
        self._folder, self._settings, self._progress, self._result = folder, settings, progress, result
        self._corrected: Sequence[tuple[SourcePage, Transcript]] = ()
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
        self._corrected = corrected
        options = Options(tuple(map(str, self.transcriber.readers)), retry, redraft_other_models=False)
        for page, _ in corrected:
            step = plan(PageState(self._state(page).attempts), options)
            if step.action is Action.ASK:
                self._to_read[page.id] = step
        for page in pages:
            step = plan(state := self._state(page), options)
            if step.action is Action.ASK:
                self._to_read[page.id] = step
            if step.action in (Action.ASK, Action.REDRAFT):
                self._to_draft.append(page)
            else:
                self._result.add_left_alone(page.id, state, step)

    def carry_out(self) -> None:
        result = self._result
        waiting = {page.id: page for page in self._to_draft}
        with result.until_halted(waiting):
            lessons = learn(self._examples(), self._settings)
            concurrency = self.transcriber.concurrency
            drafts = run_all(self._to_draft, lambda page: self._draft(page, lessons), concurrency)
            self._progress("Transcribing", 0, len(self._to_draft))
            with closing(drafts):  # Calls in flight finish while the store is still open.
                for done, (page, written, failure) in enumerate(drafts, 1):
                    self._count(page, written, failure)
                    del waiting[page.id]
                    self._progress("Transcribing", done, len(self._to_draft))
        for ids in (result.drafted, result.kept, *result.warnings.values()):
            ids.sort(key=natural_key)
        result.failed = {page: result.failed[page] for page in sorted(result.failed, key=natural_key)}

    def _state(self, page: SourcePage) -> PageState:
        return self._folder.state(page, has_lessons=bool(self._corrected))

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
        is_picture = page.file.count == 1 and page.file.path.suffix.lower() != ".pdf"
        draft = replace(draft, image=str(page.file.path.absolute()) if is_picture else "")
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
