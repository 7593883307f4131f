"""Drafting the pages of a workspace's dictionary again."""

from pathlib import Path

from dictionary.progress import Progress, silent
from headword.jobs.announcing import Announce, announcing, quiet
from ml_backend.workflow import retrying
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafting import Drafted
from ml_backend.workflow.estimates import OnEstimate
from studio.workspace import Workspace


def retry(
    workspace: str | Path,
    name: str,
    progress: Progress = silent,
    *,
    pages: str | None = None,
    model: str | None = None,
    fields_model: str | None = None,
    max_cost: float | None = None,
    untouched: bool = False,
    failed: bool = True,
    announce: Announce = quiet,
    on_estimate: OnEstimate | None = None,
) -> Drafted:
    """Reconciles with Label Studio, then drafts what is due and what failed.

    With `untouched`, it also reads again every transcript that nobody has worked on or, with `fields_model`,
    labels every such page again. The models are for this run alone; `max_cost` is the new stored budget.
    """
    return retrying.retry(
        *(Book(Workspace(workspace), name), progress, announcing(announce, on_estimate)),
        pages=pages,
        model=model,
        fields_model=fields_model,
        max_cost=max_cost,
        untouched=untouched,
        failed=failed,
    )
