"""From gold pages and the paths of runs to their results, with a clear error where nothing compares."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from dictionary.wording import named
from evaluation.inputs import read_runs
from evaluation.method import Method
from evaluation.results import Results
from evaluation.runs import KINDS, pool_for, score_run
from evaluation.sheets import Sheet, pair_sheets


def score_runs(
    gold_name: str,
    gold: Sequence[Sheet],
    runs: Iterable[tuple[str, Sequence[Sheet]]],
    method: Method,
    workers: int = 1,
    progress: Progress = silent,
) -> Results:
    """Scores each named run against the reviewed pages of `gold`."""
    unreviewed = {
        stage: keys for stage in KINDS if (keys := [one.key for one in gold if stage in one.drafts])
    }
    _check_gold(gold_name, gold, unreviewed)
    found = list(runs)
    for name, pages in found:
        _check_run(name, gold, pages)
    with pool_for(gold, len(found), workers) as pool:
        scored = [score_run(name, gold, pages, method, progress, pool) for name, pages in found]
    for run in scored:
        if not run.pages:
            raise HeadwordError(
                f"{run.name} has nothing to compare with the gold: transcripts (.txt) are scored against "
                "reviewed transcripts, and entries (.mdf) against reviewed entries."
            )
    return Results(scored, unreviewed)


def named_runs(
    paths: Sequence[Path], gold: Sequence[Sheet], gold_path: Path
) -> Iterator[tuple[str, list[Sheet]]]:
    """Reads the runs at these paths, each with a name of its own and with its pages named as the gold's."""
    for name, path in zip(_names(paths), paths, strict=True):
        for experiment, pages in read_runs(path).items():
            label = experiment if experiment and len(paths) == 1 else f"{name}/{experiment}".rstrip("/")
            yield label, _matched_to(gold, pages, files=gold_path.is_file() and path.is_file())


def _check_gold(gold: str, sheets: Sequence[Sheet], unreviewed: dict[str, list[str]]) -> None:
    if any(sheet.text(stage) is not None for sheet in map(Sheet.reviewed, sheets) for stage in KINDS):
        return
    if unreviewed:
        raise HeadwordError(
            f"{gold} holds only pages that no person has reviewed, which cannot serve as gold. Name the "
            "gold first and the runs after it. If you corrected a page folder by hand, copy its .txt and "
            ".mdf files without the .json files."
        )
    raise HeadwordError(f"{gold} has no corrected pages, such as p1.txt or p1.mdf, to score against.")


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
