"""`headword probe`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from headword import options
from headword.summaries import say_estimate
from headword.terminal import AsJson, print_json, print_table, progress_bars, say

if TYPE_CHECKING:
    from evaluation.probe.report import Probe


def run(
    model: Annotated[
        list[str] | None, Option(metavar="SPEC", help="A model to try; local by default. Repeatable.")
    ] = None,
    script: Annotated[
        list[str] | None, Option(metavar="CODE", help="An ISO 15924 code such as Cyrl, or all. Repeatable.")
    ] = None,
    samples: Annotated[int, Option(metavar="N", help="Sentences of each script.")] = 10,
    text: Annotated[
        Path | None, Option(metavar="FILE|DIR", help="Your sentences, one to a line, or a page folder.")
    ] = None,
    dictionary: Annotated[
        str | None, Option(metavar="NAME", help="Use this dictionary's corrected lines, model and budget.")
    ] = None,
    alphabet: options.Alphabet = None,
    fonts: Annotated[Path | None, Option(metavar="DIR", help="Use these fonts, not the system's.")] = None,
    hint: Annotated[
        bool, Option("--hint", help="Ask again, naming the script and the image's characters.")
    ] = False,
    seed: Annotated[int, Option(help="Another seed gives other sentences, fonts and wear.")] = 0,
    out: Annotated[Path, Option(metavar="DIR", help="For the report and the stored replies.")] = Path(
        "headword-probe"
    ),
    dataset: Annotated[
        Path | None,
        Option(metavar="DIR", help="Save the images and their text. With no --model, nothing is read."),
    ] = None,
    base_url: options.BaseUrl = None,
    flex: options.Flex = None,
    max_cost: options.MaxCost = None,
    concurrency: options.Concurrency = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Can this model read this script? Draws sentences, clean and worn, and scores the readings.

    Without a text, the sentences are random words made of the alphabet's or the script's letters.

    \b
    Examples:
      headword probe --model local --model tesseract:rus --script Latn --script Cyrl
      headword probe --model gemini --text sentences.txt --hint --max-cost 1
    """
    from dictionary.settings import Settings
    from headword.jobs.probe import probe
    from studio.workspace import Workspace

    settings = Settings()
    if dictionary:
        Workspace(workspace).require(dictionary)
        settings = Workspace(workspace).settings(dictionary)
    changes = options.settings_changes(
        alphabet=alphabet, base_url=base_url, flex=flex, max_cost=max_cost, concurrency=concurrency
    )
    with progress_bars() as progress:
        result = probe(
            out,
            settings.changed(changes),
            progress,
            models=model or ([] if dataset else None),
            scripts=script or (),
            text=text,
            dictionary=(workspace, dictionary) if dictionary else None,
            fonts=fonts,
            samples=samples,
            seed=seed,
            hint=hint,
            dataset=dataset,
            on_estimate=say_estimate,
        )
    if as_json:
        print_json(result.to_json())
    else:
        _print(result)
    if dataset:
        say(f"Saved {2 * len(result.samples):,} images and their text in {dataset}.")
    if result.readings:
        say(f"The report, with intervals and sample images: {out / 'report.html'}")
    if result.failures or result.missing:
        raise Exit(1)


def _print(result: "Probe") -> None:
    for table in result.tables().values():
        if table.rows:
            print_table(table.headings, table.text_rows(first_range=True), table.title)
    for line in [*result.notes, "", *result.verdicts]:
        print(line)
