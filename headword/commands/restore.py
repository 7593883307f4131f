"""`headword restore`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from dictionary.wording import counted
from headword import options
from headword.terminal import AsJson, print_json, progress_bars


def run(
    name: options.Name,
    annotations: Annotated[
        bool, Option("--annotations", help="Also bring back annotations that were deleted from their tasks.")
    ] = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Rebuild deleted projects, tasks and settings, with the annotations, from the workspace's copy.

    \b
    Example:
      headword restore Yuanga
    """
    from headword.jobs.restore import restore

    with progress_bars() as progress:
        result = restore(workspace, name, progress, annotations=annotations)
    if as_json:
        print_json(asdict(result))
    else:
        print(
            f"Restored {counted(len(result.projects), 'project')} and {counted(result.tasks, 'task')}, "
            f"with {counted(result.annotations, 'annotation')}."
            + " The missing settings.yaml was written again."
            * result.settings
        )
