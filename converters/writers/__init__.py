"""The output formats. To add one, write a module here with `write(book)`, and give it a line in `FORMATS`.

`write` yields the file's text or bytes. A format that is a folder has `files(book, folder)` instead.
"""

from typing import NamedTuple


class Format(NamedTuple):
    module: str
    suffix: str
    """Empty for a folder, which is named after the format."""
    public: bool = False
    """It is meant for the public, so its writer is given a `Publication`."""
    needs_boxes: bool = False
    """It is made of the scans and the places of their lines."""


FORMATS = {
    "txt": Format("lines", ".txt"),
    "mdf": Format("toolbox", ".mdf"),
    "sfm": Format("toolbox", ".sfm"),
    "db": Format("toolbox", ".db"),
    "lift": Format("lift", ".lift"),
    "csv": Format("spreadsheet", ".csv"),
    "jsonl": Format("json_lines", ".jsonl"),
    "html": Format("web_page", ".html", public=True),
    "tei": Format("tei", ".tei.xml", public=True),
    "pdf": Format("pdf", ".pdf", public=True, needs_boxes=True),
    "alto": Format("alto", "", public=True, needs_boxes=True),
    "page": Format("page_xml", "", public=True, needs_boxes=True),
    "deposit": Format("deposit", "", public=True, needs_boxes=True),
}
SUFFIXES = tuple(one.suffix for one in FORMATS.values() if one.suffix)


def format_of(file_name: str) -> Format | None:
    """The format that a file's name asks for."""
    return next(
        (one for one in FORMATS.values() if one.suffix and file_name.lower().endswith(one.suffix)), None
    )
