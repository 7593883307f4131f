"""The HTML report of scored runs."""

import base64
import io
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup

from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from evaluation.report import summary
from evaluation.report.differences import Row, differences
from evaluation.report.plot import plot
from evaluation.report.tables import Figure, Table, TableCell
from evaluation.report.web import render
from evaluation.results import Results
from evaluation.runs import KINDS, RunScore, ranking

WORST = 100
_SCAN_PIXELS = 1500
_CONFUSIONS = 15


class RunOnPage(NamedTuple):
    """One run's work on one page."""

    run: str
    figures: list[tuple[str, Figure]]
    missing: bool
    rows: list[Row]


class ShownPage(NamedTuple):
    key: str
    figure: Figure
    scan: str
    readings: list[RunOnPage]


def html_report(results: Results, worst: int = WORST, progress: Progress = silent) -> str:
    """Differences and scans are included for so many of each stage's worst pages."""
    sections = []
    for stage in results.stages:
        runs = results.with_stage(stage)
        ranked = _ranked(runs, stage)
        shown = []
        for done, (key, figure) in enumerate(ranked[:worst], 1):
            shown.append(_page(runs, stage, key, figure))
            progress(f"{KINDS[stage].title} report", done, min(worst, len(ranked)))
        totals, *tables = summary.stage_tables(results, stage)
        confusions = [summary.confusions(run, stage, _CONFUSIONS) for run in runs]
        sections.append(
            {"stage": stage, "kind": KINDS[stage], "totals": totals, "tables": tables, "pages": shown}
            | {"plot": Markup(plot(totals)), "confusions": [one for one in confusions if one.rows]}
            | {"rest": _rest(runs, stage, [key for key, _ in ranked[worst:]])}
        )
    return render("score.html", results=results, sections=sections)


def _ranked(runs: list[RunScore], stage: str) -> list[tuple[str, Figure]]:
    """Pages by their mean over the runs, worst first. Text invented on an empty page is the worst of all."""
    metric = ranking(stage)
    ranked = []
    for key in dict.fromkeys(key for run in runs for key in run.keys(stage)):
        scores = [run.pages[key].scores[stage] for run in runs if _has(run, stage, key)]
        rates = [score.rate(metric) for score in scores]
        defined = [rate for rate in rates if rate is not None]
        mean = fmean(defined) if defined else None
        if metric.error:
            badness = float("inf") if None in rates else mean or 0
        else:
            badness = 0 if mean is None else 1 - mean
        ranked.append((badness, key, Figure(mean)))
    return [(key, figure) for _, key, figure in sorted(ranked, key=lambda item: -item[0])]


def _has(run: RunScore, stage: str, key: str) -> bool:
    return key in run.pages and stage in run.pages[key].scores


def _page(runs: list[RunScore], stage: str, key: str, figure: Figure) -> ShownPage:
    readings, images = [], []
    for run in (run for run in runs if _has(run, stage, key)):
        page = run.pages[key]
        figures = [
            (metric.heading, Figure(page.scores[stage].rate(metric)))
            for metric in summary.main_metrics(stage)
        ]
        rows = differences(stage, *page.texts(stage), run.method)
        readings.append(RunOnPage(run.name, figures, key in run.missing.get(stage, ()), rows))
        images += [sheet.image for sheet in (page.gold, page.predicted) if sheet and sheet.image]
    readings.sort(key=lambda reading: reading.figures[0][1].value or 0, reverse=ranking(stage).error)
    return ShownPage(key, figure, next(filter(None, map(_scan, dict.fromkeys(images))), ""), readings)


def _rest(runs: list[RunScore], stage: str, keys: list[str]) -> Table:
    metric = ranking(stage)
    rows: list[list[TableCell]] = []
    for key in keys:
        rates = (run.pages[key].scores[stage].rate(metric) if _has(run, stage, key) else None for run in runs)
        rows.append([key, *map(Figure, rates)])
    return Table(f"{metric.heading} of the other pages", ["Page", *(run.name for run in runs)], rows)


def _scan(path: str) -> str:
    """A small copy as a data URL; empty if the scan has moved or cannot be read."""
    from PIL import Image

    from converters.scans import open_source

    try:
        scan = open_source(Path(path))[0].load()
    except HeadwordError:
        return ""
    with Image.open(io.BytesIO(scan.data)) as opened:
        picture = opened.convert("L" if opened.mode in ("1", "L") else "RGB")
    picture.thumbnail((_SCAN_PIXELS, _SCAN_PIXELS))
    small = io.BytesIO()
    picture.save(small, "JPEG", quality=60)
    return "data:image/jpeg;base64," + base64.b64encode(small.getvalue()).decode()
