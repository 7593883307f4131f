"""Stage 1 on files: scans in, a page folder out."""

from collections.abc import Callable
from pathlib import Path

from converters.scans import left_out, open_source
from dictionary.progress import Progress, silent
from dictionary.settings import Settings
from ml_backend.calls import Caller
from ml_backend.transcription import check_readers
from ml_backend.transcription.requests import named_models
from ml_backend.workflow.estimates import Estimate
from ml_backend.workflow.folder.corrected import sources_to_learn_from
from ml_backend.workflow.folder.results import metered_store
from ml_backend.workflow.folder.transcribing import Transcribed, Transcribing
from ml_backend.workflow.folder.transcripts import TranscriptFolder
from ml_backend.workflow.planner import Retry
from studio.store.database import Database


def transcribe(
    source: str | Path,
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    pages: str | None = None,
    prefix: str | None = None,
    first_number: int | None = None,
    learn_from: str | Path | None = None,
    retry_failed: bool = False,
    on_estimate: Callable[[Estimate], None] | None = None,
    database: Database | None = None,
    dictionary: str = "",
) -> Transcribed:
    """Draft the pages of `source` that `out` lacks. People's work in `out` is never overwritten.

    `on_estimate` is called before any paid work. Replies and costs are kept in `out/.headword`, or in
    `database` under the name `dictionary`.
    """
    settings = settings or Settings()
    check_readers(settings)
    chosen = open_source(Path(source), pages, prefix, first_number)
    corrected, drafts = (
        sources_to_learn_from(Path(learn_from), Path(source), chosen, prefix) if learn_from else ([], [])
    )
    folder = TranscriptFolder(Path(out))
    for page in (*chosen, *(page for page, _ in corrected)):
        folder.check_scan(page)
    every = open_source(Path(source), None, prefix, check=False) if pages else chosen
    folder.check_numbering(every, chosen, prefix, is_numbered=first_number is not None)
    result = Transcribed(out=folder.path, left_out=left_out(Path(source)))
    with metered_store(result, database, dictionary) as store:
        caller = Caller(store, dictionary, settings)
        run = Transcribing(folder, settings, caller, progress, result)
        run.plan(chosen, corrected, Retry.FAILED if retry_failed else Retry.UNANSWERED)
        if on_estimate and run.paid_pages and (costs := run.transcriber.estimate(run.paid_pages)):
            on_estimate(Estimate.of(caller, run.paid_pages, costs, others=named_models(settings)))
        run.carry_out(drafts)
    return result
