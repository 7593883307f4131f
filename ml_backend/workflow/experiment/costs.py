"""What an experiment will cost, found without calling anybody."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ml_backend.calls import Answer, Caller
from ml_backend.calls.keys import key_of
from ml_backend.engines.base import Request
from ml_backend.engines.registry import Spec, names_engine, parse_spec
from ml_backend.workflow.experiment.cells import Cell
from ml_backend.workflow.experiment.dictionaries import Dictionary
from studio.store import replies


class NotStored(Exception):
    """The work cannot go on without a call."""


class StoredOnly(Caller):
    """A caller that gives stored replies, and raises `NotStored` where it would have to call."""

    def ask(self, spec: str | Spec, request: Request, *, fresh: bool = False) -> Answer:
        key = key_of(parse_spec(str(spec)).for_task(request.task), request, self._settings)
        if not replies.stored(self._database, key):
            raise NotStored
        return super().ask(spec, request)


class Call(NamedTuple):
    """One request to a model. Cells that would send the same request have equal calls."""

    spec: Spec
    task: str
    about: tuple[object, ...]


@dataclass
class StudyEstimate:
    """The paid calls that the pages not yet finished could need."""

    calls: dict[str, int] = field(default_factory=dict)
    costs: dict[str, float | None] = field(default_factory=dict)
    """US dollars for each model; None where no price is known."""
    budget: float | None = None
    first_uses: list[str] = field(default_factory=list)
    """The hosted models that have not been sent anything of one of the dictionaries yet."""

    @property
    def total(self) -> float:
        return sum(filter(None, self.costs.values()))

    def add(self, call: Call, caller: Caller) -> None:
        model, cost = str(call.spec), caller.estimate(call.spec, call.task, 1)
        so_far = self.costs.get(model, 0.0)
        self.calls[model] = self.calls.get(model, 0) + 1
        self.costs[model] = None if cost is None or so_far is None else so_far + cost


def calls_of(cell: Cell, dictionary: Dictionary, page_id: str) -> set[Call]:
    """The calls that one trial makes when no reply is stored and none fails."""
    reading = _reading(cell, dictionary, page_id) if cell.transcribes else ()
    labelling = _labelling(cell, dictionary, page_id) if cell.stage == "fields" and cell.spec.is_llm else ()
    return {*reading, *labelling}


def _reading(cell: Cell, dictionary: Dictionary, page_id: str) -> Iterator[Call]:
    settings = cell.settings(dictionary.settings)
    prompt = (
        settings.use_alphabet != "never" and settings.alphabet,
        settings.ocr_hint,
        settings.transcript_effort,
    )
    training = [page.id for page in dictionary.training_pages(cell, "transcript", page_id)]
    for page, advised in [(page_id, bool(training)), *((other, False) for other in training)]:
        yield Call(cell.reader, "transcript", (page, advised, prompt) if cell.reader.is_llm else (page,))
        if cell.reader.is_llm and names_engine(settings.ocr_hint):
            yield Call(parse_spec(settings.ocr_hint).for_task("transcript"), "transcript", (page,))


def _labelling(cell: Cell, dictionary: Dictionary, page_id: str) -> Iterator[Call]:
    options = cell.options
    yield Call(cell.spec, "fields", (page_id, options))
    if options.rules == "inferred":
        sample = dictionary.sample_for(page_id)
        about = sample.id if sample else (page_id, options.transcript)
        yield Call(
            cell.spec, "rules", (about, options.introduction == "no", options.markup, options.fields_effort)
        )
