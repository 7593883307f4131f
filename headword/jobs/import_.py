"""Importing scans, and any work that already exists on them, into Label Studio."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from dictionary.progress import Progress, silent
from headword.jobs.announcing import Announce, announcing, quiet
from ml_backend.workflow.estimates import Estimate, OnEstimate
from ml_backend.workflow.import_files import ImportOptions
from ml_backend.workflow.importing import Changes, Import, Imported, checked
from studio.client import Client
from studio.connecting import connect
from studio.workspace import Workspace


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
    ready = checked(space, name, source, settings, progress, **options)
    client = client or connect(space)
    client.check()
    before_paying = announcing(announce, on_estimate)
    before_paying(_whole_estimate(ready))
    return ready.run(client, progress, before_paying, announce, wait=wait)


def estimate_import(
    source: str | Path,
    name: str,
    workspace: str | Path,
    settings: Changes = None,
    **options: Unpack[ImportOptions],
) -> Estimate:
    """Checks an import, and says what both stages would cost. No page or setting is stored."""
    return _whole_estimate(checked(Workspace(workspace), name, source, settings, silent, **options))


def _whole_estimate(ready: Import) -> Estimate:
    return replace(ready.estimate(), later=ready.fields_estimate())
