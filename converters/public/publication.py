"""Taking restricted entries out of a book: their fields, their lines and their print."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from converters.book import Book
from converters.entry_ids import with_ids
from converters.public.moved_fields import moved_into_restricted
from converters.public.passages import Passage, passages
from converters.public.regions import Box, Columns
from dictionary import page_ids
from dictionary.entry import Entry
from dictionary.page import Page
from dictionary.transcript import Transcript

_LOCAL_MEDIA = re.compile(
    r"(?=file:|[a-z]:[\\/]|[\\/~]).*[\\/]"
    r"(?P<name>[^\\/]+\.(?:jpe?g|png|gif|bmp|tiff?|pcx|svg|pdf|wav|mp[34]|m4a|ogg|flac|wma|avi|mov))",
    re.IGNORECASE,
)
"""The whole path of a picture or a recording, as Toolbox keeps it in `\\pc` or `\\sf`."""


@dataclass(frozen=True)
class Publication(Book):
    """A book with only what may be published. Its pages have no spans, and only scans that exist."""

    covers: Mapping[str, Sequence[Box]] = field(default_factory=dict)
    """By page, what to paint over on its scan."""
    prints: Mapping[str, Sequence[tuple[str, Box]]] = field(default_factory=dict)
    """By entry id, the pages and places where it is printed."""
    withheld_entries: int = 0
    withheld_scans: Sequence[str] = ()
    """Pages with no scan here, because it may show a restricted entry at a place that is not known."""

    @property
    def withholds(self) -> bool:
        return bool(self.withheld_entries or self.covers)

    @property
    def has_scans(self) -> bool:
        return any(page.image for page in self.pages)

    @property
    def pages_lacking_boxes(self) -> list[str]:
        """The ids of the pages with a line that has no known place on a scan."""
        placed = {page.id for page in self.pages if page.image and page.geometry and all(page.geometry.lines)}
        return [page.id for page in self.pages if page.transcript.lines and page.id not in placed]

    @cached_property
    def page_numbers(self) -> dict[str, int]:
        """Each page's place in the book, counted from 1."""
        return {page.id: number for number, page in enumerate(self.pages, 1)}


def publish(book: Book) -> Publication:
    """The book without its restricted entries, and with the places on its scans to paint over."""
    pages = [_with_usable_scan(page) for page in with_ids(book.pages)]
    known = pages
    if book.left_out:
        known = sorted([*pages, *book.left_out], key=lambda page: page_ids.natural_key(page.id))
    found = passages(known, book.settings.order)
    entries = [entry for page in pages for entry in page.entries or ()]
    restricted = {entry.id for entry in entries if entry.restricted}
    restricted |= {one.entry for on_page in found.values() for one in on_page if one.marked}
    covered = restricted | set(moved_into_restricted(known, found))
    unplaced = set(_pages_with_unplaced_text(known, found, covered))
    public: list[Page] = []
    covers: dict[str, Sequence[Box]] = {}
    prints: dict[str, list[tuple[str, Box]]] = defaultdict(list)
    for page in pages:
        on_page = found.get(page.id, [])
        hidden = {line for one in on_page if one.entry in covered for line in one.reach}
        if page.id in unplaced:
            hidden = set(range(len(page.transcript.lines)))
        columns = Columns(page.transcript, page.geometry) if page.geometry and page.image else None
        if hidden or page.id in unplaced:
            in_doubt = columns.in_doubt(hidden) if columns else set()
            boxes = columns.covers(hidden | in_doubt) if columns and page.id not in unplaced else None
            covers[page.id] = boxes or ()
            page = _without_lines(page if boxes else replace(page, image=""), hidden, in_doubt)
        if columns and page.image:
            for one in on_page:
                prints[one.entry] += [(page.id, box) for box in columns.crops(one.lines)]
        kept = page.entries and tuple(_public(entry) for entry in page.entries if entry.id not in restricted)
        public.append(replace(page, entries=kept, spans=None))
    return Publication(
        public,
        book.settings,
        book.name,
        book.folder,
        covers=covers,
        prints=prints,
        withheld_entries=sum(entry.id in restricted for entry in entries),
        withheld_scans=[page.id for page in pages if page.image and covers.get(page.id) == ()],
    )


def _with_usable_scan(page: Page) -> Page:
    """The page without a scan that is missing, or a geometry that is for another transcript."""
    image = page.image or next((entry.place.image for entry in page.entries or () if entry.place), "")
    fits = page.geometry and len(page.geometry.lines) == len(page.transcript.lines)
    return replace(
        page, image=image if Path(image).is_file() else "", geometry=page.geometry if fits else None
    )


def _pages_with_unplaced_text(
    pages: Sequence[Page], found: Mapping[str, list[Passage]], restricted: set[str]
) -> Iterator[str]:
    """Pages that may hold some of a restricted entry, with no spans to say where."""
    placed = {one.entry for on_page in found.values() for one in on_page}
    for page in pages:
        if any(entry.id in restricted and entry.id not in placed for entry in page.entries or ()):
            yield page.id
    with_text = [page for page in pages if not page.no_text]
    following = dict(pairwise(page.id for page in pages))
    for before, after in pairwise(with_text):
        if not page_ids.follows(before.id, following[before.id]):
            continue
        ending, opening = found.get(before.id), found.get(after.id)
        last = before.entries[-1].id if before.entries else ""
        runs_on = last in restricted and last not in placed
        if runs_on or (ending and not opening and ending[-1].entry in restricted):
            yield after.id
        if opening and opening[0].marked and not ending:
            yield before.id


def _without_lines(page: Page, hidden: set[int], covered: set[int]) -> Page:
    """The page without the `hidden` lines, and without its header and footer, which may repeat them.

    Lines that are only `covered` keep their text and lose their box.
    """
    index = len(page.transcript.header)
    columns, kept = [], []
    for column in page.transcript.columns:
        shown = [at for at in range(index, index + len(column)) if at not in hidden]
        columns.append(tuple(column[at - index] for at in shown))
        kept += shown
        index += len(column)
    old = page.geometry
    geometry = old and replace(
        old, lines=tuple(None if at in covered else old.lines[at] for at in kept), unpaired=()
    )
    return replace(page, transcript=Transcript(columns=tuple(filter(None, columns))), geometry=geometry)


def _public(entry: Entry) -> Entry:
    """The entry without its task's address, and with only the names of its pictures and recordings."""
    fields = tuple(
        one._replace(value=path["name"]) if (path := _LOCAL_MEDIA.fullmatch(one.value)) else one
        for one in entry.fields
    )
    return replace(entry, fields=fields, place=entry.place and replace(entry.place, url="", image=""))
