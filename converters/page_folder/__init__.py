"""The page folder: per page, any of `<id>.txt`, `<id>.mdf` and `<id>.json`."""

from converters.page_folder.files import PageFiles, file_stem, page_files
from converters.page_folder.page_json import is_draft, page_from_json, page_to_json, stored_page
from converters.page_folder.reading import read_folder
from converters.page_folder.writing import write_page

__all__ = [
    "PageFiles",
    "file_stem",
    "is_draft",
    "page_files",
    "page_from_json",
    "page_to_json",
    "read_folder",
    "stored_page",
    "write_page",
]
