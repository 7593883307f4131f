"""`headword experiment`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from dictionary.errors import HeadwordError
from headword import options
from headword.terminal import AsJson, confirm, is_interactive, print_json, print_table, progress_bars, say

if TYPE_CHECKING:
    from headword.jobs.experiment.result import Experiment
    from ml_backend.workflow.experiment.costs import StudyEstimate


def run(
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A YAML file, or a shipped study: alphabet, ocr-hint, introduction, parse-rules, "
            "predicted, one-call, markup.",
        ),
    ],
    data: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="A page folder with gold and scans, or the MUDIDI dataset. Repeatable."),
    ] = None,
    dictionary: Annotated[
        list[str] | None, Option(metavar="NAME", help="One of the data's, or the workspace's. Repeatable.")
    ] = None,
    model: Annotated[
        list[str] | None, Option(metavar="SPEC", help="A model in place of the file's. Repeatable.")
    ] = None,
    pages: Annotated[int | None, Option(min=1, metavar="N", help="Most pages of each dictionary.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="For the results and the stored replies.")] = Path(
        "headword-experiments"
    ),
    dry_run: Annotated[bool, Option("--dry-run", help="Show the estimated cost, and stop.")] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask before paying.")] = False,
    apply: Annotated[
        bool, Option("--apply", help="Write each recommendation into the dictionary's settings.")
    ] = False,
    paper: Annotated[bool, Option("--paper", help="Score as MUDIDI's published scorer does.")] = False,
    base_url: options.BaseUrl = None,
    flex: options.Flex = None,
    max_cost: options.MaxCost = None,
    concurrency: options.Concurrency = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Run a grid of models and prompt options on corrected pages, score it, and recommend one.

    Run it again to go on after a stop. No reply is paid for twice.

    \b
    Examples:
      headword experiment alphabet --dictionary Evenki --model gemini --model openai --apply
      headword experiment my-study.yaml --dry-run
    """
    from dictionary.settings import Settings
    from headword.jobs.experiment import experiment

    changes = options.settings_changes(
        base_url=base_url, flex=flex, max_cost=max_cost, concurrency=concurrency
    )
    Settings().changed(changes)
    named_by_user = bool(model) or Path(file).is_file()

    bars = ExitStack()
    progress = bars.enter_context(progress_bars())

    def on_estimate(estimate: "StudyEstimate") -> None:
        nonlocal progress
        bars.close()  # They would draw over the question.
        _say_estimate(estimate)
        if estimate.calls and not (yes or dry_run):
            _ask(named_by_user)
        progress = bars.enter_context(progress_bars())

    with bars:
        result = experiment(
            file,
            out,
            Settings.model_validate(changes),
            lambda *state: progress(*state),
            data=data or (),
            workspace=workspace,
            dictionaries=dictionary or (),
            models=model or (),
            pages=pages,
            paper=paper,
            dry_run=dry_run,
            apply=apply,
            on_estimate=on_estimate,
        )
    if as_json:
        print_json(result.to_json())
    elif not dry_run:
        _print(result)
    if result.unfinished:
        say("The same command goes on from here.")
    if not dry_run and (result.unfinished or not result.outcomes or any(o.failures for o in result.outcomes)):
        raise Exit(1)


def _say_estimate(estimate: "StudyEstimate") -> None:
    from dictionary.wording import dollars
    from ml_backend.workflow.estimates import privacy_notice

    for model in estimate.first_uses:
        say(privacy_notice(model))
    for model, cost in estimate.costs.items():
        amount = "no known price" if cost is None else f"about {dollars(cost)}"
        say(f"{model}: up to {estimate.calls[model]:,} calls, {amount}.")
    unpriced = ", without the models of no known price" * (None in estimate.costs.values())
    budget = "" if estimate.budget is None else f" The budget is {dollars(estimate.budget)}."
    say(f"Estimated cost: {dollars(estimate.total)}{unpriced}.{budget}")


def _ask(named_by_user: bool) -> None:
    """A shipped study names hosted models, and pages go to none that the admin has not agreed to."""
    if is_interactive():
        confirm("Send the pages to these models?")
    elif not named_by_user:
        raise HeadwordError(
            "This study sends pages to the models above. Add --yes, or name yours with --model."
        )


def _print(result: "Experiment") -> None:
    from dictionary.wording import dollars
    from evaluation.report.tables import printable

    for table in result.tables().values():
        print_table(table.headings, table.text_rows(first_range=True), printable(table.title))
    for note in result.notes:
        print(printable(note))
    print(f"Calls made: {result.calls:,}, for {dollars(result.cost)}.")
    if result.outcomes:
        print(f"The report, with all intervals and a plot: {result.folder / 'report.html'}\n")
    for recommendation in result.recommendations:
        print(printable(str(recommendation)))
    for path in result.applied:
        print(f"Written to {path}.")
