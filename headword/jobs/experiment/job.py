"""Plan an experiment, run it, report it."""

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
from headword.jobs.experiment.accounts import Accounts
from headword.jobs.experiment.costs import Call, Estimate, StoredOnly
from headword.jobs.experiment.dictionaries import Dictionary
from headword.jobs.experiment.finished import FinishedCell
from headword.jobs.experiment.grids import Runner
from headword.jobs.experiment.loading import find_dictionaries
from headword.jobs.experiment.result import Experiment
from headword.jobs.experiment.study import Study, load_studies
from ml_backend.calls import Caller, check_model
from ml_backend.engines.hint_folder import HintFolder
from ml_backend.engines.registry import Spec, names_engine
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
    on_estimate: Callable[[Estimate], None] | None = None,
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
    runners = [Runner(each, studies, result.method) for each in _with_gold(found, result, changes, pages)]
    store = store_path(out)
    with ExitStack() as stack:
        for held in {each.workspace for each in found if each.workspace}:
            stack.enter_context(closing(held.database))
        with closing(Database(store if store.exists() else Path(":memory:"))) as database:
            result.estimate = _plan(runners, Accounts(database, found, budget), progress, check=not dry_run)
        if on_estimate:
            on_estimate(result.estimate)
        if dry_run:
            return result
        _run(
            runners, Accounts(stack.enter_context(closing(Database(store))), found, budget), result, progress
        )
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


def _plan(runners: Sequence[Runner], accounts: Accounts, progress: Progress, *, check: bool) -> Estimate:
    """Also refuses a missing key, unless all of that model's replies are stored."""
    estimate = Estimate(budget=accounts.budget)
    _check_hint_folders(runners[0].studies)
    checked: set[tuple[Spec, str, bool]] = set()
    for done, runner in enumerate(runners, 1):
        account = accounts.of(runner.dictionary)
        caller, settings = Caller(*account), account.settings

        def cost(call: Call, caller: Caller = caller) -> float:
            return caller.estimate(call.spec, call.task, 1) or 0.0

        for call in sorted(runner.plan(StoredOnly(*account) if account.is_used else None, cost), key=str):
            if check and (key := (call.spec, settings.base_url, settings.max_cost is None)) not in checked:
                _check(call.spec, settings)
                checked.add(key)
            if call.spec.paid:
                estimate.add(call, caller)
        progress("Estimating", done, len(runners))
    return estimate


def _check(spec: Spec, settings: Settings) -> None:
    try:
        check_model(spec, settings)
    except HeadwordError as error:
        raise HeadwordError(f"{error} To try other models than the file's, give --model.") from error


def _check_hint_folders(studies: Sequence[Study]) -> None:
    for hint in (hint for study in studies for hint in study.options.get("hint", ())):
        if hint and not names_engine(hint):
            HintFolder.check(hint)


def _run(runners: Sequence[Runner], accounts: Accounts, result: Experiment, progress: Progress) -> None:
    for done, runner in enumerate(runners, 1):
        name, account = runner.dictionary.name, accounts.of(runner.dictionary)
        before = account.totals
        outcomes = runner.run(Caller(*account), progress)
        result.calls += account.totals.calls - before.calls
        result.cost = round(result.cost + account.totals.cost - before.cost, 8)
        result.outcomes += outcomes
        for what in runner.skipped:
            result.skipped.setdefault(what, []).append(name)
        if runner.unfinished:
            result.unfinished[name] = runner.unfinished
        for outcome in outcomes:
            for page in outcome.pages:
                write_page(result.folder / file_stem(name) / _folder_name(outcome), page)
        progress("Dictionaries", done, len(runners))


def _folder_name(outcome: FinishedCell) -> str:
    label = " ".join(outcome.cell.row)
    return f"{re.sub(r'[^A-Za-z0-9.+-]+', '-', label)[:_LONGEST_FOLDER]}-{zlib.crc32(label.encode()):08x}"
