"""`headword check`."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from headword import options
from headword.terminal import AsJson, print_json

if TYPE_CHECKING:
    from converters.check import Finding

SHOWN = 10

Encoding = Annotated[str, typer.Option(help="Of text files that are not UTF-8, such as windows-1252.")]


def run(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="MDF, a page folder or a Label Studio export.")
    ],
    encoding: Encoding = "utf-8",
    language: options.Languages = None,
    settings_file: options.SettingsFile = None,
    every: Annotated[bool, typer.Option("--all", help=f"List every finding, not {SHOWN} of a kind.")] = False,
    as_json: AsJson = False,
) -> None:
    """Report what FLEx would reject or drop, by line, entry and page.

    \b
    Example:
      headword check lexicon.db --language national=French:fr
    """
    from headword.jobs.check import check

    result = check(file, options.settings_from(settings_file, languages=language), encoding=encoding)
    if as_json:
        print_json(asdict(result))
    else:
        print_findings(result.findings, None if every else SHOWN)
        print_passed_over(result.passed_over)
        print(f"Entries: {result.entries:,}. Findings: {len(result.findings):,}.")
    raise typer.Exit(1 if result.findings else 0)


def print_passed_over(files: Sequence[str]) -> None:
    from converters.check.finding import excerpt

    if files:
        print(f"Not read as pages: {', '.join(excerpt(Path(file).name) for file in files)}")


def print_findings(findings: Sequence["Finding"], most: int | None = SHOWN) -> None:
    """Grouped by kind, each group under its advice."""
    from converters.check.finding import KINDS, excerpt

    for kind, group in groupby(findings, key=lambda finding: finding.kind):
        alike = list(group)
        print(f"{kind} ({len(alike):,}): {KINDS[kind]}")
        for one in alike[:most]:
            place = [excerpt(one.page), f"line {one.line}" if one.line else "", excerpt(one.entry)]
            print(f"  {', '.join(filter(None, place))}: {one.message}  {one.url}".rstrip())
        if most and len(alike) > most:
            print(f"  and {len(alike) - most:,} more, which `headword check --all` lists")
        print()
