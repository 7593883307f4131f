"""A page folder that is about to be written to, while people may be working in it."""

from pathlib import Path

from converters.page_folder.files import PageFiles, file_stem, page_files
from dictionary.errors import HeadwordError

KINDS = ("txt", "mdf", "json")


def require_folder(path: Path) -> None:
    """It need not exist yet."""
    if path.exists() and not path.is_dir():
        raise HeadwordError(f"{path} is a file. Name a folder with --out.")


class TargetFolder:
    def __init__(self, path: Path) -> None:
        require_folder(path)
        self.path = path
        self._found = page_files(path) if path.exists() else {}

    def _path(self, page_id: str, kind: str) -> Path:
        return self.path / f"{file_stem(page_id)}.{kind}"

    def _files(self, page_id: str) -> PageFiles:
        """As they are now, under the names they were found with or would be written with."""
        found = self._found.get(page_id, PageFiles())
        paths = {kind: getattr(found, kind) or self._path(page_id, kind) for kind in KINDS}
        return PageFiles(tsv=found.tsv, **{kind: path for kind, path in paths.items() if path.exists()})
