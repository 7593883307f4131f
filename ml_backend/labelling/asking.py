"""Asking Stage 2's model and, where it fails, the fallback models."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from dictionary.outcomes import Failed, FailureKind
from dictionary.page import Origin
from dictionary.settings import Settings
from ml_backend.calls import Caller, failure_of
from ml_backend.engines.base import Request, Stop
from ml_backend.engines.registry import Spec, parse_spec

LOCAL = "local"

T = TypeVar("T")


def models(settings: Settings, task: str = "fields") -> list[Spec]:
    """Stage 2's models, in the order they are tried. An OCR engine cannot label, so `local` stands in."""
    specs = (parse_spec(spec) for spec in (settings.stage2_model, *settings.fallback_models))
    chain = list(dict.fromkeys(spec.for_task(task) if spec.is_llm else Spec(LOCAL) for spec in specs))
    return chain[: chain.index(Spec(LOCAL)) + 1] if Spec(LOCAL) in chain else chain


def ask(
    settings: Settings, caller: Caller, request: Request, read: Callable[[str], T], *, fresh: bool
) -> tuple[T | None, Origin]:
    """What `read` makes of the first usable reply. With None, the origin has every model's failure.

    `read` raises `Failed` for a complete reply that is no answer.
    """
    origin = Origin()
    for spec in models(settings, request.task):
        if not spec.is_llm:
            break
        answer = caller.ask(spec, request, fresh=fresh)
        cost, seconds = origin.cost + answer.cost, origin.seconds + answer.seconds
        failure = failure_of(answer)
        if not failure:
            try:
                return read(answer.text), Origin(str(spec), cost=cost, seconds=seconds, reply=answer.text)
            except Failed as error:
                failure = error.failure
                caller.reject(answer, failure)
        if origin.failure and answer.stop is not Stop.WAITING:
            failure = FailureKind.THEN_MODEL(earlier=origin.failure, model=str(spec), failure=failure)
            origin = replace(origin, failure=failure, cost=cost, seconds=seconds)
        else:
            origin = Origin(str(spec), failure=failure, cost=cost, seconds=seconds, reply=answer.text)
        if answer.stop is Stop.WAITING:
            break
    return None, origin
