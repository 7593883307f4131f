"""An experiment's result as tables, a plot, JSON and a web page."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from converters.text_files import write_file
from dictionary.wording import named
from evaluation.method import Method
from evaluation.probe.grouping import grouped
from evaluation.report import summary, web
from evaluation.report.tables import Cell, Figure, Table
from evaluation.results import Results
from evaluation.runs import RunScore
from headword.jobs.experiment import noise
from headword.jobs.experiment.costs import Estimate
from headword.jobs.experiment.outcomes import SCORED_AS, Outcome, ranking
from headword.jobs.experiment.plot import Point, scatter
from headword.jobs.experiment.recommendation import Recommendation, recommend
from headword.jobs.experiment.study import Study


@dataclass(frozen=True)
class Line:
    """A model with its options, over one dictionary or several."""

    names: Sequence[str]
    outcomes: Sequence[Outcome]

    @cached_property
    def runs(self) -> dict[str, RunScore]:
        parts = grouped((item for each in self.outcomes for item in each.runs.items()), lambda item: item[0])
        method = self.outcomes[0].method
        return {
            kind: RunScore(
                kind, method, {k: page for _, run in runs for k, page in run.pages.items()}, {}, []
            )
            for kind, runs in parts.items()
        }

    @property
    def cost(self) -> float | None:
        costs = [each.cost for each in self.outcomes if each.cost is not None]
        return self._per_page(costs) if len(costs) == len(self.outcomes) else None

    @property
    def seconds(self) -> float:
        return self._per_page([each.seconds for each in self.outcomes])

    def _per_page(self, values: list[float]) -> float:
        return fmean(values, [len(each.pages) for each in self.outcomes])


@dataclass
class Experiment:
    study: Study
    method: Method
    folder: Path
    estimate: Estimate = field(default_factory=Estimate)
    outcomes: list[Outcome] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=dict)
    """What could not be tried and why, with the dictionaries concerned."""
    unfinished: dict[str, str] = field(default_factory=dict)
    """Why a dictionary has cells that are not scored yet."""
    applied: list[Path] = field(default_factory=list)
    calls: int = 0
    cost: float = 0.0
    """US dollars spent by this run."""

    @property
    def title(self) -> str:
        return self.study.title

    @cached_property
    def recommendations(self) -> list[Recommendation]:
        finished = (some for name, some in self._by_dictionary.items() if name not in self.unfinished)
        return list(filter(None, map(recommend, finished)))

    @cached_property
    def totals(self) -> list[Line]:
        """Over the dictionaries that have every row, so that the rows compare."""
        rows = grouped(self.outcomes, lambda each: each.cell.row)
        whole = {name for name, some in self._by_dictionary.items() if len(some) == len(rows)}
        return [
            Line(row, [each for each in some if each.dictionary.name in whole or not whole])
            for row, some in rows.items()
        ]

    @property
    def notes(self) -> list[str]:
        notes = [f"Not tried for {named(names, 5)}: {what}." for what, names in self.skipped.items()]
        reasons = grouped(self.unfinished, self.unfinished.__getitem__)
        notes += [f"Not finished for {named(names, 5)}: {why}" for why, names in reasons.items()]
        counted = {each.dictionary.name for line in self.totals for each in line.outcomes}
        if partial := [name for name in self._by_dictionary if name not in counted]:
            notes.append(f"Left out of the totals, for lack of some cells: {named(partial, 5)}.")
        failed = [(each, page, why) for each in self.outcomes for page, why in each.failures.items()]
        for each, page, why in failed[:1]:
            first = f"{each.dictionary.name} {page} with {each.cell} ({why})"
            notes.append(f"Failed pages count as empty: {len(failed)}, such as {first}.")
        return notes

    def tables(self) -> dict[str, Table]:
        """By the names of their files."""
        if not self.outcomes:
            return {}
        tables = {"totals": self._table("Totals", ["Model", *self.study.varied], [self.totals])}
        if len(self._by_dictionary) > 1 or self.study.cells(self.outcomes[0].cell)[0].inherited:
            groups = [
                [Line([name, str(each.cell)], [each]) for each in some]
                for name, some in self._by_dictionary.items()
            ]
            tables["dictionaries"] = self._table("By dictionary", ["Dictionary", "Cell"], groups)
        return tables

    def plot(self) -> str:
        """Against time where nothing costs money."""
        stage, metric = SCORED_AS[self.study.stage], ranking(self.study.stage)
        paid = any(line.cost for line in self.totals)
        points = []
        for line in self.totals:
            run = list(line.runs.values())[-1]
            rate = run.total[stage].rate(metric) or 0.0
            rates = rate, *(run.intervals[stage][metric.key] or (rate, rate))
            error, *ends = (value if metric.error else 1 - value for value in rates)
            options = [
                f"{name} {value}" for name, value in zip(self.study.varied, line.names[1:], strict=True)
            ]
            if line.cost is not None or not paid:
                across = 100 * (line.cost or 0) if paid else line.seconds
                points.append(
                    Point(", ".join([line.names[0], *options]), line.names[0], across, error, *sorted(ends))
                )
        error_label = metric.heading if metric.error else f"1 − {metric.heading}"
        return scatter(
            points, "US cents a page" if paid else "Seconds a page (no cell has a price)", error_label
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "stage": self.study.stage,
            "signature": self.method.signature,
            "estimate": asdict(self.estimate) | {"total": self.estimate.total},
            "totals": [
                dict(zip(["model", *self.study.varied], line.names, strict=True)) | self._json(line)
                for line in self.totals
            ],
            "cells": [_identity(each) | self._json(Line((), [each])) for each in self.outcomes],
            "recommendations": [_advice(each) for each in self.recommendations],
            "applied": [str(path) for path in self.applied],
            "unfinished": self.unfinished,
            "notes": self.notes,
            "calls": self.calls,
            "cost": self.cost,
        }

    def write(self) -> None:
        tables, plot = self.tables(), self.plot()
        page = web.render(
            Path(__file__).with_name("report.html"), result=self, tables=tables.values(), plot=plot
        )
        files = {"report.html": page, "plot.svg": plot}
        files["results.json"] = json.dumps(self.to_json(), ensure_ascii=False, indent=2) + "\n"
        files["tables.tex"] = "\n".join(table.to_latex() for table in tables.values())
        (self.folder / "dictionaries.csv").unlink(missing_ok=True)
        for name, content in (
            files | {f"{name}.csv": table.to_csv() for name, table in tables.items()}
        ).items():
            write_file(self.folder / name, content)

    @cached_property
    def _by_dictionary(self) -> dict[str, list[Outcome]]:
        return grouped(self.outcomes, lambda each: each.dictionary.name)

    def _table(self, title: str, headings: list[str], groups: list[list[Line]]) -> Table:
        """The scorer's own table of each group, with our names before it and cost and time after it."""
        rows: list[list[Cell]] = []
        for lines in groups:
            runs = [(line, run) for line in lines for run in line.runs.values()]
            scores = summary.totals(Results([run for _, run in runs]), SCORED_AS[self.study.stage])
            for (line, run), row in zip(runs, scores.rows, strict=True):
                if len(run.pages) == 1 and isinstance(ranked := row[2], Figure):
                    row = [*row[:2], replace(ranked, interval=noise.interval(run)), *row[3:]]
                cents = Figure(None if line.cost is None else 100 * line.cost)
                rows.append([*line.names, *filter(None, [run.name]), *row[1:], cents, Figure(line.seconds)])
        kind = ["MDF"] if self.study.stage == "fields" else []
        headings = [name[0].upper() + name[1:].replace("_", " ") for name in [*headings, *kind]]
        note = scores.note + " Raw is the model's own MDF, and spans is ours, cut from the transcript." * len(
            kind
        )
        return Table(title, [*headings, *scores.headings[1:], "Cents/page", "Seconds/page"], rows, note)

    def _json(self, line: Line) -> dict[str, Any]:
        stage = SCORED_AS[self.study.stage]
        scores = {
            kind or "transcript": {
                metric.key: run.total[stage].rate(metric) for metric in run.total[stage].metrics
            }
            | {"intervals": run.intervals[stage]}
            for kind, run in line.runs.items()
        }
        pages = sum(len(each.pages) for each in line.outcomes)
        return {
            "pages": pages,
            "scores": scores,
            "cost_per_page": line.cost,
            "seconds_per_page": line.seconds,
        }


def _identity(outcome: Outcome) -> dict[str, Any]:
    cell = outcome.cell
    options = {name: cell.options.shown(name) for name in (*cell.inherited, *cell.varied) if name != "model"}
    names = {"dictionary": outcome.dictionary.name, "model": str(cell.spec)}
    return names | {"options": options, "failed": outcome.failures}


def _advice(recommendation: Recommendation) -> dict[str, Any]:
    rivals = [
        {"cell": str(rival.outcome.cell), "within_noise": rival.within_noise}
        | (rival.test._asdict() if rival.test else {})
        for rival in recommendation.rivals
    ]
    advice = {"text": str(recommendation), "settings": recommendation.changes, "rivals": rivals}
    return _identity(recommendation.chosen) | advice
