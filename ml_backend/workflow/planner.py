"""The planner: what is due for a page in one stage, from its state and the options.

It is pure. A store (a page folder, a workspace, an experiment) describes a page as a `DraftingState`, carries
out the `Step` that `plan` gives, and stores the models' new answers unless `is_setback` says otherwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from dictionary.outcomes import FailureKind, NoteKind, Outcome, is_waiting, may_clear
from dictionary.page import Origin, Page
from ml_backend.engines.registry import LOCAL, names_engine, parse_spec

_ERRORS = (FailureKind.ERROR, FailureKind.NO_HINT_FILE)


class Attempt(NamedTuple):
    """One model's stored answer for a page: a reading in Stage 1, its fields in Stage 2."""

    model: str
    """The model that was asked first, even if a fallback answered."""
    failure: Outcome | None = None
    outdated: bool = False
    """The model would now answer otherwise: the page's text has changed, or the recogniser has improved."""


class Draft(Enum):
    NONE = auto()
    """Also for a page that has only a failure to show, or whose files were left half written."""
    STALE = auto()
    """Made under other lessons or rules than today's."""
    CURRENT = auto()


@dataclass(frozen=True)
class DraftingState:
    attempts: tuple[Attempt, ...] = ()
    """The main model's, then the voters'."""
    draft: Draft = Draft.NONE
    touched: bool = False
    """A person has worked on the page, or made its draft."""


class Retry(IntEnum):
    """Which failures are asked for again, from the fewest to the most."""

    WAITING = auto()
    """Those that wait for a person's reply file, which costs nothing to look for."""
    UNANSWERED = auto()
    """Those that today's models gave no final answer for, so that nothing is paid for twice."""
    ERRORS = auto()
    """Also a provider's errors and a missing hint, which say nothing of a model. No reply is paid twice."""
    FAILED = auto()
    """Every failure of the main model, at the price of a new call."""


@dataclass(frozen=True)
class Options:
    models: tuple[str, ...]
    """Today's main model, then the voters."""
    retry: Retry = Retry.WAITING
    again: bool = False
    """Ask today's models even for pages that have a draft."""
    redraft_other_models: bool = True
    """Whether today's lessons and rules apply to what other models answered."""


class Action(Enum):
    ASK = auto()
    """Have the models read the scan (Stage 1) or label the transcript (Stage 2)."""
    REDRAFT = auto()
    """Make the draft from the stored answers, under today's lessons and rules. No model is called."""
    KEEP = auto()
    LEAVE_FAILED = auto()


@dataclass(frozen=True)
class Step:
    action: Action
    failure: Outcome | None = None
    """The main model's, if it is not asked for again. A voter's draft does not hide it."""
    other_models: bool = False
    """The page keeps the answers of other models than today's."""
    reused: tuple[int | None, ...] = ()
    """With ASK, for each of today's models: the index of the attempt that stands, or None to ask it."""
    fresh: bool = False
    """With ASK: a stored reply that failed is paid for again."""
    free: bool = True
    """No model is asked but those that run on this machine."""

    def earlier(self, readings: Sequence[Page]) -> list[Page | None]:
        """For each of today's models, the stored reading to reuse, or None to ask it."""
        return [None if index is None else readings[index] for index in self.reused]


def plan(state: DraftingState, options: Options) -> Step:
    """What is due for a page. People's work is always kept, and only `options` can ask to pay twice."""
    if state.touched:
        return Step(Action.KEEP)
    failure = main_failure(state.attempts)
    retrying = options.retry is Retry.FAILED and (failure is not None or options.again)
    fresh = retrying and not (failure and may_clear(failure))
    if options.again or (not state.attempts and state.draft is Draft.NONE):
        return _ask(options, (None,) * len(options.models), fresh)

    reused = _reused(state.attempts, options, retrying)
    others = _paid_for(tuple(attempt.model for attempt in state.attempts)) != _paid_for(options.models)
    if not others:
        is_due = None in reused
    elif failure:
        is_due = options.retry >= Retry.UNANSWERED or is_waiting(failure)
    else:
        is_due = state.draft is Draft.NONE
    if is_due:
        return _ask(options, reused, fresh)

    has_answer = any(attempt.failure is None for attempt in state.attempts)
    if has_answer and state.draft is not Draft.CURRENT and (options.redraft_other_models or not others):
        return Step(Action.REDRAFT, failure, others)
    return Step(Action.LEAVE_FAILED if failure else Action.KEEP, failure, others)


def main_failure(attempts: Sequence[Attempt]) -> Outcome | None:
    """What a store reports as the page's failure, whatever the voters did."""
    return attempts[0].failure if attempts else None


def is_setback(state: DraftingState, new: Sequence[Attempt]) -> bool:
    """Whether new answers would make a worse draft than the stored ones, which the page then keeps."""

    def worth(attempts: Sequence[Attempt]) -> tuple[bool, bool]:
        return main_failure(attempts) is None, any(attempt.failure is None for attempt in attempts)

    return bool(state.attempts) and worth(new) < worth(state.attempts)


def attempts_of(readings: Sequence[Page], recogniser: str | None = None) -> tuple[Attempt, ...]:
    """A page's raw readings as attempts. Any by another version than `recogniser` is outdated."""

    def attempt(reading: Page) -> Attempt:
        origin = reading.stage1 or Origin()
        first = (str(note.arguments["first_model"]) for note in reading.notes_of(NoteKind.READ_BY_FALLBACK))
        outdated = origin.model == str(LOCAL) and recogniser not in (None, origin.recogniser)
        model = next(first, origin.model)
        return Attempt(model, origin.failure, outdated and model == origin.model)

    return tuple(map(attempt, readings))


def _ask(options: Options, reused: tuple[int | None, ...], fresh: bool) -> Step:
    asked = [model for model, index in zip(options.models, reused, strict=True) if index is None]
    return Step(Action.ASK, reused=reused, fresh=fresh, free=all(map(_is_free, asked)))


def _reused(attempts: Sequence[Attempt], options: Options, retrying: bool) -> tuple[int | None, ...]:
    """Pairs today's models with their attempts in order, since a model may be named twice to vote twice."""
    unpaired = list(range(len(attempts)))
    reused: list[int | None] = []
    for model in options.models:
        index = next((index for index in unpaired if attempts[index].model == model), None)
        if index is not None:
            unpaired.remove(index)
        reused.append(index if index is not None and _stands(attempts[index], options, retrying) else None)
    return tuple(reused)


def _stands(attempt: Attempt, options: Options, retrying: bool) -> bool:
    failure = attempt.failure
    if attempt.outdated or failure is None:
        return not attempt.outdated
    if options.retry is Retry.WAITING:
        return not is_waiting(failure)
    if options.retry is Retry.ERRORS and any(cause.kind in _ERRORS for cause in failure.causes()):
        return False
    return not (retrying or may_clear(failure) or failure.kind is FailureKind.DAMAGED_SCAN)


def _paid_for(models: tuple[str, ...]) -> list[str]:
    """The main model and the voters that are not free: a free voter may come and go."""
    return [*models[:1], *(model for model in models[1:] if not _is_free(model))]


def _is_free(model: str) -> bool:
    return names_engine(model) and parse_spec(model).kind.reader == "machine"
