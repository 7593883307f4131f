"""Gold and runs from files, page folders, Label Studio exports and the MUDIDI layouts.

A page's .txt and .mdf are taken as they are, since the published scorer sees blank lines and stray tags.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from converters.inputs import MDF_SUFFIXES, read_pages, tool_files
from converters.page_folder.files import PageFiles, listing, page_files, split_name
from converters.page_folder.reading import read_page
from converters.text_files import read_text
from dictionary.errors import HeadwordError
from dictionary.page_ids import natural_key
from evaluation.sheets import Sheet

_STARTS_AS_MDF = re.compile(r"\s*\\(lx|_sh)\s")
_GOLD_FOLDERS = ("Stage 1 Gold OCR", "Stage 2 MDF file", "outputs/stage-1-gold", "outputs/stage-2-gold")
_RUN_FOLDERS = ("stage-1", "stage-2", "outputs/stage-1", "outputs/stage-2")
_SCAN_FOLDERS = ("Dictionary pages", "snippets")


def read_gold(path: Path) -> list[Sheet]:
    if not path.is_dir():
        return _file(path, gold=True)
    return [
        _with_scan(sheet, scans)
        for name, folder in _dictionaries(path).items()
        for scans in [_scans(folder)]
        for sheet in _merged(_present(folder, _GOLD_FOLDERS) or [folder], name)
    ]


def read_runs(path: Path) -> dict[str, list[Sheet]]:
    """By the name of the experiment. That is empty but in MUDIDI's benchmark runs, which may hold several."""
    if not path.is_dir():
        return {"": _file(path, gold=False)}
    dictionaries = _dictionaries(path)
    if "" in dictionaries and not _is_mudidi(path) and tool_files(path, page_files(path)):
        return {"": _converted(path, gold=False)}
    runs: dict[str, list[Sheet]] = {}
    for name, folder in dictionaries.items():
        for experiment, folders in _experiments(folder).items():
            runs.setdefault(experiment, []).extend(_merged(folders, name))
    found = {experiment: runs[experiment] for experiment in sorted(runs, key=natural_key) if runs[experiment]}
    return found or {"": _converted(path, gold=False)}


def _dictionaries(path: Path) -> dict[str, Path]:
    """The folder itself if it is one dictionary, and else the folders in it, by name."""
    if (path / "dictionaries").is_dir():
        path = path / "dictionaries"
    elif _is_mudidi(path) or path.name in _RUN_FOLDERS:
        return {"": path}
    inner = [folder for folder in listing(path) if folder.is_dir()]
    if not any(map(_is_mudidi, inner)) and page_files(path):
        return {"": path}
    inner.sort(key=lambda folder: natural_key(folder.name))
    # macOS keeps file names decomposed.
    return {unicodedata.normalize("NFC", folder.name): folder for folder in inner}


def _is_mudidi(folder: Path) -> bool:
    return bool(_present(folder, _GOLD_FOLDERS + _RUN_FOLDERS))


def _present(folder: Path, names: Sequence[str]) -> list[Path]:
    return [folder / name for name in names if (folder / name).is_dir()]


def _experiments(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for stage in [folder] if folder.name in _RUN_FOLDERS else _present(folder, _RUN_FOLDERS):
        inner = [one for one in listing(stage) if one.is_dir()]
        named = [one for one in inner if any(page.is_dir() for page in listing(one))]
        for name, place in [(one.name, one) for one in named] or [("", stage)]:
            found.setdefault(name, []).append(place)
    return found or {"": [folder]}


def _merged(folders: Sequence[Path], dictionary: str) -> list[Sheet]:
    """MUDIDI keeps each stage in a folder of its own."""
    pages: dict[str, PageFiles] = {}
    for folder in folders:
        for page, files in page_files(folder).items():
            known = {kind: path for kind, path in vars(pages.get(page, files)).items() if path}
            pages[page] = replace(files, **known)
    return [
        replace(_sheet(page, pages[page]), dictionary=dictionary) for page in sorted(pages, key=natural_key)
    ]


def _sheet(page: str, files: PageFiles) -> Sheet:
    sheet = Sheet(page, image=str(files.image or ""))
    in_own_folder = any(path and path.parent.name == page for path in (files.txt, files.mdf))
    if files.json or files.tsv or in_own_folder:
        # The page's .json, or its place in a MUDIDI run, says whose work it is.
        sheet = Sheet.of(read_page(page, replace(files, txt=None, mdf=None) if files.json else files).page)
    if files.txt and _STARTS_AS_MDF.match(text := read_text(files.txt)) and not files.mdf:
        return replace(sheet, transcript=None, mdf=text)
    return replace(
        sheet,
        transcript=text if files.txt else sheet.transcript,
        mdf=read_text(files.mdf) if files.mdf else sheet.mdf,
    )


def _file(path: Path, *, gold: bool) -> list[Sheet]:
    if not path.exists():
        raise HeadwordError(f"There is no file or folder {path}.")
    page, kind = split_name(path)
    if kind == "txt" or f".{kind}" in MDF_SUFFIXES:
        sheet = _sheet(page, PageFiles(txt=path) if kind == "txt" else PageFiles(mdf=path))
        beside = _beside(path, page) if gold else None
        return [replace(sheet, drafts=beside.drafts, image=beside.image) if beside else sheet]
    return _converted(path, gold=gold)


def _converted(path: Path, *, gold: bool) -> list[Sheet]:
    """A Label Studio export, or another tool's output."""
    return [Sheet.of(page) for page in read_pages(path, drafts=not gold)]


def _beside(path: Path, page: str) -> Sheet | None:
    """What the rest of its page folder knows of a file's page."""
    try:
        files = page_files(path.parent).get(page)
    except HeadwordError:
        return None  # The file was named by itself, so its folder need not be a page folder.
    return _sheet(page, files) if files and path in (files.txt, files.mdf) else None


def _scans(folder: Path) -> dict[str, Path]:
    return {scan.stem: scan for place in _present(folder, _SCAN_FOLDERS) for scan in listing(place)}


def _with_scan(sheet: Sheet, scans: dict[str, Path]) -> Sheet:
    return replace(sheet, image=str(scans[sheet.id])) if sheet.id in scans and not sheet.image else sheet
