"""Stage 1 in a workspace: drafts transcripts, and drafts the untouched ones again as corrections teach."""

from collections.abc import Container
from pathlib import Path

from converters.page_folder.edits import with_lines
from converters.text_files import read_text
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.page import Page
from label_configs.kinds import Kind
from ml_backend.learning import Example, Lessons, Overrides, learn
from ml_backend.learning.overrides import LaterRules
from ml_backend.transcription import Transcriber
from ml_backend.workflow import replacement_rules
from ml_backend.workflow.book import Book, Latest
from ml_backend.workflow.drafts import offer, renew, state_of
from ml_backend.workflow.planner import Action, Options, Retry, attempts_of, is_setback, main_failure, plan
from ml_backend.workflow.recogniser.folder import RecogniserFolder
from ml_backend.workflow.stage import MOST_EXAMPLES, Asked, Redrafter, Stage
from ml_backend.workflow.submissions import transcript_alone
from studio.store.tasks import DraftKind, Task, Work


class Transcripts(Stage):
    """Drafts the transcripts of a dictionary's scans."""

    kind = Kind.TRANSCRIPT

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.overrides_file = book.workspace.folder(book.name) / "lessons.yaml"
        self.recognisers = RecogniserFolder(book.workspace.folder(book.name))
        self._lessons: Latest[Lessons] = Latest()
        self._transcriber: Latest[Transcriber] = Latest()

    @property
    def transcriber(self) -> Transcriber:
        caller, settings = self.book.caller, self.book.settings
        model = self.recognisers.model(settings)
        return self._transcriber.get((caller, model), lambda: Transcriber(settings, caller, model))

    @property
    def concurrency(self) -> int:
        return self.transcriber.concurrency

    def overrides(self) -> Overrides:
        """The admin's own rules and switches, from lessons.yaml."""
        path = self.overrides_file
        return yaml_text.load(read_text(path), Overrides, str(path)) if path.exists() else Overrides()

    def digest(self) -> str:
        return self.book.digest(self._with_replacements(), self._store.pages.revision(Kind.TRANSCRIPT))

    def lessons(self) -> tuple[str, Lessons]:
        """The digest, and what the corrections so far teach."""
        digest, pages, later = self.digest(), self._store.pages, self._replacements_after_training()

        def build() -> Lessons:
            corrected = pages.latest_corrected(Kind.TRANSCRIPT, MOST_EXAMPLES)
            examples = [
                Example(pages.readings(page.id), page.transcript) for page in corrected if not page.no_text
            ]
            return learn(examples, self.book.settings, self._with_replacements(), later)

        return digest, self._lessons.get((digest, later), build)

    def draft(
        self, page_id: str, retry: Retry = Retry.WAITING, *, again: bool = False, read_again: bool = False
    ) -> Asked | None:
        """Has the models read a page, if that is due, and makes the result its draft.

        `read_again` reads only where that is free: to replace a reading by an older recogniser, or to add
        one.
        """
        store, transcriber = self._store, self.transcriber
        with self.book.lock("transcript", page_id):
            if (task := store.tasks.newest(Kind.TRANSCRIPT, page_id)) is None:
                return None
            earlier = store.pages.readings(page_id) if task.version else []
            state = state_of(task, attempts_of(earlier, transcriber.recogniser_version))
            step = plan(state, Options(tuple(map(str, transcriber.readers)), retry, again))
            if step.action is not Action.ASK or (read_again and not step.free):
                return None
            digest, lessons = self.lessons()
            image = store.pages.image(page_id)
            try:
                scan = store.pages.scan(page_id)
            except HeadwordError as error:
                readings = transcriber.damaged(page_id, error)
            else:
                readings = transcriber.read(
                    scan, lessons.advice, fresh=step.fresh, earlier=step.earlier(earlier)
                )
            draft, attempts = lessons.refine(readings), attempts_of(readings)
            if is_setback(state, attempts):
                return Asked(draft, main_failure(attempts), is_stored=False)
            with store.transaction():
                if self._is_overtaken(page_id, image):
                    return Asked(draft, main_failure(attempts), is_stored=False)
                store.pages.set_readings(page_id, readings)
                offer(store, task, draft, digest=digest, failure=main_failure(attempts))
            return Asked(draft, main_failure(attempts))

    def _is_overtaken(self, page_id: str, image: Path) -> bool:
        """Whether, while the models read `image`, the page got a better scan or a draft made by people."""
        task = self._store.tasks.newest(Kind.TRANSCRIPT, page_id)
        by_people = task is None or task.draft_kind in (DraftKind.IMPORTED, DraftKind.SUBMITTED)
        return by_people or self._store.pages.image(page_id) != image

    def redraft(self, most: int | None = None, pages: Container[str] | None = None) -> bool:
        return self.redraft_imported() | super().redraft(most, pages)

    def _redrafter(self) -> tuple[str, Redrafter]:
        digest, lessons = self.lessons()

        def redrafter(task: Task) -> Page | None:
            readings = self._store.pages.readings(task.page)
            return lessons.refine(readings) if readings else None

        return digest, redrafter

    def redraft_imported(self) -> bool:
        """Applies the admin's own rules and replacements to drafts made elsewhere. Nothing learned is."""
        store, rules = self._store, self._with_replacements().rules
        digest = self.book.digest(rules) if rules else ""
        untouched = (task for task in store.tasks.all(Kind.TRANSCRIPT, work=Work.NONE) if task.open)
        stale = [
            task for task in untouched if task.draft_kind is DraftKind.IMPORTED and task.digest != digest
        ]
        for task in stale:
            for reading in store.pages.readings(task.page)[:1]:
                lines = replacement_rules.replaced_lines(reading.transcript.lines, rules)
                renew(store, task, with_lines(transcript_alone(reading), lines), digest)
        return bool(stale)

    def _replacements_after_training(self) -> LaterRules:
        """The replacements that each version of the recogniser has not learned, where there are any."""
        trained = self.recognisers.record().replacements
        later = {
            version: replacement_rules.rules_in_force(self._store, last) for version, last in trained.items()
        }
        return {version: rules for version, rules in later.items() if rules}

    def _with_replacements(self) -> Overrides:
        """The admin's overrides, with the replacements across the book after the admin's own rules."""
        own = self.overrides()
        return own.model_copy(update={"rules": own.rules + replacement_rules.rules_in_force(self._store)})
