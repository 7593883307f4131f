"""Second readings, and where a page's readers disagree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rapidfuzz.distance import Levenshtein

from converters.label_studio_export import with_spans_of
from dictionary.errors import HeadwordError
from dictionary.page import Page
from label_configs.kinds import PAGE_KINDS, Kind
from ml_backend.workflow import history, replacement_rules, sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafts import offer
from ml_backend.workflow.history import PageVersion
from ml_backend.workflow.submissions import transcript_alone
from studio.store import Store
from studio.store.annotations import Provenance, State
from studio.store.tasks import DraftKind, Purpose, Work

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Row:
    """A line, or in Stage 2 the fields that start at one place, in two versions. One may be empty."""

    kept: str
    other: str

    def marks(self) -> tuple[list[Stretch], list[Stretch]]:
        """The stretches of each side that the other side does not have."""
        blocks = [block for block in Levenshtein.opcodes(self.kept, self.other) if block.tag != "equal"]
        return (
            [(block.src_start, block.src_end) for block in blocks if block.tag != "insert"],
            [(block.dest_start, block.dest_end) for block in blocks if block.tag != "delete"],
        )


@dataclass(frozen=True)
class TwoReadings:
    """The version of a page that counts, beside another that differs from it."""

    kept: PageVersion
    other: PageVersion
    rows: list[Row]
    """The whole page, in order."""


@dataclass(frozen=True)
class Disagreement:
    page: str
    stage: str
    kept: str
    other: str
    kept_by: str
    other_by: str
    kept_version: int
    other_version: int
    """Their numbers in the page's history."""


def request(book: Book, pages: Sequence[str], kind: Kind) -> list[str]:
    """Gives each corrected page a new task that starts from its correction. Names those that got one."""
    store, sent = book.store, []
    sync.sync(book)
    with store.transaction():
        for page in filter(None, map(store.pages.corrected, pages)):
            task = store.tasks.newest(kind, page.id)
            if task is None or (kind is Kind.FIELDS and page.spans is None):
                continue
            if task.purpose is not Purpose.SECOND_READING or task.work in (Work.SUBMITTED, Work.SKIPPED):
                new = store.tasks.add(kind, page.id, Purpose.SECOND_READING, page.transcript)
                offer(
                    store, new, page if kind is Kind.FIELDS else transcript_alone(page), DraftKind.SUBMITTED
                )
            sent.append(page.id)
    if not sent:
        raise HeadwordError(f"Nobody has submitted the {kind} of any of these pages yet.")
    sync.publish(book, sent)
    return sent


def compare(store: Store, page_id: str) -> list[TwoReadings]:
    """Each open disagreement on a page. Choosing a version settles those with the submissions before it."""
    now, every = store.pages.corrected(page_id), history.versions(store, page_id)
    found = []
    for kept in (one for one in every if one.counts and now):
        same_stage = [one for one in every if one.stage is kept.stage]
        settled = max((one.number for one in same_stage if one.how is Provenance.RESTORED), default=0)
        for other in reversed(same_stage):
            is_rival = (
                other.state is State.LIVE and other.number >= settled and other.how is not Provenance.ACCEPTED
            )
            if now and is_rival and other is not kept and not _is_rechecked(other, kept):
                rows = (
                    _line_rows(store, now, other.page)
                    if kept.stage is Kind.TRANSCRIPT
                    else _span_rows(now, other.page)
                )
                found.append(TwoReadings(kept, other, list(rows)))
    return [pair for pair in found if any(row.kept != row.other for row in pair.rows)]


def _is_rechecked(earlier: PageVersion, kept: PageVersion) -> bool:
    """Whether the same person has since labelled the page again, on a changed transcript."""
    is_own = kept.stage is Kind.FIELDS and earlier.author == kept.author
    return is_own and earlier.page.transcript.body != kept.page.transcript.body


def beside(kept: PageVersion, other: PageVersion) -> TwoReadings:
    """Lines up any two versions of one stage, as they were saved."""
    if kept.stage is Kind.FIELDS:
        return TwoReadings(kept, other, list(_span_rows(kept.page, other.page)))
    return TwoReadings(kept, other, list(_aligned(kept.lines, other.lines)))


def disputed_pages(store: Store) -> list[str]:
    """The pages with an open disagreement, in order. Each is compared once after a change."""
    several = {page for kind in PAGE_KINDS for page in store.annotations.pages_with_several(kind)}
    for page in store.pages.all(ids=several).values():
        if page.disputed is None:
            with store.transaction():
                store.pages.set_disputed(page.id, bool(compare(store, page.id)))
    return [page.id for page in store.pages.all(ids=several).values() if page.disputed]


def disagreements(store: Store) -> list[Disagreement]:
    """Where a page's other submissions differ from the one that counts, in the whole book."""
    found: dict[tuple[str, Kind, Row], Disagreement] = {}
    for page in disputed_pages(store):
        for pair in compare(store, page):
            kind = pair.kept.stage
            versions = pair.kept.author, pair.other.author, pair.kept.number, pair.other.number
            for row in (row for row in pair.rows if row.kept != row.other):
                found.setdefault((page, kind, row), Disagreement(page, kind, row.kept, row.other, *versions))
    return list(found.values())


def _line_rows(store: Store, kept: Page, other: Page) -> Iterator[Row]:
    """A replacement edits only the submission that counts, so what it changed is no disagreement."""
    ours, theirs = (tuple(history.transcript_lines(page)) for page in (kept, other))
    replaced = replacement_rules.replaced_lines(theirs, replacement_rules.rules_in_force(store))
    theirs = tuple(
        new if new in ours and old not in ours else old for old, new in zip(theirs, replaced, strict=True)
    )
    return _aligned(ours, theirs)


def _aligned(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[Row]:
    for block in Levenshtein.opcodes(ours, theirs):
        sides = ours[block.src_start : block.src_end], theirs[block.dest_start : block.dest_end]
        yield from (Row(*pair) for pair in zip_longest(*sides, fillvalue=""))


def _span_rows(kept: Page, other: Page) -> Iterator[Row]:
    def by_start(page: Page) -> dict[int, str]:
        described: dict[int, str] = {}
        for span in page.spans or ():
            described[span.start] = f"{described.get(span.start, '')} {history.span_line(span, kept)}".strip()
        return described

    ours, theirs = by_start(kept), by_start(with_spans_of(other, kept))
    return (Row(ours.get(start, ""), theirs.get(start, "")) for start in sorted(ours.keys() | theirs.keys()))
