"""Stage 1 on files: scans in, a page folder out."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from converters.scans import SourcePage, open_source
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, NoteKind, Outcome, may_clear
from dictionary.page import Page
from dictionary.page_ids import natural_key
from dictionary.progress import Progress, silent
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword.jobs.estimates import Estimate
from headword.jobs.stages import StageResult, metered_store
from ml_backend.calls import Caller, Denied, Halt, run_all
from ml_backend.learning import Example, Lessons, learn
from ml_backend.transcription import Transcriber, check_readers
from ml_backend.transcription.corrected import corrected_with_scans
from ml_backend.transcription.run_folder import RunFolder, State
from studio.store.database import Database


@dataclass(kw_only=True)
class Transcribed(StageResult):
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """Each note on this run's drafts, with the pages that have it."""


def transcribe(
    source: str | Path,
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    pages: str | None = None,
    prefix: str | None = None,
    first_number: int | None = None,
    learn_from: str | Path | None = None,
    retry_failed: bool = False,
    on_estimate: Callable[[Estimate], None] | None = None,
    database: Database | None = None,
    dictionary: str = "",
) -> Transcribed:
    """Draft the pages of `source` that `out` lacks. People's work in `out` is never overwritten.

    `on_estimate` is called before any paid work. Replies and costs are kept in `out/.headword`, or in
    `database` under the name `dictionary`.
    """
    settings = settings or Settings()
    check_readers(settings)
    chosen = open_source(Path(source), pages, prefix, first_number)
    taught = corrected_with_scans(Path(learn_from), Path(source), chosen, prefix) if learn_from else []
    folder = RunFolder(Path(out))
    _check_images(folder, [*chosen, *(page for page, _ in taught)])
    result = Transcribed(out=folder.path)
    with metered_store(result, database, dictionary) as store:
        caller = Caller(store, dictionary, settings)
        run = _Run(folder, settings, caller, progress, result)
        run.plan(chosen, taught, retry_failed)
        if on_estimate and run.unread and (costs := run.transcriber.estimate(len(run.unread))):
            on_estimate(Estimate(len(run.unread), costs, caller.spent(), settings.max_cost))
        run.carry_out()
    return result


