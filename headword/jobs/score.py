"""Scoring runs against corrected pages."""

from collections.abc import Iterable
from pathlib import Path

from converters.text_files import write_file
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from evaluation.entries import score as entries
from evaluation.inputs import read_gold
from evaluation.method import Method
from evaluation.results import Results
from evaluation.scoring import named_runs, score_runs
from evaluation.sheets import Sheet
from evaluation.transcripts import score as transcripts


def score_transcript(
    gold: str, predicted: str, *, paper: bool = False, without: Iterable[str] = ()
) -> transcripts.TranscriptScore:
    """Stage 1's scores of two texts, one printed line per line: `score_transcript(a, b).gcer`."""
    return transcripts.score_transcript(gold, predicted, Method.of(paper=paper, without=without))


def score_mdf(
    gold: str,
    predicted: str,
    *,
    paper: bool = False,
    equivalent: Iterable[str] | None = None,
    without: Iterable[str] = (),
) -> entries.MdfScore:
    """Stage 2's scores of two MDF texts: `score_mdf(a, b).field_f1`."""
    return entries.score_mdf(gold, predicted, Method.of(paper=paper, equivalent=equivalent, without=without))


def score(
    gold: str | Path,
    *runs: str | Path,
    paper: bool = False,
    equivalent: Iterable[str] | None = None,
    without: Iterable[str] = (),
    workspace: str | Path | None = None,
    workers: int = 1,
    progress: Progress = silent,
) -> Results:
    """Score each run against `gold`: a file, a page folder, a Label Studio export or a MUDIDI folder.

    `gold` may instead name a dictionary of `workspace`. With no runs, that dictionary's drafts are scored.
    More `workers` share large jobs among processes; the calling script then needs a `__main__` guard.
    """
    method = Method.of(paper=paper, equivalent=equivalent, without=without)
    sheets, drafts = _gold(gold, workspace, alone=not runs)
    found = named_runs([Path(run) for run in runs], sheets, Path(gold)) if runs else [("drafts", drafts)]
    return score_runs(str(gold), sheets, found, method, workers, progress)


def write_reports(
    results: Results,
    *,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    latex: str | Path | None = None,
    worst: int | None = None,
    progress: Progress = silent,
) -> None:
    """Writes the scores to each file that is named.

    `worst` is how many pages of each stage the HTML report shows with their differences and scans.
    """
    from evaluation.report import summary

    if csv:
        write_file(Path(csv), summary.everything(results).to_csv())
    if latex:
        write_file(Path(latex), summary.latex(results))
    if html:
        from evaluation.report.page import WORST, html_report

        write_file(Path(html), html_report(results, WORST if worst is None else worst, progress))


def _gold(gold: str | Path, workspace: str | Path | None, *, alone: bool) -> tuple[list[Sheet], list[Sheet]]:
    """The gold's pages and, for a dictionary of the workspace, their drafts."""
    exists = Path(gold).exists()
    if exists and not alone:
        return read_gold(Path(gold)), []
    from studio.workspace import Workspace

    names = Workspace(workspace).names() if workspace else []
    if str(gold) not in names:
        if exists:
            raise HeadwordError(f"Name one or more runs to score against {gold}: headword score GOLD RUN...")
        known = f" The workspace has: {', '.join(names)}." if names else ""
        raise HeadwordError(f"{gold} is not a file, a folder or a dictionary of the workspace.{known}")
    from ml_backend.workflow.contents import drafts_and_corrections

    drafts, corrections = drafts_and_corrections(Path(workspace or ""), str(gold))
    return [Sheet.of(page) for page in corrections], [Sheet.of(page) for page in drafts]
