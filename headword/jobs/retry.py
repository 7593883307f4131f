"""Drafting what is due, what failed, or what another model should read."""

from pathlib import Path

from dictionary.progress import Progress, silent
from headword.jobs.announcing import Announce, announcing, quiet
from ml_backend.transcription import check_readers
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafting import Drafted, Drafting
from ml_backend.workflow.estimates import OnEstimate
from ml_backend.workflow.planner import Retry
from ml_backend.workflow.status import losses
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
    book = Book(Workspace(workspace), name)
    stored = book.settings
    book.overrides = {"model": model or stored.model, "fields_model": fields_model or stored.stage2_model}
    if max_cost is not None:
        book.workspace.save_settings(name, stored.changed({"max_cost": max_cost}))
    check_readers(book.settings)
    book.caller.check(book.settings.stage2_model)
    sync.sync(book, progress=progress)
    for loss in losses(book.store):
        announce(loss)
    chosen, level = book.select(pages), Retry.FAILED if failed else Retry.WAITING
    drafting = Drafting(book, progress, announcing(announce, on_estimate), level)
    drafting.transcribe_due(chosen, again=untouched and bool(model or not fields_model))
    drafting.label_due(chosen, again=untouched and bool(fields_model))
    drafting.redraft()
    return drafting.finish()
