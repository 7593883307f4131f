"""Which pages a source holds, and their ids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from converters.scans.limits import check_page_count
from converters.scans.ranges import positions
from dictionary.errors import HeadwordError
from dictionary.page_ids import natural_key
from dictionary.scan import SCAN_SUFFIXES, Scan
from dictionary.wording import named

MAX_ID_BYTES = 200

# Characters that some file system refuses, a dot that would hide the file, and what Windows drops at the end.
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|^[. ]|[. ]$')
_SYSTEM_FILE = re.compile(r"\.|(thumbs\.db|desktop\.ini|__macosx)$", re.IGNORECASE)
_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


class PageFile(Protocol):
    """A file of one or more pages, indexed from 0."""

    path: Path
    count: int

    def check(self, index: int) -> None:
        """Refuse a page that is plainly broken or too large, without decoding it."""

    def load(self, index: int, page_id: str) -> Scan: ...

    def thumbnail(self, index: int, long_side: int) -> bytes: ...

    def fingerprint(self, index: int) -> str: ...


@dataclass(frozen=True)
class SourcePage:
    """One page of a PDF or an image file, with the id that it gets. Its picture is read on demand."""

    id: str
    file: PageFile
    index: int

    @property
    def place(self) -> tuple[Path, int]:
        """Its file and its index there, which stay the same whatever id it is given."""
        return self.file.path, self.index

    def load(self) -> Scan:
        """The page, upright. Damage that only decoding shows raises HeadwordError. Thread-safe."""
        from converters.scans.turning import upright

        return upright(self.file.load(self.index, self.id))

    def thumbnail(self, long_side: int) -> bytes:
        """A small JPEG of the page as the file has it, which is much quicker to make than the scan."""
        return self.file.thumbnail(self.index, long_side)

    def fingerprint(self) -> str:
        """Tells this picture from another without rendering it."""
        return self.file.fingerprint(self.index)


def open_source(
    source: Path,
    pages: str | None = None,
    prefix: str | None = None,
    first_number: int | None = None,
    *,
    check: bool = True,
) -> list[SourcePage]:
    """The pages of a PDF, an image or a folder of them, checked but not yet rendered.

    `pages` counts positions from 1. `prefix` starts every id. `first_number` numbers the first chosen page,
    and the others keep their distance from it. Without `check`, a broken or oversized page is not refused.
    """
    _check_options(prefix, first_number)
    every: list[tuple[PageFile, int]] = []
    for file in map(_open, _files(source)):
        check_page_count(len(every) + file.count, str(source))
        every += [(file, index) for index in range(file.count)]
    chosen = positions(pages, len(every), str(source))
    lead = (prefix or "").removesuffix("-")
    numbered = not source.is_dir() and (len(every) > 1 or source.suffix.lower() == ".pdf")
    found = []
    for position in chosen:
        file, index = every[position - 1]
        if check:
            file.check(index)
        if first_number is not None:
            page_id = f"{lead or 'page'}-{first_number + position - chosen[0]:04}"
        elif numbered:
            page_id = f"{lead or 'page'}-{position:04}"
        else:
            number = f"{index + 1:04}" if file.count > 1 else ""
            page_id = "-".join(filter(None, [lead, file.path.stem, number]))
        found.append(SourcePage(_safe(page_id), file, index))
    _check_ids(found)
    return found


def unique_fingerprints(pages: Sequence[SourcePage]) -> dict[int, str]:
    """The fingerprints that tell a page from all the others, by the page's index in `pages`.

    Damaged pages are left out, and so are scans that occur twice, as those of blank pages may.
    """
    found = {}
    for at, page in enumerate(pages):
        with suppress(HeadwordError):
            found[at] = page.fingerprint()
    counts = Counter(found.values())
    return {at: fingerprint for at, fingerprint in found.items() if counts[fingerprint] == 1}


def left_out(source: Path) -> list[str]:
    """The names of the files and subfolders in a folder of scans that `open_source` does not read."""
    paths = _contents(source) if source.is_dir() else []
    return [path.name + "/" * path.is_dir() for path in paths if not _is_scan(path)]


def _check_options(prefix: str | None, first_number: int | None) -> None:
    if prefix and _UNSAFE.search(prefix):
        raise HeadwordError(f"The prefix {prefix!r} cannot start a file name. Use letters, digits, - and _.")
    if first_number is not None and first_number < 0:
        raise HeadwordError(f"The first page number is {first_number}. Give 0 or more.")


def _files(source: Path) -> list[Path]:
    try:
        if not source.is_dir():
            source.stat()
            return [source]
    except OSError as error:
        raise _unreadable(source, error) from error
    files = list(filter(_is_scan, _contents(source)))
    if not files:
        others = f", only {named(names, 5)}" if (names := left_out(source)) else ""
        raise HeadwordError(
            f"{source} holds no PDF or image that can be read{others}. "
            "Name the folder that the scans lie directly in, or save them as PNG, JPEG or TIFF."
        )
    check_page_count(len(files), str(source))
    return files


def _contents(folder: Path) -> list[Path]:
    """In natural order, without the files that systems keep for themselves."""
    try:
        paths = [path for path in folder.iterdir() if not _SYSTEM_FILE.match(path.name)]
    except OSError as error:
        raise _unreadable(folder, error) from error
    return sorted(paths, key=lambda path: natural_key(path.stem))


def _is_scan(path: Path) -> bool:
    return path.suffix.lower() in SCAN_SUFFIXES and not path.is_dir()


def _unreadable(source: Path, error: OSError) -> HeadwordError:
    return HeadwordError(f"Cannot read {source}: {error.strerror}.")


def _open(path: Path) -> PageFile:
    if path.suffix.lower() == ".pdf":
        from converters.scans.pdf import PdfFile

        return PdfFile(path)
    from converters.scans.images import ImageFile

    return ImageFile(path)


def _safe(name: str) -> str:
    return _DEVICE.sub(r"\1_", _UNSAFE.sub("_", unicodedata.normalize("NFC", name)))


def _check_ids(pages: list[SourcePage]) -> None:
    """Ids that differ only in case would be one file on Windows and macOS."""
    seen: dict[str, SourcePage] = {}
    for page in pages:
        if len(page.id.encode()) > MAX_ID_BYTES:
            raise HeadwordError(f"The page id {page.id} is over {MAX_ID_BYTES} bytes long. Shorten the name.")
        other = seen.setdefault(page.id.casefold(), page)
        if other is not page:
            raise HeadwordError(
                f"{other.file.path} and {page.file.path.name} would both be page {page.id}. "
                "Rename one, or move it out of the folder."
            )
