"""Any supported file or folder, as pages. A file's content, more than its suffix, says what it is."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from converters import mdf
from converters.page_folder.files import (
    PageFiles,
    converted_books,
    listing,
    page_files,
    split_name,
    whole_books,
)
from converters.page_folder.page_json import is_page_data
from converters.page_folder.reading import Reading, read_page
from converters.readers import column_tsv, layout_json, markdown
from converters.text_files import read_json, read_text
from dictionary.errors import HeadwordError
from dictionary.page import Origin, Page
from dictionary.page_ids import natural_key, number
from dictionary.scan import SCAN_SUFFIXES
from dictionary.transcript import Transcript

MDF_SUFFIXES = (".mdf", ".sfm", ".db", ".lex")
READABLE = (
    "a page folder, MDF, a Label Studio JSON export, plain text, Markdown, hOCR, ALTO, PAGE XML, "
    "a column TSV, or the JSON of MinerU or PaddleOCR-VL"
)

# Where a tool wrote several files for a page, the first of these is read.
_TOOL_ENDINGS = (
    *("_res.json", "_middle.json", "_content_list.json", ".json", ".hocr", ".alto.xml", ".page.xml", ".xml"),
    *(".html", ".mmd", ".md"),
)
_TOOL_EXTRAS = re.compile(r"(readme|mets|metadata)\..*|.*_(model|content_list_v2)\.json", re.IGNORECASE)
_TOOL_DEPTH = 2
_RECORD = re.compile(r"^\\(?:lx\s|_sh\s)", re.MULTILINE)


def read_pages(path: Path, *, encoding: str = "utf-8", drafts: bool = False) -> list[Page]:
    """The pages of any file or folder that Headword reads.

    `drafts` asks for the unreviewed pages of a Label Studio export. A folder's pages are always read.
    """
    return [reading.consistent for reading in read_source(Path(path), encoding=encoding, drafts=drafts)]


def read_source(path: Path, *, encoding: str = "utf-8", drafts: bool = False) -> list[Reading]:
    if not path.is_dir():
        return _read_file(path, encoding, drafts)
    files = page_files(path)
    tools = tool_files(path, files)
    if files and not tools:
        return [read_page(page, found, encoding) for page, found in files.items()]
    readings = [one for file in tools for one in _read_file(file, encoding, drafts)]
    if not readings and any(file.suffix.lower() in SCAN_SUFFIXES for file in listing(path)):
        raise HeadwordError(f"{path} holds only scans. Read them first: headword transcribe {path} --out DIR")
    if not readings and (lexicons := [one for one in listing(path) if one.suffix.lower() in MDF_SUFFIXES]):
        raise HeadwordError(f"{path} is not a page folder. Name its MDF files, such as {lexicons[0]}.")
    if not readings:
        raise HeadwordError(f"{path} holds no pages. Headword reads {READABLE}.")
    return sorted(readings, key=lambda reading: natural_key(reading.page.id))


def tool_files(folder: Path, pages: dict[str, PageFiles]) -> list[Path]:
    """Another tool's files, if they are the folder's pages and not `pages`, its own .txt and .mdf.

    A lone notes.txt or book.txt does not make a page folder of another tool's numbered pages.
    """
    if any(found.json or found.mdf or number(page) is not None for page, found in pages.items()):
        return []
    tools = _best_per_page(folder)
    return tools if not pages or any(number(file.stem) is not None for file in tools) else []


def passed_over(folder: Path) -> list[Path]:
    """The files of a folder that could hold text of the book, but that `read_source` does not read.

    A whole-book file only repeats the pages, so it counts once somebody has edited it.
    """
    pages = page_files(folder)
    if tools := tool_files(folder, pages):
        ids = {_tool_name(file)[0] for file in tools}
        unread = [path for path in listing(folder) if _tool_name(path)[0] not in ids]
    else:
        read = {file for found in pages.values() for file in (found.txt, found.mdf, found.json, found.tsv)}
        unread = [path for path in listing(folder) if path not in read]
    books, record = whole_books(folder), converted_books(folder)
    return [
        path
        for path in unread
        if path.name.lower().endswith((".txt", ".tsv", *MDF_SUFFIXES, *_TOOL_ENDINGS))
        and not (_TOOL_EXTRAS.fullmatch(path.name) or path.is_dir())
        and (path.stem not in books or record.is_edited(path))
    ]


def exported_tasks(path: Path) -> list[Any] | None:
    """The tasks of a Label Studio JSON export; None for any other file."""
    from converters.label_studio_export import is_export

    data = read_json(path) if path.suffix.lower() == ".json" and path.is_file() else None
    return data if is_export(data) else None


def from_export(tasks: Sequence[Any], source: str, drafts: bool) -> list[Reading]:
    from converters.label_studio_export import pages_from_export

    return [Reading(page) for page in pages_from_export(tasks, source, drafts=drafts)]


def _read_file(path: Path, encoding: str, drafts: bool) -> list[Reading]:
    suffix, source = path.suffix.lower(), str(path)
    if suffix in SCAN_SUFFIXES:
        raise HeadwordError(f"{path} is a scan. Read it first: headword transcribe {path} --out DIR")
    if suffix == ".json":
        return _read_json(path, encoding, drafts)
    text = read_text(path, encoding)
    page_id, kind = split_name(path)
    if suffix in MDF_SUFFIXES or kind == "mdf" or _RECORD.search(text):
        file = mdf.parse(text, source)
        return [Reading(Page(page_id, entries=file.entries), file)]
    if suffix == ".txt":
        return [Reading(Page(page_id, Transcript.of([text])))]
    if suffix == ".tsv":
        return [Reading(Page(page_id, column_tsv.parse(text, source)))]
    if suffix == ".csv":
        return _read_csv(text, source, drafts)
    if suffix in (".md", ".mmd", ".markdown"):
        return _drafts(path, "markdown", [markdown.to_transcript(text)])
    if text.lstrip().startswith("<"):
        return _drafts(path, *_read_markup(text, source))
    raise _unknown(source)


def _unknown(source: str) -> HeadwordError:
    return HeadwordError(f"{source} is in no format that Headword reads. Give {READABLE}.")


def _read_json(path: Path, encoding: str, drafts: bool) -> list[Reading]:
    from converters.label_studio_export import is_export

    # MinerU's content list joins paragraphs across pages. The file beside it does not.
    by_page = path.with_name(path.name.replace("_content_list.json", "_middle.json"))
    data = read_json(by_page if by_page.is_file() else path)
    if is_page_data(data):
        txt, edited = (
            file if (file := path.with_suffix(end)).is_file() else None for end in (".txt", ".mdf")
        )
        return [read_page(split_name(path)[0], PageFiles(txt, edited, path), encoding)]
    if is_export(data):
        return from_export(data, str(path), drafts)
    if data == []:
        raise HeadwordError(
            f"{path} is an empty list. Label Studio exports only tasks that have annotations."
        )
    if tool := layout_json.parse(data, str(path)):
        return _drafts(path, *tool)
    raise _unknown(str(path))


def _read_csv(text: str, source: str, drafts: bool) -> list[Reading]:
    """Only the heading is needed to know an export, which is then told which format to choose instead."""
    from converters.label_studio_export import is_export

    heading = text.lstrip().partition("\n")[0][: csv.field_size_limit()]
    rows = [dict.fromkeys(re.findall(r"\w+", heading), "")]
    if is_export(rows):
        return from_export(rows, source, drafts)
    raise _unknown(source)


def _read_markup(text: str, source: str) -> tuple[str, list[Transcript]]:
    from converters.readers import alto, hocr, page_xml, xml_text

    if re.search(r"""class=["']?ocrx?_""", text):
        return "hocr", hocr.parse(text, source)
    if re.search(r"<(\w{1,20}:)?(alto|PcGts)[\s>]", text):
        root = xml_text.parse(text, source)
        return ("alto", alto.parse(root)) if root.tag == "alto" else ("page-xml", page_xml.parse(root))
    raise _unknown(source)


