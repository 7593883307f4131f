"""Gives a workspace's pages the geometry of their printed lines."""

from collections.abc import Iterable
from contextlib import suppress

from dictionary.errors import HeadwordError
from dictionary.line_pairing import with_geometry
from dictionary.page import Page
from ml_backend.workflow.book import Book
from studio.store import Store


def with_known_geometry(store: Store, page: Page) -> Page:
    """The page with its lines paired with what the store knows of its print, if anything."""
    return with_geometry(page, [*store.pages.readings(page.id), store.pages.found_print(page.id)])


def located(book: Book, page: Page) -> Page:
    """The page with geometry, unless its scan is missing.

    Where no reading has any, as on imported work, the scan's lines are found once and stored.
    """
    if page.geometry or (page := with_known_geometry(book.store, page)).geometry:
        return page
    from ml_backend.ocr.line_boxes import find_print

    with suppress(HeadwordError):
        found = Page(page.id, geometry=find_print(book.store.pages.scan(page.id), book.settings))
        book.store.pages.set_found_print(found)
        return with_geometry(page, [found])
    return page


def latest_located(book: Book, pages: Iterable[Page], most: int) -> list[Page]:
    """The pages with what geometry is known. Lines are found on the last `most` of those that have none."""
    known = [page if page.geometry else with_known_geometry(book.store, page) for page in pages]
    due = [page.id for page in known if not page.geometry][-most:]
    return [located(book, page) if page.id in due else page for page in known]
