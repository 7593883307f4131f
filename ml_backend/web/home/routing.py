"""How a view is declared, who may use it, and what all views share."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from flask import Blueprint, Response, abort, current_app, g, request
from werkzeug.exceptions import HTTPException

from dictionary.errors import HeadwordError
from ml_backend.web.home.jobs import Background, Job, Jobs
from ml_backend.web.home.rendering import _, link, redirect, render
from ml_backend.web.visitor import Role, visitor
from ml_backend.workflow.book import Book
from ml_backend.workflow.runner import Runner

View = TypeVar("View", bound=Callable[..., Any])

SITE = "headword.home"
BOOK = "/dictionaries/<name>"
PAGE = BOOK + "/pages/<page>"
MOST_FORM_BYTES = 2**18
_POLICY = "default-src 'none'; style-src 'self'; img-src 'self' data:; form-action 'self'; base-uri 'none'"
_DOWNLOADS = ".headword-downloads"
"""It is emptied at each start, and the workspace may be a folder that has the admin's own files."""
_STYLE = Path(__file__).with_name("style.css")

blueprint = Blueprint("home", __name__, url_prefix="/headword")
_for_everyone: set[str] = set()
_taking_files: set[str] = set()


class Site:
    """What outlives a request."""

    def __init__(self, runner: Runner) -> None:
        self.runner, self.workspace = runner, runner.workspace
        self.jobs = Jobs(runner.workspace.path / _DOWNLOADS)
        self.backgrounds: WeakKeyDictionary[Book, dict[str, Background[Any]]] = WeakKeyDictionary()
        """Each dictionary's slow values, by their purpose. Those of a removed dictionary go with it."""


def site() -> Site:
    found: Site = current_app.extensions[SITE]
    return found


def book() -> Book:
    """The dictionary that the address names."""
    found: Book = g.book
    return found


def view(
    rule: str, method: str = "GET", *, everyone: bool = False, files: bool = False
) -> Callable[[View], View]:
    """Declares a view, which is for admins unless it is for `everyone`. With `files`, it takes an upload."""

    def declare(function: View) -> View:
        endpoint = f"{blueprint.name}.{function.__name__}"
        _for_everyone.update([endpoint] * everyone)
        _taking_files.update([endpoint] * files)
        blueprint.add_url_rule(rule, view_func=function, methods=[method], strict_slashes=False)
        return function

    return declare


def start(title: str, back: str, work: Callable[[Job], Any], report: str = "") -> Any:
    """Does slow work in the background, and sends the browser to its progress.

    `report` names the macro of reports.html that shows the result. With none, the browser then goes `back`.
    """
    form = None if request.endpoint in _taking_files else tuple(request.form.items(multi=True))
    name = g.book.name if "book" in g else ""
    job = Job(title, name, back, report, link(str(request.endpoint), **g.path), form)
    return redirect(link("job", id=site().jobs.start(job, work).id))


@blueprint.before_request
def _admit() -> None:
    """Refuses what the visitor may not do, and finds the dictionary and page that the address names."""
    g.visitor, arguments = visitor(), request.view_args or {}
    g.is_admin, g.path = g.visitor.role is Role.ADMIN, dict(arguments)
    if not g.is_admin and request.endpoint not in _for_everyone:
        abort(403, _("Only an admin may do this."))
    if request.endpoint not in _taking_files and (request.content_length or 0) > MOST_FORM_BYTES:
        abort(413, _("This text is too long."))
    g.jobs = site().jobs.running() if g.is_admin else []
    if (name := arguments.pop("name", None)) is not None:
        if name not in site().workspace.names():
            abort(404, _("There is no such page."))
        g.book = site().runner.worker(name).book
        if "page" in arguments and not g.book.store.pages.all(ids=[arguments["page"]]):
            abort(404, _("There is no such page."))


@blueprint.after_request
def _protect(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    return response


@blueprint.errorhandler(Exception)
def _explain(error: Exception) -> Any:
    if isinstance(error, HTTPException):
        message, status = error.description, error.code
    elif isinstance(error, HeadwordError):
        has_paths = str(site().workspace.path) in str(error)
        message = _("This dictionary needs its admin.") if has_paths and not g.is_admin else str(error)
        status = 400
    else:
        logging.getLogger("headword").exception("%s failed", request.path)
        message, status = _("Headword has failed. Its terminal says why."), 500
    return (render("error.html", message=message) if "visitor" in g else message), status


@view("/style.css", everyone=True)
def style() -> Any:
    response = Response(_STYLE.read_bytes(), mimetype="text/css", headers={"Cache-Control": "no-cache"})
    response.add_etag()
    return response.make_conditional(request)


@view("/<path:rest>", everyone=True)
def unknown(rest: str) -> Any:
    abort(404, _("There is no such page."))


@view("/jobs/<id>")
def job(id: str) -> Any:
    if not (found := site().jobs.find(id)):
        return redirect(link("dictionaries"))  # the backend has been restarted
    found.wait()
    if found.dictionary in site().workspace.names():
        g.book = site().runner.worker(found.dictionary).book
    is_running, g.jobs = not found.ended.is_set(), []
    if not (is_running or found.error or found.estimates or found.report):
        return redirect(found.back)
    return render("job.html", job=found, is_running=is_running)
