"""The pages that a cell made, handed to the scorer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from dictionary.page import Page
from dictionary.settings import Settings
from evaluation.experiment.cells import CellScore
from evaluation.method import Method
from evaluation.runs import RunScore, score_run
from evaluation.sheets import Sheet
from ml_backend.calls.ledger import typical_cost
from ml_backend.engines.registry import parse_spec
from ml_backend.labelling.reply import without_thoughts
from ml_backend.workflow.experiment.cells import Cell
from ml_backend.workflow.experiment.dictionaries import Dictionary
from ml_backend.workflow.experiment.trials import failure_of


@dataclass(frozen=True)
class FinishedCell(CellScore):
    """A cell with an answer for every page of its grid, and its scores."""

    source: Cell
    pages: Sequence[Page]

    @classmethod
    def of(cls, dictionary: Dictionary, cell: Cell, pages: Sequence[Page], method: Method) -> "FinishedCell":
        """Cost and time are those of the first calls, with any hint and reading, but without pass 1."""
        origins = [[origin for origin in (page.stage1, page.stage2) if origin] for page in pages]
        cost = fmean(sum(origin.cost for origin in own) for own in origins)
        is_priced = typical_cost(cell.spec, cell.stage, dictionary.settings) is not None
        return cls(
            dictionary=dictionary.name,
            cell=cell.name,
            runs={kind: _scored(dictionary, own, method) for kind, own in _outputs(cell, pages).items()},
            failures={page.id: str(reason) for page in pages if (reason := failure_of(page))},
            cost=cost if cost or is_priced else None,
            seconds=fmean(sum(origin.seconds for origin in own) for own in origins),
            settings=None if cell.is_for_research else _recommended_settings(cell, dictionary.settings),
            source=cell,
            pages=pages,
        )


def _outputs(cell: Cell, pages: Sequence[Page]) -> dict[str, list[Sheet]]:
    """The texts to score. Stage 2 has the model's own MDF (`raw`), and ours, cut from the transcript."""
    if cell.stage == "transcript":
        return {"": [Sheet(page.id, transcript=Sheet.of(page).transcript or "") for page in pages]}
    outputs = {}
    if cell.spec.is_llm:
        outputs["raw"] = [Sheet(page.id, mdf=_raw_mdf(page)) for page in pages]
    if cell.options.transcript != "none":
        outputs["spans"] = [Sheet(page.id, mdf=Sheet.of(page).mdf or "") for page in pages]
    return outputs


def _raw_mdf(page: Page) -> str:
    """The reply from its first `\\lx` to any closing fence: the gold has no continued entry."""
    reply = "\n" + without_thoughts(page.stage2.reply if page.stage2 else "").strip()
    _, marker, rest = reply.partition("\n\\lx")
    return (marker + rest).partition("\n```")[0].strip()


def _scored(dictionary: Dictionary, output: Sequence[Sheet], method: Method) -> RunScore:
    gold = [replace(dictionary.sheets[page.id], dictionary=dictionary.name) for page in output]
    run = [replace(page, dictionary=dictionary.name) for page in output]
    return score_run(dictionary.name, gold, run, method)


def _recommended_settings(cell: Cell, own: Settings) -> dict[str, Any]:
    """The changes to `own` that make a dictionary work this way. A study of one stage leaves the other be."""
    prompted = cell.spec.is_llm or (cell.transcribes and cell.reader.is_llm)
    changes = {name: value for name, value in cell.changes().items() if prompted or "model" in name}
    if not own.alphabet:  # Nothing was tried, and one that is given or learned later should be sent.
        changes.pop("use_alphabet", None)
    if "learn" in cell.varied:
        changes["learn"] = cell.options.learn
    models = [parse_spec(changes[name]) for name in ("model", "fields_model") if name in changes]
    if cell.stage == "transcript" and (cell.spec.is_llm or parse_spec(own.model).is_llm):
        changes["fields_model"] = own.stage2_model
    if any(model.engine == "compatible" for model in models):
        changes |= {"base_url": own.base_url, "plain_text": own.plain_text}
    return changes
