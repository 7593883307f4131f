"""A page folder as the store of Stage 2: its drafts of fields, and its parse rules."""

from collections.abc import Sequence
from pathlib import Path

from rapidfuzz import fuzz

from converters.page_folder import PageFiles, write_page
from converters.page_folder.edits import MDF_EDITED
from converters.page_folder.reading import read_page
from converters.page_folder.target import KINDS, TargetFolder
from converters.sources import RULES
from converters.text_files import Content, read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind
from dictionary.outcomes.failures import fallbacks_tried
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.transcript import clean_lines
from ml_backend.workflow.planner import Attempt, Draft, DraftingState

_SAME_TEXT_PERCENT = 95
"""A reply still fits a transcript that is at least this like the one that the model saw."""


class FieldFolder(TargetFolder):
    """The page folder that `label` writes to."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "label")
        self.earlier = {page_id: self._read(page_id, files) for page_id, files in self._found.items()}
        """The pages as they were before this run."""

    def state(self, page: Page, models: Sequence[str]) -> DraftingState:
        """The planner's view of the stored page that `page` would replace.

        `models` are the main one, then its fallbacks. A draft made on this machine counts as none, since it
        is free to make again.
        """
        touched, earlier = self.is_touched(page), self.earlier.get(page.id)
        if earlier is None or (origin := earlier.stage2) is None:
            return DraftingState(touched=touched)
        old, new = earlier.transcript, page.transcript
        changed = len(old.body) != len(new.body) or fuzz.ratio(old.text, new.text) < _SAME_TEXT_PERCENT
        if origin.failure:
            untried = not {origin.model, *fallbacks_tried(origin.failure)}.issuperset(models)
            return DraftingState((Attempt(models[0], origin.failure, changed or untried),), touched=touched)
        if origin.reply and origin.model not in models:
            return DraftingState((Attempt(origin.model),), Draft.STALE, touched)
        is_answered = origin.reply or (earlier.notes_of(NoteKind.LABELLED_LOCALLY) and len(models) > 1)
        if changed or not is_answered:
            return DraftingState(touched=touched)
        return DraftingState((Attempt(models[0]),), Draft.STALE, touched)

    def is_touched(self, page: Page) -> bool:
        """Whether writing this page now would replace something that a person made."""
        files = self._files(page.id)
        if files == PageFiles():
            return False
        there = read_page(page.id, files).page
        if there.stage2 and there.stage2.corrected:
            return True
        other_text = there.transcript.lines not in ((), page.transcript.lines)
        if other_text and not self._record.is_ours(files.txt or files.texts[0]):
            return True
        # An unreviewed draft may be replaced wherever it was made, as in an export with --drafts.
        is_draft = there.spans is not None and there.stage2 is not None and MDF_EDITED not in there.notes
        return not (files.mdf is None or is_draft or self._record.is_ours(files.mdf))

    def check_name(self, page: Page) -> None:
        """Refuses a page that is there under another name, such as `p1.gold.txt`, as it would be doubled."""
        for kind in (*KINDS, "tsv"):
            path = getattr(self._found.get(page.id), kind, None)
            if path and path != self._path(page.id, kind):
                raise HeadwordError(
                    f"{self.path} already has page {page.id} as {path.name}. Use another --out."
                )

    def write(self, page: Page) -> bool:
        """Writes a page's files. False, with nothing written, if a person has touched them."""
        if self.is_touched(page):
            return False
        txt = self._files(page.id).txt

        def write(path: Path, content: Content) -> None:
            # A transcript that is already there stays its maker's.
            if path != txt or clean_lines(read_text(path)) != page.transcript.lines:
                self._record.write(path, content)

        write_page(self.path, page, write)
        return True

    def rules(self, *, inferred_by_llm: bool) -> ParseRules | None:
        """The folder's own rules. A starter that nobody has edited gives way where an LLM can do better."""
        path = self.path / RULES
        if not path.exists() or (inferred_by_llm and self._record.is_ours(path)):
            return None
        return ParseRules.parse(read_text(path), str(path))

    def write_rules(self, rules: ParseRules, *, starter: bool) -> None:
        """Writes rules.yaml. Only a starter is recorded as ours: paid rules are never replaced."""
        (self._record.write if starter else write_file)(self.path / RULES, rules.to_yaml())

    def _read(self, page_id: str, files: PageFiles) -> Page:
        """An .mdf of ours that differs from its .json is no edit: a run was killed between the two."""
        reading = read_page(page_id, files)
        if MDF_EDITED in reading.page.notes and files.mdf and self._record.is_ours(files.mdf):
            return reading.page.without_notes(MDF_EDITED.kind)
        return reading.consistent
