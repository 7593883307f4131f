"""A page folder that is about to be written to, while people may be working in it."""

from pathlib import Path

from converters.page_folder.files import PageFiles, file_stem, page_files
from converters.page_folder.record import Record
from converters.text_files import require_writable
from converters.writers import format_of
from dictionary.errors import HeadwordError

KINDS = ("txt", "mdf", "json")


def require_folder(path: Path) -> None:
    """Refuses, before any work, a folder that can be neither written to nor made."""
    if format_of(path.name) and not path.is_dir():
        raise HeadwordError(
            f"{path} looks like a file, but a folder is written here. Name a folder; "
            f"`headword convert` makes one {path.suffix} file of a page folder."
        )
    require_writable(path)


class TargetFolder:
    """The base of each stage's store: it finds a page's files, and holds the record of `command`."""

    def __init__(self, path: Path, command: str) -> None:
        require_folder(path)
        self.path = path
        self._record = Record(path, command)
        self._found = page_files(path) if path.exists() else {}

    def _path(self, page_id: str, kind: str) -> Path:
        return self.path / f"{file_stem(page_id)}.{kind}"

    def _files(self, page_id: str) -> PageFiles:
        """As they are now, under the names they were found with or would be written with."""
        found = self._found.get(page_id, PageFiles())
        paths = {kind: getattr(found, kind) or self._path(page_id, kind) for kind in KINDS}
        return PageFiles(tsv=found.tsv, **{kind: path for kind, path in paths.items() if path.exists()})