def _drafts(path: Path, tool: str, transcripts: list[Transcript]) -> list[Reading]:
    """A file of several pages numbers them from 1 after its own name."""
    if not transcripts:
        raise HeadwordError(f"{path} holds no pages.")
    name = _tool_name(path)[0]
    pages = [Page(name, transcript, stage1=Origin(tool)) for transcript in transcripts]
    if len(pages) > 1:
        pages = [replace(page, id=f"{name}-{count:04}") for count, page in enumerate(pages, 1)]
    return [Reading(page) for page in pages]


def _tool_name(path: Path) -> tuple[str, int]:
    """The page that a tool's file is for, and the file's rank among that page's files."""
    for rank, ending in enumerate(_TOOL_ENDINGS):
        if path.name.lower().endswith(ending) and len(path.name) > len(ending):
            return path.name[: -len(ending)], rank
    return path.stem, len(_TOOL_ENDINGS)


def _best_per_page(folder: Path, depth: int = _TOOL_DEPTH) -> list[Path]:
    paths = listing(folder)
    by_page = defaultdict(list)
    for path in paths:
        page, rank = _tool_name(path)
        if rank < len(_TOOL_ENDINGS) and not _TOOL_EXTRAS.fullmatch(path.name) and path.is_file():
            by_page[page].append((rank, path))
    if by_page or not depth:
        return [min(files)[1] for files in by_page.values()]
    return [file for path in paths if path.is_dir() for file in _best_per_page(path, depth - 1)]
