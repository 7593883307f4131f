"""What a cell made of a dictionary, scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from dictionary.page import Origin, Page
from evaluation.method import Method
from evaluation.runs import KINDS, RunScore, score_run
from evaluation.scores import Metric
from evaluation.sheets import Sheet
from headword.jobs.experiment.cells import Cell, Stage
from headword.jobs.experiment.dictionaries import Dictionary
from headword.jobs.experiment.trials import failure_of
from ml_backend.calls.ledger import typical_cost
from ml_backend.labelling.reply import without_thoughts

SCORED_AS: dict[Stage, str] = {"transcript": "stage1", "fields": "stage2"}
RAW, SPANS = "raw", "spans"


def ranking(stage: Stage) -> Metric:
    return KINDS[SCORED_AS[stage]].metrics[0]


@dataclass(frozen=True)
class Outcome:
    """Every page has an answer. A failed page is scored as empty, in the paper's mode too."""

    dictionary: Dictionary
    cell: Cell
    pages: Sequence[Page]
    method: Method

    @property
    def stage(self) -> str:
        return SCORED_AS[self.cell.stage]

    @cached_property
    def runs(self) -> dict[str, RunScore]:
        """Stage 1 has one. Stage 2 has the model's own MDF, and then ours, cut from the transcript."""
        ours = [Sheet.of(page).text(self.stage) or "" for page in self.pages]
        texts = {"" if self.cell.stage == "transcript" else SPANS: ours}
        if self.cell.stage == "fields" and self.cell.spec.is_llm:
            raw = {RAW: [_raw_mdf(page) for page in self.pages]}
            texts = raw if self.cell.options.transcript == "none" else raw | texts
        return {name: self._scored(some) for name, some in texts.items()}

    @property
    def run(self) -> RunScore:
        """What an annotator would be given."""
        return list(self.runs.values())[-1]

    @property
    def rate(self) -> float:
        return self.run.total[self.stage].rate(ranking(self.cell.stage)) or 0.0

    @property
    def error(self) -> float:
        return self.rate if ranking(self.cell.stage).error else 1 - self.rate

    @property
    def failures(self) -> dict[str, str]:
        return {page.id: reason for page in self.pages if (reason := failure_of(page))}

    @cached_property
    def cost(self) -> float | None:
        """US dollars a page, as first paid, with any hint and reading. Pass 1 is paid once for the book."""
        cost = fmean(sum(origin.cost for origin in _origins(page)) for page in self.pages)
        priced = typical_cost(self.cell.spec, self.cell.stage, self.dictionary.settings) is not None
        return cost if cost or priced else None

    @property
    def seconds(self) -> float:
        return fmean(sum(origin.seconds for origin in _origins(page)) for page in self.pages)

    def _scored(self, texts: list[str]) -> RunScore:
        name, first = self.dictionary.name, self.cell.stage == "transcript"
        gold = [replace(self.dictionary.sheets[page.id], dictionary=name) for page in self.pages]
        run = [
            Sheet(page.id, text if first else None, None if first else text, name)
            for page, text in zip(self.pages, texts, strict=True)
        ]
        return score_run(str(self.cell), gold, run, self.method)


def _origins(page: Page) -> list[Origin]:
    return [origin for origin in (page.stage1, page.stage2) if origin]


def _raw_mdf(page: Page) -> str:
    """From the first `\\lx` to any closing fence: the gold has only the entries that start on the page."""
    reply = "\n" + without_thoughts(page.stage2.reply if page.stage2 else "").strip()
    _, marker, rest = reply.partition("\n\\lx")
    return (marker + rest).partition("\n```")[0].strip()
