"""Scoring whole runs: by page, by dictionary and over dictionaries, with intervals and paired tests."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from evaluation import intervals
from evaluation.entries.score import MdfScore, score_mdf
from evaluation.method import Method, Rule
from evaluation.scores import Metric, Score
from evaluation.sheets import Sheet, pair_sheets
from evaluation.transcripts.score import TranscriptScore, score_transcript
from evaluation.workers import worker_pool

KINDS: dict[str, type[Score]] = {kind.stage: kind for kind in (TranscriptScore, MdfScore)}
_SCORERS: dict[str, Callable[[str, str, Method], Score]] = {"stage1": score_transcript, "stage2": score_mdf}
_CONFUSIONS_IN_TOTALS = 50
_PAGES_PER_TASK = 10
WORTH_PROCESSES = 1_500_000
"""Characters of gold, times runs: about three seconds of work."""

Scores = dict[str, Score]
"""By stage: `stage1`, `stage2`."""


@dataclass(frozen=True)
class PageScore:
    gold: Sheet
    predicted: Sheet | None
    scores: Scores

    def texts(self, stage: str) -> tuple[str, str]:
        return self.gold.text(stage) or "", (self.predicted and self.predicted.text(stage)) or ""


@dataclass(frozen=True)
class RunScore:
    name: str
    method: Method
    pages: dict[str, PageScore] = field(repr=False)
    missing: dict[str, list[str]] = field(default_factory=dict)
    """By stage, the gold pages for which the run has no text."""
    without_gold: list[str] = field(default_factory=list)
    """The run's pages that were not scored."""

    @cached_property
    def dictionaries(self) -> dict[str, Scores]:
        """Each pools its pages. Pages that belong to no named dictionary are under the empty name."""
        pages: dict[str, list[Scores]] = {}
        for page in self.pages.values():
            pages.setdefault(page.gold.dictionary, []).append(page.scores)
        return {
            name: {stage: KINDS[stage].pooled(scores) for stage, scores in _by_stage(found).items()}
            for name, found in pages.items()
        }

    @cached_property
    def total(self) -> Scores:
        by_stage = _by_stage(list(self.dictionaries.values()))
        return {stage: KINDS[stage].over_dictionaries(scores) for stage, scores in by_stage.items()}

    @cached_property
    def intervals(self) -> dict[str, dict[str, intervals.Interval | None]]:
        """By stage and metric, the 95% interval of the total."""
        return {
            stage: {
                metric.key: intervals.bootstrap(*self.terms(stage, metric, keys), self.groups(stage, keys))
                for metric in KINDS[stage].metrics
            }
            for stage in self.total
            for keys in [self.keys(stage)]
        }

    def keys(self, stage: str) -> list[str]:
        return [key for key, page in self.pages.items() if stage in page.scores]

    def terms(self, stage: str, metric: Metric, keys: Sequence[str]) -> tuple[list[float], list[float]]:
        """These pages' numerators and denominators."""
        terms = [metric.terms(self.pages[key].scores[stage].counts) for key in keys]
        return [above for above, _ in terms], [below for _, below in terms]

    def groups(self, stage: str, keys: Sequence[str]) -> list[str] | None:
        return (
            [self.pages[key].gold.dictionary for key in keys] if KINDS[stage].mean_of_dictionaries else None
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "signature": self.method.signature,
            "total": _json(self.total, _CONFUSIONS_IN_TOTALS),
            "intervals": {
                stage: {key: interval and list(interval) for key, interval in found.items()}
                for stage, found in self.intervals.items()
            },
            "dictionaries": {name: _json(scores) for name, scores in self.dictionaries.items() if name},
            "missing": self.missing,
            "without_gold": self.without_gold,
            "pages": {key: _json(page.scores) for key, page in self.pages.items()},
        }


def ranking(stage: str) -> Metric:
    """The metric by which a stage's runs and pages are ranked."""
    return KINDS[stage].metrics[0]


def score_run(
    name: str,
    gold: Sequence[Sheet],
    run: Sequence[Sheet],
    method: Method,
    progress: Progress = silent,
    pool: Executor | None = None,
) -> RunScore:
    """Scores each stage that the run attempted on any page, against what people have reviewed of `gold`.

    The pages are shared among the processes of `pool`, if there is one.
    """
    paired = pair_sheets(gold, run)
    stages = [
        stage for stage in KINDS if any(one.text(stage) is not None or stage in one.failed for one in run)
    ]
    missing: dict[str, list[str]] = {}
    wanted: list[tuple[PageScore, str]] = []
    for sheet in map(Sheet.reviewed, gold):
        page = PageScore(sheet, paired.get(sheet.key), {})
        for stage in (stage for stage in stages if sheet.text(stage) is not None):
            absent = page.predicted is None or page.predicted.text(stage) is None
            if absent and sheet.text(stage):
                missing.setdefault(stage, []).append(sheet.key)
            if not absent or Rule.MISSING_PAGES in method:
                wanted.append((page, stage))
    work = partial(_score, method)
    tasks = [(f"{name}, page {page.gold.key}", stage, *page.texts(stage)) for page, stage in wanted]
    scores = pool.map(work, tasks, chunksize=_PAGES_PER_TASK) if pool else map(work, tasks)
    for done, ((page, stage), score) in enumerate(zip(wanted, scores, strict=True), 1):
        page.scores[stage] = score
        progress(f"Scoring {name}", done, len(wanted))
    pages = {page.gold.key: page for page, _ in wanted}
    used = {page.predicted.key for page in pages.values() if page.predicted}
    with_text = [sheet.key for sheet in run if sheet.transcript or sheet.mdf]
    return RunScore(name, method, pages, missing, [key for key in with_text if key not in used])


def pool_for(gold: Sequence[Sheet], runs: int, workers: int) -> AbstractContextManager[Executor | None]:
    """Worker processes, if there is enough to score for their start to pay."""
    size = runs * sum(len(sheet.transcript or "") + len(sheet.mdf or "") for sheet in gold)
    return worker_pool(workers) if workers > 1 and size >= WORTH_PROCESSES else nullcontext()


def compare(first: RunScore, second: RunScore, stage: str, metric: Metric) -> intervals.Comparison | None:
    """A paired test on the pages that both runs have scores for."""
    theirs = set(second.keys(stage))
    keys = [key for key in first.keys(stage) if key in theirs]
    if not keys:
        return None
    (above, below), (second_above, second_below) = (run.terms(stage, metric, keys) for run in (first, second))
    return intervals.paired_test(above, second_above, below, second_below, first.groups(stage, keys))


def _score(method: Method, task: tuple[str, str, str, str]) -> Score:
    place, stage, gold, predicted = task
    try:
        return _SCORERS[stage](gold, predicted, method)
    except HeadwordError as error:
        raise HeadwordError(f"{place}: {error}") from error


def _by_stage(scores: Sequence[Scores]) -> dict[str, list[Score]]:
    found = {stage: [one[stage] for one in scores if stage in one] for stage in KINDS}
    return {stage: some for stage, some in found.items() if some}


def _json(scores: Scores, *confusions: int) -> dict[str, Any]:
    return {stage: score.to_json(*confusions) for stage, score in scores.items()}
