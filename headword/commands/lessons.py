"""`headword lessons`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from headword import options
from headword.terminal import AsJson, print_json, print_table


def run(
    name: options.Name,
    off: Annotated[
        list[str] | None, Option(metavar="ID", help="Switch a learned rule off. Repeatable.")
    ] = None,
    on: Annotated[list[str] | None, Option(metavar="ID", help="Switch it on again. Repeatable.")] = None,
    add: Annotated[
        tuple[str, str] | None, Option(metavar="READ PRINTED", help="Add a rule of your own, for drafts.")
    ] = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Show what corrections have taught about a dictionary's transcripts, and overrule it.

    \b
    Example:
      headword lessons Yuanga --add ö õ
    """
    from headword.jobs.lessons import lessons

    result = lessons(workspace, name, off=off or (), on=on or (), add=[add] if add else ())
    if as_json:
        print_json(asdict(result))
        return
    rows = ((rule.id, "on" if rule.on else "off", rule.description, rule.evidence) for rule in result.rules)
    print_table(["Id", "State", "Rule", "Evidence"], rows)
    if not result.rules:
        print("No rules yet. They are learned from corrected transcripts.")
    print(f"Your own rules and switches are in {result.file}")
