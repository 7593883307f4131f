"""`headword transcribe`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dictionary.wording import counted, named
from headword import options, summaries
from headword.terminal import AsJson, progress_bars, say


def run(
    source: options.Source,
    out: Annotated[Path, Option(metavar="DIR", help="The page folder to write, or to go on with.")],
    pages: options.Pages = None,
    model: options.Model = None,
    fallback: options.Fallback = None,
    voter: options.Voter = None,
    learn_from: options.LearnFrom = None,
    retry_failed: Annotated[
        bool, Option("--retry-failed", help="Ask, and pay, again for pages that failed before.")
    ] = False,
    alphabet: options.Alphabet = None,
    guidelines: options.Guidelines = None,
    language: options.Languages = None,
    order: options.Order = None,
    right_to_left: options.RightToLeft = None,
    pdf_text: options.PdfText = None,
    ocr_hint: options.OcrHint = None,
    base_url: options.BaseUrl = None,
    plain_text: options.PlainText = None,
    flex: options.Flex = None,
    max_cost: options.MaxCost = None,
    concurrency: options.Concurrency = None,
    prefix: options.Prefix = None,
    first_number: options.FirstNumber = None,
    settings_file: options.SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Draft the transcripts of scanned pages into a page folder (Stage 1).

    Run it again to go on after a stop. It pays for no page twice and never overwrites a page that was
    edited.

    \b
    Example:
      headword transcribe book.pdf --pages 97-123 --out drafts --model gemini --max-cost 5
    """
    from headword.jobs.transcribe import transcribe

    settings = options.settings_from(
        settings_file,
        model=model,
        fallback_models=fallback,
        voters=voter,
        alphabet=alphabet,
        guidelines=guidelines,
        languages=language,
        order=order,
        right_to_left=right_to_left,
        pdf_text=pdf_text,
        ocr_hint=ocr_hint,
        base_url=base_url,
        plain_text=plain_text,
        flex=flex,
        max_cost=max_cost,
        concurrency=concurrency,
    )
    with progress_bars() as progress:
        result = transcribe(
            source,
            out,
            settings,
            progress,
            pages=pages,
            prefix=prefix,
            first_number=first_number,
            learn_from=learn_from,
            retry_failed=retry_failed,
            on_estimate=summaries.say_estimate,
        )
    done = f"Drafted {counted(len(result.drafted), 'page')} into {result.out}"
    summaries.print_result(result, [summaries.tally(result, done)], as_json)
    if result.recogniser:
        say(f"The local engine: {result.recogniser}")
    if result.left_out:
        say(f"Not read, since they are no PDF or image: {named(result.left_out)}.")
    if unsaid := summaries.say_notes(result.warnings):
        say(f"The pages' .json files hold {counted(unsaid, 'more note')}.")
    if result.other_model:
        say(
            f"Kept {counted(len(result.other_model), 'page')} that other models drafted. To read them with "
            "this one, use another --out or delete their files."
        )
    summaries.end(result)
