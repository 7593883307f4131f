"""`headword convert`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from converters.writers import FORMATS, SUFFIXES
from headword import options
from headword.commands.check import Encoding, print_passed_over
from headword.terminal import AsJson, print_json, progress_bars, say

if TYPE_CHECKING:
    from converters.outputs import Withheld
    from headword.jobs.convert import Converted

_NOTE_CHARACTERS = 120


def run(
    inputs: Annotated[
        list[Path],
        Argument(
            metavar="INPUT...",
            callback=options.expanded,
            help="Label Studio exports, page folders, MDF or another tool's output.",
        ),
    ],
    out: Annotated[
        Path,
        Option(metavar="PATH", help=f"A folder, or a file ending in {', '.join(SUFFIXES)}."),
    ],
    formats: Annotated[
        list[str] | None,
        Option(
            "--format",
            metavar="NAME",
            help=f"For a folder, a further one of {', '.join(FORMATS)}. Repeatable.",
        ),
    ] = None,
    scans: Annotated[
        Path | None, Option(metavar="SOURCE", help="The PDF or images, if the input has no scans.")
    ] = None,
    pages: options.Pages = None,
    first_number: options.FirstNumber = None,
    rules: Annotated[
        Path | None, Option(metavar="FILE", help="Parse rules, for cutting values from spans.")
    ] = None,
    language: options.Languages = None,
    alphabet: options.Alphabet = None,
    settings_file: options.SettingsFile = None,
    encoding: Encoding = "utf-8",
    drafts: Annotated[
        bool, Option("--drafts", help="Add an export's unreviewed pages, marked as drafts.")
    ] = False,
    title: Annotated[str | None, Option(help="The dictionary's title, in place of the settings'.")] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace files that were edited, or made elsewhere.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Convert to a page folder, or to the format of the output's suffix.

    \b
    Example:
      headword convert transcripts.json fields.json --out yuanga.lift --language Yuanga:nua
    """
    from headword.jobs.convert import convert

    settings = options.settings_from(settings_file, languages=language, alphabet=alphabet)
    with progress_bars() as progress:
        result = convert(
            inputs,
            out,
            settings,
            progress,
            formats=formats or (),
            scans=scans,
            pages=pages,
            first_number=first_number,
            rules=rules,
            encoding=encoding,
            drafts=drafts,
            title=title,
            overwrite=overwrite,
        )
    if as_json:
        print_json(asdict(result))
    else:
        _print(result)
    vernacular = settings.languages.get("vernacular")
    if out.name.lower().endswith((".lift", ".tei.xml")) and not (vernacular and vernacular.tag):
        say("The headwords have the placeholder language tag qaa. Give theirs with --language NAME:TAG.")
    raise Exit(1 if result.failed else 0)


def _print(result: "Converted") -> None:
    from converters.check.finding import excerpt

    written = f"the page folder {result.out}" if result.out.is_dir() else result.out
    print(f"Wrote {written}. Pages: {len(result.pages):,}. Entries: {result.entries:,}.")
    if result.out.is_dir():
        print(f"The whole book: {', '.join(result.files)}")
    lists = {"Unreviewed, marked as drafts": result.drafts, "With no fields yet": result.without_fields}
    for page, reason in result.left_out.items():
        lists.setdefault(f"Left out, {excerpt(reason)}", []).append(page)
    for label, pages in lists.items():
        if pages:
            print(f"{label}: {', '.join(map(excerpt, pages))}")
    for page, note in result.loose_text.items():
        print(f"{excerpt(page)}: {excerpt(note, _NOTE_CHARACTERS)}")
    print_passed_over(result.passed_over)
    print_withheld(result.withheld)


def print_withheld(withheld: "Withheld") -> None:
    from converters.check.finding import excerpt

    if withheld.entries:
        print(
            f"Restricted entries, left out of the public formats but not of the others: {withheld.entries:,}"
        )
    for label, pages in (
        ("Not published, since a restricted entry may be anywhere on the scan", withheld.scans),
        ("With lines that have no known place on a scan, and are not in ALTO or PAGE", withheld.lines),
        ("With no scan, and so not in the PDF", withheld.pages),
    ):
        if pages:
            print(f"{label}: {', '.join(map(excerpt, pages))}")
