"""The tables that sum up scored runs."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from dictionary.scripts import script_name, script_of
from dictionary.wording import counted
from evaluation.glot import LineClass
from evaluation.intervals import FEWEST_ITEMS
from evaluation.report.tables import Figure, Table, TableCell, printable
from evaluation.results import Results
from evaluation.runs import KINDS, RunScore, Scores, ranking
from evaluation.scores import Metric, Score
from evaluation.transcripts.diagnosis import SHARED
from evaluation.transcripts.score import LINE_METRICS, TranscriptScore


def main_metrics(stage: str) -> list[Metric]:
    return [metric for metric in KINDS[stage].metrics if metric not in LINE_METRICS]


def totals(results: Results, stage: str, metrics: Sequence[Metric] | None = None) -> Table:
    """A row per run, with intervals."""
    runs, metrics = results.with_stage(stage), metrics or main_metrics(stage)
    columns = [column(runs, stage, metric) for metric in metrics]
    rows = [[run.name, len(run.keys(stage)), *cells] for run, *cells in zip(runs, *columns, strict=True)]
    higher = [metric.heading for metric in metrics if not metric.error]
    note = f"Higher is better for {', '.join(higher)}; lower for the rest." if higher else "Lower is better."
    if any(run.total[stage].parts for run in runs):
        note += " Each figure is the mean of the dictionaries."
    if any(1 < len(run.keys(stage)) < FEWEST_ITEMS for run in runs):
        note += f" On fewer than {FEWEST_ITEMS} pages, intervals show only how far those pages differ."
    return Table(
        f"{KINDS[stage].title} scores", ["Run", "Pages", *(metric.heading for metric in metrics)], rows, note
    )


def lines(results: Results) -> Table:
    """GlotOCR Bench's measures."""
    rates = totals(results, "stage1", LINE_METRICS)
    rows = [
        [run.name, *row[2:], *(run.total["stage1"].counts[outcome] for outcome in LineClass)]
        for run, row in zip(results.with_stage("stage1"), rates.rows, strict=True)
    ]
    note = (
        "The last four columns count the gold lines that came back in the right script, in another script, "
        "without letters, or not at all."
    )
    return Table("Line by line", ["Run", *rates.headings[2:], *map(str.capitalize, LineClass)], rows, note)


def scripts(results: Results) -> Table:
    """A row per script of the gold and run."""
    by_script: dict[str, list[list[TableCell]]] = {}
    for run in results.with_stage("stage1"):
        score = run.total["stage1"]
        assert isinstance(score, TranscriptScore)
        for script, found in score.scripts().items():
            sizes = found["gold_graphemes"], Figure(found["gcer"]), found["invented_graphemes"]
            by_line = found["lines"], Figure(found["acc5"]), Figure(found["script_acc"])
            by_script.setdefault(script, []).append(
                [f"{script_name(script)} ({script})", run.name, *sizes, *by_line, _instead(score, script)]
            )
    headings = [
        "Script",
        "Run",
        "Printed",
        "GCER",
        "Invented",
        "Lines",
        "Acc@5",
        "ScriptAcc",
        "Written instead",
    ]
    note = (
        "Printed and invented characters count under their own script, "
        "and lines under the one that most of their letters are in. "
        "Common holds spaces, digits and punctuation."
    )
    rows = [row for script in sorted(by_script, key=SHARED.__eq__) for row in by_script[script]]
    return Table("By script", headings, rows, note)


def dictionaries(results: Results, stage: str) -> Table:
    metrics = main_metrics(stage)
    rows: list[list[TableCell]] = [
        [name, run.name, *(Figure(scores[stage].rate(metric)) for metric in metrics)]
        for run in results.runs
        for name, scores in run.dictionaries.items()
        if name and stage in scores
    ]
    rows.sort(key=lambda row: str(row[0]))
    headings = ["Dictionary", "Run", *(metric.heading for metric in metrics)]
    return Table(f"{KINDS[stage].title} by dictionary", headings, rows)


def contrasts(results: Results, stage: str) -> Table:
    """The paired tests of the metric that ranks runs."""
    metric = ranking(stage)
    rows: list[list[TableCell]] = [
        [
            one.run,
            Figure(one.test.difference, one.test.interval),
            "<0.001" if one.test.p < 0.001 else f"{one.test.p:.3f}",
        ]
        for one in results.contrasts
        if (one.stage, one.metric) == (stage, metric.key)
    ]
    title = f"{metric.heading} against {results.with_stage(stage)[0].name}"
    note = "A paired test over pages. Each p stands alone, not corrected for the number of runs."
    return Table(title, ["Run", "Difference", "p"], rows, note)


