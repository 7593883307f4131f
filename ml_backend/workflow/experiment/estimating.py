"""Estimating an experiment, and refusing one that cannot run, before any model is called."""

from collections.abc import Sequence

from dictionary.errors import HeadwordError
from dictionary.progress import Progress
from dictionary.settings import Settings
from ml_backend.calls import Caller, check_model
from ml_backend.engines.hint_folder import HintFolder
from ml_backend.engines.registry import Spec, names_engine
from ml_backend.workflow.experiment.accounts import Accounts
from ml_backend.workflow.experiment.costs import Call, StoredOnly, StudyEstimate
from ml_backend.workflow.experiment.grids import StudyRun
from ml_backend.workflow.experiment.study import Study


def estimate(
    runs: Sequence[StudyRun], accounts: Accounts, progress: Progress, *, check: bool
) -> StudyEstimate:
    """The cost of the trials that are due. With `check`, refuses a model that they need if it has no key."""
    total = StudyEstimate(budget=accounts.budget)
    _check_hint_folders(runs[0].studies)
    checked: set[tuple[Spec, str, bool]] = set()
    for done, run in enumerate(runs, 1):
        account = accounts.of(run.dictionary)
        caller, settings = Caller(*account), account.settings

        def cost(call: Call, caller: Caller = caller) -> float:
            return caller.estimate(call.spec, call.task, 1) or 0.0

        calls = sorted(run.calls_needed(StoredOnly(*account) if account.is_used else None, cost), key=str)
        total.first_uses = sorted({*total.first_uses, *caller.first_uses({call.spec for call in calls})})
        for call in calls:
            if check and (key := (call.spec, settings.base_url, settings.max_cost is None)) not in checked:
                _check(call.spec, settings)
                checked.add(key)
            if call.spec.paid:
                total.add(call, caller)
        progress("Estimating", done, len(runs))
    return total


def _check(spec: Spec, settings: Settings) -> None:
    try:
        check_model(spec, settings)
    except HeadwordError as error:
        raise HeadwordError(f"{error} To try other models than the file's, give --model.") from error


def _check_hint_folders(studies: Sequence[Study]) -> None:
    for hint in (hint for study in studies for hint in study.options.get("hint", ())):
        if hint and not names_engine(hint):
            HintFolder.check(hint)
