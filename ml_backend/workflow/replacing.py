"""Replaces a mistake in every corrected transcript of a book, and takes that back."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from converters.label_studio_export import submitted_pages
from dictionary import markup
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.transcript import Transcript
from label_configs.codec import transcript as codec
from label_configs.kinds import Json, Kind
from ml_backend.learning import OwnRule
from ml_backend.learning.fixes import own
from ml_backend.learning.sheet import Sheet
from ml_backend.workflow.book import Book
from ml_backend.workflow.planning import annotated_tasks
from studio.pull import pull
from studio.store import Store

_BOXES = ("header", "columns", "footer")


@dataclass(frozen=True)
class Change:
    page: str
    before: str
    after: str


@dataclass
class Replacement:
    changes: list[Change] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)
    """Pages that were not changed, and why."""
    id: int | None = None
    """Set once it has been applied."""


def rule_for(old: str, new: str, whole_word: bool) -> OwnRule:
    if not old or old == new or len(f"{old}{new}.".splitlines()) > 1 or markup.TAG.search(old + "\n" + new):
        raise HeadwordError("Give two different texts, each within one line and without <b> or <i>.")
    return OwnRule(read=old, printed=new, whole_word=whole_word)


def preview(store: Store, rule: OwnRule) -> Replacement:
    result = Replacement()
    for page_id in store.pages.revisions("transcript_revision"):
        page = store.pages.corrected(page_id)
        lines = page.transcript.lines if page else ()
        result.changes += [
            Change(page_id, line, new) for line in lines if (new := _replaced(line, rule)) != line
        ]
    return result


def apply(book: Book, rule: OwnRule) -> Replacement:
    """The way back is stored before anything changes. Untouched drafts follow, by `standing_rules`."""
    planned = preview(book.store, rule)
    body = {"rule": rule.model_dump(), "changes": [vars(change) for change in planned.changes]}
    sql = "INSERT INTO replacements (dictionary, body) VALUES (?, ?) RETURNING id"
    number = book.store.database.query(sql, book.name, json.dumps(body))[0][0]
    return replace(_rewrite(book, planned.changes), id=number)


def undo(book: Book, number: int) -> Replacement:
    """Lines that someone has edited since are left as they are."""
    database = book.store.database
    rows = database.query(
        "SELECT body FROM replacements WHERE dictionary = ? AND id = ? AND NOT undone", book.name, number
    )
    if not rows:
        known = ", ".join(f"{key} ({rule.read} to {rule.printed})" for key, rule in _standing(book.store))
        raise HeadwordError(f"{book.name} has no replacement {number} to undo. It has: {known or 'none'}.")
    changes = [Change(one["page"], one["after"], one["before"]) for one in json.loads(rows[0][0])["changes"]]
    result = _rewrite(book, changes)
    database.query("UPDATE replacements SET undone = 1 WHERE id = ?", number)
    return result


def standing_rules(store: Store) -> tuple[OwnRule, ...]:
    return tuple(dict.fromkeys(rule for _, rule in _standing(store)))


def _standing(store: Store) -> Iterator[tuple[int, OwnRule]]:
    sql = (
        "SELECT id, json_extract(body, '$.rule') FROM replacements "
        "WHERE dictionary = ? AND NOT undone ORDER BY id"
    )
    return ((row[0], OwnRule.model_validate_json(row[1])) for row in store.database.query(sql, store.name))


def _replaced(line: str, rule: OwnRule) -> str:
    """As in drafts: tags neither hide a match nor move, and a letter with a further mark is another."""
    if rule.read not in markup.plain(line):
        return line
    return "".join(own.apply([rule], Sheet.of(Transcript.of([line]))).transcript().lines)


def _rewrite(book: Book, changes: list[Change]) -> Replacement:
    by_page: dict[str, list[Change]] = {}
    for change in changes:
        by_page.setdefault(change.page, []).append(change)
    result = Replacement()
    for page_id, wanted in by_page.items():
        with book.workspace.lock(book.name, "sync"):
            _rewrite_page(book, page_id, wanted, result)
    return result


def _rewrite_page(book: Book, page_id: str, wanted: list[Change], result: Replacement) -> None:
    """Edits the winning annotation in Label Studio, where annotators see it. The store keeps its versions."""
    store, client = book.store, book.client
    remotes = [task.remote for task in store.tasks.of(Kind.TRANSCRIPT, page_id) if task.remote]
    pull(client, store, Kind.TRANSCRIPT, remotes)
    winner, page = next(submitted_pages(annotated_tasks(store, page_id, Kind.TRANSCRIPT)), (None, None))
    if not (winner and page and winner.task["id"]):
        result.left[page_id] = "its task or annotation is no longer in Label Studio"
        return
    if any(
        one["draft_exists"]
        for one in client.tasks(store.projects[Kind.TRANSCRIPT].id, "id,draft_exists", remotes)
    ):
        result.left[page_id] = "someone has unsubmitted work on it"
        return
    new, made = _with_changes(page, wanted)
    if len(made) < len(wanted):
        result.left[page_id] = f"{len(wanted) - len(made)} of its lines have been edited since"
    if made:
        others: list[Json] = [item for item in winner.annotation["result"] if item["from_name"] not in _BOXES]
        boxes = [item for item in codec.encode(new) if item["from_name"] in _BOXES]
        client.send("PATCH", f"/api/annotations/{winner.annotation['remote']}/", {"result": boxes + others})
        result.changes += made


def _with_changes(page: Page, wanted: list[Change]) -> tuple[Page, list[Change]]:
    waiting, made = list(wanted), []

    def changed(lines: tuple[str, ...]) -> tuple[str, ...]:
        new = []
        for line in lines:
            if change := next((one for one in waiting if one.before == line), None):
                waiting.remove(change)
                made.append(change)
            new.append(change.after if change else line)
        return tuple(new)

    old = page.transcript
    parts = changed(old.header), tuple(map(changed, old.columns)), changed(old.footer)
    return replace(page, transcript=Transcript(*parts)), made
