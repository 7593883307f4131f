"""Replaces a mistake in every corrected transcript of a book, and takes that back."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from rapidfuzz.distance import Indel

from converters.label_studio_export import submitted_pages
from dictionary import markup
from dictionary.errors import HeadwordError
from dictionary.page_ids import natural_key
from dictionary.progress import Progress
from dictionary.transcript import Transcript
from label_configs.codec import transcript as codec
from label_configs.kinds import Kind
from ml_backend.learning import OwnRule
from ml_backend.learning.fixes import own
from ml_backend.learning.sheet import Sheet
from ml_backend.workflow.book import Book
from ml_backend.workflow.planning import annotated_tasks
from studio.pull import pull
from studio.store import Store

Lines = tuple[str, ...]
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
    for page_id in sorted(store.pages.corrected_ids(Kind.TRANSCRIPT), key=natural_key):
        lines = page.transcript.lines if (page := store.pages.corrected(page_id)) else ()
        result.changes += _changes(page_id, lines, _replaced(lines, rule))
    return result


def apply(book: Book, rule: OwnRule, progress: Progress) -> Replacement:
    """Each page's way back is stored before it changes. Untouched drafts follow, by `standing_rules`."""
    database = book.store.database
    sql = "INSERT INTO replacements (dictionary, rule) VALUES (?, ?) RETURNING id"
    result = Replacement(id=database.query(sql, book.name, rule.model_dump_json())[0][0])

    def edit(page_id: str, lines: Lines) -> Lines:
        new = _replaced(lines, rule)
        sql = "INSERT INTO replaced_pages VALUES (?, ?, ?, ?)"
        database.query(sql, result.id, page_id, json.dumps(lines), json.dumps(new))
        return new

    pages = dict.fromkeys(change.page for change in preview(book.store, rule).changes)
    for done, page_id in enumerate(pages, 1):
        _rewrite(book, page_id, edit, result)
        progress("Replacing", done, len(pages))
    return result


def undo(book: Book, number: int, progress: Progress) -> Replacement:
    """Lines that someone has edited since stay. It can be repeated for pages that could not be reached."""
    database, result = book.store.database, Replacement()
    sql = "UPDATE replacements SET undone = 1 WHERE dictionary = ? AND id = ? RETURNING id"
    if not database.query(sql, book.name, number):
        known = ", ".join(f"{key} ({rule.read} to {rule.printed})" for key, rule in _standing(book.store))
        raise HeadwordError(f"{book.name} has no replacement {number} to undo. It has: {known or 'none'}.")
    sql = "SELECT page, old_lines, new_lines FROM replaced_pages WHERE replacement = ?"
    versions = {row[0]: (json.loads(row[1]), json.loads(row[2])) for row in database.query(sql, number)}

    def edit(page_id: str, lines: Lines) -> Lines:
        old, new = versions[page_id]
        restored, changed = list(lines), {index for index, line in enumerate(new) if line != old[index]}
        for block in Indel.opcodes(new, lines).as_matching_blocks():
            for step in range(block.size):
                restored[block.b + step] = old[block.a + step]
                changed.discard(block.a + step)
        if edited := sum(old[index] not in lines for index in changed):
            result.left[page_id] = f"{edited} of its lines have been edited since"
        return tuple(restored)

    for done, page_id in enumerate(versions, 1):
        if _rewrite(book, page_id, edit, result):
            database.query("DELETE FROM replaced_pages WHERE replacement = ? AND page = ?", number, page_id)
        progress("Taking back", done, len(versions))
    return result


def standing_rules(store: Store) -> tuple[OwnRule, ...]:
    return tuple(dict.fromkeys(rule for _, rule in _standing(store)))


def _standing(store: Store) -> Iterator[tuple[int, OwnRule]]:
    sql = "SELECT id, rule FROM replacements WHERE dictionary = ? AND NOT undone ORDER BY id"
    return ((row[0], OwnRule.model_validate_json(row[1])) for row in store.database.query(sql, store.name))


def _replaced(lines: Lines, rule: OwnRule) -> Lines:
    """As in drafts: tags neither hide a match nor move, and a letter with a further mark is another letter.

    A line that would be left empty stays, so that lines keep their places for the way back.
    """

    def replaced(line: str) -> str:
        return "".join(own.apply([rule], Sheet.of(Transcript.of([line]))).transcript().lines) or line

    return tuple(replaced(line) if rule.read in markup.plain(line) else line for line in lines)


def _changes(page_id: str, old: Lines, new: Lines) -> list[Change]:
    return [Change(page_id, before, after) for before, after in zip(old, new, strict=True) if before != after]


def _rewrite(book: Book, page_id: str, edit: Callable[[str, Lines], Lines], result: Replacement) -> bool:
    """Edit the winning annotation in Label Studio, where annotators see it. False if that cannot be now."""
    store, client = book.store, book.client
    with book.workspace.lock(book.name, "sync"):
        remotes = [task.remote for task in store.tasks.of(Kind.TRANSCRIPT, page_id) if task.remote]
        pull(client, store, Kind.TRANSCRIPT, remotes)
        winner, page = next(submitted_pages(annotated_tasks(store, page_id, Kind.TRANSCRIPT)), (None, None))
        if not (winner and page and winner.task["id"]):
            result.left[page_id] = "its task or annotation is no longer in Label Studio"
            return False
        summaries = client.tasks(store.projects[Kind.TRANSCRIPT].id, "id,draft_exists", remotes)
        if any(summary["draft_exists"] for summary in summaries):
            result.left[page_id] = "someone has unsubmitted work on it"
            return False
        lines = edit(page_id, page.transcript.lines)
        if changes := _changes(page_id, page.transcript.lines, lines):
            encoded = codec.encode(replace(page, transcript=_with_lines(page.transcript, lines)))
            items = [item for item in encoded if item["from_name"] in _BOXES]
            items += [item for item in winner.annotation["result"] if item["from_name"] not in _BOXES]
            client.send("PATCH", f"/api/annotations/{winner.annotation['remote']}/", {"result": items})
            result.changes += changes
        return True


def _with_lines(old: Transcript, lines: Lines) -> Transcript:
    rest = iter(lines)
    header, *columns, footer = (
        tuple(islice(rest, len(part))) for part in (old.header, *old.columns, old.footer)
    )
    return Transcript(header, tuple(columns), footer)
