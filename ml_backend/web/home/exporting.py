"""Exports as downloads."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import abort, request, send_file

from converters.outputs import IMAGES
from converters.writers import FORMATS
from ml_backend.web.home import wording
from ml_backend.web.home.jobs import Job
from ml_backend.web.home.rendering import _, link, render
from ml_backend.web.home.routing import BOOK, book, site, start, view
from ml_backend.workflow import exporting, sync

_PAGE_FOLDER = "folder"


@dataclass(frozen=True)
class Download:
    file: Path
    exported: exporting.Exported | None = None


@view(BOOK + "/export")
def choose_export() -> Any:
    return render("export.html")


@view(BOOK + "/export", "POST")
def export() -> Any:
    one, chosen, drafts = book(), request.form.get("format", ""), "drafts" in request.form
    if chosen not in (*wording.FORMATS, _PAGE_FOLDER):
        abort(400, _("Choose a format."))

    def work(job: Job) -> Download:
        sync.catch_up(one)
        formats = [] if chosen == _PAGE_FOLDER else [chosen]
        exported = exporting.export(one, job.folder / one.name, job.progress, drafts=drafts, formats=formats)
        file = _one_file(exported, chosen)
        shutil.rmtree(exported.out, ignore_errors=True)
        return Download(file, exported)

    return start(_("Export"), link("choose_export"), work, "download")


@view("/jobs/<id>/download")
def download(id: str) -> Any:
    job = site().jobs.find(id)
    if not (job and isinstance(job.result, Download)):
        abort(404, _("This download is no longer kept. Make it again."))
    response = send_file(str(job.result.file), "application/octet-stream", conditional=True)
    response.headers["Content-Disposition"] = (
        f"attachment; filename*=UTF-8''{quote(job.result.file.name, safe='')}"
    )
    response.headers["Cache-Control"] = "no-store"
    return response


def _one_file(exported: exporting.Exported, chosen: str) -> Path:
    """Moves a format's file beside the export's folder. What is several files becomes a zip."""
    folder = exported.out
    if chosen != _PAGE_FOLDER:
        made = folder / next(
            name for name in exported.files if name.endswith(FORMATS[chosen].suffix or chosen)
        )
        scans = made.with_name(IMAGES)
        if chosen == "html" and scans.is_dir():
            (folder := folder / chosen).mkdir()
            for part in (made, scans):
                part.rename(folder / part.name)
        elif made.is_dir():
            folder = made
        else:
            return made.rename(exported.out.with_name(made.name))
    return Path(shutil.make_archive(f"{exported.out}-{chosen}", "zip", folder))
