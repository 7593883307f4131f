"""Naming some of a workspace dictionary's pages."""

import re

from dictionary import page_ids
from dictionary.errors import HeadwordError
from ml_backend.workflow.book import Book


def select_pages(book: Book, pages: str | None) -> set[str]:
    """From ids, or the numbers in them, such as `97-123,p140`. None selects every page."""
    known = list(book.store.pages.all())
    if pages is None:
        return set(known)
    chosen = set()
    for part in map(str.strip, pages.split(",")):
        found = [part] if part in known else []
        if not found and (numbers := re.fullmatch(r"(\d+)(?:\s*[-–]\s*(\d+))?", part)):
            wanted = range(int(numbers[1]), int(numbers[2] or numbers[1]) + 1)
            found = [
                one for one in known if (number := page_ids.number(one)) is not None and number in wanted
            ]
        if not found:
            have = f" Its pages run from {known[0]} to {known[-1]}." if known else ""
            raise HeadwordError(f"{book.name} has no page {part!r}.{have}")
        chosen.update(found)
    return chosen
