"""`headword sync`."""

from dictionary.wording import counted
from headword import options
from headword.summaries import asking_if_dear, report_drafting
from headword.terminal import AsJson, progress_bars, say


def run(
    name: options.Name, workspace: options.Workspace = options.DEFAULT_WORKSPACE, as_json: AsJson = False
) -> None:
    """Do once what the backend does all the time: copy corrections, and draft what is due.

    \b
    Example:
      headword sync Yuanga
    """
    from headword.jobs.retry import retry

    with progress_bars() as progress:
        result = retry(workspace, name, progress, failed=False, announce=say, on_estimate=asking_if_dear())
    report_drafting(result, f"{name} is up to date; {counted(result.drafted, 'page')} drafted.", as_json)
