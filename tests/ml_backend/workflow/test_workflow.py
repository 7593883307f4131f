"""The workflow on a store alone, with no Label Studio."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from converters.page_folder import read_folder
from dictionary.page import Page
from dictionary.placing import place_entries
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword import sample
from label_configs.codec import transcript
from label_configs.codec.fields import text_data
from label_configs.kinds import Kind
from ml_backend.workflow import existing, fields, submissions
from ml_backend.workflow.book import Book
from ml_backend.workflow.rule_drafts import RuleDrafts
from studio import push, strays
from studio.store import Store
from studio.store.tasks import RULES_PAGE, DraftKind, Purpose, Work
from studio.summaries import Summary
from studio.workspace import Workspace

GOLD = place_entries(read_folder(sample.FOLDER / "gold"))
ONE, TWO, THREE = (page.id for page in GOLD)
PICTURE = (sample.FOLDER / "pages" / f"{ONE}.png").read_bytes()


def add(store, page_id):
    store.pages.add(Scan(page_id, PICTURE), page_id)
    store.tasks.add(Kind.TRANSCRIPT, page_id, Purpose.NEW)


@pytest.fixture
def book(tmp_path):
    space = Workspace(tmp_path)
    space.save_settings("book", Settings())
    store = Store(space, "book")
    store.create("")
    store.tasks.add(Kind.RULES, RULES_PAGE, Purpose.NEW)
    for page in GOLD:
        add(store, page.id)
    return Book(space, "book")


def test_a_page_is_labelled_while_the_tagger_is_still_learning(book, monkeypatch):
    store, stage = book.store, fields.Fields(book)
    existing.add_page(store, GOLD[0], finished=True)
    stage.learn()
    existing.add_page(store, GOLD[1], finished=True)
    existing.add_page(store, Page(THREE, GOLD[2].transcript), finished=True)
    labeller, learning, released = fields.Labeller, threading.Event(), threading.Event()

    def slow(*arguments):
        learning.set()
        assert released.wait(60)
        return labeller(*arguments)

    monkeypatch.setattr(fields, "Labeller", slow)
    with ThreadPoolExecutor() as pool:
        relearning = pool.submit(stage._train)
        assert learning.wait(60) and stage.draft(THREE).page.spans
        released.set()
    assert store.tasks.newest(Kind.FIELDS, THREE).digest != relearning.result().digest
    assert stage.redraft()
    assert store.tasks.newest(Kind.FIELDS, THREE).digest == relearning.result().digest


def test_a_submission_beats_imported_work_although_the_servers_clock_is_behind(book):
    store = book.store
    existing.add_page(store, GOLD[0], finished=True)
    result = transcript.encode(Page(ONE, Transcript.of(["aba"])))
    saved = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    second = store.tasks.add(Kind.TRANSCRIPT, ONE, Purpose.SECOND_READING)
    store.annotations.mirror(second, [{"id": 1, "result": result, "updated_at": saved}])
    submissions.update_page(store, ONE)
    assert store.pages.corrected(ONE).transcript.lines == ("aba",)


def test_the_page_before_follows_pages_that_are_added_later(book):
    add(book.store, "page-0005")
    assert [book.store.pages.predecessor(page) for page in (ONE, TWO, "page-0005")] == [None, ONE, None]
    add(book.store, "page-0004")
    assert book.store.pages.predecessor("page-0005") == "page-0004"


def test_only_tasks_that_label_studio_lacks_something_of_are_behind(book):
    tasks = book.store.tasks
    for remote, task in enumerate([*tasks.all(Kind.RULES), *tasks.all(Kind.TRANSCRIPT)], 1):
        tasks.mark_sent(task, remote)
        tasks.data_sent(task, "{}")
    assert tasks.behind() == []
    one, two, three = tasks.all(Kind.TRANSCRIPT)
    tasks.set_draft(one, "a draft", DraftKind.MODEL)
    tasks.mark_lost(two)
    tasks.data_sent(two, "")
    tasks.add(three.kind, three.page, Purpose.SECOND_READING)
    assert [(task.page, task.round) for task in tasks.behind()] == [(ONE, 1), (THREE, 2)]


def test_work_that_is_imported_during_a_push_is_sent_too(book, monkeypatch):
    store, sent = book.store, []
    for number, kind in enumerate(Kind, 1):
        store.projects.add(kind, number, "")

    def receive(*_, content, **__):
        if not sent:
            existing.add_page(store, Page(THREE, Transcript.of(["aba"])), finished=True)
        sent.extend(batch := json.loads(content))
        return {"task_ids": list(range(len(sent) - len(batch) + 1, len(sent) + 1))}

    monkeypatch.setattr(push, "_MOST_BYTES", 0)
    monkeypatch.setattr(push.projects, "set_views", lambda *_: None)
    monkeypatch.setattr(push.Push, "_update", lambda *_: None)
    for _ in range(2):
        push.Push(SimpleNamespace(local=True, request=receive), store).run()
    assert [task["data"]["page"] for task in sent if task["annotations"]] == [THREE]


def test_the_sample_for_the_rules_stays_while_a_person_writes_the_reply(book, tmp_path):
    book.workspace.save_settings("book", Settings(fields_model=f"manual:{tmp_path / 'chat'}"))
    for page in reversed(GOLD):  # each is fuller than the one before
        existing.add_page(book.store, Page(page.id, page.transcript), finished=False)
        RuleDrafts(book).draft()
    assert book.store.record.sample_page == THREE and len(list((tmp_path / "chat").iterdir())) == 1


def test_an_adopted_task_on_an_old_text_is_not_the_one_to_work_on(book):
    store = book.store
    existing.add_page(store, Page(ONE, Transcript.of(["aŋa"])), finished=True)
    store.tasks.mark_sent(store.tasks.newest(Kind.FIELDS, ONE), 5)
    old = {"transcript": text_data(Transcript.of(["ana"]))}
    strays.adopt(None, store, Kind.FIELDS, Summary(9, ONE, 1, "", [], Work.STARTED, 0), old)
    submissions.update_pages(store)
    assert store.tasks.text(store.tasks.newest(Kind.FIELDS, ONE)).lines == ("aŋa",)
