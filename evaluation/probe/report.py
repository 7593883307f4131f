"""A probe's result as tables, JSON and a web page."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from converters.text_files import write_file
from evaluation.glot import LineClass
from evaluation.grouping import grouped
from evaluation.intervals import paired_test
from evaluation.probe import results
from evaluation.probe.drawing.images import Variant, preview
from evaluation.probe.results import RATES, Reading, Row, Verdict
from evaluation.probe.samples import Sample
from evaluation.probe.text.codes import name_of, tier_of
from evaluation.report import web
from evaluation.report.tables import Figure, Table, TableCell

_FAILURES = (LineClass.HALLUCINATION, LineClass.ARTIFACT, LineClass.SILENT)
_HEADINGS = (
    "Images",
    "n",
    "CER",
    "Acc@0",
    "Acc@5",
    "ScriptAcc",
    "Other script",
    "Artifact",
    "Silent",
    "Wrote",
)
_MOST_EXAMPLES = 40
RANDOM_WORDS = (
    "Random words give a reader no help from the language, and use rare letters as often as common ones, "
    "so real text usually scores better. Give some with --text."
)


@dataclass(frozen=True)
class Probe:
    samples: Sequence[Sample]
    readings: Sequence[Reading]
    missing: dict[str, str] = field(default_factory=dict)
    """Why a script was not probed."""
    failures: Sequence[str] = ()
    """Images that got no answer. They are not scored."""
    remarks: Sequence[str] = ()
    cost: float = 0.0
    """US dollars, stored replies included."""

    @cached_property
    def rows(self) -> list[Row]:
        return results.script_rows(self.readings)

    @cached_property
    def tiers(self) -> list[Row]:
        return results.tier_rows(self.readings)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return results.verdicts(self.rows)

    @property
    def notes(self) -> list[str]:
        sources = dict.fromkeys(sample.source for sample in self.samples)
        notes = [f"Text: {source}. {RANDOM_WORDS * source.is_random}".strip() for source in sources]
        notes += [f"{name_of(code)} ({code}) is left out. {why}" for code, why in self.missing.items()]
        if self.failures:
            notes.append(f"Images with no answer, not scored: {len(self.failures)}. {self.failures[0]}")
        return [*notes, *self.remarks]

    def tables(self) -> dict[str, Table]:
        """By the names of their files."""
        by_script = [[row.model, f"{row.subject} {name_of(row.subject)}", *_cells(row)] for row in self.rows]
        tables = {"scripts": Table("By script", ("Model", "Script", *_HEADINGS), by_script)}
        if len({row.subject for row in self.rows}) > 1:
            by_tier = [[row.model, row.subject, *_cells(row)] for row in self.tiers]
            note = "A tier is the mean of its scripts, and overall is the mean of the tiers."
            tables["tiers"] = Table("By resource tier", ("Model", "Tier", *_HEADINGS), by_tier, note)
        if gains := _hint_gains(self.rows):
            note = "The hint lists the image's characters, so it only shows what a model could do if told."
            headings = ("Model", "Script", "Images", "Change in CER", "p")
            tables["hint"] = Table("Effect of the hint", headings, gains, note)
        return tables

    def to_json(self) -> dict[str, Any]:
        return {
            "rows": [_brief(row) for row in self.rows if not row.hinted],
            "hinted_rows": [_brief(row) for row in self.rows if row.hinted],
            "details": [_detail(row, "script") | {"tier": tier_of(row.subject)} for row in self.rows],
            "tiers": [_detail(row, "tier") for row in self.tiers],
            "verdicts": [_verdict(verdict) for verdict in self.verdicts],
            "missing": self.missing,
            "failures": list(self.failures),
            "notes": self.notes,
            "cost": self.cost,
        }

    def write(self, folder: Path) -> None:
        """`report.html`, a CSV file of each table, and `readings.csv` with every answer."""
        tables = self.tables()
        page = web.render(
            Path(__file__).with_name("report.html"),
            probe=self,
            tables=tables.values(),
            examples=self._examples(),
            name_of=name_of,
            limits=(results.USABLE_CER, results.CORRECTABLE_CER),
        )
        write_file(folder / "report.html", page)
        for name in ("tiers", "hint"):
            (folder / f"{name}.csv").unlink(missing_ok=True)
        for name, table in (tables | {"readings": _readings_table(self.readings)}).items():
            write_file(folder / f"{name}.csv", table.to_csv())

    def _examples(self) -> list[tuple[Sample, list[tuple[str, list[Reading]]]]]:
        """The first samples of each script: both images, each with its readings."""
        by_script = grouped(self.samples, lambda sample: sample.script).values()
        each = min(3, max(1, _MOST_EXAMPLES // len(by_script)))
        read = grouped(self.readings, lambda reading: (reading.sample.id, reading.variant))
        return [
            (sample, [(_address(sample, variant), read.get((sample.id, variant), [])) for variant in Variant])
            for samples in by_script
            for sample in samples[:each]
        ]


def _address(sample: Sample, variant: Variant) -> str:
    return "data:image/jpeg;base64," + b64encode(preview(sample.scan(variant).data)).decode("ascii")


def _images(each: Row | Reading) -> str:
    return each.variant + ", hinted" * each.hinted


def _cells(row: Row) -> list[TableCell]:
    failures = [Figure(row.outcomes[outcome]) for outcome in _FAILURES]
    return [
        _images(row),
        len(row.readings),
        *row.rates.values(),
        *failures,
        " ".join(row.written_instead[:3]),
    ]


def _hint_gains(rows: Sequence[Row]) -> list[list[TableCell]]:
    gains: list[list[TableCell]] = []
    for key, pair in grouped(rows, lambda row: (row.model, row.subject, str(row.variant))).items():
        errors = {row.hinted: {each.sample.id: each.score.cer for each in row.readings} for row in pair}
        both = [name for name in errors.get(True, ()) if name in errors.get(False, ())]
        if both and (test := paired_test(*([errors[hint][name] for name in both] for hint in (False, True)))):
            gains.append([*key, Figure(test.difference, test.interval), Figure(test.p)])
    return gains


def _readings_table(readings: Sequence[Reading]) -> Table:
    rows: list[list[TableCell]] = [
        [each.model, each.sample.id, _images(each), each.sample.text, each.text, Figure(cer), outcome]
        for each in readings
        for cer, outcome, _, _ in [each.score]
    ]
    return Table("Readings", ("Model", "Sample", "Images", "Drawn", "Read", "CER", "LineClass"), rows)


def _brief(row: Row, subject: str = "script") -> dict[str, Any]:
    names = {"model": row.model, subject: row.subject, "variant": str(row.variant)}
    return names | {name: row.rates[name].value for name in RATES}


def _detail(row: Row, subject: str) -> dict[str, Any]:
    return _brief(row, subject) | {
        "hinted": row.hinted,
        "samples": len(row.readings),
        "intervals": {name: figure.interval for name, figure in row.rates.items()},
        "outcomes": {str(outcome): share for outcome, share in row.outcomes.items()},
        "written_instead": row.written_instead,
    }


def _verdict(verdict: Verdict) -> dict[str, Any]:
    return {
        "model": verdict.clean.model,
        "script": verdict.clean.subject,
        "verdict": verdict.grade,
        "degraded": verdict.degraded_grade,
        "certain": verdict.certain,
        "text": verdict.source,
    }
