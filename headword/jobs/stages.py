"""What the two stages share when they run on files: the result, and the store of replies."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from converters.page_folder.record import STATE
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, Outcome, may_clear
from ml_backend.transcription.run_folder import RECORDS
from studio.store.database import Database
from studio.store.replies import any_stored, totals


@dataclass(kw_only=True)
class StageResult:
    out: Path
    drafted: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Drafted by an earlier run, or somebody's own work."""
    other_model: list[str] = field(default_factory=list)
    """Those of `kept` that other models than today's drafted."""
    failed: dict[str, str] = field(default_factory=dict)
    """The reason for each page that has no draft."""
    unanswered: list[str] = field(default_factory=list)
    """Those of `failed` that got no final reply. The same command asks for them again."""
    answered_badly: list[str] = field(default_factory=list)
    """Those of `failed` that only `retry_failed` asks for again."""
    left: list[str] = field(default_factory=list)
    """Not reached, because the run was stopped."""
    stopped: str = ""
    """Why: the budget, a spent quota, an outage, or a reply that a person has yet to save."""
    learned_from: list[str] = field(default_factory=list)
    calls: int = 0
    cost: float = 0.0
    """US dollars spent by this run."""
    unpriced_calls: int = 0

    def add_failure(self, page_id: str, failure: Outcome) -> None:
        self.failed[page_id] = str(failure)
        if failure.kind is not FailureKind.NO_TRANSCRIPT:
            (self.unanswered if may_clear(failure) else self.answered_badly).append(page_id)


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
    """A run that fails before its first answer leaves nothing behind."""
    made = [folder for folder in (out / STATE, out, *out.parents) if not folder.exists()]
    database = shared or Database(store_path(out))
    is_void = False
    try:
        yield database
    except HeadwordError:
        answered = (out / RECORDS).exists() or any_stored(database)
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
