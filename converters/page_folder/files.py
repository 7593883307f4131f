"""Which files of a folder are pages, and which belong together."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from converters.page_folder.page_json import FORMAT
from converters.page_folder.record import Record
from converters.text_files import MAX_BYTES
from dictionary.errors import HeadwordError
from dictionary.page_ids import natural_key
from dictionary.scan import IMAGE_SUFFIXES

IMAGE_FOLDERS = ("images", "scans", "pages", "Dictionary pages", "snippets")
MAX_NAME_BYTES = 200

_TEXT_KINDS = ("txt", "mdf", "json", "tsv")
_BOOK_SUFFIXES = (".lift", ".jsonl")
_PAGES_COMPARED = 20
"""To tell a whole book's file from a page's, it is compared with about so many pages."""
_NEVER_A_PAGE = re.compile(
    r"(readme|licen[cs]e|copying|alphabet|guidelines)(\.\D*)?|.*\.source", re.IGNORECASE
)
# A lone `i` or `x` is as likely to be a letter of the alphabet.
_NUMBERED = re.compile(r"\d|(?:[\W_]|^p|^page|^[ivxl])[ivxl]+$", re.IGNORECASE)
_COPY = re.compile(r"cop(?:y|ie|ia)|kopi|копия|副本|conflict|backup|\bbak\b|\bold\b|\(\d+\)", re.IGNORECASE)
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|^[. ]|[. ]$|\.(?=(?:gold|source)$)'
    r"|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).",
    re.IGNORECASE,
)
# MUDIDI's names, in its dataset and in its runs.
_MUDIDI_NAME = re.compile(
    r"(?P<id>.+?)(?:_stage1(?:_GOLD)?(?:_flat\.(?P<txt>txt)|\.(?P<tsv>tsv))|\.(?P<mdf>mdf)\.txt)",
    re.IGNORECASE,
)
_MUDIDI_FOLDER = re.compile(r"stage[- _]?[12]\b.*|outputs|page_.*", re.IGNORECASE)
_MUDIDI_DEPTH = 4

_Found = dict[str, dict[str, Path]]


@dataclass(frozen=True)
class PageFiles:
    txt: Path | None = None
    mdf: Path | None = None
    json: Path | None = None
    image: Path | None = None
    tsv: Path | None = None
    """A column TSV, which has the lines and their columns."""

    @property
    def texts(self) -> list[Path]:
        """All but the image."""
        return [path for path in (self.txt, self.mdf, self.json, self.tsv) if path]


def file_stem(page_id: str) -> str:
    """A page's file name without its suffix. What could leave the folder or upset Windows is %-escaped."""
    stem = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", page_id)
    if not 0 < len(stem.encode(errors="replace")) <= MAX_NAME_BYTES:
        raise HeadwordError(f"The page id {page_id[:60]!r} must have 1 to {MAX_NAME_BYTES} bytes. Rename it.")
    return stem


def split_name(path: Path) -> tuple[str, str]:
    """The page id and the kind of file (`txt`, `mdf`, ...) that a file's name gives."""
    if match := _MUDIDI_NAME.fullmatch(path.name):
        return match["id"], match.lastgroup or ""
    stem = re.sub(r"(?i)(?<=.)\.gold$", "", path.stem)
    escaped = "%" in stem and file_stem(unquote(stem)) == stem
    return unquote(stem) if escaped else stem, path.suffix[1:].lower()


def converted_books(folder: Path) -> Record:
    """The whole-book files that `convert` wrote beside the pages."""
    return Record(folder, "convert")


def whole_books(folder: Path) -> set[str]:
    """The names, without suffix, of the whole-book files that Headword wrote beside a folder's pages."""
    paths = listing(folder)
    exported = (path for path in paths if path.suffix in _BOOK_SUFFIXES and not _is_of_a_page(path, paths))
    return {path.stem for path in (*exported, *converted_books(folder).files()) if path.parent == folder}


