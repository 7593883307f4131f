"""Gives a workspace's pages the geometry of their printed lines."""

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
