"""Every version of a page, and the way back to one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from converters.label_studio_export import MALFORMED, saved_at, submitted_pages
from dictionary.errors import HeadwordError
from dictionary.page import Page, Span
from label_configs.kinds import PAGE_KINDS, Kind
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.submissions import annotated_tasks
from studio.store import Store
from studio.store.annotations import Provenance, State, Version
from studio.store.tasks import Purpose, Task, Work


@dataclass(frozen=True)
class PageVersion:
    number: int
    """From 1, over both stages. It never changes."""
    stage: Kind
    saved: str
    """An ISO time."""
    author: str
    """Empty for imported work."""
    how: Provenance
    state: State
    """`live` if it still competes with the page's other submissions."""
    counts: bool
    page: Page
    """Its transcript and, in Stage 2, its spans."""

    @property
    def lines(self) -> list[str]:
        """The transcript's lines or, in Stage 2, a line for each span."""
        if self.stage is Kind.FIELDS:
            return [span_line(span, self.page) for span in self.page.spans or ()]
        return transcript_lines(self.page)


def transcript_lines(page: Page) -> list[str]:
    return ["(no dictionary text)"] * page.no_text + list(page.transcript.lines)


def span_line(span: Span, page: Page) -> str:
    """A span as people compare it: its marker, its text, and what a person gave for it."""
    text = " ".join(page.transcript.text[span.start : span.end].split())
    value = f" = {span.value}" if span.value else ""
    added = "".join(f" + \\{field.marker} {field.value}" for field in span.added)
    return f"\\{span.marker} {text}{value}{added}"


def versions(store: Store, page_id: str) -> list[PageVersion]:
    """A page's submissions and all their edits, oldest first. Skips and empty forms are left out."""
    return [shown for shown, _ in _numbered(store, page_id)]


def original_of(copy: PageVersion, every: Sequence[PageVersion]) -> PageVersion | None:
    """For a version that was brought back, the first one with the same content."""
    earlier = (one for one in every if one.number < copy.number and one.stage is copy.stage)
    return (
        next((one for one in earlier if one.lines == copy.lines), None)
        if copy.how is Provenance.RESTORED
        else None
    )


def restore_version(
    book: Book, page_id: str, number: int, author: str, seen: int | None = None
) -> PageVersion:
    """Makes a version count, by submitting a copy of it. Returns the copy.

    `seen` is the last version that the person was shown. If its stage has a later one, nothing changes.
    """
    store = book.store
    sync.sync(book)
    with store.transaction():
        numbered = {shown.number: version for shown, version in _numbered(store, page_id)}
        if not (version := numbered.get(number)):
            have = f"It has {', '.join(map(str, numbered))}." if numbered else "Nobody has submitted it yet."
            raise HeadwordError(f"{page_id} of {book.name} has no version {number}. {have}")
        if seen is not None and any(
            later > seen and one.kind is version.kind for later, one in numbered.items()
        ):
            raise HeadwordError(f"{page_id} has changed since you opened it. Look at its versions again.")
        rivals = [one for one in store.annotations.of_page(page_id, version.kind) if one.state is State.LIVE]
        copy = {key: version.body.get(key) for key in ("result", "last_action")}
        copy["ground_truth"] = any(one.body["ground_truth"] for one in rivals)  # only a later star beats one
        store.submit(_task_for(store, version), copy, Provenance.RESTORED, author)
    sync.publish(book, [page_id])
    return versions(store, page_id)[-1]


def _numbered(store: Store, page_id: str) -> list[tuple[PageVersion, Version]]:
    winners = set()
    for kind in PAGE_KINDS:
        with suppress(HeadwordError, *MALFORMED, StopIteration):
            winners.add(next(submitted_pages(annotated_tasks(store, page_id, kind)))[0].annotation["id"])
    found: list[tuple[PageVersion, Version]] = []
    for one in store.annotations.of_page(page_id):
        task = {"data": store.tasks.identity(store.task_of(one)), "annotations": [one.body]}
        with suppress(HeadwordError, *MALFORMED):
            for _, page in submitted_pages([task]):
                saved = _shown_time(one).isoformat(timespec="seconds")
                facts = one.kind, saved, one.author, one.provenance, one.state, one.id in winners
                found.append((PageVersion(len(found) + 1, *facts, page), one))
    return found


def _shown_time(version: Version) -> datetime:
    """Version 0.2.0 gave imported work no time of its own, so there it is Label Studio's."""
    return (
        version.saved
        if version.body.get("updated_at")
        else saved_at({"updated_at": version.stamp.partition(" ")[0]})
    )


def _task_for(store: Store, version: Version) -> Task:
    """The newest task with the version's text, where people will find it. A second reading stays open."""
    own = store.task_of(version)

    def fits(task: Task) -> bool:
        if task.purpose is Purpose.SECOND_READING and task.work is not Work.SUBMITTED:
            return False
        return task.kind is Kind.TRANSCRIPT or store.tasks.text(task).body == store.tasks.text(own).body

    return next(filter(fits, reversed(store.tasks.of(own.kind, own.page))), own)
