"""The page folder that labels are written to: which of its pages are drafts, and which are people's work."""

import hashlib
from pathlib import Path

from converters import mdf
from converters.page_folder import PageFiles, write_page
from converters.page_folder.edits import MDF_EDITED
from converters.page_folder.reading import read_page
from converters.page_folder.record import STATE
from converters.page_folder.target import KINDS, TargetFolder
from converters.sources import RULES
from converters.text_files import read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.transcript import clean_lines


class OutFolder(TargetFolder):
    """Each text's digest is recorded before it is written, so a half-written page passes for no edit."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._record = path / STATE / "labelled.txt"
        self._written = set(read_text(self._record).split()) if self._record.exists() else set()

    def pages(self) -> dict[str, Page]:
        return {page_id: self._read(page_id, files) for page_id, files in self._found.items()}

    def is_touched(self, page: Page) -> bool:
        """Whether writing this page now would replace something that a person made."""
        files = self._files(page.id)
        if files == PageFiles():
            return False
        there = read_page(page.id, files).page
        if there.stage2 and there.stage2.corrected:
            return True
        lines, entries = _digests(there)
        retyped = there.transcript.lines not in ((), page.transcript.lines) and lines not in self._written
        cut_from_spans = (
            there.spans is not None and there.stage2 is not None and MDF_EDITED not in there.notes
        )
        return retyped or (files.mdf is not None and not cut_from_spans and entries not in self._written)

    def check_name(self, page: Page) -> None:
        """A page under another name, such as `p1.gold.txt`, would be there twice once it is written."""
        for kind in (*KINDS, "tsv"):
            path = getattr(self._found.get(page.id), kind, None)
            if path and path != self._path(page.id, kind):
                raise HeadwordError(
                    f"{self.path} already has page {page.id} as {path.name}. Use another --out."
                )

    def write(self, page: Page) -> bool:
        """False, and nothing written, if a person has touched the page, however lately."""
        if self.is_touched(page):
            return False
        lines, entries = _digests(page)
        # A transcript that is already there stays its maker's.
        txt = self._files(page.id).txt
        is_there = txt is not None and clean_lines(read_text(txt)) == page.transcript.lines
        self._note(entries, *([] if is_there else [lines]))
        write_page(self.path, page)
        return True

    def rules(self, *, inferred_by_llm: bool) -> ParseRules | None:
        """The folder's own rules. A starter that nobody has edited gives way where an LLM can do better."""
        path = self.path / RULES
        if not path.exists():
            return None
        rules = ParseRules.parse(read_text(path), str(path))
        return None if inferred_by_llm and _digest(RULES, read_text(path)) in self._written else rules

    def write_rules(self, rules: ParseRules, *, starter: bool) -> None:
        if starter:
            self._note(_digest(RULES, rules.to_yaml()))
        write_file(self.path / RULES, rules.to_yaml())

    def _read(self, page_id: str, files: PageFiles) -> Page:
        reading = read_page(page_id, files)
        page = reading.page
        if MDF_EDITED in page.notes and _digests(page)[1] in self._written:
            return page.without_notes(MDF_EDITED.kind)
        return reading.consistent

    def _note(self, *digests: str) -> None:
        if new := set(digests) - self._written:
            try:
                self._record.parent.mkdir(parents=True, exist_ok=True)
                with self._record.open("a", encoding="utf-8") as file:
                    file.write("".join(f"\n{digest}" for digest in sorted(new)))
            except OSError as error:
                raise HeadwordError(f"Cannot write {self._record}: {error.strerror}.") from error
            self._written |= new


def _digests(page: Page) -> tuple[str, str]:
    lines, entries = "\n".join(page.transcript.lines), mdf.format_entries(page.entries or ())
    return _digest(page.id, lines), _digest(page.id, entries)


def _digest(name: str, text: str) -> str:
    return hashlib.sha256(f"{name}\n{text}".encode()).hexdigest()[:24]
