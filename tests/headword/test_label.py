import json
import shutil
from pathlib import Path

import pytest

import headword.sample as sample
from benchmarks import fields as measures
from converters import mdf
from converters.book import Book
from converters.page_folder import read_folder, record
from converters.public.publication import publish
from converters.sources import read_book
from converters.text_files import write_file
from dictionary.settings import Settings
from tests.standin import Fault, StandIn

SAMPLE = Path(sample.__file__).parent
GOLD = read_folder(SAMPLE / "gold")
IDS = [page.id for page in GOLD]
RULES = json.dumps(
    {"markers": [{"marker": "lx", "description": "bold"}], "rules": ["Mind the dots."], "abbreviations": []}
)


def page_of(seen):
    return next(page for page in GOLD if "\n".join(page.transcript.body) in seen.text)


def answer(seen):
    return RULES if seen.schema else mdf.format_entries(page_of(seen).entries)


def records(folder):
    return [mdf.format_entries(page.entries or ()) for page in read_folder(folder)]


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.fixture
def server(monkeypatch):
    with StandIn(answer) as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SAMPLE / "gold", tmp_path / "in", ignore=shutil.ignore_patterns("*.mdf")))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def label(headword, folder, out):
    def run(*options, code=0):
        outcome = headword("label", folder, "--out", out, "--json", *options)
        assert outcome.code == code, outcome.err
        return json.loads(outcome.out) | {"err": outcome.err}

    return run


@pytest.mark.parametrize("model", ["gemini", "openai"])
def test_from_transcripts_to_mdf_through_each_sdk(label, server, out, model):
    result = label("--model", model, "--images", SAMPLE / "pages", "--intro", SAMPLE / "introduction")
    assert records(out) == records(SAMPLE / "gold")
    assert (result["drafted"], result["calls"], result["without_scan"]) == (IDS, 4, [])
    assert "Estimated cost of 3 pages" in result["err"]
    assert [len(seen.images) for seen in server.seen] == [2, 1, 1, 1]
    assert all("Mind the dots." in seen.text for seen in server.seen[1:])
    assert "Mind the dots." in (out / "rules.yaml").read_text(encoding="utf-8")


def test_nothing_is_paid_for_twice(label, server, folder, out):
    label("--model", "openai")
    ids = [entry.id for entry in read_folder(out)[0].entries]
    edit(out / "rules.yaml", "\nrelabel:", "\nrelabel:\n- {marker: ge, becomes: de}")
    edit(folder / f"{IDS[0]}.txt", "<b>ahɨm</b>", "<b>ahɨmu</b>")
    for _ in range(2):
        result = label("--model", "openai")
        assert (result["calls"], result["err"].count("Estimated")) == (0, 0)
        assert "\\lx ahɨmu\n\\ps n.\n\\de smoke" in records(out)[0]
        assert [entry.id for entry in read_folder(out)[0].entries] == ids
    assert label()["other_model"] == IDS
    server.answer = lambda seen: "\\lx " + seen.text.rpartition("<transcript>")[2].replace("\n", " ")
    assert label("--model", "openai", "--again")["calls"] == 3


def test_a_failed_page_is_missing_until_it_is_retried(label, server, out):
    server.answer = lambda seen: (
        Fault("cut off") if not seen.schema and page_of(seen) is GOLD[1] else answer(seen)
    )
    assert list(label("--model", "openai", code=1)["failed"]) == [IDS[1]]
    assert not (out / f"{IDS[1]}.mdf").exists()
    assert read_folder(out)[0].entries[-1].incomplete
    server.answer = answer
    assert label("--model", "openai", code=1)["calls"] == 0
    assert label("--model", "openai", "--retry-failed")["calls"] == 1
    assert records(out) == records(SAMPLE / "gold")


def test_a_run_stops_at_the_budget_and_goes_on(label, server, out):
    stopped = label("--model", "openai", "--max-cost", "0.001", "--concurrency", "1", code=1)
    assert stopped["stopped"]
    assert stopped["left"]
    label("--model", "openai")
    assert (records(out), len(server.seen)) == (records(SAMPLE / "gold"), 4)


