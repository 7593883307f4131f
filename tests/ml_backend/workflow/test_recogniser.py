"""A book in Cyrillic, which the stock model cannot read, learned with a small part of the usual effort."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest

from converters.inputs import read_pages
from dictionary.errors import HeadwordError
from dictionary.outcomes import FlagKind
from dictionary.page import Origin, Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword.jobs.transcribe import transcribe
from ml_backend import processes
from ml_backend.ocr.book.errors import count_errors
from ml_backend.ocr.book.model import Trained, load_model
from ml_backend.workflow.recogniser import folder as recogniser
from ml_backend.workflow.recogniser.folder import RecogniserFolder
from ml_backend.workflow.recogniser.record import Record
from ml_backend.workflow.recogniser.sources import SWITCH, Source
from tests import cyrillic_book
from tests.sheets import Sheet


@pytest.fixture(autouse=True)
def training_is_on(monkeypatch):
    monkeypatch.delenv(SWITCH, raising=False)


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    texts = cyrillic_book.write(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(SWITCH, raising=False)
        cyrillic_book.train_briefly(patch)
        transcribe(folder / "scans", folder / "out", pages="4")
        stock = read_pages(folder / "out")[0]
        result = transcribe(folder / "scans", folder / "out", pages="4", learn_from=folder / "corrected")
    return folder, texts[3], stock, result


@pytest.mark.slow
def test_three_pages_teach_a_new_script_and_the_old_draft_is_read_again(learned):
    folder, true, stock, result = learned
    [draft] = read_pages(folder / "out")
    errors = count_errors(draft.transcript.lines, true)
    assert count_errors(stock.transcript.lines, true).rate > 0.4
    assert errors.rate < 0.05
    assert errors.styles < 0.03 * errors.length
    assert result.drafted == ["p4"]
    assert result.recogniser.startswith("Learned from 3 corrected pages. Expect ")
    assert draft.stage1.recogniser == load_model(folder / "out/.headword/recogniser.npz").version
    assert 0 < draft.stage1.error < 0.1
    unsure = [flag for flag in draft.flags if flag.reason.kind is FlagKind.UNSURE]
    assert len(unsure) <= 0.12 * len(draft.transcript.text.split())


@pytest.mark.slow
def test_the_same_pages_are_not_learned_twice_and_the_model_stays_with_the_folder(learned, monkeypatch):
    folder = learned[0]
    monkeypatch.setattr(recogniser, "call_apart", None)
    for learn_from in (folder / "corrected", None):
        assert transcribe(folder / "scans", folder / "out", pages="4", learn_from=learn_from).kept == ["p4"]


@pytest.mark.slow
def test_what_the_stock_model_knows_is_kept(learned):
    """The corrected pages have no Han."""
    from ml_backend.engines.base import Request
    from ml_backend.engines.local import LocalEngine

    sheet = Sheet(160, 30)
    sheet.page.insert_text((10, 20), "山水天地", fontname="china-s", fontsize=11)
    model = load_model(learned[0] / "out/.headword/recogniser.npz")
    reply = LocalEngine(Settings()).complete(Request("transcript", "", "", (sheet.scan(),), recogniser=model))
    assert "".join(json.loads(reply.text)["columns"][0][0].split()).count("山水天地") == 1


@pytest.mark.slow
def test_a_model_file_cannot_run_code_and_a_damaged_one_is_passed_over(learned, tmp_path):
    path = tmp_path / recogniser.MODEL
    np.savez(path, facts=np.array([print], object))
    for content in (
        path.read_bytes(),
        (learned[0] / "out/.headword/recogniser.npz").read_bytes()[:9000],
        b"",
    ):
        path.write_bytes(content)
        with pytest.raises(HeadwordError, match="is no model that can be used"):
            load_model(path)
        assert RecogniserFolder(tmp_path).model(Settings()) is None


def source(number, *, by="person", misread=True):
    chance = random.Random(number)
    text = Transcript.of(["\n".join(f"word {chance.random()}" for _ in range(60))])
    reading = Page(
        "", Transcript.of([text.text.replace("w", "v" if misread else "w")]), stage1=Origin("local")
    )
    if by == "person":
        return Source(f"p{number}", Sheet(30, 30).scan, text, [reading])
    return Source(f"p{number}", Sheet(30, 30).scan, None, [replace(reading, stage1=Origin(by))])


@pytest.mark.parametrize(
    ("sources", "settings", "count"),
    [
        ([source(1), source(2, by="local")], {}, 1),
        ([source(1, misread=False)], {}, 0),
        ([source(1)], {"learn": False}, 0),
        ([source(1)], {"model": "tesseract:eng"}, 0),
        ([source(n, by="gemini") for n in range(3)], {"model": "gemini"}, 3),
        ([source(n, by="gemini") for n in range(2)], {"model": "gemini"}, 0),
        ([source(n, by="local") for n in range(9)], {"alphabet": "a b ŋ"}, 2),
        ([source(n, by="local") for n in range(9)], {"alphabet": "a b é ñ 水"}, 0),
    ],
)
def test_what_is_worth_learning_from(tmp_path, sources, settings, count):
    assert len(RecogniserFolder(tmp_path).due(sources, Settings(**settings))) == count


def test_it_trains_again_only_for_enough_that_is_new(tmp_path, monkeypatch):
    monkeypatch.setattr(recogniser, "call_apart", lambda *_, **__: Trained(error=0.01, judges=20))
    folder, sources = RecogniserFolder(tmp_path), [source(number) for number in range(10)]
    folder.train(sources[:8], Settings())
    assert "Training did no better" in str(folder.record())
    assert [len(folder.due(sources[:count], Settings(), 0.25)) for count in (8, 9, 10)] == [0, 0, 10]


@pytest.mark.slow
def test_a_training_that_is_killed_leaves_the_model_and_is_still_due(learned, tmp_path, monkeypatch):
    model = (learned[0] / "out/.headword/recogniser.npz").read_bytes()
    (tmp_path / recogniser.MODEL).write_bytes(model)
    monkeypatch.setattr(
        recogniser, "call_apart", lambda what, *_, **__: processes.call_apart(what, os._exit, 9)
    )
    folder = RecogniserFolder(tmp_path)
    folder.train([source(1)], Settings())
    assert "recogniser failed: it was stopped" in str(folder.record())
    assert (tmp_path / recogniser.MODEL).read_bytes() == model
    assert folder.due([source(1)], Settings())


def test_a_whole_book_is_read_again_only_when_the_corrected_pages_have_tripled():
    record, again = Record(), []
    for pages in range(1, 40):
        record = record.after(Trained(b"model", corrected=pages), version=str(pages))
        again += [pages] * (record.recent == [str(pages)])
    assert again == [3, 9, 27]


def test_background_work_is_given_up_when_the_backend_stops():
    (stopping := threading.Event()).set()
    with pytest.raises(HeadwordError, match="Waiting failed: it was stopped"):
        processes.call_apart("Waiting", time.sleep, 600, stopping=stopping)


@pytest.mark.skipif(sys.platform == "win32", reason="priorities are classes there")
def test_the_child_has_a_low_priority_and_ends_with_its_parent():
    assert processes.call_apart("Asking", os.nice, 0, stopping=threading.Event()) >= 10
    program = (
        "import time; from ml_backend.processes import call_apart; call_apart('Waiting', time.sleep, 600)"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        while not (children := psutil.Process(parent.pid).children()):
            time.sleep(0.05)
        parent.kill()
    deadline = time.monotonic() + 30
    while children[0].is_running() and children[0].status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.05)
