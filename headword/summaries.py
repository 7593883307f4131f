"""What the commands that call models say before and after their work."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from typer import Exit

from dictionary.wording import counted, dollars, named
from headword.terminal import confirm, is_interactive, print_json, say

if TYPE_CHECKING:
    from ml_backend.workflow.drafting import Drafted
    from ml_backend.workflow.estimates import Estimate, OnEstimate
    from ml_backend.workflow.folder.results import StageResult

_NOTES_SHOWN = 5


def say_estimate(estimate: "Estimate") -> None:
    """Prints an estimate, and asks before a dear run that has no budget."""
    for sentence in estimate.sentences():
        say(sentence)
    asking_if_dear()(estimate)


def asking_if_dear() -> "OnEstimate":
    """A callback for estimates that ends the command unless the user agrees to a dear run.

    It asks only at a terminal, and only where there is no budget. A run's first estimate includes its later
    ones, so only a higher one is asked about again.
    """
    agreed = 0.0

    def ask(estimate: "Estimate") -> None:
        nonlocal agreed
        if estimate.needs_consent and estimate.total > agreed and is_interactive():
            confirm(f"Spend about {dollars(estimate.total)}? No budget is set; --max-cost sets one.")
            agreed = estimate.total

    return ask


def tally(result: "StageResult", done: str) -> str:
    """The sentence `done`, followed by how many pages were kept, failed or left."""
    counts = {"kept as they were": result.kept, "failed": result.failed, "left to do": result.left}
    return "; ".join([done, *(f"{len(ids):,} {what}" for what, ids in counts.items() if ids)]) + "."


def print_result(result: "StageResult", sentences: Sequence[str], as_json: bool) -> None:
    """Prints the result as JSON, or else `sentences` and what was learned from and spent."""
    summary = list(sentences)
    if result.learned_from:
        summary.append(f"Learned from {counted(len(result.learned_from), 'page')}.")
    if result.cost or result.unpriced_calls:
        unknown = f", and {counted(result.unpriced_calls, 'call')} of unknown cost"
        summary.append(f"Spent {dollars(result.cost)}{unknown if result.unpriced_calls else ''}.")
    if as_json:
        print_json(asdict(result))
    elif summary:
        print(" ".join(summary))


def say_notes(notes: Mapping[str, Sequence[str]]) -> int:
    """Prints the commonest notes, each with its pages. Returns how many were left out."""
    commonest = sorted((item for item in notes.items() if item[1]), key=lambda item: -len(item[1]))
    for note, pages in commonest[:_NOTES_SHOWN]:
        say(f"{named(pages, 1)}: {note}")
    return len(commonest[_NOTES_SHOWN:])


def end(result: "StageResult") -> None:
    """Prints the failures and what to do next, and exits with 1 if a page failed or was not reached."""
    for page, reason in result.failed.items():
        say(f"{page}: {reason}")
    if result.answered_badly:
        say("To try the failed pages again, add --retry-failed, perhaps with --fallback MODEL.")
    elif result.unanswered:
        say("Run the same command again to go on with these pages.")
    if result.stopped:
        say(f"Stopped. {result.stopped} The same command goes on from here.")
    if result.failed or result.stopped:
        raise Exit(1)


def report_drafting(result: "Drafted", summary: str, as_json: bool) -> None:
    """Prints what a workspace's drafting did, and exits with 1 if it failed on a page or stopped."""
    if as_json:
        print_json(asdict(result))
    else:
        print(summary + (f"\nThis run cost {dollars(result.cost)}." if result.cost else ""))
    say_notes(result.warnings)
    for page, reason in result.failed.items():
        say(f"Failed: {page}: {reason}")
    for problem in result.problems:
        say(problem)
    if result.stopped:
        say(f"Drafting stopped. {result.stopped}")
    if result.failed or result.stopped:
        say(f'To try again: headword retry "{result.name}"')
        raise Exit(1)
