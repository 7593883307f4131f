"""One cell of an experiment's grid (a model with a value for each option), scored on one dictionary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evaluation.runs import RunScore, ranking


@dataclass(frozen=True)
class CellName:
    """What a report calls a cell."""

    spec: str
    """The model, such as `openai:gpt-5.5`."""
    options: Mapping[str, str]
    """The options that it inherits from an earlier study, then those that its grid varies."""
    row: Sequence[str]
    """Its row in the totals: the model, or `best` if that is inherited, then each varied option's value."""
    varied: Sequence[str]
    """The names of the varied options."""

    def __str__(self) -> str:
        return ", ".join([self.spec, *(f"{name} {value}" for name, value in self.options.items())])


@dataclass(frozen=True)
class CellScore:
    dictionary: str
    cell: CellName
    runs: Mapping[str, RunScore]
    """By kind of output. Stage 1 has one, with no name. Stage 2 may have `raw`, and then `spans`."""
    failures: Mapping[str, str]
    """Why a page failed, by its id. Such a page is scored as empty, in the paper's mode too."""
    cost: float | None
    """US dollars a page, or None if the model has no known price."""
    seconds: float
    """A page."""
    settings: Mapping[str, Any] | None
    """The changes that make the dictionary work this way, or None if no setting does."""

    @property
    def run(self) -> RunScore:
        """The scores of what an annotator would be given."""
        return list(self.runs.values())[-1]

    @property
    def stage(self) -> str:
        [stage] = self.run.total
        return stage

    @property
    def rate(self) -> float:
        return self.run.total[self.stage].rate(ranking(self.stage)) or 0.0

    @property
    def error(self) -> float:
        """`rate`, turned so that lower is better."""
        return self.rate if ranking(self.stage).error else 1 - self.rate
