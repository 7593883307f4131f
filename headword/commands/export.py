"""`headword export`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from converters.writers import FORMATS
from dictionary.wording import counted
from headword import options
from headword.terminal import AsJson, print_json, progress_bars


def run(
    name: options.Name,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")],
    drafts: Annotated[bool, Option("--drafts", help="Add the unreviewed pages, marked as drafts.")] = False,
    formats: Annotated[
        list[str] | None,
        Option("--format", metavar="NAME", help=f"A further one of {', '.join(FORMATS)}. Repeatable."),
    ] = None,
    offline: options.Offline = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace files in DIR that were edited.")] = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Write what people corrected: a page folder, and the whole book as text, MDF and LIFT.

    It names the pages that it left out, and exits with 1 if the check for FLEx finds anything.

    \b
    Example:
      headword export Yuanga --out yuanga --format html
    """
    from headword.commands.check import print_findings
    from headword.commands.convert import print_withheld
    from headword.jobs.export import export

    with progress_bars() as progress:
        result = export(
            workspace,
            name,
            out,
            progress,
            drafts=drafts,
            formats=formats or (),
            offline=offline,
            overwrite=overwrite,
        )
    if as_json:
        print_json(asdict(result))
    else:
        entries = "1 entry" if result.entries == 1 else f"{result.entries:,} entries"
        print(f"{out}: {counted(len(result.pages), 'page')}, {entries}, {', '.join(result.files)}")
        for heading, pages in (("Left out", result.left_out), ("Without MDF", result.without_fields)):
            for state in dict.fromkeys(pages.values()):
                print(f"{heading} ({state}): {', '.join(page for page in pages if pages[page] == state)}")
        if not result.pages and not drafts:
            print("Nobody has submitted a page yet. --drafts exports the drafts.")
        if result.drafts:
            print(f"Marked as drafts: {', '.join(result.drafts)}")
        if result.to_recheck:
            print(f"Labels carried over and not yet rechecked: {', '.join(result.to_recheck)}")
        if result.disagreements:
            print(f'Readers disagree in {len(result.disagreements)} places: see headword review "{name}"')
        print_withheld(result.withheld)
        if result.accepted:
            print(f"Transcripts accepted unread: {counted(len(result.accepted), 'page')}")
        if result.open_questions:
            print(f'{counted(result.open_questions, "open question")}: see headword questions "{name}"')
        for problem in result.problems:
            print(problem)
        print_findings(result.findings)
    raise Exit(1 if result.findings else 0)
