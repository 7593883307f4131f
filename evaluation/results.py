"""Several runs scored against the same gold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from dictionary.wording import named
from evaluation.intervals import Comparison
from evaluation.method import Rule
from evaluation.runs import KINDS, RunScore, compare


class Contrast(NamedTuple):
    """One metric of a run, tested against that of the first run with the same stage."""

    baseline: str
    run: str
    stage: str
    metric: str
    test: Comparison


@dataclass(frozen=True)
class Results:
    runs: Sequence[RunScore]
    unreviewed: dict[str, list[str]] = field(default_factory=dict)
    """By stage, the pages left out of the gold because no person has reviewed them."""

    @property
    def signature(self) -> str:
        return self.runs[0].method.signature

    @property
    def stages(self) -> list[str]:
        return [stage for stage in KINDS if self.with_stage(stage)]

    def with_stage(self, stage: str) -> list[RunScore]:
        return [run for run in self.runs if stage in run.total]

    @cached_property
    def contrasts(self) -> list[Contrast]:
        return [
            Contrast(baseline.name, run.name, stage, metric.key, test)
            for stage in self.stages
            for baseline, *others in [self.with_stage(stage)]
            for run in others
            for metric in KINDS[stage].metrics
            if (test := compare(baseline, run, stage, metric))
        ]

    def warnings(self) -> Iterator[str]:
        """What the figures leave out or count as wrong, in sentences."""
        for stage in self.stages:
            if pages := self.unreviewed.get(stage):
                yield f"{KINDS[stage].title}: not reviewed, so left out of the gold: {named(pages)}."
        for run in self.runs:
            fate = "counted as wrong" if Rule.MISSING_PAGES in run.method else "skipped, as in the paper"
            for stage, pages in run.missing.items():
                yield f"{run.name}, {KINDS[stage].title}: missing, and {fate}: {named(pages)}."
            if run.without_gold:
                yield f"{run.name}: not scored, as they have no gold: {named(run.without_gold)}."

    def to_json(self) -> dict[str, Any]:
        comparisons = [
            {"baseline": baseline, "run": run, "stage": stage, "metric": metric}
            | {"difference": test.difference, "interval": test.interval and list(test.interval), "p": test.p}
            for baseline, run, stage, metric, test in self.contrasts
        ]
        return {
            "runs": [run.to_json() for run in self.runs],
            "comparisons": comparisons,
            "unreviewed": self.unreviewed,
        }
