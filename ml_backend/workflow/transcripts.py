"""Drafts a dictionary's transcripts, and drafts the untouched ones again as corrections teach."""

from collections.abc import Sequence

from converters.text_files import read_text
from dictionary import yaml_text
from dictionary.page import Page
from label_configs.kinds import Kind
from ml_backend.calls import may_clear
from ml_backend.engines.base import Stop
from ml_backend.learning import Example, Lessons, Overrides, learn
from ml_backend.transcription import Transcriber
from ml_backend.workflow.book import Book, Latest, digest
from ml_backend.workflow.planning import offer
from ml_backend.workflow.replacing import standing_rules
from studio.store.tasks import KEEP, Task

MOST_EXAMPLES = 200


def is_due(task: Task) -> bool:
    """It has no draft, or waits for a person to write a reply, which costs nothing to look for."""
    return task.open and (not task.version or task.failure.startswith(Stop.WAITING))


def was_answered(task: Task) -> bool:
    """It failed on a reply that is stored, so only a fresh call can help."""
    return bool(task.failure) and not may_clear(task.failure)


def nearest_first(tasks: Sequence[Task], order: Sequence[str], revisions: dict[str, int]) -> list[Task]:
    """Annotators mostly go on with the page after one that they have just corrected."""
    distance, since = {}, 0
    for page_id in order:
        since = 0 if revisions.get(page_id) else since + 1
        distance[page_id] = since
    return sorted(tasks, key=lambda task: distance[task.page])


class Transcripts:
    def __init__(self, book: Book) -> None:
        self._book, self._store = book, book.store
        self.overrides_file = book.workspace.folder(book.name) / "lessons.yaml"
        self._lessons: Latest[Lessons] = Latest()
        self._transcriber: Latest[Transcriber] = Latest()

    def due(self) -> list[Task]:
        return [task for task in self._store.tasks.all(Kind.TRANSCRIPT) if is_due(task)]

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
        basis = digest(settings, overrides, pages.revisions("transcript_revision"))

        def build() -> Lessons:
            corrected = pages.latest_corrected("transcript_revision", MOST_EXAMPLES)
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
            scan, fresh = self._store.pages.scan(page_id), again and was_answered(task)
            readings = self.transcriber.read(scan, lessons.advice, fresh=fresh)
            draft = lessons.refine(readings)
            with self._store.database.transaction():
                self._store.pages.set_readings(page_id, readings)
                offer(self._store, task, draft, basis)
            return draft

    def redraft(self, most: int) -> bool:
        """Apply today's lessons to the stored readings of some untouched pages. No model is called."""
        store = self._store
        drafted = [task for task in store.tasks.all(Kind.TRANSCRIPT) if task.open and task.version]
        if not (drafted := [task for task in drafted if task.basis != KEEP and not task.failure]):
            return False
        basis, lessons = self.lessons()
        revisions = store.pages.revisions("transcript_revision")
        stale = nearest_first(
            [task for task in drafted if task.basis != basis], list(store.pages.all()), revisions
        )
        for task in stale[:most]:
            with self._book.workspace.lock(self._book.name, "transcript", task.page):
                offer(store, task, lessons.refine(store.pages.readings(task.page)), basis)
        return bool(stale)
