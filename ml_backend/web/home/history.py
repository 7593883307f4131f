"""One page: its scan, its versions, and two readings of it side by side."""

import threading
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

from flask import Response, abort, g, request
from PIL import Image

from label_configs.kinds import Kind
from ml_backend.web.home.rendering import KEPT_BY_BROWSER, Batch, _, link, redirect, render
from ml_backend.web.home.routing import BOOK, PAGE, book, start, view
from ml_backend.web.visitor import link_prefix
from ml_backend.workflow import history, second_readings
from ml_backend.workflow.geometry import located
from ml_backend.workflow.states import PageState, page_rows
from studio.projects import task_url

_SCAN_SIZE = (1600, 2400)
_LINE_SIZE = (1000, 200)
_LINE_MARGIN = 0.2
"""Of a line's height, so that marks above and below its letters show."""
_locating = threading.Lock()
"""A browser asks for several lines at once, and each would have an imported page's lines found anew."""


@view(PAGE, everyone=True)
def page(page: str) -> Any:
    store = book().store
    versions = history.versions(store, page)
    return render(
        "page.html",
        row=next((row for row in page_rows(book()) if row.page == page), None)
        or abort(404, _("There is no such page.")),
        versions=[
            (one, history.original_of(one, versions), _changes(one, versions)) for one in versions[::-1]
        ],
        seen=len(versions),
        questions=store.questions.all(page),
        has_fields=bool(_task_address(page, Kind.FIELDS)),
        is_disputed=bool(second_readings.compare(store, page)),
    )


@view(BOOK + "/open", everyone=True)
def open_page() -> Any:
    """Opens a page's newest task of a stage, at a line."""
    asked = request.args
    kind = next((kind for kind in Kind if kind == asked.get("stage")), Kind.TRANSCRIPT)
    if not (address := _task_address(asked.get("page", ""), kind)):
        is_early = kind is Kind.RULES
        abort(
            404,
            _("The rules are drafted once the first pages are read.")
            if is_early
            else _("There is no such page."),
        )
    return redirect(address + (f"&line={line}" if (line := asked.get("line", type=int)) else ""))


@view(PAGE + "/versions/<int:number>", everyone=True)
def version(page: str, number: int) -> Any:
    """A version, beside the one that counts in its stage."""
    versions = history.versions(book().store, page)
    shown = next((one for one in versions if one.number == number), None) or abort(
        404, _("There is no such page.")
    )
    kept = next((one for one in versions if one.counts and one.stage is shown.stage), shown)
    return render(
        "readings_of_page.html",
        page=page,
        pairs=[second_readings.beside(kept, shown)],
        seen=len(versions),
        is_history=True,
    )


@view(PAGE + "/restore", "POST")
def restore_version(page: str) -> Any:
    one, number, author = book(), request.form.get("version", 0, type=int), g.visitor.name
    seen = request.form.get("seen", type=int)
    return start(
        _("Bring back"),
        link("page", page=page),
        lambda _: history.restore_version(one, page, number, author, seen),
    )


@view(BOOK + "/readings", everyone=True)
def readings() -> Any:
    rows = {row.page: row for row in page_rows(book())}
    return render(
        "readings.html",
        batch=Batch.of([rows[page] for page in second_readings.disputed_pages(book().store) if page in rows]),
        waiting=[row for row in rows.values() if row.state is PageState.SECOND_READING],
    )


@view(PAGE + "/readings", everyone=True)
def readings_of_page(page: str) -> Any:
    seen = len(history.versions(book().store, page))
    pairs = second_readings.compare(book().store, page)
    return render("readings_of_page.html", page=page, pairs=pairs, seen=seen, is_history=False)


@view(PAGE + "/scan", everyone=True)
def scan(page: str) -> Any:
    return _picture(_scan(book().store.pages.image(page)), _SCAN_SIZE)


@view(PAGE + "/lines/<int:line>", everyone=True)
def printed_line(page: str, line: int) -> Any:
    """The print of a corrected line, counted from 1. A blank stands for one whose place is not known."""
    corrected = book().store.pages.corrected(page)
    with _locating:
        geometry = corrected and located(book(), corrected).geometry
    if not (geometry and 0 < line <= len(geometry.lines) and (box := geometry.lines[line - 1])):
        return _picture(Image.new("L", (1, 1), "white"), _LINE_SIZE)
    image = _scan(book().store.pages.image(page))
    scale, margin = image.width / geometry.width, (box.bottom - box.top) * _LINE_MARGIN
    left, top = max(box.left - margin, 0) * scale, max(box.top - margin, 0) * scale
    right, bottom = (
        min((box.right + margin) * scale, image.width),
        min((box.bottom + margin) * scale, image.height),
    )
    return _picture(image.crop((left, top, right, bottom)), _LINE_SIZE)


def _picture(image: Image.Image, size: tuple[int, int]) -> Response:
    """A JPEG that fits within a size."""
    small, body = image.convert("RGB"), BytesIO()
    small.thumbnail(size)
    small.save(body, "JPEG", quality=85)
    return Response(body.getvalue(), mimetype="image/jpeg", headers=KEPT_BY_BROWSER)


def _changes(version: history.PageVersion, every: list[history.PageVersion]) -> list[second_readings.Row]:
    """The lines in which a version differs from the one before it in its stage."""
    earlier = [one for one in every if one.stage is version.stage and one.number < version.number]
    rows = second_readings.beside(version, earlier[-1]).rows if earlier else []
    return [row for row in rows if row.kept != row.other]


def _task_address(page: str, kind: Kind) -> str:
    task, project = book().store.tasks.newest(kind, page), book().store.projects.get(kind)
    return task_url(link_prefix(), project, task.remote) if project and task and task.remote else ""


def _scan(path: Path) -> Image.Image:
    return (
        _decoded(path, path.stat().st_mtime_ns) if path.is_file() else abort(404, _("There is no such page."))
    )


@lru_cache(maxsize=2)
def _decoded(path: Path, modified: int) -> Image.Image:
    """A scan's pixels. They are cached, since a table asks for many lines of one page."""
    with Image.open(path) as image:
        return image.copy()
