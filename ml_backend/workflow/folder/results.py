"""What a run of either stage on a page folder did, and the store of replies that it is counted from."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from converters.page_folder.record import STATE
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, Outcome, may_clear
from ml_backend.calls import Denied, Halt
from ml_backend.workflow.folder.transcripts import READINGS
from ml_backend.workflow.planner import Draft, DraftingState, Step
from studio.store.database import Database
from studio.store.replies import any_stored, totals


@dataclass(kw_only=True)
class StageResult:
    """The pages of a run, by what became of each, and its cost."""

    out: Path
    drafted: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Drafted by an earlier run, or somebody's own work."""
    other_model: list[str] = field(default_factory=list)
    """Those of `kept` that other models than today's drafted."""
    failed: dict[str, str] = field(default_factory=dict)
    """The reason for each page that the main model failed. It may have a voter's draft, or an earlier one."""
    unanswered: list[str] = field(default_factory=list)
    """Those of `failed` that got no final reply. The same command asks for them again."""
    answered_badly: list[str] = field(default_factory=list)
    """Those of `failed` that only `retry_failed` asks for again."""
    left: list[str] = field(default_factory=list)
    """Not reached, because the run was stopped."""
    stopped: str = ""
    """Why: the budget, a spent quota, an outage, or a reply that a person has yet to save."""
    left_out: list[str] = field(default_factory=list)
    """Files and subfolders of the input that were not read as pages."""
    learned_from: list[str] = field(default_factory=list)
    calls: int = 0
    cost: float = 0.0
    """US dollars spent by this run."""
    unpriced_calls: int = 0

    def add_failure(self, page_id: str, failure: Outcome, *, has_draft: bool = False) -> None:
        self.failed[page_id] = (
            f"{failure} (the page has another model's draft)" if has_draft else str(failure)
        )
        if failure.kind is not FailureKind.NO_TRANSCRIPT:
            (self.unanswered if may_clear(failure) else self.answered_badly).append(page_id)

    def add_left_alone(self, page_id: str, state: DraftingState, step: Step) -> None:
        """Count a page for which nothing is due."""
        has_draft = state.draft is not Draft.NONE
        if step.failure:
            self.add_failure(page_id, step.failure, has_draft=has_draft)
        if has_draft or not step.failure:
            self.kept.append(page_id)
        if step.other_models:
            self.other_model.append(page_id)

    @contextmanager
    def until_halted(self, waiting: Iterable[str]) -> Iterator[None]:
        """Ends the block at a `Halt` other than a refused key, and notes the pages still `waiting`."""
        try:
            yield
        except Denied:
            raise
        except Halt as halt:
            self.stopped, self.left = str(halt), list(waiting)


def store_path(out: str | Path) -> Path:
    """Where an output folder keeps its replies and costs."""
    return Path(out, STATE, "store.sqlite")


@contextmanager
def metered_store(result: StageResult, shared: Database | None, dictionary: str) -> Iterator[Database]:
    """The shared store, or else that of `result.out`. The calls made meanwhile are counted into `result`."""
    with _store(result.out, shared) as store:
        before = totals(store, dictionary)
        yield store
        after = totals(store, dictionary)
    result.calls, result.cost = after.calls - before.calls, round(after.cost - before.cost, 8)
    result.unpriced_calls = after.unpriced_calls - before.unpriced_calls


@contextmanager
def _store(out: Path, shared: Database | None) -> Iterator[Database]:
    """Opens the store. A run that fails before its first answer leaves nothing behind."""
    made = [folder for folder in (out / STATE, out, *out.parents) if not folder.exists()]
    database = shared or Database(store_path(out))
    is_void = False
    try:
        yield database
    except HeadwordError:
        answered = (out / READINGS).exists() or any_stored(database)
        is_void = bool(made) and not answered
        raise
    finally:
        if not shared:
            database.close()
        if is_void:
            shutil.rmtree(out / STATE, ignore_errors=True)
            with suppress(OSError):
                for folder in made[1:]:
                    folder.rmdir()
