"""Stage 2 on files: a folder of transcripts in, a page folder with MDF out."""

from collections.abc import Callable
from pathlib import Path

from converters.inputs import passed_over
from converters.scans import SourcePage
from converters.sources import RULES
from converters.text_files import read_text
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from ml_backend.calls import Caller, check_model
from ml_backend.labelling import asking
from ml_backend.workflow.estimates import Estimate, labelling_cost
from ml_backend.workflow.folder import inputs
from ml_backend.workflow.folder.corrected import corrected_fields
from ml_backend.workflow.folder.fields import FieldFolder
from ml_backend.workflow.folder.labelling import Labelled, Labelling
from ml_backend.workflow.folder.results import metered_store
from ml_backend.workflow.planner import Retry
from studio.store.database import Database


def label(
    folder: str | Path,
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    images: str | Path | None = None,
    rules: str | Path | None = None,
    intro: str | Path | None = None,
    learn_from: str | Path | None = None,
    rules_only: bool = False,
    retry_failed: bool = False,
    again: bool = False,
    on_estimate: Callable[[Estimate], None] | None = None,
    database: Database | None = None,
    dictionary: str = "",
) -> Labelled:
    """Label the transcripts of `folder`. People's work in `out` is never overwritten.

    A page that a model has answered is drafted anew from that answer, unless `again`. `on_estimate` is
    called before any paid work. Replies and costs are kept in `out/.headword`, or in `database` under the
    name `dictionary`.
    """
    settings = settings or Settings()
    models = asking.models(settings)
    for model in models:
        if model.is_llm:
            check_model(model, settings)
    pages, target = inputs.transcripts(Path(folder)), FieldFolder(Path(out))
    scans = inputs.Scans(pages, Path(images) if images else None)
    introduction = _introduction(intro, images) if intro else []
    corrected = corrected_fields(Path(learn_from)) if learn_from else []
    is_llm = models[0].is_llm
    given = (
        ParseRules.parse(read_text(Path(rules)), str(rules))
        if rules
        else target.rules(inferred_by_llm=is_llm)
    )
    result = Labelled(out=target.path, rules=Path(rules or target.path / RULES))
    result.left_out = [path.name for path in passed_over(Path(folder))] if Path(folder).is_dir() else []
    run = Labelling(target, settings, scans, progress, result)
    if not rules_only:
        run.plan(pages, Retry.FAILED if retry_failed else Retry.UNANSWERED, again=again)

    with metered_store(result, database, dictionary) as store:
        caller = Caller(store, dictionary, settings)
        if on_estimate and models[0].paid and (run.to_ask or given is None):
            cost = labelling_cost(caller, settings.stage2_model, len(run.to_ask), with_rules=given is None)
            on_estimate(Estimate.of(caller, len(run.to_ask), {str(models[0]): cost}))
        wanted = is_llm and (given is None or settings.intro_with_fields)
        shown = [page.load() for page in introduction] if wanted else []
        given = given or run.infer(caller, pages, shown, fresh=retry_failed)
        if given and not rules_only:
            run.carry_out(caller, given, corrected, shown)
    return result


def _introduction(intro: str | Path, images: str | Path | None) -> list[SourcePage]:
    from ml_backend.workflow.import_files import open_introduction

    if not images and not Path(intro).exists():
        raise HeadwordError(f"There is no file or folder {intro}. For pages of the scans, give --images too.")
    return open_introduction(intro, Path(images or intro), None)
