"""`headword review`."""

from dataclasses import asdict
from typing import Annotated

from typer import Exit, Option

from headword import options
from headword.terminal import AsJson, print_json, print_table


def run(
    name: options.Name,
    send: Annotated[
        str | None, Option(metavar="PAGES", help="Send these pages, such as 97-99,p140, to a second reader.")
    ] = None,
    fields: Annotated[bool, Option("--fields", help="Send their fields, not their transcripts.")] = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Send pages to a second reader, or list where readers disagree.

    Of a page's submissions, one starred as ground truth counts, and otherwise the one saved last.

    \b
    Example:
      headword review Yuanga --send 97-99
      headword review Yuanga
    """
    from headword.jobs.review import disagreements, request_second_reading

    if send:
        sent = request_second_reading(workspace, name, send, fields=fields)
        if as_json:
            print_json({"sent": sent})
        else:
            print(f"Waiting for a second reader: {', '.join(sent)}.")
        return
    found = disagreements(workspace, name)
    if as_json:
        print_json({"disagreements": [asdict(one) for one in found]})
    elif found:
        rows = (
            (
                one.page,
                one.stage,
                one.kept,
                f"{one.kept_version} {one.kept_by}",
                one.other,
                f"{one.other_version} {one.other_by}",
            )
            for one in found
        )
        print_table(["Page", "Stage", "Counts", "Version", "Other reading", "Version"], rows)
        print(f'To choose between them: headword history "{name}" PAGE --restore VERSION')
    else:
        print("No readers disagree.")
    raise Exit(1 if found else 0)
