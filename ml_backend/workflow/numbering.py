"""The ids of scans that are added to a dictionary which has pages already."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from converters.scans import SourcePage, unique_fingerprints
from dictionary.errors import HeadwordError
from dictionary.page_ids import natural_key
from studio.store import Store
from studio.store.pages import StoredPage

_NUMBERED = re.compile(r"(.+)-(\d{4,})")
"""An id as `--first-number` and `--prefix` make it."""


def continued(
    store: Store, every: Sequence[SourcePage], chosen: Sequence[SourcePage], prefix: str | None
) -> list[SourcePage]:
    """The chosen pages of a source, numbered as an earlier import numbered that source.

    Its pages are recognised by their scans, and a new one keeps its distance from the nearest before it.
    With a prefix, only pages under that prefix are gone by.
    """
    lead = f"{prefix.removesuffix('-')}-" if prefix else ""
    stored = {
        at: page_id
        for at, page_id in _matches(store.pages.all().values(), every).items()
        if page_id.startswith(lead)
    }
    known = list(store.pages.all())
    if known and not (stored or prefix) and _may_fall_out_of_order(store, known, chosen):
        raise HeadwordError(
            f"The pages of {store.name} are numbered {known[0]} to {known[-1]}, and none of them "
            f"is in this source, so {chosen[0].id} could fall out of order. Give --first-number, "
            "or --prefix for a further volume."
        )
    if all(every[position].id == page_id for position, page_id in stored.items()):
        return list(chosen)
    anchors = [position for position, page_id in stored.items() if _NUMBERED.fullmatch(page_id)]
    positions = {page.place: position for position, page in enumerate(every)}

    def id_of(page: SourcePage) -> str:
        position = positions[page.place]
        if position in stored or not anchors:
            return stored.get(position, page.id)
        anchor = anchors[max(bisect(anchors, position) - 1, 0)]
        stem, _, digits = stored[anchor].rpartition("-")
        if (number := int(digits) + position - anchor) < 0:
            raise HeadwordError(
                f"Page {anchor + 1} of the source is {stored[anchor]}, which leaves no number for its page "
                f"{position + 1}. Choose the pages with --pages, or give these ones a --prefix."
            )
        return f"{stem}-{number:04}"

    numbered = [replace(page, id=id_of(page)) for page in chosen]
    if twice := [page_id for page_id, count in Counter(page.id for page in numbered).items() if count > 1]:
        raise HeadwordError(
            f"Two pages would both be {twice[0]}. Choose the new ones with --pages and --first-number."
        )
    return numbered


def without_introduction(store: Store, pages: Sequence[SourcePage]) -> list[SourcePage]:
    """The pages, but for those that an earlier import took as the introduction."""
    taken = _matches(store.pages.all(introduction=True).values(), pages)
    return [page for position, page in enumerate(pages) if position not in taken]


def check_scans(store: Store, pages: Sequence[SourcePage], *, replacing: bool) -> None:
    """Refuses a known id with another scan, unless that is to replace it."""
    stored = [*store.pages.all().values(), *store.pages.all(introduction=True).values()]
    by_id = {page.id.casefold(): page for page in stored}
    for page in pages:
        known = by_id.get(page.id.casefold())
        if known and (
            known.id != page.id or not (replacing or known.fingerprint in ("", page.fingerprint()))
        ):
            raise HeadwordError(
                f"{store.name} already has a page {known.id}, with a different image than the one in "
                f"{page.file.path}. For a further volume, give --prefix or --first-number; "
                "for a better scan of that page, --replace."
            )


def check_replaces(store: Store | None, pages: Sequence[SourcePage]) -> None:
    """Refuses a replacement of which no scan has a known page's id, since it would add pages instead."""
    known = {*store.pages.all(), *store.pages.all(introduction=True)} if store else set()
    if known.isdisjoint(page.id for page in pages):
        raise HeadwordError(
            f"There is no page {pages[0].id} whose scan could be replaced. "
            "Give the page's number with --first-number, or name the file after the page's id."
        )


def check_not_known(store: Store, every: Sequence[SourcePage], chosen: Sequence[SourcePage]) -> None:
    """Refuses a scan that the dictionary has under another id."""
    stored = {every[at].place: page_id for at, page_id in _matches(store.pages.all().values(), every).items()}
    for page in chosen:
        if (known := stored.get(page.place, page.id)) != page.id:
            raise HeadwordError(
                f"The scan that would be {page.id} is in {store.name} already, as {known}. "
                "Without --first-number and --prefix, pages are numbered as they were before."
            )


def _may_fall_out_of_order(store: Store, known: Sequence[str], chosen: Sequence[SourcePage]) -> bool:
    """Whether the ids of a source that the dictionary has not seen say nothing of its place in the book."""
    if store.record.renumbered:
        return not any(page.id in known and page.id == page.file.path.stem for page in chosen)
    if any(page.id in known for page in chosen) or not all(map(_NUMBERED.fullmatch, known)):
        return False
    stems = {page_id.rpartition("-")[0] for page_id in known}
    return any(
        natural_key(page.id) < natural_key(known[-1])
        and not (page.id == page.file.path.stem and page.id.rpartition("-")[0] in stems)
        for page in chosen
    )


def _matches(stored: Collection[StoredPage], pages: Sequence[SourcePage]) -> dict[int, str]:
    """The stored id of each page whose scan is stored, by position.

    Scans that occur twice, as those of blank pages may, tell nothing and are left out.
    """
    counts = Counter(page.fingerprint for page in stored)
    ids = {page.fingerprint: page.id for page in stored if counts[page.fingerprint] == 1}
    found = unique_fingerprints(pages) if ids else {}
    return {position: ids[one] for position, one in found.items() if one in ids}
