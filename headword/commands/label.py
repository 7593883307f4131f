"""`headword label`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from dictionary.wording import counted, named
from headword import options, summaries
from headword.terminal import AsJson, progress_bars, say

if TYPE_CHECKING:
    from ml_backend.workflow.folder.labelling import Labelled


def run(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Transcripts: a page folder, or another tool's output.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The page folder to write, or to go on with.")],
    images: Annotated[Path | None, Option(metavar="SOURCE", help="The scans, to show the model.")] = None,
    model: options.Model = None,
    fallback: options.Fallback = None,
    rules: Annotated[
        Path | None,
        Option(metavar="FILE", help="Parse rules. Without it: OUT/rules.yaml, inferred if absent."),
    ] = None,
    intro: options.Intro = None,
    learn_from: options.LearnFrom = None,
    rules_only: Annotated[
        bool, Option("--rules-only", help="Write OUT/rules.yaml and stop, so that you can correct it first.")
    ] = False,
    retry_failed: Annotated[
        bool, Option("--retry-failed", help="Ask, and pay, again for what failed before.")
    ] = False,
    again: Annotated[
        bool, Option("--again", help="Ask, and pay, again for every draft whose model or prompt has changed.")
    ] = False,
    mdf_guidelines: options.MdfGuidelines = None,
    intro_with_fields: options.IntroWithFields = None,
    alphabet: options.Alphabet = None,
    guidelines: options.Guidelines = None,
    language: options.Languages = None,
    order: options.Order = None,
    base_url: options.BaseUrl = None,
    flex: options.Flex = None,
    max_cost: options.MaxCost = None,
    concurrency: options.Concurrency = None,
    settings_file: options.SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Draft the fields of transcripts, and write each page's MDF (Stage 2).

    Run it again to go on after a stop, or after correcting the rules. It pays for no page twice and never
    overwrites a page that was edited.

    \b
    Example:
      headword label drafts --out fields --images book.pdf --intro 1-5 --model gemini --max-cost 5
    """
    from headword.jobs.label import label

    settings = options.settings_from(
        settings_file,
        fields_model=model,
        fallback_models=fallback,
        mdf_guidelines=mdf_guidelines,
        intro_with_fields=intro_with_fields,
        alphabet=alphabet,
        guidelines=guidelines,
        languages=language,
        order=order,
        base_url=base_url,
        flex=flex,
        max_cost=max_cost,
        concurrency=concurrency,
    )
    with progress_bars() as progress:
        result = label(
            folder,
            out,
            settings,
            progress,
            images=images,
            rules=rules,
            intro=intro,
            learn_from=learn_from,
            rules_only=rules_only,
            retry_failed=retry_failed,
            again=again,
            on_estimate=summaries.say_estimate,
        )
    summaries.print_result(result, _summary(result, rules_only), as_json)
    _say_remarks(result)
    summaries.end(result)


def _summary(result: "Labelled", rules_only: bool) -> list[str]:
    done = f"Labelled {counted(len(result.drafted), 'page')} ({result.entries:,} entries) into {result.out}"
    sentences = [] if rules_only else [summaries.tally(result, done)]
    return sentences + ([f"The parse rules are in {result.rules}."] if result.rules.exists() else [])


def _say_remarks(result: "Labelled") -> None:
    summaries.say_notes(
        {
            "labelled from the transcript alone, with no scan (see --images).": result.without_scan,
            "the first fields continue a missing page, so are in the .json but in no entry.": result.orphaned,
            "labelled by another model and kept (--again labels anew).": result.other_model,
        }
    )
    if result.left_out:
        say(f"Not read as pages: {named(result.left_out)}.")
    if result.proposed:
        say(f"The corrections suggest rules. Review {result.proposed}, then give it as --rules.")
