"""From readings to rates: by script, by resource tier, and as a verdict."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from evaluation.glot import LineClass, LineScore, measure_line
from evaluation.grouping import grouped
from evaluation.intervals import bootstrap
from evaluation.probe.drawing.images import Variant
from evaluation.probe.samples import Sample, Source
from evaluation.probe.text.codes import TIERS, name_of, tier_of
from evaluation.probe.text.sentences import visible
from evaluation.report.tables import Figure

RATES = ("cer", "acc0", "acc5", "script_acc")
OVERALL = "overall"
USABLE_CER, CORRECTABLE_CER = 0.05, 0.30


@dataclass(frozen=True)
class Reading:
    """What a model made of one image."""

    model: str
    hinted: bool
    variant: Variant
    sample: Sample
    text: str

    @cached_property
    def score(self) -> LineScore:
        return measure_line(self.sample.text, visible(self.text), self.sample.script)


@dataclass(frozen=True)
class Row:
    """One model's readings of one kind of image."""

    subject: str
    """A script's code, a tier or `overall`."""
    readings: Sequence[Reading]

    @property
    def model(self) -> str:
        return self.readings[0].model

    @property
    def hinted(self) -> bool:
        return self.readings[0].hinted

    @property
    def variant(self) -> Variant:
        return self.readings[0].variant

    @cached_property
    def rates(self) -> dict[str, Figure]:
        """Means within a script, then over a tier's scripts, then over the tiers."""
        rates = {}
        for name in RATES:
            weighted = self._weighted(getattr(each.score, name) for each in self.readings)
            interval = bootstrap(weighted, self._weights, self._groups)
            rates[name] = Figure(self._mean(weighted), interval)
        return rates

    @cached_property
    def outcomes(self) -> dict[LineClass, float]:
        return {
            outcome: self._mean(self._weighted(each.score.outcome is outcome for each in self.readings))
            for outcome in LineClass
        }

    @property
    def written_instead(self) -> list[str]:
        """The scripts of the hallucinated answers, commonest first."""
        scores = (each.score for each in self.readings if each.score.outcome is LineClass.HALLUCINATION)
        return [script for script, _ in Counter(score.written for score in scores).most_common() if script]

    @cached_property
    def _weights(self) -> list[float]:
        counts = Counter(each.sample.script for each in self.readings)
        return [1 / counts[each.sample.script] for each in self.readings]

    @cached_property
    def _groups(self) -> list[str]:
        scripts = [each.sample.script for each in self.readings]
        return list(map(tier_of, scripts)) if self.subject == OVERALL else scripts

    def _weighted(self, values: Iterable[float]) -> list[float]:
        return [value * weight for value, weight in zip(values, self._weights, strict=True)]

    def _mean(self, weighted: list[float]) -> float:
        groups = grouped(range(len(weighted)), self._groups.__getitem__).values()
        means = [sum(weighted[i] for i in group) / sum(self._weights[i] for i in group) for group in groups]
        return round(sum(means) / len(means), 10)


class Grade(StrEnum):
    USABLE = "usable"
    HEAVY = "usable with heavy correction"
    BY_HAND = "type by hand"

    @classmethod
    def of(cls, cer: float) -> "Grade":
        return cls.USABLE if cer <= USABLE_CER else cls.HEAVY if cer <= CORRECTABLE_CER else cls.BY_HAND


@dataclass(frozen=True)
class Verdict:
    """From the readings without the hint, which gives the answer away."""

    clean: Row
    degraded: Row | None

    @property
    def grade(self) -> Grade:
        return _grade(self.clean)

    @property
    def degraded_grade(self) -> Grade | None:
        return _grade(self.degraded) if self.degraded else None

    @property
    def certain(self) -> bool:
        """Both ends of the interval give the same grade."""
        interval = self.clean.rates["cer"].interval
        return interval is not None and Grade.of(interval.low) is Grade.of(interval.high)

    @property
    def source(self) -> Source:
        return self.clean.readings[0].sample.source

    def __str__(self) -> str:
        words = [f"{self.clean.model} on {name_of(self.clean.subject)}: {self.grade}."]
        if self.clean.outcomes[LineClass.HALLUCINATION] >= 0.5:
            words.append(f"It answers in {name_of(self.clean.written_instead[0])} instead.")
        if self.degraded_grade not in (None, self.grade):
            words.append(f"On worn print: {self.degraded_grade}.")
        if not self.certain:
            words.append("More samples could change this.")
        return " ".join(words)


def script_rows(readings: Sequence[Reading]) -> list[Row]:
    return _rows(readings, lambda script: script)


def tier_rows(readings: Sequence[Reading]) -> list[Row]:
    models = list(dict.fromkeys(each.model for each in readings))
    rows = _rows(readings, tier_of) + _rows(readings, lambda _: OVERALL)
    return sorted(rows, key=lambda row: (models.index(row.model), [*TIERS, OVERALL].index(row.subject)))


def verdicts(rows: Sequence[Row]) -> list[Verdict]:
    unhinted = {(row.model, row.subject, row.variant): row for row in rows if not row.hinted}
    return [
        Verdict(row, unhinted.get((model, script, Variant.DEGRADED)))
        for (model, script, variant), row in unhinted.items()
        if variant is Variant.CLEAN
    ]


def _rows(readings: Sequence[Reading], subject: Callable[[str], str]) -> list[Row]:
    groups = grouped(
        readings, lambda each: (subject(each.sample.script), each.model, each.hinted, each.variant)
    )
    return [Row(key[0], group) for key, group in groups.items()]


def _grade(row: Row) -> Grade:
    return Grade.of(row.rates["cer"].value or 0.0)
