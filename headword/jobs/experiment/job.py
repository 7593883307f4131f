"""Estimate an experiment, run it, report it."""

import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from converters.page_folder import file_stem, write_page
from converters.text_files import require_writable
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from dictionary.settings import Settings
from evaluation.method import Method
from headword.jobs.experiment.loading import find_dictionaries
from headword.jobs.experiment.result import Experiment
from headword.jobs.experiment.study import load_studies
from ml_backend.calls import Caller
from ml_backend.workflow.experiment.accounts import Accounts
from ml_backend.workflow.experiment.costs import StudyEstimate
from ml_backend.workflow.experiment.dictionaries import Dictionary
from ml_backend.workflow.experiment.estimating import estimate
from ml_backend.workflow.experiment.finished import FinishedCell
from ml_backend.workflow.experiment.grids import StudyRun
from ml_backend.workflow.folder.results import store_path
from studio.store.database import Database

_LONGEST_FOLDER = 60


def experiment(
    file: str | Path,
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    data: Sequence[str | Path] = (),
    workspace: str | Path | None = None,
    dictionaries: Sequence[str] = (),
    models: Sequence[str] = (),
    pages: int | None = None,
    paper: bool = False,
    dry_run: bool = False,
    apply: bool = False,
    on_estimate: Callable[[StudyEstimate], None] | None = None,
) -> Experiment:
    """Run and score the grid of `file`, which is a path or the name of a shipped study.

    `data` (page folders or a MUDIDI dataset), `models` and `pages` replace the file's. `dictionaries` picks
    some by name, from `workspace` if nothing else holds any. Whatever is set in `settings` overrides each
    dictionary's own, and its `max_cost` covers them all. `on_estimate` is called before any model, and may
    raise. Studies with the same `out` share their stored replies.
    """
    if not dry_run:
        require_writable(Path(out))
    studies = load_studies(file, list(models))
    study = studies[-1]
    changes = {name: value for each in studies for name, value in each.settings.items()}
    changes |= settings.model_dump(exclude_unset=True) if settings else {}
    budget = changes.pop("max_cost", None)
    result = Experiment(
        method=Method.of(paper=paper), title=study.title, study=study, folder=Path(out, study.path.stem)
    )
    found = find_dictionaries(study, data, workspace, dictionaries)
    runs = [StudyRun(each, studies, result.method) for each in _with_gold(found, result, changes, pages)]
    store = store_path(out)
    with ExitStack() as stack:
        for held in {each.workspace for each in found if each.workspace}:
            stack.enter_context(closing(held.database))
        with closing(Database(store if store.exists() else Path(":memory:"))) as database:
            result.estimate = estimate(runs, Accounts(database, found, budget), progress, check=not dry_run)
        if on_estimate:
            on_estimate(result.estimate)
        if dry_run:
            return result
        _run(runs, Accounts(stack.enter_context(closing(Database(store))), found, budget), result, progress)
    if apply:
        result.apply(found)
    if result.outcomes:
        result.write(result.folder)
    return result


def _with_gold(
    found: Sequence[Dictionary], result: Experiment, changes: dict[str, Any], pages: int | None
) -> list[Dictionary]:
    stage = result.study.stage
    needs = "a corrected transcript and " + ("a scan" if stage == "transcript" else "corrected entries")
    usable = [each for each in found if each.scored(stage)]
    if not usable:
        raise HeadwordError(f"No page of {', '.join(each.name for each in found[:5])} has both {needs}.")
    if lacking := [each.name for each in found if not each.scored(stage)]:
        result.skipped[f"anything, as no page has both {needs}"] = lacking
    most = pages or result.study.pages
    return [replace(each, settings=each.settings.changed(changes), most=most) for each in usable]


def _run(runs: Sequence[StudyRun], accounts: Accounts, result: Experiment, progress: Progress) -> None:
    for done, run in enumerate(runs, 1):
        name, account = run.dictionary.name, accounts.of(run.dictionary)
        before = account.totals
        outcomes = run.run(Caller(*account), progress)
        result.calls += account.totals.calls - before.calls
        result.cost = round(result.cost + account.totals.cost - before.cost, 8)
        result.outcomes += outcomes
        for what in run.skipped:
            result.skipped.setdefault(what, []).append(name)
        if run.unfinished:
            result.unfinished[name] = run.unfinished
        for outcome in outcomes:
            for page in outcome.pages:
                write_page(result.folder / file_stem(name) / _folder_name(outcome), page)
        progress("Dictionaries", done, len(runs))


def _folder_name(outcome: FinishedCell) -> str:
    label = " ".join(outcome.cell.row)
    return f"{re.sub(r'[^A-Za-z0-9.+-]+', '-', label)[:_LONGEST_FOLDER]}-{zlib.crc32(label.encode()):08x}"
