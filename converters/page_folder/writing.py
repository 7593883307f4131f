"""Writing a page's files."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from converters import mdf
from converters.page_folder.files import file_stem
from converters.page_folder.page_json import json_pieces
from converters.page_folder.record import Write
from converters.text_files import write_file
from dictionary.errors import HeadwordError
from dictionary.page import Page


def write_page(folder: Path, page: Page, write: Write = write_file) -> None:
    """Write .txt, .mdf and, last, .json, and remove those of an earlier version that the page now lacks."""
    for path, content in _pieces(folder, page).items():
        if content is not None:
            write(path, content)
            continue
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise HeadwordError(f"Cannot write in {folder}: {error.strerror}.") from error


def page_contents(folder: Path, page: Page) -> dict[Path, str | None]:
    """The text of each of a page's three files; None for one that it lacks.

    A page has a .txt if it has lines or was read without failing, and an .mdf if it has `entries`.
    """
    return {
        path: None if pieces is None else "".join(pieces) for path, pieces in _pieces(folder, page).items()
    }


def _pieces(folder: Path, page: Page) -> dict[Path, Iterator[str] | None]:
    failed = bool(page.stage1 and page.stage1.failure)
    unread = not page.has_transcript and (page.stage1 is None or bool(page.entries))
    contents = {
        ".txt": None if failed or unread else (line + "\n" for line in page.transcript.lines),
        ".mdf": None
        if page.entries is None
        else mdf.format_file(mdf.MdfFile(()), (entry.fields for entry in page.entries)),
        ".json": json_pieces(_relative(page, folder)),
    }
    return {folder / (file_stem(page.id) + suffix): content for suffix, content in contents.items()}


def _relative(page: Page, folder: Path) -> Page:
    """With a scan inside the folder named relative to it, so that the folder can be moved."""
    # Unlike resolve, abspath keeps links as they are.
    root, scan = (Path(os.path.abspath(path)) for path in (folder, page.image))  # noqa: PTH100
    return (
        with_image(page, scan.relative_to(root).as_posix())
        if page.image and scan.is_relative_to(root)
        else page
    )


def with_image(page: Page, image: str) -> Page:
    """The page, and its entries' places, with another path for the scan."""
    entries = page.entries and tuple(
        replace(entry, place=replace(entry.place, image=image)) if entry.place else entry
        for entry in page.entries
    )
    return replace(page, image=image, entries=entries)
