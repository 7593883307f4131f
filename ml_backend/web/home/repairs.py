"""Rebuilding what Label Studio lost, removing pages or a dictionary, and backups."""

import unicodedata
from datetime import date
from pathlib import Path
from typing import Any

from flask import abort, request

from dictionary.errors import HeadwordError
from ml_backend.web.home import uploads
from ml_backend.web.home.exporting import Download
from ml_backend.web.home.jobs import Job
from ml_backend.web.home.progress import chosen_pages
from ml_backend.web.home.rendering import _, link, redirect, render
from ml_backend.web.home.routing import BOOK, book, site, start, view
from ml_backend.workflow import removing, sync
from ml_backend.workflow import repairs as workflow
from ml_backend.workflow.states import page_rows
from studio.backup import back_up


@view(BOOK + "/repairs")
def repairs() -> Any:
    return render("repairs.html", losses=workflow.losses(book().store))


@view(BOOK + "/repairs", "POST")
def rebuild() -> Any:
    one, annotations = book(), "annotations" in request.form
    return start(
        _("Rebuild"),
        link("repairs"),
        lambda job: workflow.restore(one, job.progress, annotations=annotations),
        "rebuilt",
    )


@view(BOOK + "/remove")
def confirm_removal() -> Any:
    pages = None if "whole" in request.args else chosen_pages()
    started = [row for row in page_rows(book()) if row.started_by and (pages is None or row.page in pages)]
    return render("remove.html", pages=pages, started=started)


@view(BOOK + "/remove", "POST")
def remove() -> Any:
    one, form = book(), request.form
    typed = unicodedata.normalize("NFC", form.get("confirmation", "").strip())
    if "whole" in form and typed != one.name:
        abort(400, _("The name that you typed is not the dictionary's. Nothing was removed."))
    pages = None if "whole" in form else chosen_pages()
    back = link("progress") if pages else link("dictionaries")

    def work(job: Job) -> removing.Removed:
        removed = removing.remove(one, pages, job.progress)
        for upload in uploads.waiting(one.workspace) if pages is None else ():
            if upload.form["to"] == one.name:
                upload.discard()
        return removed

    return start(_("Remove"), back, work, "removed")


@view("/backups")
def backups() -> Any:
    return render("backups.html", copies=removing.copies(site().workspace))


@view("/backups", "POST")
def make_backup() -> Any:
    workspace = site().workspace

    def work(job: Job) -> Download:
        sync.catch_up_all(workspace)
        job.folder.mkdir()
        back_up(workspace, file := job.folder / f"headword-backup-{date.today()}.zip", job.progress)
        return Download(file)

    return start(_("Backup"), link("backups"), work, "download")


@view("/backups/copies", "POST")
def bring_back_copy() -> Any:
    return _bring_back(_chosen_copy())


@view("/backups/copies/erase", "POST")
def erase_copy() -> Any:
    _chosen_copy().unlink()
    return redirect(link("backups"))


@view("/backups/upload", "POST", files=True)
def bring_back_upload() -> Any:
    upload = uploads.receive(site().workspace, {".zip"}, _("Choose a backup, which is a zip file."))
    return _bring_back(upload.files[0], upload)


def _chosen_copy() -> Path:
    copies = {copy.name: copy for copy in removing.copies(site().workspace)}
    return copies.get(request.form.get("copy", "")) or abort(404, _("There is no such page."))


def _bring_back(archive: Path, upload: uploads.Upload | None = None) -> Any:
    workspace, client = site().workspace, site().runner.client

    def work(job: Job) -> dict[str, list[str]]:
        try:
            return removing.bring_back(workspace, archive, client, job.progress)
        except HeadwordError as error:
            raise (upload.explained(error) if upload else error) from None
        finally:
            if upload:
                upload.discard()

    return start(_("Bring back"), link("backups"), work, "brought_back")
