"""`headword status`."""

from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from dictionary.wording import counted, dollars, named
from headword import options
from headword.terminal import AsJson, print_json, print_table, say

if TYPE_CHECKING:
    from ml_backend.workflow.status import DictionaryStatus


def run(
    name: Annotated[str | None, Argument(help="One dictionary; by default, all.")] = None,
    credentials: Annotated[
        bool, Option("--credentials", help="Also show the login, the token and the invitation link.")
    ] = False,
    offline: options.Offline = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Show where each page is, with failures, cost, annotators' pace and the time left.

    \b
    Example:
      headword status Yuanga
    """
    from headword.jobs.status import status

    result = status(workspace, name, credentials=credentials, offline=offline)
    for problem in result.problems:
        say(problem)
    if as_json:
        dictionaries = [asdict(one) for one in result.dictionaries]
        print_json({"url": result.url, **result.credentials, "dictionaries": dictionaries})
        return
    print(f"Label Studio: {result.url}")
    for key, value in result.credentials.items():
        print(f"  {key}: {value}")
    for dictionary in result.dictionaries:
        _show(dictionary)


def _show(dictionary: "DictionaryStatus") -> None:
    if not dictionary.cost:  # it could not be opened
        print("", dictionary.name, *dictionary.problems, sep="\n")
        return
    stretches: dict[str, list[str]] = {}
    for state, group in groupby(dictionary.pages, dictionary.pages.__getitem__):
        first, *rest = group
        stretches.setdefault(state, []).append(f"{first} to {rest[-1]}" if rest else first)
    rows = [(state, count, ", ".join(stretches[state])) for state, count in dictionary.counts.items()]
    print_table(["State", "Pages", "Which"], rows, title=f"\n{dictionary.name}")
    print(f"Parse rules: {dictionary.rules}")
    if dictionary.recogniser:
        print(f"The local engine: {dictionary.recogniser['summary']}")
    cost = dictionary.cost
    budget = "" if cost["budget"] is None else f" of {dollars(cost['budget'])}"
    unpriced = f", {cost['unpriced_calls']} of them at an unknown price" if cost["unpriced_calls"] else ""
    print(f"Cost: {dollars(cost['cost'])}{budget}, in {cost['calls']} calls{unpriced}")
    for stage, unit in (("transcript", "characters"), ("fields", "spans")):
        effort = dictionary.annotators[stage]
        figures = (
            (effort["minutes_per_page"], "minutes"),
            (effort["corrections_per_page"], f"{unit} corrected"),
        )
        if known := [f"{figure:g} {what}" for figure, what in figures if figure is not None]:
            print(f"Per page ({stage}): {', '.join(known)}")
        if left := _left(dictionary.left[stage], unit):
            print(f"Left ({stage}): {left}")
    if dictionary.started:
        print(f"Started: {named([f'{page} ({who})' for page, who in dictionary.started.items()])}")
    if dictionary.accepted:
        print(f"Accepted unread: {counted(len(dictionary.accepted), 'transcript')}")
    if count := dictionary.open_questions:
        print(f'{counted(count, "open question")}: see headword questions "{dictionary.name}"')
    for page, reason in dictionary.failures.items():
        print(f"Failed: {page}: {reason}")
    for problem in dictionary.problems:
        print(problem)


def _left(left: dict[str, float | None], unit: str) -> str:
    """The work that is left in a stage; empty until someone's work shows the pace."""
    hours = left["hours"] or 0
    time = f"{hours:,.1f} hours" if hours > 1 else counted(round(hours * 60), "minute")
    said = [f"about {time} at this pace"] if hours else []
    said += [f"about {left['corrections']:,} {unit} to correct"] if left["corrections"] else []
    return ", ".join([counted(int(left["pages"]), "page"), *said]) if said and left["pages"] else ""
