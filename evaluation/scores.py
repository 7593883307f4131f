"""Scores as counts. Every rate is a ratio of counts, so pages add up and resample cheaply."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, ClassVar, Self, overload

from evaluation.method import Method, Rule

Counts = Counter[str]


class Metric:
    """A rate. As an attribute of a score it is that score's value, None where it is undefined."""

    key: str

    def __init__(
        self, heading: str, terms: Callable[[Counts], tuple[float, float]], *, error: bool = False
    ) -> None:
        """`terms` gives the numerator and the denominator. An `error` is better when lower."""
        self.heading, self.terms, self.error = heading, terms, error

    def __set_name__(self, owner: type["Score"], name: str) -> None:
        self.key = name
        owner.metrics = (*owner.metrics, self)

    @overload
    def __get__(self, score: None, owner: type) -> Self: ...
    @overload
    def __get__(self, score: "Score", owner: type) -> float | None: ...
    def __get__(self, score: "Score | None", owner: type) -> Self | float | None:
        return self if score is None else score.rate(self)


def per(numerator: str, denominator: str) -> Callable[[Counts], tuple[float, float]]:
    return lambda counts: (counts[numerator], counts[denominator])


def f1(*kinds: str) -> Callable[[Counts], tuple[float, float]]:
    """Pools the `tp`, `fp` and `fn` of these kinds."""

    def terms(counts: Counts) -> tuple[float, float]:
        found = 2 * sum(counts[f"{kind}_tp"] for kind in kinds)
        return found, found + sum(counts[f"{kind}_fp"] + counts[f"{kind}_fn"] for kind in kinds)

    return terms


def order_counts(edits: int, length: int) -> dict[str, Any]:
    """Reading order is a mean of pages, so each page adds its rate."""
    rate = {"order_rates": edits / length, "order_pages": 1} if length else {}
    return {"order_edits": edits, "order_length": length, **rate}


@dataclass(repr=False)
class Score:
    """One stage of a page, of a dictionary or of a run."""

    method: Method
    counts: Counts
    tallies: defaultdict[str, Counter[tuple[str, str]]] = field(default_factory=lambda: defaultdict(Counter))
    """Counts by script, confusions and the like."""
    parts: Sequence[Self] = ()
    """If there are any, each rate is the unweighted mean of theirs."""

    stage: ClassVar[str]
    title: ClassVar[str]
    metrics: ClassVar[tuple[Metric, ...]] = ()
    """The first is the one by which runs and pages are ranked."""
    mean_of_dictionaries: ClassVar[bool] = False
    """Whether a total over several dictionaries is their mean. If not, it pools their pages."""

    @classmethod
    def pooled(cls, scores: Sequence[Self]) -> Self:
        total = cls(scores[0].method, Counter())
        for score in scores:
            total.counts.update(score.counts)
            for name, tally in score.tallies.items():
                total.tallies[name].update(tally)
        return total

    @classmethod
    def over_dictionaries(cls, scores: Sequence[Self]) -> Self:
        total = cls.pooled(scores)
        if cls.mean_of_dictionaries and len(scores) > 1:
            total.parts = scores
        return total

    @property
    def signature(self) -> str:
        return self.method.signature

    def rate(self, metric: Metric) -> float | None:
        if self.parts:
            rates = [rate for part in self.parts if (rate := part.rate(metric)) is not None]
            return fmean(rates) if rates else None
        numerator, denominator = metric.terms(self.counts)
        if denominator:
            return numerator / denominator
        if Rule.UNDEFINED_RATES not in self.method:
            return self._published_when_undefined(metric)
        # Nothing printed and nothing read is a perfect reading.
        return 0.0 if metric.error and not self.counts["items"] else None

    def to_json(self, confusions: int = 10) -> dict[str, Any]:
        """The rates, their counts, and so many of the commonest confusions."""
        return {metric.key: self.rate(metric) for metric in self.metrics}

    def commonest(self, tally: str, limit: int | None = None) -> list[tuple[str, str, int]]:
        """What the gold has, what the run has in its place, and how often."""
        ranked = sorted(self.tallies[tally].items(), key=lambda item: (-item[1], item[0]))
        return [(gold, predicted, count) for (gold, predicted), count in ranked[:limit]]

    def _published_when_undefined(self, metric: Metric) -> float:
        return 0.0

    def _json_of(self, tally: str, limit: int | None) -> list[dict[str, Any]]:
        return [
            dict(zip(("gold", "pred", "count"), row, strict=True)) for row in self.commonest(tally, limit)
        ]

    def _found(self, kind: str) -> dict[str, int]:
        return {name: self.counts[f"{kind}_{name}"] for name in ("tp", "fp", "fn")}

    def __repr__(self) -> str:
        rates = ", ".join(f"{metric.key}={self.rate(metric)}" for metric in self.metrics)
        return f"{type(self).__name__}({rates})"
