"""An experiment's scored cells as tables, a plot, JSON and a web page."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from converters.text_files import write_file
from dictionary.wording import named
from evaluation.experiment.cells import CellScore
from evaluation.experiment.recommendation import Recommendation, recommend
from evaluation.grouping import grouped
from evaluation.method import Method
from evaluation.report import summary, web
from evaluation.report.plot import plot
from evaluation.report.tables import Figure, Table, TableCell
from evaluation.results import Results
from evaluation.runs import RunScore, ranking

_PER_PAGE = ["Cents/page", "Seconds/page"]


@dataclass(frozen=True)
class Pooled:
    """One model with its options, over one dictionary or several."""

    scores: Sequence[CellScore]

    @cached_property
    def runs(self) -> dict[str, RunScore]:
        """By kind of output, the pages of all its dictionaries as one run."""
        kinds = grouped((item for each in self.scores for item in each.runs.items()), lambda item: item[0])
        method = self.scores[0].run.method
        return {
            kind: RunScore(kind, method, {k: page for _, run in runs for k, page in run.pages.items()})
            for kind, runs in kinds.items()
        }

    @property
    def cost(self) -> float | None:
        costs = [each.cost for each in self.scores if each.cost is not None]
        return self._per_page(costs) if len(costs) == len(self.scores) else None

    @property
    def seconds(self) -> float:
        return self._per_page([each.seconds for each in self.scores])

    @property
    def cents_and_seconds(self) -> list[Figure]:
        return [Figure(None if self.cost is None else 100 * self.cost), Figure(self.seconds)]

    def to_json(self) -> dict[str, Any]:
        stage = self.scores[0].stage
        rates = {
            kind or "transcript": {one.key: run.total[stage].rate(one) for one in run.total[stage].metrics}
            | {"intervals": run.intervals[stage]}
            for kind, run in self.runs.items()
        }
        pages = sum(len(each.run.pages) for each in self.scores)
        return {"pages": pages, "scores": rates, "cost_per_page": self.cost, "seconds_per_page": self.seconds}

    def _per_page(self, values: list[float]) -> float:
        return fmean(values, [len(each.run.pages) for each in self.scores])


@dataclass(kw_only=True)
class ExperimentReport:
    method: Method
    title: str
    outcomes: list[CellScore] = field(default_factory=list)
    """The finished cells of all dictionaries."""
    skipped: dict[str, list[str]] = field(default_factory=dict)
    """What could not be tried and why, with the dictionaries concerned."""
    unfinished: dict[str, str] = field(default_factory=dict)
    """Why a dictionary has cells that are not scored yet."""

    @cached_property
    def recommendations(self) -> list[Recommendation]:
        finished = (some for name, some in self._by_dictionary.items() if name not in self.unfinished)
        return list(filter(None, map(recommend, finished)))

    @cached_property
    def totals(self) -> dict[tuple[str, ...], Pooled]:
        """Each row of the grid, over the dictionaries that have every row, so that the rows compare."""
        rows = grouped(self.outcomes, lambda each: tuple(each.cell.row))
        whole = {name for name, some in self._by_dictionary.items() if len(some) == len(rows)}
        return {
            row: Pooled([each for each in some if each.dictionary in whole or not whole])
            for row, some in rows.items()
        }

    @property
    def notes(self) -> list[str]:
        notes = [f"Not tried for {named(names, 5)}: {what}." for what, names in self.skipped.items()]
        reasons = grouped(self.unfinished, self.unfinished.__getitem__)
        notes += [f"Not finished for {named(names, 5)}: {why}" for why, names in reasons.items()]
        counted = {each.dictionary for total in self.totals.values() for each in total.scores}
        if partial := [name for name in self._by_dictionary if name not in counted]:
            notes.append(f"Left out of the totals, for lack of some cells: {named(partial, 5)}.")
        failed = [(each, page, why) for each in self.outcomes for page, why in each.failures.items()]
        for each, page, why in failed[:1]:
            first = f"{each.dictionary} {page} with {each.cell} ({why})"
            notes.append(f"Failed pages count as empty: {len(failed)}, such as {first}.")
        return notes

    def tables(self) -> dict[str, Table]:
        """The totals, and the cells of each dictionary if they say more. The keys name their files."""
        if not self.outcomes:
            return {}
        cell = self.outcomes[0].cell
        tables = {"totals": self._table("Totals", ["Model", *cell.varied], [self.totals])}
        inherits = cell.row[0] != cell.spec or len(cell.options) > len(cell.varied)
        if len(self._by_dictionary) > 1 or inherits:
            groups: list[dict[tuple[str, ...], Pooled]] = [
                {(name, str(each.cell)): Pooled([each]) for each in some}
                for name, some in self._by_dictionary.items()
            ]
            tables["dictionaries"] = self._table("By dictionary", ["Dictionary", "Cell"], groups)
        return tables

    def plot(self) -> str:
        """Each row of the totals with its score, cost and time, the cheapest first, as SVG."""
        first = self.outcomes[0]
        totals = sorted(self.totals.items(), key=lambda item: (item[1].cost or 0, item[1].seconds))
        runs = [list(total.runs.values())[-1] for _, total in totals]
        rates = summary.column(runs, first.stage, ranking(first.stage))
        rows: list[list[TableCell]] = []
        for ((model, *values), total), rate in zip(totals, rates, strict=True):
            options = (f"{name} {value}" for name, value in zip(first.cell.varied, values, strict=True))
            rows.append([", ".join([model, *options]), rate, *total.cents_and_seconds])
        return plot(Table("Score against cost", ["Cell", ranking(first.stage).heading, *_PER_PAGE], rows))

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "signature": self.method.signature,
            "totals": [
                dict(zip(["model", *total.scores[0].cell.varied], row, strict=True)) | total.to_json()
                for row, total in self.totals.items()
            ],
            "cells": [_identity(each) | Pooled([each]).to_json() for each in self.outcomes],
            "recommendations": [_advice(each) for each in self.recommendations],
            "unfinished": self.unfinished,
            "notes": self.notes,
        }

    def write(self, folder: Path) -> None:
        tables, drawn = self.tables(), self.plot()
        files = {
            "report.html": web.render("experiment.html", result=self, tables=tables.values(), plot=drawn),
            "plot.svg": drawn,
            "results.json": json.dumps(self.to_json(), ensure_ascii=False, indent=2) + "\n",
            "tables.tex": "\n".join(table.to_latex() for table in tables.values()),
        } | {f"{name}.csv": table.to_csv() for name, table in tables.items()}
        (folder / "dictionaries.csv").unlink(missing_ok=True)
        for name, content in files.items():
            write_file(folder / name, content)

    @cached_property
    def _by_dictionary(self) -> dict[str, list[CellScore]]:
        return grouped(self.outcomes, lambda each: each.dictionary)

    def _table(self, title: str, headings: list[str], groups: list[dict[tuple[str, ...], Pooled]]) -> Table:
        """The scorer's own table of each group, with the names before it and cost and time after it."""
        stage = self.outcomes[0].stage
        rows: list[list[TableCell]] = []
        for group in groups:
            runs = [(names, total, run) for names, total in group.items() for run in total.runs.values()]
            scores = summary.totals(Results([run for _, _, run in runs]), stage)
            for (names, total, run), row in zip(runs, scores.rows, strict=True):
                rows.append([*names, *filter(None, [run.name]), *row[1:], *total.cents_and_seconds])
        note = scores.note
        if stage == "stage2":
            headings = [*headings, "MDF"]
            note += " Raw is the model's own MDF, and spans is ours, cut from the transcript."
        headings = [name[0].upper() + name[1:].replace("_", " ") for name in headings]
        return Table(title, [*headings, *scores.headings[1:], *_PER_PAGE], rows, note)


def _identity(score: CellScore) -> dict[str, Any]:
    names = {"dictionary": score.dictionary, "model": score.cell.spec}
    return names | {"options": score.cell.options, "failed": score.failures}


def _advice(recommendation: Recommendation) -> dict[str, Any]:
    rivals = [
        {"cell": str(rival.score.cell), "within_noise": rival.within_noise}
        | (rival.test._asdict() if rival.test else {})
        for rival in recommendation.rivals
    ]
    advice = {"text": str(recommendation), "settings": recommendation.chosen.settings, "rivals": rivals}
    return _identity(recommendation.chosen) | advice
