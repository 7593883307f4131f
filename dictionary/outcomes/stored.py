"""Reading outcomes back from JSON.

Version 0.2.0 stored only English sentences. This is the one place that tells a kind from its words.
"""

import json
import re
from functools import cache, lru_cache
from string import Formatter
from typing import Any

from pydantic_core import core_schema

from dictionary.outcomes.failures import FailureKind
from dictionary.outcomes.flags import FlagKind
from dictionary.outcomes.notes import NoteKind
from dictionary.outcomes.outcome import Outcome, OutcomeKind

KINDS: dict[str, OutcomeKind] = {
    kind.name.lower(): kind for kind in (*NoteKind, *FlagKind, *FailureKind) if kind is not NoteKind.TEXT
} | {"text": NoteKind.TEXT}
"""By stored name, in the order in which their sentences are tried."""

_NESTED = {"failure", "earlier", "reason"}
_NUMBERS = {"number", "tries", "written", "printed", "percent", "count"}
_LONGEST_SENTENCE = 2000
_STAGE_2_FALLBACK = re.compile(r"(; then \S+): ")


def from_data(data: Any) -> Outcome:
    """The outcome for `Outcome.to_data`, or for a sentence of 0.2.0. Raises ValueError for anything else."""
    if isinstance(data, Outcome):
        return data
    if isinstance(data, str):
        return _from_sentence(data)
    try:
        arguments = {
            name: value if isinstance(value, str | int) else from_data(value)
            for name, value in data["arguments"].items()
        }
        return KINDS[data["kind"]](**arguments)
    except (KeyError, TypeError, AttributeError):
        raise ValueError("not a failure, note or flag that this Headword knows") from None


def to_text(outcome: Outcome | None) -> str:
    """An outcome as text for a column of the store. Empty for None."""
    return json.dumps(outcome.to_data()) if outcome else ""


def from_text(text: str) -> Outcome | None:
    return from_data(json.loads(text) if text.startswith('{"') else text) if text else None


def schema() -> core_schema.CoreSchema:
    """How pydantic reads an outcome. A validation's context may map sentences to their data."""

    def validate(data: Any, info: core_schema.ValidationInfo) -> Outcome:
        return from_data((info.context or {}).get(data, data) if isinstance(data, str) else data)

    writer = core_schema.plain_serializer_function_ser_schema(Outcome.to_data)
    return core_schema.with_info_plain_validator_function(validate, serialization=writer)


@lru_cache(maxsize=1024)
def _from_sentence(sentence: str) -> Outcome:
    if len(sentence) <= _LONGEST_SENTENCE:
        as_today = _STAGE_2_FALLBACK.sub(r"\1, ", sentence)
        for kind in KINDS.values():
            if found := _pattern(kind).fullmatch(as_today):
                return kind(**{name: _argument(name, text) for name, text in found.groupdict("").items()})
    return NoteKind.TEXT(text=sentence)


def _argument(name: str, text: str) -> str | int | Outcome:
    return _from_sentence(text) if name in _NESTED else int(text) if name in _NUMBERS else text


@cache
def _pattern(kind: OutcomeKind) -> re.Pattern[str]:
    """Matches the kind's English sentence. An empty last argument takes its colon with it."""
    parts = []
    for literal, name, _, _ in Formatter().parse(kind.value):
        value = r"[1-9]\d*|0" if name in _NUMBERS else r"\S+" if name == "model" else ".+"
        if name == "detail" and kind.value.endswith(": {detail}"):
            parts.append(f"{re.escape(literal[:-2])}(?:: (?P<detail>.+))?")
        else:
            parts.append(re.escape(literal) + (f"(?P<{name}>{value})" if name else ""))
    return re.compile("".join(parts), re.DOTALL)
