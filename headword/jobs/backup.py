"""Backing a workspace up, and restoring it."""

from pathlib import Path

from dictionary.progress import Progress, silent
from ml_backend.workflow import removing, sync
from studio.backup import back_up, unpack
from studio.connecting import connect
from studio.store import Store
from studio.workspace import Workspace


def backup(workspace: str | Path, out: str | Path, progress: Progress = silent) -> Path:
    """Writes the whole workspace to a new zip file, with its Label Studio's accounts. It may be running."""
    space = Workspace(workspace)
    sync.catch_up_all(space)
    return back_up(space, Path(out), progress)


def restore_backup(
    workspace: str | Path, file: str | Path, progress: Progress = silent
) -> dict[str, list[str]]:
    """Restores a backup, or a copy that `remove` kept, and names the pages of each dictionary that came back.

    A new folder gets all of it. An existing workspace gets what it lacks, and nothing in it is overwritten.
    """
    space = Workspace(workspace)
    if space.exists:
        return removing.bring_back(space, Path(file), connect(space), progress)
    unpack(Path(file), space, progress)
    return {name: list(Store(space, name).pages.all()) for name in space.names()}
