"""`headword retry`."""

from typing import Annotated

from typer import Option

from dictionary.wording import counted
from headword import options
from headword.summaries import asking_if_dear, report_drafting
from headword.terminal import AsJson, progress_bars, say


def run(
    name: options.Name,
    pages: options.StoredPages = None,
    model: options.Model = None,
    fields_model: options.FieldsModel = None,
    max_cost: options.MaxCost = None,
    untouched: Annotated[
        bool,
        Option("--untouched", help="Also read all untouched pages again; with --fields-model, label them."),
    ] = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Draft the pages that failed or were not reached. With a paid model, this pays for them again.

    A model named here is used for this run alone. --max-cost sets the stored budget.

    \b
    Example:
      headword retry Yuanga --model openai --max-cost 20
    """
    from headword.jobs.retry import retry

    with progress_bars() as progress:
        result = retry(
            *(workspace, name, progress),
            pages=pages,
            model=model,
            fields_model=fields_model,
            max_cost=max_cost,
            untouched=untouched,
            announce=say,
            on_estimate=asking_if_dear(),
        )
    report_drafting(result, f"{name}: {counted(result.drafted, 'page')} drafted.", as_json)
