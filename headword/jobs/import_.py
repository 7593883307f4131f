"""Importing scans, and any work that already exists on them, into Label Studio."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

from dictionary.progress import Progress, silent
from dictionary.settings import Settings
from headword.jobs.announcing import Announce, announcing, quiet
from ml_backend.workflow.estimates import Estimate, OnEstimate
from ml_backend.workflow.import_files import ImportOptions, open_files
from ml_backend.workflow.importing import Import, Imported
from studio.client import Client
from studio.connecting import connect
from studio.store import Store
from studio.workspace import Workspace

Changes = Settings | Mapping[str, Any] | None


def import_dictionary(
    source: str | Path,
    name: str,
    workspace: str | Path,
    settings: Changes = None,
    progress: Progress = silent,
    *,
    wait: bool = True,
    announce: Announce = quiet,
    on_estimate: OnEstimate | None = None,
    client: Client | None = None,
    **options: Unpack[ImportOptions],
) -> Imported:
    """Creates the dictionary's projects, adds its pages and drafts them. Safe to repeat.

    Only the settings that are given change a dictionary that exists. Without `wait`, drafting is left to the
    backend. `announce` is told each estimated cost; `on_estimate` then gets it, and may raise to stop.
    """
    space = Workspace(workspace)
    checked = _checked(source, name, space, settings, progress, options)
    client = client or connect(space)
    client.check()
    before_paying = announcing(announce, on_estimate)
    before_paying(checked.estimate())
    return checked.run(client, progress, before_paying, announce, wait=wait)


def estimate_import(
    source: str | Path,
    name: str,
    workspace: str | Path,
    settings: Changes = None,
    **options: Unpack[ImportOptions],
) -> Estimate:
    """Checks an import, and says what reading its pages would cost. No page or setting is stored."""
    return _checked(source, name, Workspace(workspace), settings, silent, options).estimate()


def _checked(
    source: str | Path,
    name: str,
    space: Workspace,
    settings: Changes,
    progress: Progress,
    options: ImportOptions,
) -> Import:
    name = unicodedata.normalize("NFC", name)
    space.check_new_name(name)
    files = open_files(
        Path(source), Store(space, name) if name in space.names() else None, progress, **options
    )
    changes = settings.model_dump(exclude_unset=True) if isinstance(settings, Settings) else settings or {}
    return Import(space, name, files, changes)