def test_rules_can_be_corrected_before_any_page_is_paid_for(label, server, out):
    label()
    assert label("--model", "openai", "--rules-only")["calls"] == 1
    edit(out / "rules.yaml", "the dots", "the hooks")
    assert label("--model", "openai")["calls"] == 3
    assert "Mind the hooks." in server.seen[-1].text


def test_edited_pages_are_never_overwritten(label, out):
    label()
    edit(out / f"{IDS[0]}.mdf", "\\ge grandmother", "\\de grandmother")
    edit(out / f"{IDS[1]}.txt", "<i>n.</i>", "<i>nn.</i>")
    for _ in range(2):
        result = label("--again")
        assert (result["kept"], result["drafted"]) == (IDS[:2], IDS[2:])
        assert "\\de grandmother" in (out / f"{IDS[0]}.mdf").read_text(encoding="utf-8")
        assert "<i>nn.</i>" in (out / f"{IDS[1]}.txt").read_text(encoding="utf-8")


def test_labelling_in_place_learns_from_and_keeps_the_corrected_pages(headword, folder):
    corrected = (SAMPLE / "gold" / f"{IDS[0]}.mdf").read_text(encoding="utf-8").replace("\\ge", "\\sge")
    (folder / f"{IDS[0]}.mdf").write_text(corrected, encoding="utf-8")
    for _ in range(2):
        result = json.loads(headword("label", folder, "--out", folder, "--learn-from", folder, "--json").out)
        assert (result["kept"], result["learned_from"], result["orphaned"]) == (IDS[:1], IDS[:1], [])
        assert records(folder)[0] == corrected
        assert "\\ge" not in records(folder)[2]


def test_a_half_written_page_is_not_taken_for_an_edit(label, out, monkeypatch):
    def killed_before_the_json(path, content):
        if path.suffix == ".json":
            raise SystemError
        write_file(path, content)

    with monkeypatch.context() as patch, pytest.raises(SystemError):
        patch.setattr(record, "write_file", killed_before_the_json)
        label()
    assert label()["drafted"] == IDS


def test_a_later_batch_completes_an_earlier_ones_last_entry(label, folder, out, tmp_path):
    whole = tmp_path / "whole"
    label()
    out.rename(whole)
    for page_id in IDS[1:]:
        (folder / f"{page_id}.txt").rename(tmp_path / f"{page_id}.txt")
    label()
    (folder / f"{IDS[0]}.txt").unlink()
    for page_id in IDS[1:]:
        (tmp_path / f"{page_id}.txt").rename(folder / f"{page_id}.txt")
    label()
    assert records(out) == records(whole)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "gemini"], "GEMINI_API_KEY"),
        (["--rules", "absent.yaml"], "absent.yaml"),
        (["--intro", "1-2"], "--images"),
        (["--learn-from", SAMPLE / "pages"], "only scans"),
        (["--images", "absent.pdf"], "absent.pdf"),
    ],
)
def test_bad_input_leaves_nothing_behind(headword, folder, out, options, message):
    outcome = headword("label", folder, "--out", out, *options)
    assert (outcome.code, message in outcome.err, out.exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["yuanga", "japhug", "lanman", "foochow"])
def test_real_mdf_comes_out_again(data, name):
    pages = measures.gold(data, name)
    right, total = measures.recovered(pages, measures.labelled(pages, replies=pages))
    assert right >= 0.98 * total


@pytest.mark.parametrize("name", ["yuanga", "japhug"])
def test_three_real_pages_teach_the_rest(data, name):
    pages = measures.gold(data, name)
    fields, entries = measures.f1(pages[6:], measures.labelled(pages[6:], pages[:3]))
    assert fields >= 0.98
    assert entries >= 0.99


def test_transcripts_alone_teach_no_fields(headword, folder, out):
    outcome = headword("label", folder, "--out", out, "--learn-from", folder)
    assert (outcome.code, "no corrected fields" in outcome.err, out.exists()) == (2, True, False)


