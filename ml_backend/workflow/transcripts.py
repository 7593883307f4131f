"""Drafts a dictionary's transcripts, and drafts the untouched ones again as corrections teach."""

from converters.text_files import read_text
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.outcomes import failure_in
from dictionary.page import Origin, Page
from label_configs.kinds import Kind
from ml_backend.learning import Example, Lessons, Overrides, learn
from ml_backend.transcription import Transcriber
from ml_backend.workflow.book import Book, Latest
from ml_backend.workflow.drafts import MOST_EXAMPLES, is_due, offer, redraftable, renew, was_answered
from ml_backend.workflow.replacing import standing_rules
from studio.store.tasks import Task


class Transcripts:
    def __init__(self, book: Book) -> None:
        self._book, self._store = book, book.store
        self.overrides_file = book.workspace.folder(book.name) / "lessons.yaml"
        self._lessons: Latest[Lessons] = Latest()
        self._transcriber: Latest[Transcriber] = Latest()

    def due(self) -> list[Task]:
        return [task for task in self._store.tasks.undrafted(Kind.TRANSCRIPT) if is_due(task)]

    @property
    def transcriber(self) -> Transcriber:
        caller = self._book.caller
        return self._transcriber.get(caller, lambda: Transcriber(self._book.settings, caller))

    def overrides(self) -> Overrides:
        path = self.overrides_file
        return yaml_text.load(read_text(path), Overrides, str(path)) if path.exists() else Overrides()

    def lessons(self) -> tuple[str, Lessons]:
        """What the corrections so far teach, and a digest of all that it depends on."""
        settings, own, pages = self._book.settings, self.overrides(), self._store.pages
        overrides = own.model_copy(update={"rules": own.rules + standing_rules(self._store)})
        basis = self._book.basis(overrides, pages.revision(Kind.TRANSCRIPT))

        def build() -> Lessons:
            corrected = pages.latest_corrected(Kind.TRANSCRIPT, MOST_EXAMPLES)
            examples = [
                Example(pages.readings(page.id), page.transcript) for page in corrected if not page.no_text
            ]
            return learn(examples, settings, overrides)

        return basis, self._lessons.get(basis, build)

    def draft(self, page_id: str, *, again: bool = False) -> Page | None:
        """Read one page, unless it has been read meanwhile. `again` reads even a drafted or failed one."""
        with self._book.workspace.lock(self._book.name, "transcript", page_id):
            task = self._store.tasks.newest(Kind.TRANSCRIPT, page_id)
            if task is None or not (is_due(task) or (again and task.open)):
                return None
            basis, lessons = self.lessons()
            try:
                scan = self._store.pages.scan(page_id)
            except HeadwordError as error:
                readings = [Page(page_id, stage1=Origin(failure=failure_in(error)))]
            else:
                readings = self.transcriber.read(scan, lessons.advice, fresh=again and was_answered(task))
            draft = lessons.refine(readings)
            with self._store.database.transaction():
                self._store.pages.set_readings(page_id, readings)
                offer(self._store, task, draft, basis)
            return draft

    def redraft(self, most: int | None = None) -> bool:
        """Apply today's lessons to the stored readings of untouched pages. No model is called."""
        store = self._store
        if not (drafted := redraftable(store, Kind.TRANSCRIPT)):
            return False
        basis, lessons = self.lessons()
        stale = [task for task in drafted if task.basis != basis]
        for task in stale[:most]:
            with self._book.workspace.lock(self._book.name, "transcript", task.page):
                renew(store, task, lessons.refine(store.pages.readings(task.page)), basis)
        return bool(stale)
