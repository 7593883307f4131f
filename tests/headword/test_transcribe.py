"""`headword transcribe`, against the stand-in."""

import json
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import pymupdf
import pytest

from converters.page_folder import read_folder, write_page
from dictionary.outcomes import NoteKind
from dictionary.settings import Settings
from headword.jobs.transcribe import transcribe
from ml_backend.workflow.folder import transcripts
from studio.store.replies import totals
from tests.providers import columns_of, database, faithful, number_in, picture, reading_of, server, unreliable  # noqa: F401
from tests.standin import Fault, transcript_json

# ruff: noqa: F811 - the imported fixtures are named again as arguments


def text_of(number):
    return "".join(f"{line}\n" for column in columns_of(number) for line in column)


def failing(faults):
    """Reads every page but those with a fault. Crops of a page are blocked."""
    return lambda seen: ({None: Fault("blocked")} | faults).get(number_in(seen)) or faithful(seen)


def pages_asked(server):
    asked = sorted(filter(None, map(number_in, server.seen)))
    server.seen.clear()
    return asked


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "scans").mkdir()
    for number in range(1, 5):
        (tmp_path / "scans" / f"p{number}.jpg").write_bytes(picture(number))
    return tmp_path / "scans"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "runs" / "out"


@pytest.fixture
def run(headword, server, scans, out):
    return lambda *options: headword("transcribe", scans, "--out", out, "--model", "openai", *options)


@pytest.mark.parametrize("model", ["gemini", "openai"])
def test_a_folder_is_transcribed_once(run, server, scans, out, model):
    done = run("--model", model, "--json")
    result = json.loads(done.out)
    assert (done.code, result["drafted"], result["calls"]) == (0, ["p1", "p2", "p3", "p4"], 4)
    assert f"Estimated cost of 4 pages with {model}:" in done.err and result["cost"] > 0
    assert (out / "p3.txt").read_text(encoding="utf-8") == text_of(3)
    page = read_folder(out)[0]
    assert page.image == str(scans / "p1.jpg") and page.stage1.cost and not page.stage1.corrected

    again = run("--model", model, "--guidelines", out / "p1.txt")
    assert (again.code, again.err, len(server.seen)) == (0, "", 4) and "4 kept" in again.out


def test_failed_pages_have_reasons_and_are_paid_for_again_only_on_request(run, server, out):
    server.answer = failing({2: Fault("blocked"), 3: Fault("server error")})
    done = run()
    assert done.code == 1 and "p2: blocked: content_filter" in done.err and "HTTP 503" in done.err
    assert sorted(path.name for path in out.glob("*.txt")) == ["p1.txt", "p4.txt"]
    server.answer, _ = faithful, pages_asked(server)
    done = run("--language", "Changed")
    assert (done.code, pages_asked(server)) == (1, [3]) and "--retry-failed" in done.err
    assert (run("--retry-failed").code, pages_asked(server)) == (0, [2])
    assert (out / "p2.txt").read_text(encoding="utf-8") == text_of(2)


def test_another_model_fills_the_gaps_and_leaves_the_rest(run, server):
    server.answer = failing({2: Fault("refused")})
    run()
    server.answer, _ = faithful, pages_asked(server)
    done = run("--model", "gemini")
    assert (done.code, pages_asked(server)) == (0, [2]) and "Kept 3 pages that other models" in done.err


def test_peoples_work_is_never_overwritten(run, server, out, tmp_path):
    out.mkdir(parents=True)
    (out / "p1.gold.txt").write_text("typed before the run\n", encoding="utf-8")
    server.answer = failing({2: Fault("refused")})
    run()
    (out / "p2.txt").write_text("typed for a failed page\n", encoding="utf-8")
    (out / "p3.txt").write_text("edited\n", encoding="utf-8")
    fourth = read_folder(out)[3]
    write_page(out, replace(fourth, stage1=replace(fourth.stage1, corrected=True)))
    before = {path: path.read_bytes() for path in out.glob("p*")}
    assert run("--retry-failed", "--learn-from", shutil.copytree(out, tmp_path / "copy")).code == 0
    assert {path: path.read_bytes() for path in out.glob("p*")} == before


def test_a_page_typed_while_its_call_is_in_flight_is_kept(run, server, out):
    def answer(seen):
        (out / "p1.txt").write_text("typed meanwhile\n", encoding="utf-8")
        return faithful(seen)

    server.answer = answer
    assert json.loads(run("--pages", "1", "--json").out)["kept"] == ["p1"]
    assert (out / "p1.txt").read_text(encoding="utf-8") == "typed meanwhile\n"


