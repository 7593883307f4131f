"""Replaces a mistake in every corrected transcript of a book, and takes that back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

from rapidfuzz.distance import Indel

from converters.label_studio_export import submitted_pages
from dictionary.errors import HeadwordError
from dictionary.progress import Progress
from dictionary.transcript import Transcript
from label_configs.codec import transcript as codec
from label_configs.kinds import Kind
from ml_backend.learning import OwnRule
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.replacement_rules import made, replaced_lines, rule_for
from ml_backend.workflow.submissions import annotated_tasks
from ml_backend.workflow.transcripts import Transcripts
from studio.pull import pull_pages
from studio.store import Store
from studio.store.replacements import Lines
from studio.store.tasks import Delivery, Work

__all__ = ["Change", "Replacement", "apply", "made", "preview", "rule_for", "undo"]

_BOXES = ("header", "columns", "footer")
_STARTED = "someone has unsubmitted work on it"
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


def preview(store: Store, rule: OwnRule) -> Replacement:
    """What would change, and the pages that have the text and would be left."""
    result, corrected = Replacement(), store.pages.corrected_lines()
    for page_id, lines in corrected.items():
        result.changes += _changes(page_id, lines, replaced_lines(lines, [rule]))
    changed = {change.page for change in result.changes}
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
    replacements, expected = book.store.replacements, preview(book.store, rule)
    number = replacements.add(rule.model_dump_json())
    result = Replacement(id=number, drafts=expected.drafts)

    def edit(page_id: str, lines: Lines) -> Lines:
        replacements.keep_page(number, page_id, lines, new := replaced_lines(lines, [rule]))
        return new

    pages = dict.fromkeys(change.page for change in expected.changes)
    result.left |= {page: reason for page, reason in expected.left.items() if page not in pages}
    for done, page_id in enumerate(pages, 1):
        _rewrite(book, page_id, edit, result)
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


def _rewrite(book: Book, page_id: str, edit: Callable[[str, Lines], Lines], result: Replacement) -> bool:
    """Edits the winning annotation in Label Studio, where annotators see it. False if that cannot be now."""
    store, client = book.store, book.client
    with book.lock("sync"):
        pull_pages(client, store, Kind.TRANSCRIPT, [page_id])
        winner, page = next(submitted_pages(annotated_tasks(store, page_id, Kind.TRANSCRIPT)), (None, None))
        versions = store.annotations.of_page(page_id, Kind.TRANSCRIPT)
        version = next((one for one in versions if winner and one.id == winner.annotation["id"]), None)
        if not (winner and page and winner.task["id"] and version and version.delivery is Delivery.SENT):
            result.left[page_id] = "its task or annotation is no longer in Label Studio"
            return False
        remotes = [task.remote for task in store.tasks.of(Kind.TRANSCRIPT, page_id) if task.remote]
        summaries = client.tasks(store.projects[Kind.TRANSCRIPT].id, "id,draft_exists", remotes)
        if any(summary["draft_exists"] for summary in summaries):
            result.left[page_id] = _STARTED
            return False
        lines = edit(page_id, page.transcript.lines)
        if changes := _changes(page_id, page.transcript.lines, lines):
            encoded = codec.encode(replace(page, transcript=_with_lines(page.transcript, lines)))
            items = [item for item in encoded if item["from_name"] in _BOXES]
            items += [item for item in winner.annotation["result"] if item["from_name"] not in _BOXES]
            edited = client.send("PATCH", f"/api/annotations/{version.remote}/", {"result": items})
            with store.transaction():
                store.annotations.add_replaced(store.task_of(version), version, edited)
                store.pages.mark_changed(page_id)
            result.changes += changes
        return True


def _with_lines(old: Transcript, lines: Lines) -> Transcript:
    rest = iter(lines)
    header, *columns, footer = (
        tuple(islice(rest, len(part))) for part in (old.header, *old.columns, old.footer)
    )
    return Transcript(header, tuple(columns), footer)
