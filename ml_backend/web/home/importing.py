"""Importing in the browser: an upload, a form with its thumbnails, and the estimate."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from flask import Response, abort, request

from converters.scans.ranges import positions
from dictionary.errors import HeadwordError
from dictionary.scan import SCAN_SUFFIXES
from dictionary.settings import Settings
from ml_backend.web.home import settings, uploads
from ml_backend.web.home.jobs import Job
from ml_backend.web.home.rendering import KEPT_BY_BROWSER, _, link, redirect, render
from ml_backend.web.home.routing import PAGE, book, site, start, view
from ml_backend.web.home.uploads import Upload
from ml_backend.workflow import importing
from ml_backend.workflow.import_files import ImportOptions

SUFFIXES = frozenset(SCAN_SUFFIXES)
_THUMBNAIL_SIDE, _READABLE_SIDE = 320, 1400
"""Pixels."""


@view("/import")
def choose_files() -> Any:
    to = request.args.get("to", "")
    kept = [upload for upload in uploads.waiting(site().workspace) if to and upload.form["to"] == to]
    kept = [upload for upload in kept if not upload.form.get("page")]
    return render("upload.html", to=to, kept=kept, suffixes=sorted(SUFFIXES))


@view("/uploads", "POST", files=True)
def receive() -> Any:
    workspace, name = site().workspace, request.args.get("to", "")
    upload = _checked_upload()
    upload.keep_form({"to": name if name in workspace.names() else ""})
    return redirect(link("describe", id=upload.id))


@view("/uploads/<id>")
def describe(id: str) -> Any:
    upload = uploads.find(site().workspace, id)
    template = "better_scan.html" if upload.form.get("page") else "import.html"
    shown = {"error": error} if (error := upload.form.get("error")) else {}
    form = upload.form
    if "model" not in form:  # nothing has been typed yet
        workspace = site().workspace
        form |= settings.as_form(
            workspace.settings(form["to"]) if form["to"] in workspace.names() else Settings()
        )
    return render(template, upload=upload, form=form, count=len(upload.pages), **shown)


@view("/uploads/<id>/pages/<int:number>")
def thumbnail(id: str, number: int) -> Any:
    pages = uploads.find(site().workspace, id).pages
    if not 0 < number <= len(pages):
        abort(404, _("There is no such page."))
    side = _READABLE_SIDE if "large" in request.args else _THUMBNAIL_SIDE
    return Response(pages[number - 1].thumbnail(side), mimetype="image/jpeg", headers=KEPT_BY_BROWSER)


@view("/uploads/<id>/discard", "POST")
def discard(id: str) -> Any:
    uploads.find(site().workspace, id).discard()
    return redirect(link("dictionaries"))


@view("/uploads/<id>", "POST")
def start_import(id: str) -> Any:
    upload, form = uploads.find(site().workspace, id), request.form.to_dict()
    form["to"], back = upload.form["to"], link("describe", id=id)
    if page := upload.form.get("page"):
        return _import(upload, form["to"], {}, ImportOptions(page=page, replace=True), back)
    form.pop("page", None)
    form["taken"] = upload.form.get("taken", "")
    upload.keep_form(form)
    name = form["to"] or unicodedata.normalize("NFC", form.get("name", "").strip())
    try:
        if not form["to"] and name in site().workspace.names():
            raise HeadwordError(_("There is already a dictionary of this name. Add pages from its own page."))
        site().workspace.check_new_name(name)
        changes, options = settings.changes(form) | settings.models(form), _options(form, len(upload.pages))
    except HeadwordError as error:
        upload.keep_form(form | {"error": str(error)})
        return redirect(back)  # so that the browser's Back and Reload need not send the form again
    return _import(upload, name, changes, options, back)


@view(PAGE + "/scan", "POST", files=True)
def replace_scan(page: str) -> Any:
    upload = _checked_upload()
    if len(upload.pages) != 1:
        upload.discard()
        abort(400, _("Choose one image, or a PDF of one page."))
    upload.keep_form({"to": book().name, "page": page})
    return redirect(link("describe", id=upload.id))


def _checked_upload() -> Upload:
    upload = uploads.receive(
        site().workspace, SUFFIXES, _("Choose a PDF, or images such as JPEG, PNG or TIFF.")
    )
    try:
        upload.pages  # noqa: B018 - opening the files checks them
    except HeadwordError as error:
        upload.discard()
        raise upload.explained(error) from error
    return upload


def _import(upload: Upload, name: str, changes: dict[str, Any], options: ImportOptions, back: str) -> Any:
    """The pages are stored and sent here. The backend drafts them, and goes on with that after a restart."""
    workspace, client = site().workspace, site().runner.client

    def work(job: Job) -> importing.Imported:
        try:
            checked = importing.checked(workspace, name, upload.source, changes, job.progress, **options)
            job.before_paying(checked.estimate(), checked.fields_estimate())
            upload.keep_form(
                upload.form | {"to": name}
            )  # if this is cut short, the same form goes on with it
            imported = checked.run(client, job.progress, job.before_paying, lambda _: None, wait=False)
        except HeadwordError as error:
            raise upload.explained(error) from error
        _keep_for_more_pages(upload, options)
        job.dictionary = imported.name
        return imported

    return start(_("Take a better scan") if "page" in options else _("Import"), back, work, "imported")


def _keep_for_more_pages(upload: Upload, options: ImportOptions) -> None:
    """Keeps an upload of which pages are left, so that adding them needs no second one."""
    form, count = upload.form, len(upload.pages)
    taken = [str(part) for part in (form.get("taken"), options.get("pages"), options.get("intro")) if part]
    if options.get("pages") and len(positions(",".join(taken), count, "")) < count:
        upload.keep_form({"to": form["to"], "prefix": form.get("prefix", ""), "taken": ",".join(taken)})
    else:
        upload.discard()


def _options(form: Mapping[str, str], count: int) -> ImportOptions:
    intro = _chosen(form, "intro", count)
    pages = [one for one in _chosen(form, "pages", count) if one not in intro]
    if not pages and _chosen(form, "pages", count):
        raise HeadwordError(_("All the chosen pages are in the introduction."))
    number = form.get("first_number", "").strip()
    if number and not number.isdecimal():
        raise HeadwordError(_("{text} is not a number.", text=number))
    return ImportOptions(
        pages=",".join(map(str, pages)) or None,
        intro=",".join(map(str, intro)) or None,
        prefix=form.get("prefix", "").strip() or None,
        first_number=int(number) if number else None,
        replace="replace" in form,
    )


def _chosen(form: Mapping[str, str], part: str, count: int) -> list[int]:
    """The positions that are typed for a part of the book, or else marked among the thumbnails."""
    first, last = form.get(f"{part}_first", ""), form.get(f"{part}_last", "")
    if part == "intro":  # one mark alone is one page, not all the rest of the book
        first, last = first or last, last or first
    marked = f"{first}-{last}" if (first or last) and first != "none" else ""
    ranges = form.get(part, "").strip() or marked
    if ranges == marked and first.isdecimal() and last.isdecimal() and int(last) < int(first):
        raise HeadwordError(_("The page marked as last comes before the one marked as first."))
    return positions(ranges, count, "the upload") if ranges else []
