"""What the two stages of a workspace share: asking the planner which pages are due, and redrafting."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from typing import NamedTuple

from dictionary.outcomes import Outcome
from dictionary.page import Page
from label_configs.kinds import Kind
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafts import renew, step_for
from ml_backend.workflow.planner import Action, Retry
from studio.store.tasks import DraftKind, Task, Work

MOST_EXAMPLES = 200
"""Learning sees this many of the latest corrected pages."""

Redrafter = Callable[[Task], Page | None]
"""Makes a task's draft again from what is stored, with no model call."""


class Asked(NamedTuple):
    """What came of asking the models about one page."""

    page: Page
    failure: Outcome | None
    """The main model's."""
    is_stored: bool = True
    """False if the page kept an earlier, better draft."""


class Stage(ABC):
    """Drafts one kind of task for a dictionary: the base of `Transcripts` and `Fields`."""

    kind: Kind

    def __init__(self, book: Book) -> None:
        self.book, self._store = book, book.store

    @property
    @abstractmethod
    def concurrency(self) -> int:
        """How many pages to draft at once."""

    @abstractmethod
    def draft(self, page_id: str, retry: Retry = Retry.WAITING, *, again: bool = False) -> Asked | None:
        """Asks the models about a page, if the planner still says so once the page is locked."""

    @abstractmethod
    def digest(self) -> str:
        """A digest of all that today's drafts depend on. It is quick, since nothing is learned for it."""

    @abstractmethod
    def _redrafter(self) -> tuple[str, Redrafter]:
        """Learns from the corrections so far, unless it has. The digest says which those were."""

    def due(self, retry: Retry = Retry.WAITING, *, again: bool = False) -> list[Task]:
        """The tasks for which a model must be asked, in the book's order."""
        untouched = self._store.tasks.all(self.kind, work=Work.NONE)
        return [task for task in untouched if step_for(task, retry, again=again).action is Action.ASK]

    def redraft(self, most: int | None = None, pages: Container[str] | None = None) -> bool:
        """Applies today's lessons and rules to untouched drafts, for free. True if any was stale.

        It stops after `most` drafts. With `pages`, it looks at those alone.
        """
        digest = self.digest()
        chosen = (task for task in self.nearest_first() if pages is None or task.page in pages)
        stale = [task for task in chosen if step_for(task, digest=digest).action is Action.REDRAFT]
        if stale:
            digest, redrafter = self._redrafter()
            for task in stale[:most]:
                if draft := redrafter(task):
                    renew(self._store, task, draft, digest)
        return bool(stale)

    def fresh_draft(self, page_id: str) -> tuple[str, Page] | None:
        """What `redraft` would make of a page, with its digest, even if someone has started on it.

        Nothing is stored. None unless the page's draft is a model's.
        """
        task = self._store.tasks.newest(self.kind, page_id)
        if task is None or task.draft_kind is not DraftKind.MODEL:
            return None
        digest, redrafter = self._redrafter()
        return (digest, draft) if (draft := redrafter(task)) else None

    def nearest_first(self) -> list[Task]:
        """The open tasks, those just after a corrected page first: annotators go there next."""
        corrected = self._store.pages.corrected_ids(self.kind)
        distance, since = {}, 0
        for task in (tasks := self._store.tasks.all(self.kind)):
            distance[task.page] = since = 0 if task.page in corrected else since + 1
        return sorted((task for task in tasks if task.open), key=lambda task: distance[task.page])