def test_another_tools_output_is_labelled(headword, tmp_path, out):
    (tmp_path / "tool").mkdir()
    (tmp_path / "tool" / "p1.md").write_text("**aba** water\n\n**be** fire\n", encoding="utf-8")
    assert headword("label", tmp_path / "tool", "--out", out).code == 0
    assert [entry.headword for entry in read_folder(out)[0].entries] == ["aba", "be"]


def test_waiting_for_a_person_to_save_the_rules_is_a_stop(label, tmp_path):
    model = "--model", f"manual:{tmp_path / 'chat'}"
    result = label(*model, code=1)
    assert (result["left"], "reply.txt" in result["stopped"]) == (IDS, True)
    [request] = (tmp_path / "chat").iterdir()
    (request / "reply.txt").write_text(RULES, encoding="utf-8")
    assert list(label(*model, code=1)["failed"]) == IDS


def test_asking_again_never_replaces_a_draft_with_a_failure(label, server, out):
    label("--model", "openai")
    server.answer = lambda seen: Fault("cut off") if page_of(seen) is GOLD[1] else answer(seen)
    result = label("--model", "gemini", "--again", code=1)
    assert (list(result["failed"]), result["kept"]) == ([IDS[1]], [IDS[1]])
    assert records(out) == records(SAMPLE / "gold")
    server.answer = answer
    assert label("--model", "gemini", "--again", "--retry-failed")["calls"] == 1


@pytest.mark.parametrize("model", ["local", "gemini"])
def test_an_entry_stays_restricted_when_its_page_is_labelled_anew(
    headword, label, server, folder, out, model
):
    def restricted(folder):
        return [entry.headword for page in read_folder(folder) for entry in page.entries if entry.restricted]

    shutil.copy(SAMPLE / "gold" / "page-0002.mdf", folder)
    edit(folder / "page-0002.mdf", "\\lx heŋu\n", "\\lx heŋu\n\\st restricted\n")
    for _ in range(2):
        label("--model", model)
        assert restricted(out) == ["heŋu"]
    assert headword("label", out, "--out", out.with_name("again")).code == 0
    assert restricted(out.with_name("again")) == ["heŋu"]


def test_a_restricted_entry_that_is_not_found_restricts_its_whole_page(label, folder, out):
    (folder / "page-0002.mdf").write_text("\\lx zzz\n\\st restricted\n", encoding="utf-8")
    label()
    restricted = [{entry.restricted for entry in page.entries} for page in read_folder(out)]
    assert restricted == [{False, True}, {True}, {False}]  # The first page's last entry runs on.


def test_an_entry_stays_restricted_on_a_page_that_its_model_fails(headword, label, server, folder, out):
    def published(pages):
        book = publish(Book(read_book([pages], Settings()).pages, Settings(), "book", pages))
        return "\n".join(page.transcript.text for page in book.pages), book.entries

    shutil.copy(SAMPLE / "gold" / "page-0002.mdf", folder)
    edit(folder / "page-0002.mdf", "\\lx heŋu\n", "\\lx heŋu\n\\st restricted\n")
    [line] = [line for line in GOLD[1].transcript.text.split("\n") if line.startswith("heŋu ")]
    server.answer = lambda seen: (
        Fault("cut off") if not seen.schema and page_of(seen) is GOLD[1] else answer(seen)
    )
    for _ in range(2):
        assert list(label("--model", "gemini", code=1)["failed"]) == [IDS[1]]
        text, entries = published(out)
        assert line not in text and GOLD[0].entries[0].headword in text
        assert not any(entry.place.page == IDS[1] for entry in entries)

    again = out.with_name("again")
    assert headword("label", out, "--out", again).code == 0
    server.answer = answer
    label("--model", "gemini", "--retry-failed")
    for pages in (again, out):
        entries = [entry for page in read_folder(pages) for entry in page.entries]
        assert [entry.headword for entry in entries if entry.restricted] == ["heŋu"]
    assert not any(entry.incomplete for entry in entries)
