"""Replaces a mistake in every corrected transcript and typed value of a book, and takes that back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from rapidfuzz.distance import Indel

from converters.label_studio_export import submitted_pages
from dictionary.entry import Field
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.progress import Progress
from label_configs.codec import fields
from label_configs.codec import transcript as codec
from label_configs.kinds import PAGE_KINDS, Json, Kind
from ml_backend.learning import OwnRule
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.replacement_rules import made, replaced_lines, replaced_values, rule_for
from ml_backend.workflow.submissions import annotated_tasks
from ml_backend.workflow.transcripts import Transcripts
from studio.pull import pull_pages
from studio.store import Store
from studio.store.annotations import Version
from studio.store.replacements import Lines
from studio.store.tasks import Delivery, Work

__all__ = ["Change", "Replacement", "apply", "made", "preview", "rule_for", "undo"]

_BOXES = ("header", "columns", "footer")
_NOT_TEXT = frozenset({"st", "dt", "pc", "sf", "id", "guid"})
"""Markers of statuses, dates, file names and ids. A respelled `\\st restricted` would publish its entry."""
_STARTED = "someone has unsubmitted work on it"
_GONE = "its task or annotation is no longer in Label Studio"
_SKIPPED = "it was skipped, so its draft no longer changes"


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
    drafts: list[Change] = field(default_factory=list)
    """The lines of untouched drafts, which change too."""


class _Winner(NamedTuple):
    version: Version
    page: Page


def preview(store: Store, rule: OwnRule) -> Replacement:
    """What would change, and the pages that have the text and would be left."""
    result, corrected = Replacement(), store.pages.corrected_lines()
    typed = {page: _typed_values(store.pages.corrected(page)) for page in store.pages.with_typed_values()}
    labelling = {task.page for task in store.tasks.all(Kind.FIELDS, work=Work.STARTED)}
    changed: set[str] = set()
    for page_id, lines in corrected.items():
        values = typed.get(page_id, ())
        in_lines = _changes(page_id, lines, replaced_lines(lines, [rule]))
        in_values = _changes(page_id, values, replaced_values(values, rule))
        result.changes += in_lines + in_values
        changed |= {change.page for change in in_lines}
        if in_values and page_id in labelling:
            result.left[page_id] = _STARTED
    for task in store.tasks.newest_by_page(Kind.TRANSCRIPT).values():
        draft = None if task.page in corrected else store.tasks.drafted_page(task)
        lines = draft.transcript.lines if draft else ()
        in_draft = _changes(task.page, lines, replaced_lines(lines, [rule]))
        if task.work is Work.STARTED and (in_draft or task.page in changed):
            result.left[task.page] = _STARTED
        elif task.open:
            result.drafts += in_draft
        elif in_draft:
            result.left[task.page] = _SKIPPED
    return result


def apply(book: Book, rule: OwnRule, progress: Progress) -> Replacement:
    """Edits the corrected pages, storing each one's way back first. Drafts follow `rules_in_force`."""
    sync.sync(book)
    expected = preview(book.store, rule)
    number = book.store.replacements.add(rule.model_dump_json())
    result = Replacement(id=number, drafts=expected.drafts)
    pages = dict.fromkeys(change.page for change in expected.changes)
    result.left |= {page: reason for page, reason in expected.left.items() if page not in pages}

    def edit(lines: Lines, values: Lines) -> Lines:
        return replaced_lines(lines, [rule]) + replaced_values(values, rule)

    for done, page_id in enumerate(pages, 1):
        _rewrite(book, page_id, edit, result, number)
        progress("Replacing", done, len(pages))
    _follow(book, progress)
    return result


def undo(book: Book, number: int, progress: Progress) -> Replacement:
    """Takes a replacement back, but for lines edited since. Repeat it for pages that it could not reach."""
    sync.sync(book)
    replacements, result = book.store.replacements, Replacement()
    if not replacements.mark_undone(number):
        known = ", ".join(
            f"{key} ({rule.read} to {rule.printed})" for key, rule, undone in made(book.store) if not undone
        )
        raise HeadwordError(f"{book.name} has no replacement {number} to undo. It has: {known or 'none'}.")
    versions = replacements.pages(number)

    def edit(page_id: str, printed: Lines, values: Lines) -> Lines:
        (old, new), lines = versions[page_id], printed + values
        restored, changed = list(lines), {index for index, line in enumerate(new) if line != old[index]}
        for block in Indel.opcodes(new, lines).as_matching_blocks():
            for step in range(block.size):
                restored[block.b + step] = old[block.a + step]
                changed.discard(block.a + step)
        if edited := sum(old[index] not in lines for index in changed):
            result.left[page_id] = f"{edited} of its lines have been edited since"
        return tuple(restored)

    for done, page_id in enumerate(versions, 1):
        if _rewrite(book, page_id, partial(edit, page_id), result):
            replacements.page_undone(number, page_id)
        progress("Taking back", done, len(versions))
    _follow(book, progress)
    return result


