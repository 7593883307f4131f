"""Drafting what is due, what failed, or what another model should read."""

from pathlib import Path

from dictionary.progress import Progress, silent
from headword.jobs.drafting import Announce, Drafted, Drafting, failed_tasks, quiet
from headword.jobs.page_choice import select_pages
from label_configs.kinds import Kind
from ml_backend.transcription import check_readers
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from studio.store.tasks import KEEP, Purpose, Work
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
) -> Drafted:
    """Reconcile with Label Studio, then draft what is due and what failed; with `untouched`, every
    transcript that nobody has worked on, or with `fields_model` every such page of fields.

    The models are for this run alone; `max_cost` is the new stored budget."""
    book = Book(Workspace(workspace), name)
    book.overrides = {
        "model": model or book.settings.model,
        "fields_model": fields_model or book.settings.stage2_model,
    }
    if max_cost is not None:
        book.workspace.save_settings(name, book.workspace.settings(name).changed({"max_cost": max_cost}))
    check_readers(book.settings)
    book.caller.check(book.settings.stage2_model)
    chosen = select_pages(book, pages)
    sync.sync(book, progress=progress)
    anew = {Kind.TRANSCRIPT: bool(model or not fields_model), Kind.FIELDS: bool(fields_model)}
    again = {kind: _reopened(book, kind, chosen, failed, untouched and anew[kind]) for kind in anew}
    drafting = Drafting(book, progress, announce)
    with book.workspace.lock(name, "drafting"):
        due = [task.page for task in drafting.transcripts.due() if task.page in chosen]
        wanted = list(dict.fromkeys(again[Kind.TRANSCRIPT] + due))
        drafting.transcribe(wanted, len(wanted), again[Kind.TRANSCRIPT])
    drafting.label(again[Kind.FIELDS], chosen, retry_rules=failed)
    drafting.transcripts.redraft()
    drafting.fields.redraft()
    drafting.fields.propose_rules()
    return drafting.finish()


def _reopened(book: Book, kind: Kind, chosen: set[str], failed: bool, untouched: bool) -> list[str]:
    """A failed page that someone skipped gets a new task, since a task with a skip is never redrafted."""
    tasks, again = book.store.tasks, []
    for task in failed_tasks(book, kind) if failed else ():
        if task.page in chosen and task.work != Work.STARTED:
            again.append(task.page)
            with book.store.database.transaction():
                if task.work:
                    new = tasks.repeat(task, Purpose.NEW)
                    tasks.set_draft(new, tasks.draft(task), basis=task.basis, score=0, failure=task.failure)
    for task in tasks.all(kind) if untouched else ():
        if task.page in chosen and task.open and task.version and not task.failure and task.basis != KEEP:
            again.append(task.page)
    return again
