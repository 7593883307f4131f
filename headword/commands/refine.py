"""`headword refine`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from headword import options
from headword.terminal import AsJson, print_json, print_table, progress_bars, say

if TYPE_CHECKING:
    from ml_backend.workflow.folder.refining import Refined

_RULES_SHOWN = 20
_PAGES_SHOWN = 5


def run(
    runs: Annotated[
        list[Path],
        Argument(
            metavar="DIR...",
            callback=options.expanded,
            help="Page folders of the same pages. In a tie the first wins.",
        ),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The page folder to write.")],
    learn_from: options.LearnFrom = None,
    lessons: Annotated[
        Path | None, Option(metavar="FILE", help="A lessons.yaml: rules to switch off, and your own.")
    ] = None,
    alphabet: options.Alphabet = None,
    settings_file: options.SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Make one transcript, with flags, from one or several runs. No model is called.

    The runs vote, and with --learn-from their usual mistakes are put right. A page that was edited in the
    output folder is never overwritten.

    \b
    Example:
      headword refine gemini-run gpt-run local-run --learn-from corrected --out drafts
    """
    from headword.jobs.refine import refine

    settings = options.settings_from(settings_file, alphabet=alphabet)
    with progress_bars() as progress:
        result = refine(runs, out, settings, progress, learn_from=learn_from, lessons=lessons)
    if as_json:
        print_json(asdict(result))
    else:
        _print(result)
    if result.kept:
        say(f"Kept as they were, being edited or another's work: {', '.join(result.kept)}.")
    for page, reason in result.failed.items():
        say(f"{page} has no draft: {reason}")
    if result.failed:
        raise Exit(1)


def _print(result: "Refined") -> None:
    if result.rules:
        rows = (
            (rule.id, "on" if rule.on else "off", rule.description, rule.evidence) for rule in result.rules
        )
        print_table(["Id", "State", "Rule", "Evidence"], list(rows)[:_RULES_SHOWN])
    if len(result.rules) > _RULES_SHOWN:
        print(f"--json lists all {len(result.rules)} rules.")
    learned = f", learned from: {len(result.learned_from)}" if result.learned_from else ""
    print(f"Wrote {result.out}. Pages: {len(result.confidence):,}{learned}, flags: {result.flags:,}.")
    if worst := [page for page, score in result.confidence.items() if score < 1][:_PAGES_SHOWN]:
        print(f"Look first at {', '.join(worst)}.")
