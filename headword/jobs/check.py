"""Checking a file or folder before it goes to FLEx."""

from dataclasses import dataclass
from pathlib import Path

from converters.bulk import in_bulk
from converters.check import Finding, check_pages
from converters.sources import read_book
from dictionary.errors import HeadwordError
from dictionary.settings import Settings


@dataclass(frozen=True)
class Checked:
    entries: int
    findings: list[Finding]
    passed_over: list[str]
    """Files in the folder that were not read as pages."""


def check(file: str | Path, settings: Settings | None = None, *, encoding: str = "utf-8") -> Checked:
    """Find what FLEx would reject or drop. `file` is anything with fields that `convert` reads."""
    settings = settings or Settings()
    with in_bulk():
        source = read_book([Path(file)], settings, encoding=encoding)
        entries = sum(len(page.entries or ()) for page in source.pages)
        if not entries and not any(page.spans for page in source.pages):
            raise HeadwordError(
                f"{file} has no entries. An entry starts with \\lx, in lower case, at a line's start."
            )
        findings = check_pages(source.pages, settings, source=source.file, rules=source.rules)
        return Checked(entries, findings, list(map(str, source.passed_over)))