def _is_of_a_page(export: Path, paths: list[Path]) -> bool:
    """Whether a LIFT or JSONL file was made of one page, and not of the whole book.

    A whole book's .mdf or .txt of the same name would repeat most of some other page.
    """
    texts = [path for path in map(export.with_suffix, (".mdf", ".txt")) if path in paths]
    for text in texts:
        own = _telling_lines(text)
        others = [path for path in paths if path.suffix == text.suffix and path != text and _holds_text(path)]
        for lines in map(_telling_lines, others[:: len(others) // _PAGES_COMPARED + 1]):
            if 2 * len(lines & own) > len(lines) and len(lines) <= len(own):
                return False
    return bool(texts)


def _telling_lines(path: Path) -> set[bytes]:
    """The lines of a file that differ from page to page. In MDF they are the headwords."""
    start = b"\\lx " if path.suffix == ".mdf" else b""
    return {line for line in _lines(path) if line.strip() and line.startswith(start)}


def listing(folder: Path) -> list[Path]:
    """What a folder holds, but for hidden files and editors' lock files."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    except OSError as error:
        raise HeadwordError(f"Cannot read the folder {folder}: {error.strerror}.") from error


def page_files(folder: Path) -> dict[str, PageFiles]:
    """The pages of a page folder, or of a MUDIDI dictionary or run, in natural order."""
    paths = listing(folder)
    images = _images(folder, paths)
    found = _by_id([path for path in paths if _holds_text(path)])
    pages = _by_id(_mudidi_files(folder, _MUDIDI_DEPTH, inside=False))
    if not pages or any("json" in kinds for kinds in found.values()):
        pages = _without_strays(found, images, whole_books(folder))
    return {
        page: PageFiles(image=images.get(page) or images.get(_base(page)), **pages[page])
        for page in sorted(pages, key=natural_key)
    }


def _holds_text(path: Path) -> bool:
    kind = split_name(path)[1]
    if kind not in _TEXT_KINDS or _NEVER_A_PAGE.fullmatch(path.stem) or not path.is_file():
        return False
    if kind == "json":
        return f'"{FORMAT}"'.encode() in _head(path, MAX_BYTES).replace(b"\0", b"")
    return kind != "tsv" or b"column_id" in _head(path, 100).replace(b"\0", b"").lower()


def _head(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(min(size, path.stat().st_size))
    except OSError as error:
        raise HeadwordError(f"Cannot read {path}: {error.strerror}.") from error


def _by_id(paths: list[Path]) -> _Found:
    found: _Found = defaultdict(dict)
    for path in paths:
        page, kind = split_name(path)
        if (other := found[page].setdefault(kind, path)) != path:
            advice = "Move one away" if other.parent == path.parent else "Name the folder of one of them"
            raise HeadwordError(f"Page {page} is there twice: {other} and {path}. {advice}.")
    return dict(found)


def _without_strays(found: _Found, images: dict[str, Path], books: set[str]) -> _Found:
    """The pages, without copies of them, whole-book files, and notes that lie among numbered pages."""
    shapes = Counter(map(_shape, found))
    written = [one["txt"] for one in found.values() if {"txt", "json"} <= one.keys() and _head(one["txt"], 1)]
    sure: _Found = {}
    unsure: _Found = {}
    for page, kinds in found.items():
        if page not in images and _is_copy(page, found):
            continue
        if "json" in kinds or page in images or any(".gold." in path.name.lower() for path in kinds.values()):
            sure[page] = kinds
        elif page not in books and (_base(page) == page or _base(page) not in found):
            is_book = _is_whole_book(kinds, written, odd_name=shapes[_shape(page)] == 1)
            unsure |= {} if is_book else {page: kinds}
    numbered = sure | {page: kinds for page, kinds in unsure.items() if _NUMBERED.search(page)}
    # Files named by letter or by topic are the book where they are most of the folder.
    are_notes = len(sure) + len(unsure) <= 3 * len(numbered) or any(
        "json" in kinds for kinds in sure.values()
    )
    return (numbered if are_notes else sure | unsure) or found


def _is_copy(page: str, found: _Found) -> bool:
    """Whether the name is another page's with words added, and they or the same text show it to be a copy."""
    for gap in re.finditer(r"[ _(-]+", page):
        before, after = page[: gap.start()], page[gap.end() :]
        for other, added in ((before, page[gap.start() :]), (after, before)):
            if other in found and not added.strip(" _-").isdigit() and not _has_own_json(page, found[page]):
                shared = [kind for kind in ("txt", "mdf") if kind in found[page] and kind in found[other]]
                if _COPY.search(added) or any(_is_alike(found[page][k], found[other][k]) for k in shared):
                    return True
    return False


def _has_own_json(page: str, kinds: dict[str, Path]) -> bool:
    return "json" in kinds and f'"id": "{page}"'.encode() in _head(kinds["json"], 1000)


def _is_alike(first: Path, second: Path) -> bool:
    one, other = _lines(first), _lines(second)
    return 2 * len(one & other) > max(len(one), len(other))


def _is_whole_book(kinds: dict[str, Path], pages: list[Path], *, odd_name: bool) -> bool:
    """It has Toolbox's header, or the text of the first and the last of the pages."""
    if odd_name and "mdf" in kinds and b"\\_sh" in _head(kinds["mdf"], 8):
        return True
    if "txt" not in kinds or not pages:
        return False
    own, ends = _lines(kinds["txt"]), (_lines(pages[0]), _lines(pages[-1]))
    return all(2 * len(end & own) > len(end) and (odd_name or len(own) > len(end)) for end in ends)


def _lines(path: Path) -> set[bytes]:
    return set(_head(path, MAX_BYTES).splitlines())


def _base(page: str) -> str:
    """`p140` for `p140.draft`, but `p1.2` for itself."""
    return re.sub(r"(?<=.)\.[^\W\d][^.]*$", "", page)


def _shape(page: str) -> str:
    return re.sub(r"\d+", "0", page)


def _images(folder: Path, paths: list[Path]) -> dict[str, Path]:
    nested = [path for name in IMAGE_FOLDERS if (folder / name).is_dir() for path in listing(folder / name)]
    return {split_name(path)[0]: path for path in nested + paths if path.suffix.lower() in IMAGE_SUFFIXES}


def _mudidi_files(folder: Path, depth: int, *, inside: bool) -> list[Path]:
    inside = inside or folder.resolve().name.lower().startswith("stage")
    found = []
    for path in listing(folder):
        if _MUDIDI_NAME.fullmatch(path.name):
            found += [path] if depth < _MUDIDI_DEPTH else []
        elif depth and (inside or _MUDIDI_FOLDER.fullmatch(path.name)) and path.is_dir():
            found += _mudidi_files(path, depth - 1, inside=inside and not path.name.startswith("page_"))
    return found
