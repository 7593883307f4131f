"""The one way to ask a model."""

import os
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, Outcome
from dictionary.settings import Settings
from ml_backend.calls import pacing
from ml_backend.calls.keys import key_of
from ml_backend.calls.ledger import Ledger, check_budget, typical_cost
from ml_backend.calls.pacing import Gate
from ml_backend.calls.pool import pause
from ml_backend.calls.prices import is_hosted, price
from ml_backend.engines.base import Engine, Reply, Request, Stop, Usage
from ml_backend.engines.faults import Halt, Transient
from ml_backend.engines.registry import Spec, parse_spec
from studio.store import replies
from studio.store.database import Database

# A rate limit is free and passes. A timeout is slow, may be billed, and tends to repeat.
_TRIES_USED = {"rate limit": 0.5, "timeout": 2}
_TRIES_AT_A_SILENT_ADDRESS = 3
_GIVEN_UP_IN_AN_OUTAGE = 5


@dataclass(frozen=True)
class Answer(Reply):
    """A reply with its record. A stored one keeps the cost and the time of the call that got it."""

    cost: float = 0.0
    seconds: float = field(default=0.0, compare=False)
    call: int = field(default=0, compare=False)
    failed_tries: int = 0
    """How often the request was sent, if it was given up with no reply."""


def failure_of(answer: Answer) -> Outcome | None:
    """Why a reply is no answer; None for a complete one."""
    if answer.failed_tries:
        return FailureKind.NO_ANSWER(tries=answer.failed_tries, detail=answer.detail)
    return None if answer.stop is Stop.COMPLETE else FailureKind[answer.stop.name](detail=answer.detail)


def check_model(spec: str | Spec, settings: Settings) -> None:
    """Refuse a bad spec, a missing key or a budget that cannot be kept. Calls nobody and writes nothing."""
    for task in ("transcript", "fields"):
        check_budget(_model(spec, task), task, settings)
    _model(spec, "transcript").build(settings)


