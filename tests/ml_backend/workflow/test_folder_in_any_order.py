"""Whatever the order of runs, edits, deletions and crashes in a page folder, no edit is lost and no page is
paid for twice."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from converters import text_files
from converters.page_folder import read_folder
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from headword.jobs.label import label
from headword.jobs.transcribe import transcribe
from tests.any_order import HEADWORDS, NO_SHRINKING, Fuse, Provider, line_of, models, pages, picture, refusals

crashes = st.none() | st.integers(0, 24)
"""After how many steps. There is one just before each file is replaced, and one just after."""


class Folder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root, self.patch = Path(tempfile.mkdtemp()), pytest.MonkeyPatch()
        self.scans, self.out, self.rules = (self.root / name for name in ("scans", "out", "rules.yaml"))
        for page in HEADWORDS:
            text_files.write_file(self.scans / f"{page}.png", picture(page))
        text_files.write_file(self.rules, ParseRules().to_yaml())
        self.provider, self.fuse, self.edits = Provider(self.patch), Fuse(), {}
        replace = text_files._replace

        def fused(partial, path):
            self.fuse.step()
            replace(partial, path)
            self.fuse.step()

        self.patch.setattr(text_files, "_replace", fused)

    def teardown(self):
        self.patch.undo()
        shutil.rmtree(self.root)

    def run(self, job, source, model, refused, crash, retry, voters=(), **options):
        chosen = Settings(model=model, voters=voters, guidelines=self.provider.guidelines, concurrency=1)
        self.fuse, result = Fuse(crash), None
        with self.provider.run(refused, retry=retry, again="fields" if options.get("again") else ""):
            result = job(source, self.out, chosen, retry_failed=retry, **options)
        self.fuse = Fuse()
        return result

    @initialize(refused=refusals, crash=crashes)
    def start(self, refused, crash):
        self.run(transcribe, self.scans, "openai", refused, crash, retry=False)

    @rule(model=models, votes=st.booleans(), refused=refusals, crash=crashes, retry=st.booleans())
    def transcribe(self, model, votes, refused, crash, retry):
        voters = ["gemini" if model == "openai" else "openai"] if votes else []
        drafted = set(self.out.glob("*.txt"))
        result = self.run(transcribe, self.scans, model, refused, crash, retry, voters)
        assert drafted <= set(self.out.glob("*.txt"))
        if result:
            assert {*result.drafted, *result.kept, *result.failed} == set(HEADWORDS)
            asked_in_vain = [call.question for call in self.provider.calls if call.refused]
            assert {one.page for one in asked_in_vain if one.model == model} <= set(result.failed)

    @rule(model=models, refused=refusals, crash=crashes, retry=st.booleans(), again=st.booleans())
    def label(self, model, refused, crash, retry, again):
        def labelled():
            return {page.id for page in read_folder(self.out) if page.stage2 and not page.stage2.failure}

        if any(self.out.glob("*.txt")):
            before = labelled()
            self.run(label, self.out, model, refused, crash, retry, again=again, rules=self.rules)
            assert before <= labelled()

    @rule(page=pages, suffix=st.sampled_from([".txt", ".mdf"]))
    def edit(self, page, suffix):
        path = self.out / f"{page}{suffix}"
        if path not in self.edits and (path.exists() or suffix == ".txt"):
            text = path.read_text(encoding="utf-8") if path.exists() else line_of(page)
            self.edits[path] = text.replace("fresh", "freshŋ")
            text_files.write_file(path, self.edits[path])

    @rule(page=pages)
    def delete(self, page):
        """Asks for the page again, and so may be paid for."""
        for path in self.out.glob(f"{page}.*"):
            path.unlink()
            self.edits.pop(path, None)
        self.provider.forget(page=page)

    @invariant()
    def no_edit_is_lost(self):
        assert {path: path.read_text(encoding="utf-8") for path in self.edits} == self.edits


TestFolder = pytest.mark.slow(Folder.TestCase)
TestFolder.settings = settings(NO_SHRINKING, max_examples=25, stateful_step_count=12)
