"""`headword proofread`."""

from dataclasses import asdict
from typing import Annotated, Literal

from typer import Argument, Option

from headword import options
from headword.terminal import AsJson, print_json, print_table


def run(
    name: options.Name,
    table: Annotated[
        Literal["headwords", "parts-of-speech", "abbreviations", "letters"], Argument(help="What to count.")
    ],
    where: Annotated[str | None, Option(metavar="TEXT", help="List every place of this row instead.")] = None,
    offline: options.Offline = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Count a book's headwords, parts of speech, abbreviations or letters, the rarest first.

    \b
    Example:
      headword proofread Yuanga letters
      headword proofread Yuanga parts-of-speech --where "adi."
    """
    from dictionary import markup
    from headword.jobs.proofread import proofread
    from ml_backend.workflow.proofreading import Row, Table

    proof, kind = proofread(workspace, name, offline=offline), Table(table)
    rows = proof.tables[kind]
    if where is not None:
        rows = [Row(text, 1, place) for text in [markup.clean(where)] for place in proof.places(kind, text)]
    lines = [(row, proof.line(row.first)) for row in rows]
    if as_json:
        print_json(
            {
                "rows": [
                    {"text": row.text, "count": row.total, "note": row.note, "line": asdict(line)}
                    for row, line in lines
                ]
            }
        )
    elif lines:
        print_table(
            ["Count", "Text", "Place", "Line", "Fix at"],
            (
                (str(row.total), row.text, f"{line.page}:{line.number}", markup.plain(line.text), line.url)
                for row, line in lines
            ),
        )
    else:
        print("The corrected pages have none.")
