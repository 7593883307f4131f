"""`headword backup`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dictionary.errors import HeadwordError
from dictionary.wording import counted
from headword import options
from headword.terminal import AsJson, print_json, progress_bars


def run(
    out: Annotated[Path | None, Option(metavar="FILE", help="The zip file to write.")] = None,
    restore: Annotated[
        Path | None, Option(metavar="FILE", help="A backup, or a copy that `remove` kept, to restore.")
    ] = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Back the workspace up, even while it runs, or restore a backup.

    A backup holds the scans, all work, the local server's accounts and the secrets. Restored into a new
    folder, it is the whole workspace again. An existing workspace gets the dictionaries and pages that it
    lacks, and nothing in it is overwritten.

    While the original is in its place, a copy only reads and exports. It takes over once the original is
    moved away, or `headword up` gives it a server of its own.

    \b
    Example:
      headword backup --out monday.zip
      headword backup --restore monday.zip --workspace restored
    """
    from headword.jobs.backup import backup, restore_backup

    if out and not restore:
        with progress_bars() as progress:
            file = backup(workspace, out, progress)
        if as_json:
            print_json({"file": file})
        else:
            print(f"{file}: {file.stat().st_size / 2**20:,.1f} MB. It holds passwords, so keep it private.")
    elif restore and not out:
        with progress_bars() as progress:
            restored = restore_backup(workspace, restore, progress)
        said = [f"Restored {name}: {counted(len(pages), 'page')}." for name, pages in restored.items()]
        if as_json:
            print_json({"restored": restored})
        else:
            print(
                "\n".join(said) or "The workspace lacks nothing. To go back in time, name a new --workspace."
            )
    else:
        raise HeadwordError("Give either --out with a new file, or --restore with a backup.")
