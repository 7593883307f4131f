"""Where each page of each dictionary is."""

from dataclasses import dataclass, replace
from pathlib import Path

from dictionary.errors import HeadwordError
from ml_backend.workflow import states, submissions
from ml_backend.workflow.book import Book
from ml_backend.workflow.status import DictionaryStatus, dictionary_status
from ml_backend.workflow.sync import catch_up, current_book
from studio.client import Client, Unreachable
from studio.connecting import connect
from studio.projects import ProjectGone
from studio.team import Team
from studio.workspace import Workspace


@dataclass(frozen=True)
class Status:
    url: str
    dictionaries: list[DictionaryStatus]
    problems: list[str]
    credentials: dict[str, str]
    """Empty unless asked for."""


def status(
    workspace: str | Path, name: str | None = None, *, credentials: bool = False, offline: bool = False
) -> Status:
    """The progress of one dictionary or of all, after copying the latest work from Label Studio.

    With `offline`, or if Label Studio cannot be reached, it comes from the store as it is.
    """
    space, problems, client = Workspace(workspace), [], None
    books = [Book(space, one) for one in ([name] if name else space.names())]
    try:
        client = connect(space)
        if not offline:
            client.check()
    except Unreachable as error:
        if not space.exists:
            raise
        problems.append(f"{error} These figures are from the workspace's copy.")
    reports = [_dictionary(book, online=not (offline or problems)) for book in books]
    secrets = _credentials(space, client, reachable=not problems) if credentials and client else {}
    return Status(client.url if client else "", reports, problems, secrets)


def page_states(workspace: str | Path, name: str, *, offline: bool = False) -> list[states.PageRow]:
    """Every page's state, with who has it, who has read it, and a link to its task."""
    return states.page_rows(current_book(workspace, name, offline=offline))


def _dictionary(book: Book, *, online: bool) -> DictionaryStatus:
    """One dictionary's status. A fault becomes its problem, so that the others are still shown."""
    try:
        gone = catch_up(book) if online else []
        submissions.update_pages(book.store)
        report = dictionary_status(book)
    except HeadwordError as error:
        return DictionaryStatus(book.name, problems=[str(error)])
    missing = [str(ProjectGone(book.client, book.store, kind)) for kind in gone[:1]]
    return replace(report, problems=missing + report.problems)


def _credentials(space: Workspace, client: Client, *, reachable: bool) -> dict[str, str]:
    found = {"api_key": client.key, "backend_secret": space.secrets.backend}
    if client.local:
        found |= {"email": space.secrets.email, "password": space.secrets.password}
    if client.local and reachable:
        found["invitation"] = Team(space, client).invitation()
    return found
