"""Second readings, and where readers disagree."""

from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from converters.label_studio_export import submitted_pages, with_spans_of
from dictionary.errors import HeadwordError
from dictionary.page import Page
from headword.jobs.corrections import current_book
from headword.jobs.page_choice import select_pages
from label_configs.kinds import Kind
from ml_backend.workflow import sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafts import offer
from ml_backend.workflow.planning import annotated_tasks, transcript_alone
from studio.store.tasks import KEEP, Purpose, Work
from studio.workspace import Workspace


@dataclass(frozen=True)
class Disagreement:
    page: str
    stage: str
    kept: str
    other: str


def request_second_reading(
    workspace: str | Path, name: str, pages: str, *, fields: bool = False
) -> list[str]:
    """Give each corrected page among `pages` a new task that starts from its correction. Names those sent."""
    book, kind = Book(Workspace(workspace), name), Kind.FIELDS if fields else Kind.TRANSCRIPT
    chosen, store, sent = select_pages(book, pages), book.store, []
    sync.sync(book)
    with store.database.transaction():
        for task in store.tasks.newest_by_page(kind).values():
            page = store.pages.corrected(task.page) if task.page in chosen else None
            if page is None or (fields and page.spans is None):
                continue
            if task.purpose != Purpose.SECOND_READING or task.work in (Work.SUBMITTED, Work.SKIPPED):
                new = store.tasks.add(
                    kind, page.id, Purpose.SECOND_READING, page.transcript if fields else None
                )
                offer(store, new, page if fields else transcript_alone(page), KEEP)
            sent.append(page.id)
    if not sent:
        raise HeadwordError(f"Nobody has submitted the {kind} of any of these pages yet.")
    sync.sync(book, only={})
    return sent


def disagreements(workspace: str | Path, name: str) -> list[Disagreement]:
    """Where a page's other submissions differ from the one that counts."""
    return find_disagreements(current_book(workspace, name))


def find_disagreements(book: Book) -> list[Disagreement]:
    found = []
    for kind in (Kind.TRANSCRIPT, Kind.FIELDS):
        for page_id in book.store.annotations.pages_with_several(kind):
            if (now := book.store.pages.corrected(page_id)) is None:
                continue
            pages = [page for _, page in submitted_pages(annotated_tasks(book.store, page_id, kind))]
            compare = _differing_lines if kind is Kind.TRANSCRIPT else _differing_spans
            pairs = dict.fromkeys(pair for other in pages[1:] for pair in compare(now, other))
            found += [Disagreement(page_id, kind, *pair) for pair in pairs]
    return found


def _differing_lines(kept: Page, other: Page) -> list[tuple[str, str]]:
    ours, theirs = (
        ("(no dictionary text)",) * page.no_text + page.transcript.lines for page in (kept, other)
    )
    blocks = (block for block in Levenshtein.opcodes(ours, theirs) if block.tag != "equal")
    return [
        pair
        for block in blocks
        for pair in zip_longest(
            ours[block.src_start : block.src_end], theirs[block.dest_start : block.dest_end], fillvalue=""
        )
    ]


def _differing_spans(kept: Page, other: Page) -> list[tuple[str, str]]:
    def by_start(page: Page) -> dict[int, str]:
        described: dict[int, str] = {}
        for span in page.spans or ():
            text = " ".join(kept.transcript.text[span.start : span.end].split())
            value = f" = {span.value}" if span.value else ""
            described[span.start] = f"{described.get(span.start, '')} \\{span.marker} {text}{value}".strip()
        return described

    ours, theirs = by_start(kept), by_start(with_spans_of(other, kept))
    pairs = ((ours.get(start, ""), theirs.get(start, "")) for start in sorted(ours.keys() | theirs.keys()))
    return [(one, two) for one, two in pairs if one != two]
