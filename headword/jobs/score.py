"""Scoring runs against corrected pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from converters.text_files import write_file
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from dictionary.wording import named
from evaluation.entries import score as entries
from evaluation.inputs import read_gold, read_runs
from evaluation.method import Method
from evaluation.results import Results
from evaluation.runs import KINDS, pool_for, score_run
from evaluation.sheets import Sheet, pair_sheets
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
    unreviewed = {
        stage: keys for stage in KINDS if (keys := [one.key for one in sheets if stage in one.drafts])
    }
    _check_gold(gold, sheets, unreviewed)
    found = list(_runs([Path(run) for run in runs], sheets, Path(gold))) if runs else [("drafts", drafts)]
    for name, pages in found:
        _check_run(name, sheets, pages)
    with pool_for(sheets, len(found), workers) as pool:
        scored = [score_run(name, sheets, pages, method, progress, pool) for name, pages in found]
    for run in scored:
        if not run.pages:
            raise HeadwordError(
                f"{run.name} has nothing to compare with the gold: transcripts (.txt) are scored against "
                "reviewed transcripts, and entries (.mdf) against reviewed entries."
            )
    return Results(scored, unreviewed)


def write_reports(
    results: Results,
    *,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    latex: str | Path | None = None,
    worst: int | None = None,
    progress: Progress = silent,
) -> None:
    """`worst` is how many pages of each stage the HTML report shows with their differences and scans."""
    from evaluation.report import summary

    if csv:
        write_file(Path(csv), summary.everything(results).to_csv())
    if latex:
        write_file(Path(latex), summary.latex(results))
    if html:
        from evaluation.report.page import WORST, html_report

        write_file(Path(html), html_report(results, WORST if worst is None else worst, progress))


def _gold(gold: str | Path, workspace: str | Path | None, *, alone: bool) -> tuple[list[Sheet], list[Sheet]]:
    """Its pages, and for a dictionary of the workspace also their drafts."""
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
    from headword.jobs.corrections import drafts_and_corrections

    drafts, corrections = drafts_and_corrections(Path(workspace or ""), str(gold))
    return [Sheet.of(page) for page in corrections], [Sheet.of(page) for page in drafts]


def _check_gold(gold: str | Path, sheets: Sequence[Sheet], unreviewed: dict[str, list[str]]) -> None:
    if any(sheet.text(stage) is not None for sheet in map(Sheet.reviewed, sheets) for stage in KINDS):
        return
    if unreviewed:
        raise HeadwordError(
            f"{gold} holds only pages that no person has reviewed, which cannot serve as gold. Name the "
            "gold first and the runs after it. If you corrected a page folder by hand, copy its .txt and "
            ".mdf files without the .json files."
        )
    raise HeadwordError(f"{gold} has no corrected pages, such as p1.txt or p1.mdf, to score against.")


def _runs(paths: Sequence[Path], gold: Sequence[Sheet], gold_path: Path) -> Iterator[tuple[str, list[Sheet]]]:
    for name, path in zip(_names(paths), paths, strict=True):
        for experiment, pages in read_runs(path).items():
            label = experiment if experiment and len(paths) == 1 else f"{name}/{experiment}".rstrip("/")
            yield label, _matched_to(gold, pages, files=gold_path.is_file() and path.is_file())


def _matched_to(gold: Sequence[Sheet], run: list[Sheet], *, files: bool) -> list[Sheet]:
    """Two files of one page each are the same page, and one dictionary needs no name on either side."""
    if files and len(gold) == len(run) == 1:
        return [replace(run[0], id=gold[0].id)]
    ours, theirs = {sheet.dictionary for sheet in gold}, {sheet.dictionary for sheet in run}
    if len(ours) == len(theirs) == 1 and "" in ours | theirs:
        return [replace(sheet, dictionary=gold[0].dictionary) for sheet in run]
    return run


def _check_run(name: str, gold: Sequence[Sheet], run: Sequence[Sheet]) -> None:
    if not pair_sheets(gold, run):
        ours, theirs = (named([sheet.key for sheet in side], 3) for side in (gold, run))
        raise HeadwordError(
            f"No page of {name} ({theirs}) pairs with a gold page ({ours}). "
            "Pages pair by id, or else by a number that only one page on each side has."
        )


def _names(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart."""
    parts = [path.resolve().parts if path.name in ("", "..") else path.absolute().parts for path in paths]
    names, seen = [], Counter[str]()
    for one in parts:
        depth = next(
            n
            for n in range(1, len(one) + 1)
            if all(other[-n:] != one[-n:] or other == one for other in parts)
        )
        name = "/".join(one[-depth:])
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
