"""Whatever the order of submit, edit, retry, replace, delete and crash in a workspace, no submission is lost
and no page is paid for twice. The store and the jobs are real, and Label Studio is in memory."""

import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from dictionary.page import Page, Span
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword.jobs.replace import replace_text
from headword.jobs.restore import restore
from headword.jobs.retry import retry
from headword.jobs.review import request_second_reading
from label_configs.codec import fields, rules, transcript
from label_configs.kinds import Kind
from ml_backend.workflow import book, sync
from studio.store import Store
from studio.store.database import Database
from studio.store.tasks import RULES_PAGE, DraftKind, Purpose
from studio.workspace import Workspace
from tests.any_order import HEADWORDS, NO_SHRINKING, Fuse, Provider, line_of, models, pages, picture, refusals
from tests.memory_studio import PROJECTS, MemoryStudio

NAME = "book"
stages = st.sampled_from([Kind.TRANSCRIPT, Kind.FIELDS])
rounds = st.sampled_from([-1, 0])
crashes = st.none() | st.integers(0, 12) | st.integers(0, 60)
"""After how many steps. There is one before each write to the store, and two around each to Label Studio."""


class Dictionary(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root, self.patch, self.fuse = Path(tempfile.mkdtemp()), pytest.MonkeyPatch(), Fuse()
        self.provider, self.studio = Provider(self.patch), MemoryStudio(self.patch, lambda: self.fuse.step())
        self.patch.setattr(book, "connect", lambda *_: self.studio)
        query = Database.query

        def fused(database, sql, *parameters):
            if not sql.startswith(("SELECT", "PRAGMA")):
                self.fuse.step()
            return query(database, sql, *parameters)

        self.patch.setattr(Database, "query", fused)
        self.workspace = Workspace(self.root)
        self.workspace.save_settings(NAME, Settings())
        self.store = Store(self.workspace, NAME)
        self.store.create("")
        for kind, project in PROJECTS.items():
            self.store.projects.add(kind, project, "")
        self.store.tasks.add(Kind.RULES, RULES_PAGE, Purpose.NEW)
        for page in HEADWORDS:
            self.store.pages.add(Scan(page, picture(page)), page)
            self.store.tasks.add(Kind.TRANSCRIPT, page, Purpose.NEW)
        self.marks, self.latest = (f"mark{number}x" for number in count()), {}
        """Each submission has a mark of its own. `latest` has the one that must count, by stage and page."""

    def teardown(self):
        try:
            self.sync(None)
        finally:
            self.patch.undo()
            self.workspace.database.close()
            shutil.rmtree(self.root)

    def run(self, job, crash, refused=(), *, again=""):
        changes = {"model": "openai", "concurrency": 1, "guidelines": self.provider.guidelines}
        self.workspace.save_settings(NAME, Settings(**changes))
        drafted = self.drafted()
        self.fuse = Fuse(crash)
        with self.provider.run(refused, retry=True, again=again):
            job()
        self.fuse = Fuse()
        assert drafted <= self.drafted()

    def drafted(self):
        newest = (task for kind in Kind for task in self.store.tasks.newest_by_page(kind).values())
        return {task.key for task in newest if task.draft_kind not in (DraftKind.NONE, DraftKind.FAILURE)} | {
            task.key
            for kind in Kind
            for task in self.store.tasks.all(kind)
            if task.purpose is Purpose.REPLACED
        }

    def result(self, stage, page):
        mark = self.latest[stage, page] = next(self.marks)
        if stage is Kind.TRANSCRIPT:
            return transcript.encode(Page(page, Transcript.of([f"{line_of(page)} {mark}"])))
        return fields.encode(Page(page, spans=(Span(0, len(HEADWORDS[page]), "lx", "a", mark),)))

    @initialize(refused=refusals, corrected=st.sets(pages))
    def start(self, refused, corrected):
        self.run(lambda: retry(self.root, NAME), None, refused)
        for task in self.studio.of_page(Kind.RULES, RULES_PAGE):
            self.studio.annotate(
                task, {"result": rules.encode(ParseRules.parse("markers: {lx: a}").to_yaml())}
            )
        for page in corrected:
            self.submit(Kind.TRANSCRIPT, page, 0)
        self.run(lambda: retry(self.root, NAME, failed=False), None, refused)

    @rule(stage=stages, page=pages, which=rounds)
    def submit(self, stage, page, which):
        if tasks := self.studio.of_page(stage, page):
            self.studio.annotate(tasks[which], {"result": self.result(stage, page)})

    @rule(stage=stages, page=pages, which=rounds)
    def edit(self, stage, page, which):
        tasks = self.studio.of_page(stage, page)
        submitted = [(task, one) for task in tasks for one in task["annotations"] if not one["was_cancelled"]]
        if submitted:
            self.studio.edit(*submitted[which], {"result": self.result(stage, page)})

    @rule(stage=stages, page=pages, skips=st.booleans())
    def skip_or_start(self, stage, page, skips):
        for task in self.studio.of_page(stage, page)[-1:]:
            if skips:
                self.studio.annotate(task, {"result": [], "was_cancelled": True})
            task["draft_exists"] = not skips

    @rule(stage=stages, page=pages, which=rounds)
    def delete(self, stage, page, which):
        """After a sync, since nothing can keep what was deleted before the workspace saw it."""
        self.sync(None)
        if tasks := self.studio.of_page(stage, page):
            del self.studio.by_id[tasks[which]["id"]]

    @rule(stage=stages, model=models, untouched=st.booleans(), refused=refusals, crash=crashes)
    def retry(self, stage, model, untouched, refused, crash):
        options = {"fields_model" if stage is Kind.FIELDS else "model": model, "untouched": untouched}
        self.run(lambda: retry(self.root, NAME, **options), crash, refused, again=stage if untouched else "")

    @rule(words=st.permutations(["fresh", "sweet"]), crash=crashes)
    def replace(self, words, crash):
        self.run(lambda: replace_text(self.root, NAME, *words, apply=True), crash)

    @rule(stage=stages, page=pages, crash=crashes)
    def ask_for_a_second_reading(self, stage, page, crash):
        if (stage, page) in self.latest:
            self.run(
                lambda: request_second_reading(self.root, NAME, page, fields=stage is Kind.FIELDS), crash
            )

    @rule(crash=crashes)
    def restore(self, crash):
        self.run(lambda: restore(self.root, NAME), crash)

    @rule(crash=crashes)
    def sync(self, crash):
        self.run(lambda: sync.sync(book.Book(self.workspace, NAME)), crash)
        for (stage, page_id), mark in self.latest.items() if crash is None else ():
            page = self.store.pages.corrected(page_id)
            assert mark in (
                [span.value for span in page.spans] if stage is Kind.FIELDS else page.transcript.text
            )


TestDictionary = pytest.mark.slow(Dictionary.TestCase)
TestDictionary.settings = settings(NO_SHRINKING, max_examples=15, stateful_step_count=20)
