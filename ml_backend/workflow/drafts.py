"""What both stages share: which tasks need a draft, and giving them one."""

from converters.page_folder import page_to_json
from dictionary.outcomes import is_waiting, may_clear
from dictionary.page import Page
from label_configs.kinds import Kind
from ml_backend.learning import confidence
from studio.store import Store
from studio.store.tasks import KEEP, Task

MOST_EXAMPLES = 200
"""Learning sees this many of the latest corrected pages."""


def is_due(task: Task) -> bool:
    """It has no draft, or waits for a person to write a reply, which costs nothing to look for."""
    return task.open and (not task.version or is_waiting(task.failure))


def was_answered(task: Task) -> bool:
    """It failed on a reply that is stored, so only a fresh call can help."""
    return task.failure is not None and not may_clear(task.failure)


def offer(store: Store, task: Task, draft: Page, basis: str) -> None:
    """Make a page the draft of a task, unless someone has worked on it."""
    origin = draft.stage2 if task.kind == Kind.FIELDS else draft.stage1
    failure = origin.failure if origin else None
    score = 0 if failure else confidence(draft)
    store.tasks.set_draft(task, page_to_json(draft), basis=basis, score=score, failure=failure)


def redraftable(store: Store, kind: Kind) -> list[Task]:
    """The untouched model drafts, those just after a corrected page first: annotators go there next."""
    corrected = store.pages.corrected_ids(kind)
    distance, since = {}, 0
    for task in (tasks := store.tasks.all(kind)):
        distance[task.page] = since = 0 if task.page in corrected else since + 1
    drafted = (
        task for task in tasks if task.open and task.version and task.basis != KEEP and not task.failure
    )
    return sorted(drafted, key=lambda task: distance[task.page])


def renew(store: Store, task: Task, draft: Page, basis: str) -> None:
    """Replace a task's draft, unless something else has since the task was read."""
    with store.database.transaction():
        now = store.tasks.newest(Kind(task.kind), task.page)
        if now and (now.key, now.version, now.basis) == (task.key, task.version, task.basis):
            offer(store, task, draft, basis)
