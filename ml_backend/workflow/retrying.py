"""Drafting what is due, what failed, or what another model should read."""

from dictionary.progress import Progress
from ml_backend.transcription import check_readers
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafting import Drafted, Drafting
from ml_backend.workflow.estimates import OnEstimate
from ml_backend.workflow.planner import Retry


def retry(
    book: Book,
    progress: Progress,
    on_estimate: OnEstimate,
    *,
    pages: str | None = None,
    model: str | None = None,
    fields_model: str | None = None,
    max_cost: float | None = None,
    untouched: bool = False,
    failed: bool = True,
) -> Drafted:
    """Syncs, and then drafts what is due. The arguments are those of `headword.retry`."""
    stored = book.settings
    if max_cost is not None:
        book.workspace.save_settings(book.name, stored.changed({"max_cost": max_cost}))
    book = book.with_settings(model=model or stored.model, fields_model=fields_model or stored.stage2_model)
    check_readers(book.settings)
    book.caller.check(book.settings.stage2_model)
    sync.sync(book, progress=progress)
    chosen = book.select(pages)
    drafting = Drafting(book, progress, on_estimate, Retry.FAILED if failed else Retry.WAITING)
    read_again, label_again = untouched and bool(model or not fields_model), untouched and bool(fields_model)
    later = drafting.fields_estimate(chosen, again=label_again)
    drafting.transcribe_due(chosen, again=read_again, later=later)
    drafting.label_due(chosen, again=label_again)
    drafting.redraft()
    return drafting.finish()