def _follow(book: Book, progress: Progress) -> None:
    """Brings the drafts and Label Studio in line. A running backend redrafts, the nearest pages first."""
    sync.catch_up(book)
    if not book.workspace.is_running:
        Transcripts(book).redraft()
    sync.sync(book, progress=progress)


def _changes(page_id: str, old: Lines, new: Lines) -> list[Change]:
    return [Change(page_id, before, after) for before, after in zip(old, new, strict=True) if before != after]


def _rewrite(
    book: Book,
    page_id: str,
    edit: Callable[[Lines, Lines], Lines],
    result: Replacement,
    number: int | None = None,
) -> bool:
    """Edits the winning annotations in Label Studio, where annotators see them. False if that cannot be now.

    `edit` gets the transcript's lines and the values that were typed on its fields, and returns both as one
    list. With a replacement's `number`, the way back is stored first.
    """
    store = book.store
    with book.lock("sync"):
        text, labels = (_winner(book, page_id, kind) for kind in PAGE_KINDS)
        if text is None:
            result.left[page_id] = _GONE
            return False
        lines, values = text.page.transcript.lines, _typed_values(labels.page) if labels else ()
        edited = edit(lines, values)
        new_lines, new_values = edited[: len(lines)], edited[len(lines) :]
        due = [(text, _with_new_lines(text, new_lines))] if new_lines != lines else []
        due += [(labels, _with_new_values(labels, new_values))] if labels and new_values != values else []
        if reason := next(filter(None, (_obstacle(book, winner) for winner, _ in due)), None):
            result.left[page_id] = reason
            return False
        if number is not None:
            store.replacements.keep_page(number, page_id, lines + values, edited)
        for winner, items in due:
            version = winner.version
            sent = book.client.send("PATCH", f"/api/annotations/{version.remote}/", {"result": items})
            with store.transaction():
                store.annotations.add_replaced(store.task_of(version), version, sent)
                store.pages.mark_changed(page_id)
        result.changes += _changes(page_id, lines + values, edited)
        return True


def _winner(book: Book, page_id: str, kind: Kind) -> _Winner | None:
    """The submission that counts in a stage, as Label Studio has it now."""
    pull_pages(book.client, book.store, kind, [page_id])
    versions = {one.id: one for one in book.store.annotations.of_page(page_id, kind)}
    submitted = submitted_pages(annotated_tasks(book.store, page_id, kind))
    return next((_Winner(versions[one.annotation["id"]], page) for one, page in submitted), None)


def _obstacle(book: Book, winner: _Winner) -> str | None:
    """Why a submission cannot be edited now."""
    store, version = book.store, winner.version
    if not store.task_of(version).remote or version.delivery is not Delivery.SENT:
        return _GONE
    remotes = [task.remote for task in store.tasks.of(version.kind, version.page) if task.remote]
    summaries = book.client.tasks(store.projects[version.kind].id, "id,draft_exists", remotes)
    return _STARTED if any(summary["draft_exists"] for summary in summaries) else None


def _typed_values(page: Page | None) -> Lines:
    """The text that people typed on the page's spans, in place of the print or as added fields."""
    spans = page.spans or () if page else ()
    typed = (one for span in spans for one in (Field(span.marker, span.value or ""), *span.added))
    return tuple(one.value for one in typed if _is_text(one.marker, one.value))


def _is_text(marker: str, value: str | None) -> bool:
    return bool(value) and marker not in _NOT_TEXT


def _with_new_lines(winner: _Winner, lines: Lines) -> list[Json]:
    page = replace(winner.page, transcript=winner.page.transcript.refilled(lines))
    items = [item for item in codec.encode(page) if item["from_name"] in _BOXES]
    return items + [item for item in winner.version.body["result"] if item["from_name"] not in _BOXES]


def _with_new_values(winner: _Winner, values: Lines) -> list[Json]:
    """The submission's result, with `values` in the place of its `_typed_values`."""
    rest = iter(values)
    spans = tuple(
        replace(
            span,
            value=next(rest) if _is_text(span.marker, span.value) else span.value,
            added=tuple(
                one._replace(value=next(rest)) if _is_text(one.marker, one.value) else one
                for one in span.added
            ),
        )
        for span in winner.page.spans or ()
    )
    encoded = fields.encode(replace(winner.page, spans=spans))
    texts = {item["id"]: item["value"]["text"] for item in encoded if item["from_name"] == "value"}
    return [
        item | {"value": item["value"] | {"text": texts[item["id"]]}}
        if item["from_name"] == "value" and item["id"] in texts
        else item
        for item in winner.version.body["result"]
    ]