class Caller:
    """Asks models for one dictionary, within its budget, and stores every reply.

    Threads may share one. Several callers, in any processes, may share a store and a budget.
    """

    def __init__(self, database: Database, dictionary: str, settings: Settings) -> None:
        self._database = database
        self._dictionary = dictionary
        self._settings = settings
        self._ledger = Ledger(database, dictionary, settings)
        self._engines: dict[Spec, tuple[Engine, Gate]] = {}
        self._building = threading.Lock()

    def check(self, spec: str | Spec) -> None:
        check_model(spec, self._settings)

    def concurrency(self, spec: str | Spec) -> int:
        if _model(spec, "transcript").kind.reader == "machine":
            return min(self._settings.concurrency, os.cpu_count() or 1)
        return self._settings.concurrency

    @property
    def budget(self) -> float | None:
        return self._settings.max_cost

    def first_uses(self, models: Iterable[str | Spec]) -> tuple[str, ...]:
        """The names of the hosted ones among these models that this dictionary has never called."""
        called = replies.models_called(self._database, self._dictionary)
        names: dict[Spec, str] = {}
        for spec in (spec for spec in models if not _any_default_in(called, spec)):
            names.setdefault(_model(spec, "transcript"), str(spec))
        return tuple(name for model, name in names.items() if is_hosted(model, self._settings))

    def spent(self) -> float:
        return replies.totals(self._database, self._dictionary).cost

    def estimate(self, spec: str | Spec, task: str, pages: int) -> float | None:
        """US dollars, from this dictionary's latest calls or else a typical page. None: no known price."""
        each = self._ledger.expected(_model(spec, task), task)
        return None if each is None else each * pages

    def ask(self, spec: str | Spec, request: Request, *, fresh: bool = False) -> Answer:
        """The stored reply, or else a new one. `fresh` pays again if the stored one failed or was rejected.

        Raises Halt where no request can succeed. Any other fault is a reply with its `stop`.
        """
        model = _model(spec, request.task)
        if model.kind.reader == "person":  # The reply's file is its store, and its writer may improve it.
            return Answer(**vars(self._engine(model)[0].complete(request)))
        key = key_of(model, request, self._settings)
        before = replies.stored(self._database, key)
        if before and not (fresh and (before.stop != Stop.COMPLETE or before.rejection)):
            return _answer(before)
        with self._ledger.alone_with(key):
            latest = replies.stored(self._database, key)
            if latest and (not before or latest.call != before.call):
                return _answer(latest)
            return self._persist(model, request, key)

    def reject(self, answer: Answer, reason: Outcome) -> None:
        """Record that a stage found a complete reply unusable."""
        replies.reject(self._database, answer.call, str(reason))

    def _engine(self, model: Spec) -> tuple[Engine, Gate]:
        with self._building:
            if model not in self._engines:
                self._engines[model] = model.build(self._settings), Gate(self.concurrency(model))
            return self._engines[model]

    def _persist(self, model: Spec, request: Request, key: str) -> Answer:
        """The retry loop."""
        check_budget(model, request.task, self._settings)
        engine, gate = self._engine(model)
        flex = self._settings.flex and model.kind.has_flex
        patience = pacing.FLEX if flex else pacing.STANDARD
        faults, tries = 0, 0.0
        while True:
            with gate.entered():
                sent = time.monotonic()
                try:
                    answer = self._call(engine, model, request, key)
                except Transient as error:
                    fault, wait = error, patience.wait(error, faults)
                    if wait > patience.longest_asked:
                        raise Halt(f"{model} asks for a wait of {wait / 60:.0f} minutes ({fault}).") from None
                    if fault.cause == "rate limit":
                        gate.slow_down(sent, wait)
                else:
                    gate.answered()
                    return answer
            faults += 1
            tries += _TRIES_USED.get(fault.cause, 1)
            silent = fault.cause == "unreachable" and not gate.has_answered
            if tries >= patience.tries or (silent and faults >= _TRIES_AT_A_SILENT_ADDRESS):
                return _given_up(model, fault, faults, gate)
            pause(wait)

    def _call(self, engine: Engine, model: Spec, request: Request, key: str) -> Answer:
        """One try, recorded however it ends."""
        call = self._ledger.begin(model, request, key)
        started = time.monotonic()
        try:
            reply = engine.complete(request)
        except (Transient, HeadwordError) as error:
            usage = error.usage if isinstance(error, Transient) else Usage()
            cost = self._cost(model, usage) if isinstance(error, Transient) and error.may_be_billed else 0.0
            failed = Reply("", Stop.ERROR, str(error), usage)
            replies.finish(self._database, call, _outcome(failed, time.monotonic() - started, cost))
            raise
        except Exception as error:  # One odd page must not stand between a book and its end.
            if model.paid:
                raise
            reply = Reply("", Stop.ERROR, f"{model} failed on this page ({type(error).__name__}: {error})")
        seconds = time.monotonic() - started
        # A request that was turned away cost nothing, and may pass once the server is set up differently.
        final = reply.stop is not Stop.ERROR or reply.usage != Usage()
        cost = self._cost(model, reply.usage) if final else 0.0
        replies.finish(self._database, call, _outcome(reply, seconds, cost), reply.text if final else None)
        return Answer(reply.text, reply.stop, reply.detail, reply.usage, cost or 0.0, seconds, call)

    def _cost(self, model: Spec, usage: Usage) -> float | None:
        """None where the model has no known price, or no usage came and the call may have been billed."""
        cost = price(model, usage, self._settings)
        return None if cost == 0 and typical_cost(model, "transcript", self._settings) != 0 else cost


def _model(spec: str | Spec, task: str) -> Spec:
    return (parse_spec(spec) if isinstance(spec, str) else spec).for_task(task)


def _given_up(model: Spec, fault: Transient, tries: int, gate: Gate) -> Answer:
    """One page's bad luck fails that page. An outage must not fail the whole book, page by page."""
    if fault.cause == "unreachable":
        raise Halt(f"Cannot connect to the server of {model}. Check its address and the network.")
    if gate.give_up() >= _GIVEN_UP_IN_AN_OUTAGE:
        raise Halt(f"{model} has stopped answering ({fault}). Try again later.")
    return Answer("", Stop.ERROR, str(fault), failed_tries=tries)


def _outcome(reply: Reply, seconds: float, cost: float | None) -> replies.Ending:
    tokens = reply.usage.input_tokens, reply.usage.cached_tokens, reply.usage.output_tokens
    return replies.Ending(reply.stop, reply.detail, seconds, cost, *tokens)


def _any_default_in(called: set[str], spec: str | Spec) -> bool:
    """Whether a model is among those called. A bare spec stands for one model in each task."""
    return any(str(_model(spec, task)) in called for task in ("transcript", "fields"))


def _answer(stored: replies.StoredReply) -> Answer:
    usage = Usage(stored.input_tokens, stored.cached_tokens, stored.output_tokens)
    cost = stored.cost or 0.0
    return Answer(stored.text, Stop(stored.stop), stored.detail, usage, cost, stored.seconds, stored.call)
