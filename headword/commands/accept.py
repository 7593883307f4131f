"""`headword accept`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, NoReturn

from typer import Exit, Option

from dictionary.errors import HeadwordError
from dictionary.wording import counted, named
from headword import options
from headword.jobs import DEFAULT_AUTHOR
from headword.terminal import AsJson, print_json, progress_bars, say


def run(
    name: options.Name,
    pages: options.StoredPages = None,
    undo: Annotated[bool, Option("--undo", help="Send these accepted pages back to be corrected.")] = False,
    author: options.Author = DEFAULT_AUTHOR,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Accept drafted transcripts unread, so that they go on to the fields.

    Without --pages, it accepts the pages that are a PDF's own text, with no flag or note. Accepted pages
    teach nothing and are not gold. Anyone can still correct them.

    \b
    Example:
      headword accept Yuanga --pages 12-14
    """
    from headword.jobs.accept import accept

    if undo:
        _undo(workspace, name, pages, as_json)
    with progress_bars() as progress:
        result = accept(workspace, name, pages, progress, author=author)
    if as_json:
        print_json(asdict(result))
    elif result.accepted:
        print(f"Accepted {counted(len(result.accepted), 'page')} unread: {named(result.accepted)}.")
    elif pages is None:
        print("No untouched page is a PDF's own text with no flag or note. Choose pages with --pages.")
    if result.left:
        say(f"Left, since they have no draft or someone has worked on them: {named(result.left)}.")
    raise Exit(1 if result.left else 0)


def _undo(workspace: Path, name: str, pages: str | None, as_json: bool) -> NoReturn:
    from headword.jobs.accept import undo_acceptance

    if pages is None:
        raise HeadwordError("Choose the pages to send back with --pages.")
    with progress_bars() as progress:
        result = undo_acceptance(workspace, name, pages, progress)
    if as_json:
        print_json(asdict(result))
    elif result.undone:
        print(f"Sent {counted(len(result.undone), 'page')} back to be corrected: {named(result.undone)}.")
    if result.left:
        say(f"Left, since they are not accepted or someone has worked on them: {named(result.left)}.")
    raise Exit(1 if result.left else 0)
