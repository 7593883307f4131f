"""`headword remove`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from dictionary.errors import HeadwordError
from dictionary.wording import counted, named
from headword import options
from headword.terminal import AsJson, confirm, is_interactive, print_json, progress_bars


def run(
    name: options.Name,
    pages: options.StoredPages = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Remove pages, or a whole dictionary, from the workspace and from Label Studio.

    It asks first, and keeps a copy with all work on them, which `headword backup --restore` brings back.

    \b
    Example:
      headword remove Yuanga --pages 14
    """
    from headword.jobs.remove import remove

    def described(ids: list[str]) -> str:
        return f"{name}, with its {counted(len(ids), 'page')}" if pages is None else f"{named(ids)} of {name}"

    def ask(ids: list[str]) -> None:
        if not is_interactive():
            raise HeadwordError(f"This would remove {described(ids)}. Add --yes to go ahead.")
        confirm(f"Remove {described(ids)}?")

    with progress_bars() as progress:
        result = remove(workspace, name, pages, progress, confirm=None if yes else ask)
    if as_json:
        print_json(asdict(result))
    else:
        print(f'Removed {described(result.pages)}.\nTo undo: headword backup --restore "{result.copy}"')
