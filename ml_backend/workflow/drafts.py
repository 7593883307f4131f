"""A task's draft: describing it to the planner, and storing a new one."""

from collections.abc import Sequence

from converters.page_folder import page_to_json
from dictionary.outcomes import Outcome
from dictionary.page import Page
from label_configs.kinds import Kind
from ml_backend.learning import confidence
from ml_backend.workflow.planner import Attempt, Draft, DraftingState, Options, Retry, Step, is_setback, plan
from studio.store import Store
from studio.store.tasks import DraftKind, Purpose, Task, Work

_ANY_MODEL = ""


def state_of(task: Task, attempts: Sequence[Attempt], digest: str | None = None) -> DraftingState:
    """The planner's view of a task. Its draft is stale if it was not made under `digest`."""
    if task.draft_kind in (DraftKind.NONE, DraftKind.FAILURE):
        draft = Draft.NONE
    else:
        draft = Draft.CURRENT if digest in (None, task.digest) else Draft.STALE
    touched = not task.open or task.draft_kind in (DraftKind.IMPORTED, DraftKind.SUBMITTED)
    return DraftingState(tuple(attempts), draft, touched)


def step_for(
    task: Task, retry: Retry = Retry.WAITING, *, again: bool = False, digest: str | None = None
) -> Step:
    """Plans from the task's row alone, which is quick."""
    attempts = _attempts_in(task)
    return plan(
        state_of(task, attempts, digest), Options((_ANY_MODEL,) * max(len(attempts), 1), retry, again)
    )


def takes_answer(task: Task, failure: Outcome | None) -> bool:
    """Whether a model's new answer, which may be a failure, should become the task's draft."""
    state = state_of(task, _attempts_in(task))
    return not state.touched and not is_setback(state, [Attempt(_ANY_MODEL, failure)])


def _attempts_in(task: Task) -> list[Attempt]:
    """What the row says of the main model and of a voter that stood in for it. It does not name them."""
    voters = [Attempt(_ANY_MODEL)] if task.failure and task.draft_kind is DraftKind.MODEL else []
    return [Attempt(_ANY_MODEL, task.failure), *voters] if task.version else []


def offer(
    store: Store,
    task: Task,
    draft: Page,
    kind: DraftKind = DraftKind.MODEL,
    *,
    digest: str = "",
    failure: Outcome | None = None,
) -> None:
    """Makes a page the draft of a task, unless someone has worked on the task.

    `failure` is the main model's, where the draft is a voter's.
    """
    origin = draft.stage2 if task.kind is Kind.FIELDS else draft.stage1
    if origin and origin.failure:
        kind, failure = DraftKind.FAILURE, origin.failure
    score = 0 if kind is DraftKind.FAILURE else confidence(draft)
    store.tasks.set_draft(
        task,
        page_to_json(draft),
        kind,
        digest=digest,
        score=score,
        failure=failure,
        sound=task.kind is Kind.TRANSCRIPT and _is_sound(draft),
    )


def _is_sound(draft: Page) -> bool:
    """Whether it has no flag or note, and every line is a PDF's own text: only those know their font."""
    lines = draft.geometry.lines if draft.geometry else ()
    is_own_text = bool(lines) and all(line and any(run.font for run in line.runs) for line in lines)
    return is_own_text and not (draft.flags or draft.notes)


def renew(store: Store, task: Task, draft: Page, digest: str) -> None:
    """Replaces a task's draft, unless something else has since the task was read."""
    with store.transaction():
        now = store.tasks.newest(task.kind, task.page)
        if now and (now.key, now.version, now.digest) == (task.key, task.version, task.digest):
            offer(store, task, draft, task.draft_kind, digest=digest, failure=task.failure)


def first_draft(store: Store, kind: Kind, page_id: str) -> Page | None:
    """The draft that people started from, if there was one."""
    tasks = store.tasks.of(kind, page_id)
    drafted = next((one for one in tasks if one.draft_kind in (DraftKind.MODEL, DraftKind.IMPORTED)), None)
    return drafted and store.tasks.drafted_page(drafted)


def failed_tasks(store: Store, kind: Kind) -> list[Task]:
    """The tasks on which the main model failed, and that nobody has done by hand."""
    tasks = [task for task in store.tasks.all(kind) if task.failure and task.purpose is not Purpose.REPLACED]
    if kind is Kind.RULES:
        return [task for task in tasks if task.work is not Work.SUBMITTED]
    done = store.pages.corrected_ids(kind)
    return [task for task in tasks if task.page not in done]


def reopen_failed(store: Store, kind: Kind, pages: Sequence[str]) -> None:
    """Gives a new task to each failed page that someone skipped, since a skipped task is never redrafted."""
    chosen = set(pages)
    with store.transaction():
        for task in failed_tasks(store, kind):
            if task.page in chosen and task.work in (Work.SKIPPED, Work.SUBMITTED):
                page = store.pages.corrected(task.page)
                new = store.tasks.add(kind, task.page, Purpose.NEW, page.transcript if page else None)
                draft = store.tasks.draft(task)
                store.tasks.set_draft(new, draft, task.draft_kind, score=task.score, failure=task.failure)
