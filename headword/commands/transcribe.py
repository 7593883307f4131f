"""`headword transcribe`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from headword import options
from headword.terminal import AsJson, print_json, progress_bars, say

if TYPE_CHECKING:
    from headword.jobs.transcribe import Estimate, Transcribed

_NOTES_SHOWN = 5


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
            on_estimate=_say_estimate,
        )
    if as_json:
        print_json(asdict(result))
    else:
        print(_summary(result))
    _say_problems(result)
    if result.failed or result.stopped:
        raise Exit(1)


def _say_estimate(estimate: "Estimate") -> None:
    from ml_backend.calls import dollars

    for model, cost in estimate.costs.items():
        amount = "unknown, as the model has no known price" if cost is None else f"about {dollars(cost)}"
        say(f"Estimated cost of {_pages(estimate.pages)} with {model}: {amount}.")
    if estimate.budget is not None:
        say(f"The budget is {dollars(estimate.budget)}, of which {dollars(estimate.spent)} is spent.")


def _summary(result: "Transcribed") -> str:
    from ml_backend.calls import dollars

    counts = {"kept as they were": result.kept, "without a draft": result.failed, "left to do": result.left}
    parts = [f"Drafted {_pages(len(result.drafted))} into {result.out}"]
    parts += [f"{len(ids)} {what}" for what, ids in counts.items() if ids]
    summary = "; ".join(parts) + "."
    if result.learned_from:
        summary += f" Learned from {_pages(len(result.learned_from))}."
    if result.cost or result.unpriced_calls:
        unknown = f", and {result.unpriced_calls} calls of unknown cost" if result.unpriced_calls else ""
        summary += f" Spent {dollars(result.cost)}{unknown}."
    return summary


def _say_problems(result: "Transcribed") -> None:
    from ml_backend.calls import may_clear

    commonest = sorted(result.warnings.items(), key=lambda item: -len(item[1]))
    for note, ids in commonest[:_NOTES_SHOWN]:
        say(f"{ids[0]}{f' and {len(ids) - 1} more' if len(ids) > 1 else ''}: {note}")
    if len(commonest) > _NOTES_SHOWN:
        say(f"{len(commonest) - _NOTES_SHOWN} more notes are in the pages' .json files.")
    if result.other_model:
        say(
            f"Kept {_pages(len(result.other_model))} that other models drafted. To read them with this one, "
            "use another --out or delete their files."
        )
    for page, reason in result.failed.items():
        say(f"{page}: {reason}")
    if any(not may_clear(reason) for reason in result.failed.values()):
        say("To try the failed pages again, add --retry-failed, perhaps with --fallback MODEL.")
    elif result.failed:
        say("Run the same command again to go on with these pages.")
    if result.stopped:
        say(f"Stopped. {result.stopped} The same command goes on from here.")


def _pages(count: int) -> str:
    return f"{count:,} page{'' if count == 1 else 's'}"