def test_a_known_id_with_another_image_is_refused(run, server, scans, out):
    run()
    (scans / "p2.jpg").write_bytes(picture(9))
    (scans / "p5.jpg").write_bytes(picture(5))
    done = run()
    assert done.code == 2 and "page p2, made from a different image" in done.err and len(server.seen) == 4
    for path in out.glob("p2.*"):
        path.unlink()
    assert run().code == 0
    assert (out / "p2.txt").read_text(encoding="utf-8") == text_of(9)


@pytest.mark.parametrize(
    ("key", "options", "message"),
    [
        ("", [], "Set OPENAI_API_KEY"),
        ("wrong", [], "refused the key"),
        (None, ["--pages", "3-9"], "4"),
        (None, ["--fallback", "nonsense"], "Unknown model"),
        (None, ["--model", "openai:gpt-99", "--max-cost", "1"], "No price is known"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(run, out, monkeypatch, key, options, message):
    if key is not None:
        monkeypatch.setenv("OPENAI_API_KEY", key)
    done = run(*options)
    assert done.code == 2 and message in done.err.partition("Error: ")[2] and not out.parent.exists()


def test_the_budget_stops_the_run_and_a_higher_one_goes_on(run, server):
    done = run("--max-cost", "0.15", "--json")
    result = json.loads(done.out)
    assert (done.code, len(result["drafted"]), len(result["left"]), result["failed"]) == (1, 3, 1, {})
    assert "budget of $0.15" in done.err
    assert (run("--max-cost", "1").code, pages_asked(server)) == (0, [1, 2, 3, 4])


@pytest.mark.slow
def test_a_killed_run_repeats_only_the_call_in_flight(run, server, scans, out):
    reached, killed = threading.Event(), threading.Event()

    def answer(seen):
        if number_in(seen) == 3 and not killed.is_set():
            reached.set()
            killed.wait(60)
        return faithful(seen)

    server.answer = answer
    arguments = ["transcribe", scans, "--out", out, "--model", "openai", "--concurrency", "1"]
    with subprocess.Popen([sys.executable, "-m", "headword", *arguments]) as process:
        reached.wait(60)
        process.kill()
    killed.set()
    assert run("--max-cost", "0.3").code == 0
    assert pages_asked(server) == [1, 2, 3, 3, 4]


def test_a_page_left_half_written_is_finished_without_a_call(run, server, out, monkeypatch):
    def dies_before_the_json(folder, page, write):
        write_page(folder, page, write)
        (folder / f"{page.id}.json").unlink()
        raise SystemExit(9)

    with monkeypatch.context() as patch:
        patch.setattr(transcripts, "write_page", dies_before_the_json)
        assert run("--pages", "1").code == 9
    assert run("--pages", "1", "--language", "Changed").code == 0
    assert read_folder(out)[0].stage1.reply == reading_of(1) and len(server.seen) == 1


def test_a_damaged_scan_fails_alone_and_can_be_replaced(run, scans):
    whole = picture(2)
    (scans / "p2.jpg").write_bytes(whole[: whole.index(b"\xff\xda") + 4] + b"\x09" * 9 + b"\xff\xd9")
    done = run()
    assert done.code == 1 and "p2: damaged scan" in done.err and "Drafted 3 pages" in done.out
    (scans / "p2.jpg").write_bytes(whole)
    assert run().code == 0


def misreading(seen):
    return transcript_json(
        *([line.replace("k", "ƙ") for line in part] for part in columns_of(number_in(seen)))
    )


@pytest.fixture
def corrected(tmp_path):
    (tmp_path / "corrected").mkdir()
    for number in (1, 2, 3):
        (tmp_path / "corrected" / f"page-{number:04}.txt").write_text(text_of(number), encoding="utf-8")
    return tmp_path / "corrected"


def test_corrected_pages_teach_the_rest_even_from_outside_the_range(run, server, out, corrected):
    server.answer = misreading
    assert run("--learn-from", corrected, "--pages", "3-4").code == 0
    assert [number_in(seen) for seen in server.seen if "<example>" in seen.text] == [4]
    assert pages_asked(server) == [1, 2, 3, 4]
    assert [(page.id, NoteKind.LEARNED_FROM() in page.notes) for page in read_folder(out)] == [
        ("p3", True),
        ("p4", False),
    ]
    assert (out / "p4.txt").read_text(encoding="utf-8") == text_of(4)


def test_learning_later_improves_untouched_drafts_without_a_call(run, server, out, corrected):
    server.answer = misreading
    run()
    assert "ƙ" in (out / "p4.txt").read_text(encoding="utf-8")
    assert run("--learn-from", corrected).code == 0
    assert (out / "p4.txt").read_text(encoding="utf-8") == text_of(4) and len(server.seen) == 4


def test_corrected_pages_of_a_renumbered_pdf_are_found(server, tmp_path, out):
    with pymupdf.open() as book:
        for number in (1, 2, 3):
            page = book.new_page(width=216, height=240)
            page.insert_image(page.rect, stream=picture(number))
        book.save(tmp_path / "book.pdf")
    (tmp_path / "gold").mkdir()
    (tmp_path / "gold" / "p140.gold.txt").write_text(text_of(1), encoding="utf-8")
    server.answer = lambda seen: reading_of(1)
    options = {"pages": "3", "first_number": 142, "learn_from": tmp_path / "gold"}
    result = transcribe(tmp_path / "book.pdf", out, Settings(model="openai"), **options)
    assert (result.learned_from, result.drafted) == (["page-0140"], ["page-0142"])


def test_a_few_unedited_drafts_teach_nothing(run, out, tmp_path):
    run("--pages", "1-2")
    done = run("--learn-from", shutil.copytree(out, tmp_path / "copy"))
    assert done.code == 2 and "Unedited drafts do not count" in done.err


def test_corrected_pages_of_another_book_are_refused(run, out, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "p77.txt").write_text("a\n", encoding="utf-8")
    done = run("--learn-from", tmp_path / "other")
    assert done.code == 2 and "such as p77" in done.err and not out.exists()


def test_runs_that_share_a_store_share_its_replies(server, scans, tmp_path, database):
    for name in ("a", "b"):
        result = transcribe(
            scans, tmp_path / name, Settings(model="openai"), database=database, dictionary=name
        )
        assert len(result.drafted) == 4 and not list((tmp_path / name).rglob("*.sqlite"))
    assert [totals(database, name).calls for name in "ab"] == [4, 0]


def test_manual_waits_for_its_reply_file(run, out, tmp_path):
    options = ("--model", f"manual:{tmp_path / 'chat'}", "--pages", "1")
    done = run(*options)
    assert done.code == 1 and "p1: waiting" in done.err and "Estimated" not in done.err
    (tmp_path / "chat" / "p1-transcript" / "reply.txt").write_text(reading_of(1), encoding="utf-8")
    assert run(*options).code == 0
    assert (out / "p1.txt").read_text(encoding="utf-8") == text_of(1)


@pytest.mark.parametrize("model", ["gemini", "openai"])
@pytest.mark.slow
def test_under_random_faults_every_page_ends_right_or_with_a_reason(run, server, scans, out, model):
    for number in range(5, 26):
        (scans / f"p{number}.jpg").write_bytes(picture(number))
    server.answer = unreliable(0.4)
    result = json.loads(run("--model", model, "--json").out)
    assert result["drafted"] and result["failed"] and all(result["failed"].values())
    assert len(result["drafted"]) + len(result["failed"]) == 25 and result["calls"] == len(server.seen)
    written = {path.stem: path.read_text(encoding="utf-8") for path in out.glob("*.txt")}
    assert written == {page: text_of(int(page[1:])) for page in result["drafted"]}


def test_a_voters_draft_does_not_hide_the_main_models_failure(run, server, out):
    server.answer = lambda seen: Fault("refused") if "gpt" in seen.model else faithful(seen)
    options = ("--voter", "gemini", "--pages", "1", "--json")
    for listed in ("drafted", "kept"):
        done = run(*options)
        result = json.loads(done.out)
        assert (done.code, result[listed], result["answered_badly"]) == (1, ["p1"], ["p1"])
        assert "p1: refused" in done.err and (out / "p1.txt").read_text(encoding="utf-8") == text_of(1)
    server.answer, _ = faithful, pages_asked(server)
    assert (run(*options, "--retry-failed", "--language", "Changed").code, pages_asked(server)) == (0, [1])


def test_files_that_are_no_scans_are_named(run, scans):
    (scans / "p5.heic").write_bytes(b"")
    assert "Not read, since they are no PDF or image: p5.heic." in run("--pages", "1").err


def test_later_pages_keep_to_the_numbers_of_the_first(run, out):
    assert run("--pages", "1-2", "--first-number", "40").code == 0
    for options, reason in [
        (("--pages", "3"), "page 1 of this source as page-0040"),
        (("--pages", "2-3", "--first-number", "7"), "already, as page-0041"),
        ((), "already, as page-0040"),
    ]:
        refused = run(*options)
        assert refused.code == 2 and reason in refused.err
    assert run("--pages", "3", "--first-number", "42").code == 0
    assert run("--pages", "4", "--prefix", "plates").code == 0
    assert [page.id for page in read_folder(out)] == ["page-0040", "page-0041", "page-0042", "plates-p4"]
