"""The folders of the public MUDIDI dataset. `page_folder.read_folder` reads a dictionary's gold pages."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from converters.page_folder.files import listing
from converters.text_files import read_text
from dictionary import yaml_text
from dictionary.settings import Language, Order, Settings, Slot

_RULE_FILES = ("mdf_parsing_guide.json", "parse-rules.json", "field_cheatsheet.json")


@dataclass(frozen=True)
class DatasetDictionary:
    name: str
    folder: Path
    scans: Path
    introduction: Path | None
    settings: Settings
    rules: Path | None
    """The parse rules, in the paper's JSON."""


class _Side(BaseModel):
    language: str = ""


class _Languages(BaseModel):
    layout: str = ""
    source: _Side = _Side()
    targets: list[_Side] = []


def dictionaries(path: Path) -> list[DatasetDictionary]:
    """The dictionaries of the dataset or of its `dictionaries` folder, or the one that `path` is."""
    if one := dictionary_at(path):
        return [one]
    root = path / "dictionaries" if (path / "dictionaries").is_dir() else path
    return [one for folder in listing(root) if (one := dictionary_at(folder))] if root.is_dir() else []


def dictionary_at(folder: Path) -> DatasetDictionary | None:
    scans = _first(folder, "Dictionary pages", "snippets")
    if scans is None:
        return None
    introduction = _first(folder, "Introduction", "introduction")
    if introduction and introduction.is_dir() and not listing(introduction):
        introduction = None
    rules = [path for name in _RULE_FILES for path in sorted(folder.rglob(name))]
    rules = (
        sorted(folder.glob("Stage 2 Gold Cheat Sheet/**/*.json"), key=lambda path: path not in rules) or rules
    )
    name = folder.resolve().name
    return DatasetDictionary(name, folder, scans, introduction, _settings(folder), next(iter(rules), None))


def _first(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if (folder / name).exists()), None)


def _settings(folder: Path) -> Settings:
    changes: dict[str, object] = {}
    if alphabet := _first(folder, "Alphabet list/alphabet.txt", "alphabet.txt"):
        changes["alphabet"] = read_text(alphabet).strip()
    if path := _first(folder, "dictionary_languages.yaml"):
        described = yaml_text.load(read_text(path), _Languages, str(path))
        changes["languages"] = _roles(described)
        if described.layout.startswith("column_"):
            changes["order"] = Order.ROWS
    return Settings().changed(changes)


def _roles(described: _Languages) -> dict[Slot, Language]:
    """English takes its own role; other targets take the national, then the regional one."""
    roles: dict[Slot, Language] = {"vernacular": Language(name=described.source.language)}
    spare: list[Slot] = ["national", "regional"]
    for target in described.targets:
        if target.language.strip().lower() == "english":
            roles["english"] = Language(name=target.language, tag="en")
        elif spare:
            roles[spare.pop(0)] = Language(name=target.language)
    return roles
