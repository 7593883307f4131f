"""The list of dictionaries, a dictionary's progress, and what an admin does with many pages at once."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from flask import abort, g, request

from dictionary.errors import HeadwordError
from label_configs.kinds import Kind
from ml_backend.web.home import uploads
from ml_backend.web.home.rendering import Batch, _, link, on_this_server, redirect, render
from ml_backend.web.home.routing import BOOK, book, site, start, view
from ml_backend.web.visitor import link_prefix
from ml_backend.workflow import accepting, repairs, retrying, rules, second_readings
from ml_backend.workflow.states import FINISHED, READY, PageRow, PageState, next_task, page_rows
from ml_backend.workflow.status import dictionary_status
from studio.store.tasks import RULES_PAGE

_PAGES_SHOWN = 100
_BEING_DRAFTED = (PageState.UNDRAFTED, PageState.FIELDS_UNDRAFTED)


@dataclass
class Card:
    name: str
    counts: Counter[PageState] = field(default_factory=Counter)
    questions: int = 0
    problem: str = ""

    @property
    def finished(self) -> int:
        return sum(self.counts[state] for state in FINISHED)


@view("/", everyone=True)
def dictionaries() -> Any:
    cards = [Card(name) for name in site().workspace.names()]
    for card in cards:
        try:
            one = site().runner.worker(card.name).book
            one.settings  # noqa: B018 - it raises if the file is missing or broken
            card.counts.update(row.state for row in page_rows(one))
            card.questions = one.store.questions.count_open()
        except HeadwordError as error:
            card.problem = str(error)
    return render("dictionaries.html", cards=cards, uploads=uploads.waiting(site().workspace))


@view(BOOK + "/", everyone=True)
def progress() -> Any:
    store, rows = book().store, page_rows(book())
    card = Card(book().name, Counter(row.state for row in rows))
    return render(
        "progress.html",
        rows=rows,
        card=card,
        status=dictionary_status(book(), rows),
        disputed=second_readings.disputed_pages(store),
        halts=store.halts,
        losses=repairs.losses(store),
        rules=rules.current(store),
        rules_link=_rules_link(),
        is_drafting=not store.halts and any(card.counts[state] for state in _BEING_DRAFTED),
    )


@view(BOOK + "/next", everyone=True)
def go_on() -> Any:
    """Opens the queue of her stage, which hands out page after page, or a page that the queue would not.

    `empty` names a stage whose queue she has just found empty: others have its pages open.
    """
    empty = request.args.get("empty")
    rows = page_rows(book()) if empty else []
    held = {row.page for row in rows if row.stage == empty and row.state in READY}
    row = next_task(book(), g.visitor.id, g.visitor.name, held)
    if row is None:
        return render("nothing_to_do.html", rules=rules.current(book().store), rules_link=_rules_link())
    is_in_queue = not row.started_by and row.state in READY
    return redirect(_queue(row.stage) if is_in_queue else on_this_server(row.url))


@view(BOOK + "/pages", everyone=True)
def pages() -> Any:
    rows, state = page_rows(book()), request.args.get("state", "")
    chosen: list[PageRow] = [row for row in rows if state in ("", row.state)]
    return render(
        "pages.html",
        batch=Batch.of(chosen, _PAGES_SHOWN),
        state=state,
        counts=Counter(row.state for row in rows),
    )


@view(BOOK + "/accept")
def choose_accepted() -> Any:
    """The sound pages or, once some are typed, which of those would be accepted."""
    is_typed, every = "pages" in request.args, page_rows(book())
    chosen = set(chosen_pages() if is_typed else accepting.sound_pages(book().store))
    rows = [row for row in every if row.page in chosen]
    unread = [row.page for row in rows if row.state is PageState.DRAFTED and not row.started_by]
    return render(
        "accept.html",
        unread=unread,
        accepted=[row.page for row in (rows if is_typed else every) if row.accepted],
        left=[row for row in rows if row.page not in unread and not row.accepted],
    )


@view(BOOK + "/accept", "POST")
def accept() -> Any:
    one, author = book(), g.visitor.name
    chosen = chosen_pages()
    return start(
        _("Accept unread"),
        link("progress"),
        lambda job: accepting.accept(one, chosen, author, job.progress),
        "accepted",
    )


@view(BOOK + "/accept/undo", "POST")
def undo_accepting() -> Any:
    one, chosen = book(), chosen_pages()
    return start(
        _("Undo"), link("progress"), lambda job: accepting.undo(one, chosen, job.progress), "unaccepted"
    )


@view(BOOK + "/retry", "POST")
def retry() -> Any:
    one, model = book(), request.form.get("model", "").strip() or None
    chosen, untouched = request.form.get("pages", "").strip() or None, "untouched" in request.form
    return start(
        _("Draft again"),
        link("progress"),
        lambda job: retrying.retry(
            one, job.progress, job.before_paying, pages=chosen, model=model, untouched=untouched
        ),
        "drafted",
    )


@view(BOOK + "/readings", "POST")
def request_readings() -> Any:
    one, chosen = book(), chosen_pages()
    kind = Kind.FIELDS if request.form.get("stage") == Kind.FIELDS else Kind.TRANSCRIPT
    return start(
        _("Second reading"), link("readings"), lambda _: second_readings.request(one, chosen, kind), "sent"
    )


def chosen_pages() -> list[str]:
    """The ids of the pages that the form's `pages` names. An empty box never means all of them."""
    if not (text := request.values.get("pages", "").strip()):
        abort(400, _("Name the pages, such as 12-14, 20."))
    return book().select(text)


def _rules_link() -> str:
    """The link to the rules' task; empty until it is there.

    Unlike a queue, the task stays open to say that the rules are in force.
    """
    task = book().store.tasks.newest(Kind.RULES, RULES_PAGE)
    return link("open_page", stage=Kind.RULES) if task and task.remote else ""


def _queue(kind: Kind) -> str:
    project = book().store.projects.get(kind)
    return f"{link_prefix()}/projects/{project.id}/data?labeling=1" if project else ""
