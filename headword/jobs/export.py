"""Exporting a dictionary of a workspace."""

from collections.abc import Sequence
from pathlib import Path

from converters.outputs import formats_named
from dictionary.progress import Progress, silent
from ml_backend.workflow import exporting
from ml_backend.workflow.sync import current_book


def export(
    workspace: str | Path,
    name: str,
    out: str | Path,
    progress: Progress = silent,
    *,
    drafts: bool = False,
    formats: Sequence[str] = (),
    offline: bool = False,
    overwrite: bool = False,
) -> exporting.Exported:
    """Writes a page folder, and the whole book as text, MDF, LIFT and any further `formats`."""
    formats_named(formats)  # a wrong name is refused before Label Studio is asked
    book = current_book(workspace, name, offline=offline)
    return exporting.export(book, out, progress, drafts=drafts, formats=formats, overwrite=overwrite)