class _Run:
    def __init__(
        self, folder: RunFolder, settings: Settings, caller: Caller, progress: Progress, result: Transcribed
    ) -> None:
        self.transcriber = Transcriber(settings, caller)
        self.unread: set[str] = set()
        self._folder, self._settings, self._progress = folder, settings, progress
        self._readers = [str(spec) for spec in self.transcriber.readers]
        self._result = result
        self._taught: Sequence[tuple[SourcePage, Transcript]] = ()
        self._due: list[SourcePage] = []
        self._fresh: set[str] = set()

    def plan(
        self, chosen: list[SourcePage], taught: Sequence[tuple[SourcePage, Transcript]], retry_failed: bool
    ) -> None:
        """Sort the pages into those to read, those to refine from earlier readings, and those to leave."""
        self._taught = taught
        self.unread = {page.id for page, _ in taught if not self._is_read(page)}
        for page in chosen:
            state, record = self._folder.state(page.id), self._folder.record(page.id)
            same_readers = record.readers == self._readers
            failure = record.failure if state is State.FAILED else None
            if failure and retry_failed and not may_clear(failure):
                self._fresh.add(page.id)
            elif failure and same_readers and not _worth_another_go(failure):
                self._result.add_failure(page.id, failure)
                continue
            elif state is State.TOUCHED or (state is State.DRAFTED and not same_readers):
                self._result.kept.append(page.id)
                self._result.other_model += [page.id] if state is State.DRAFTED else []
                continue
            if state in (State.NEW, State.FAILED) or not self._is_read(page):
                self.unread.add(page.id)
            elif state is State.DRAFTED and not taught:
                self._result.kept.append(page.id)
                continue
            self._due.append(page)

    def carry_out(self) -> None:
        result = self._result
        try:
            lessons = learn(self._examples(), self._settings)
            drafts = run_all(self._due, lambda page: self._draft(page, lessons), self.transcriber.concurrency)
            self._progress("Transcribing", 0, len(self._due))
            with closing(drafts):  # Calls in flight finish while the store is still open.
                for done, (page, written) in enumerate(drafts, 1):
                    self._count(page, written)
                    self._progress("Transcribing", done, len(self._due))
        except Denied:
            raise
        except Halt as halt:
            reached = {*result.drafted, *result.kept, *result.failed}
            result.stopped, result.left = str(halt), [p.id for p in self._due if p.id not in reached]
        for ids in (result.drafted, result.kept, *result.warnings.values()):
            ids.sort(key=natural_key)
        result.failed = {page: result.failed[page] for page in sorted(result.failed, key=natural_key)}

    def _is_read(self, page: SourcePage) -> bool:
        """Whether today's readers have had their say on this scan."""
        failures = [each.stage1.failure for each in self._earlier(page) if each.stage1]
        return bool(failures) and not any(map(_worth_another_go, failures))

    def _earlier(self, page: SourcePage) -> list[Page]:
        record = self._folder.record(page.id)
        is_same = record.readers == self._readers and record.fingerprint == page.fingerprint()
        return record.readings if is_same else []

    def _examples(self) -> list[Example]:
        """The corrected pages are read with no advice, or their readings would show no mistakes."""
        unread = [page for page, _ in self._taught if page.id in self.unread]
        with closing(run_all(unread, self._read, self.transcriber.concurrency)) as readings:
            for done, _ in enumerate(readings, 1):
                self._progress("Reading the corrected pages", done, len(unread))
        self.unread -= {page.id for page in unread}
        self._result.learned_from = [page.id for page, _ in self._taught]
        return [Example(self._folder.record(page.id).readings, corrected) for page, corrected in self._taught]

    def _read(self, page: SourcePage, lessons: Lessons | None = None) -> None:
        try:
            scan = page.load()
        except HeadwordError as error:
            readings = self.transcriber.damaged(page.id, error)
        else:
            advice, fresh = lessons.advice if lessons else None, page.id in self._fresh
            readings = self.transcriber.read(scan, advice, fresh=fresh, earlier=self._earlier(page))
        self._folder.remember(page.id, page.fingerprint(), self._readers, readings)

    def _draft(self, page: SourcePage, lessons: Lessons) -> tuple[Page, bool]:
        if page.id in self.unread:
            self._read(page, lessons)
        draft = lessons.refine(self._folder.record(page.id).readings)
        notes = (
            (*draft.notes, NoteKind.LEARNED_FROM()) if page.id in self._result.learned_from else draft.notes
        )
        is_picture = page.file.count == 1 and page.file.path.suffix.lower() != ".pdf"
        draft = replace(draft, notes=notes, image=str(page.file.path.absolute()) if is_picture else "")
        return draft, self._folder.write(draft)

    def _count(self, page: Page, written: bool) -> None:
        if not written:
            self._result.kept.append(page.id)
        elif page.stage1 and page.stage1.failure:
            self._result.add_failure(page.id, page.stage1.failure)
        else:
            self._result.drafted.append(page.id)
        for note in page.without_notes(NoteKind.LEARNED_FROM).notes if written else ():
            self._result.warnings.setdefault(str(note), []).append(page.id)


def _worth_another_go(failure: Outcome | None) -> bool:
    return failure is not None and (may_clear(failure) or failure.kind is FailureKind.DAMAGED_SCAN)


def _check_images(folder: RunFolder, pages: Sequence[SourcePage]) -> None:
    for page in pages:
        if folder.knows_another_image(page):
            raise HeadwordError(
                f"{folder.path} already has a page {page.id}, made from a different image than the one in "
                f"{page.file.path}. For another volume, give --prefix or another --out. To replace the scan, "
                "delete that page's files first."
            )
