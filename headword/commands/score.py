"""`headword score`."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from dictionary.errors import HeadwordError
from headword import options
from headword.terminal import AsJson, print_table, progress_bars, say

if TYPE_CHECKING:
    from evaluation.results import Results

_CONFUSIONS = 5
_WORKERS = 4
_WIDTH_IN_FILES = 200
_MOST_RUNS_IN_DETAIL = 3


def run(
    gold: Annotated[
        str,
        Argument(
            metavar="GOLD",
            help="Corrected pages: a file, a page folder, a Label Studio export, a MUDIDI folder, "
            "or the name of a dictionary in the workspace.",
        ),
    ],
    runs: Annotated[
        list[Path] | None,
        Argument(
            metavar="RUN...",
            callback=options.expanded,
            help="What to score. For a dictionary's name, its own drafts if none.",
        ),
    ] = None,
    paper: Annotated[bool, Option("--paper", help="Give the answers of MUDIDI's published scorer.")] = False,
    equivalent: Annotated[
        list[str] | None,
        Option(
            metavar="ge=de",
            help="Markers that count as one, in place of ge=de and gn=dn; or none. Repeatable.",
        ),
    ] = None,
    without: Annotated[
        list[str] | None,
        Option(metavar="RULE", help="Do as the published scorer does in one respect only. Repeatable."),
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a report with plots and differences.")
    ] = None,
    worst: Annotated[
        int | None, Option(min=0, metavar="N", help="How many pages the report shows in full. [default: 100]")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write every page's scores as CSV.")] = None,
    latex: Annotated[Path | None, Option(metavar="FILE", help="Write the totals as LaTeX tables.")] = None,
    workers: Annotated[
        int | None,
        Option(
            min=1, max=60, metavar="N", help="Processes for a large job. [default: one per core, up to 4]"
        ),
    ] = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Score model runs against corrected pages.

    \b
    Example:
      headword score gold/ runs/flash runs/local --html report.html
    """
    from headword.jobs.score import score, write_reports

    outputs = [path for path in (html, csv, latex) if path]
    _check_outputs(outputs, [Path(gold), *(runs or ())])
    with progress_bars() as progress:
        results = score(
            gold,
            *(runs or ()),
            paper=paper,
            equivalent=equivalent or None,
            without=without or (),
            workspace=workspace,
            workers=workers or min(os.cpu_count() or 1, _WORKERS),
            progress=progress,
        )
        write_reports(results, html=html, csv=csv, latex=latex, worst=worst, progress=progress)
    if as_json:
        # Not indented: every page's alignment is in it, which would take hundreds of lines.
        print(json.dumps(results.to_json(), ensure_ascii=False))
    else:
        print_results(results)
    _say_rest(results, outputs)


def print_results(results: "Results") -> None:
    from evaluation.report import summary
    from evaluation.report.tables import printable

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_IN_FILES
    for stage in results.stages:
        tables = summary.stage_tables(results, stage)
        if len(runs := results.with_stage(stage)) <= _MOST_RUNS_IN_DETAIL:
            tables += [summary.confusions(one, stage, _CONFUSIONS) for one in runs]
        for table in (table for table in tables if table.rows):
            print(printable(table.title))
            for part in table.fitted(width):
                print_table(part.headings, part.rows)
    print(printable(results.signature))


def _say_rest(results: "Results", written: list[Path]) -> None:
    from evaluation.report.tables import printable

    for line in [*results.warnings(), *(f"Wrote {path}." for path in written)]:
        say(printable(line))


def _check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    from converters.text_files import require_writable

    taken = {path.resolve() for path in inputs}
    for path in outputs:
        require_writable(path.parent)
        if (
            path.is_dir()
            or path.resolve() in taken
            or (path.suffix.lower() in (".txt", ".mdf") and path.exists())
        ):
            raise HeadwordError(f"A report would overwrite {path}. Name a new file for it.")
        taken.add(path.resolve())