def confusions(run: RunScore, stage: str, limit: int) -> Table:
    score = run.total[stage]
    if stage == "stage1":
        found = [
            (_spelled(gold), _spelled(pred), count)
            for gold, pred, count in score.commonest("confusions", limit)
        ]
        return Table(f"Commonest character errors of {run.name}", ["Printed", "Read as", "Times"], found)
    found = [
        (f"\\{gold}", f"\\{pred}", count) for gold, pred, count in score.commonest("marker_confusions", limit)
    ]
    return Table(f"Commonest marker errors of {run.name}", ["Gold", "Labelled as", "Times"], found)


def everything(results: Results) -> Table:
    """For CSV: a row per run and stage for the total, each dictionary and each page."""
    keys = list(dict.fromkeys(metric.key for stage in results.stages for metric in KINDS[stage].metrics))
    rows: list[list[TableCell]] = []
    for run in results.runs:
        for level, dictionary, page, scores in _levels(run):
            for stage, score in scores.items():
                rates = {metric.key: score.rate(metric) for metric in score.metrics}
                ranges = run.intervals[stage] if level == "total" else {}
                figures = [Figure(rates.get(key), ranges.get(key)) for key in keys]
                rows.append([run.name, stage, level, dictionary, page, *figures, score.signature])
    return Table("Scores", ["run", "stage", "level", "dictionary", "page", *keys, "signature"], rows)


def stage_tables(results: Results, stage: str) -> list[Table]:
    """The totals first. Tables with nothing to say are left out."""
    if (
        not any(run.total[stage].counts["grapheme_edits"] for run in results.with_stage(stage))
        and stage == "stage1"
    ):
        return [totals(results, stage)]
    by_line = [scripts(results), lines(results)] if stage == "stage1" else []
    tables = [totals(results, stage), contrasts(results, stage), dictionaries(results, stage), *by_line]
    return [table for table in tables if table.rows]


def latex(results: Results) -> str:
    tables = [
        one for stage in results.stages for one in (totals(results, stage), dictionaries(results, stage))
    ]
    return f"% {printable(results.signature)}\n" + "\n".join(
        table.to_latex() for table in tables if table.rows
    )


def _levels(run: RunScore) -> Iterator[tuple[str, str, str, Scores]]:
    yield "total", "", "", run.total
    yield from (("dictionary", name, "", scores) for name, scores in run.dictionaries.items() if name)
    yield from (("page", page.gold.dictionary, page.gold.id, page.scores) for page in run.pages.values())


def column(runs: Sequence[RunScore], stage: str, metric: Metric) -> list[Figure]:
    """Each run's total for one metric, with its interval and with the best marked."""
    rates = [run.total[stage].rate(metric) for run in runs]
    defined = {rate for rate in rates if rate is not None}
    best = (min if metric.error else max)(defined) if len(defined) > 1 else -1
    return [
        Figure(rate, run.intervals[stage][metric.key], rate == best)
        for run, rate in zip(runs, rates, strict=True)
    ]


def _instead(score: Score, script: str) -> str:
    """The other script most written in place of this one's lines, or else of its letters."""
    letters: Counter[str] = Counter()
    for (gold, pred), count in score.tallies["confusions"].items():
        if script_of(gold) == script and (written := script_of(pred)) and written != script:
            letters[written] += count
    swapped = [(written, count) for gold, written, count in score.commonest("script_swaps") if gold == script]
    for found, what in ((swapped, "line"), (letters.most_common(), "letter")):
        if found:
            written, count = found[0]
            return f"{script_name(written)}, {counted(count, what)}"
    return ""


def _spelled(cluster: str) -> str:
    """With its code points, since look-alikes are among the commonest errors."""
    if cluster in ("", " "):
        return "(space)" if cluster else "(nothing)"
    shown = "◌" + cluster if unicodedata.category(cluster[0]).startswith("M") else cluster
    return f"\u200e{shown}\u200e " + " ".join(f"U+{ord(character):04X}" for character in cluster)
