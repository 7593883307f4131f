import csv
import io
import json
from contextlib import closing

import pytest

from converters.page_folder import read_folder
from dictionary.settings import Settings
from evaluation.probe.drawing.fonts import Fonts
from headword.jobs.probe import probe
from ml_backend.calls import Caller
from ml_backend.workflow.folder.results import store_path
from studio.store.database import Database
from tests.standin import Fault, StandIn

pytestmark = pytest.mark.usefixtures("noto_fonts")

MODEL = "compatible:reader"
SENTENCES = ["the river runs under the old stone bridge", "река течёт под старым каменным мостом"]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_bytes("\r\n\r\n".join(SENTENCES).encode("utf-8-sig"))


@pytest.fixture
def truth(headword, tmp_path):
    """What each image says, from the saved data set."""
    done = headword("probe", "--text", "text.txt", "--dataset", "set")
    assert done.code == 0 and not (tmp_path / "headword-probe").exists()
    lines = (tmp_path / "set/metadata.jsonl").read_text(encoding="utf-8").splitlines()
    return {(tmp_path / "set" / item["file_name"]).read_bytes(): item for item in map(json.loads, lines)}


def ask(headword, server, *more):
    options = ["--model", MODEL, "--base-url", server.base_url, "--text", "text.txt", "--json"]
    done = headword("probe", *options, *more)
    return done, json.loads(done.out)


@pytest.mark.usefixtures("needs_tesseract")
def test_real_engines_succeed_and_hallucinate(headword, tmp_path):
    font = next(font.path for font in Fonts().declaring("Cyrl") if font.name == "Noto Sans Regular")
    models = ["--model", "local", "--model", "tesseract:eng"]
    done = headword("probe", *models, "--text", "text.txt", "--fonts", font, "--json")
    result = json.loads(done.out)
    rows = {(row["model"], row["script"], row["variant"]): row for row in result["rows"]}
    assert done.code == 0 and len(rows) == 8
    for model in ("local", "tesseract:eng"):
        perfect = {"cer": 0, "acc0": 1, "acc5": 1, "script_acc": 1}
        assert (
            rows[model, "Latn", "clean"] == {"model": model, "script": "Latn", "variant": "clean"} | perfect
        )
        assert rows[model, "Cyrl", "clean"]["script_acc"] == 0 and rows[model, "Cyrl", "clean"]["cer"] > 0.8
    assert [each["verdict"] for each in result["verdicts"]] == ["usable", "type by hand"] * 2
    page = (tmp_path / "headword-probe/report.html").read_text(encoding="utf-8")
    assert "It answers in Latin instead" in page and page.count("data:image/jpeg") == 4


def test_the_data_set_is_a_page_folder(truth, tmp_path):
    pages = read_folder(tmp_path / "set")
    assert sorted(" ".join(page.transcript.lines) for page in pages) == sorted(SENTENCES * 2)
    assert all(page.image for page in pages) and len(truth) == 4


def test_the_hint_is_sent_only_when_asked_for_and_never_decides_the_verdict(headword, truth):
    def answer(seen):
        text = truth[seen.images[0]]["text"]
        return f"Here is the text:\n```\n{text}\n```" if "script" in seen.text else "reka techot"

    with StandIn(answer) as server:
        _, plain = ask(headword, server)
        assert len(server.seen) == 4 and plain["hinted_rows"] == []
        _, result = ask(headword, server, "--hint")
        assert len(server.seen) == 8
        assert ask(headword, server, "--hint")[1] == result and len(server.seen) == 8
    assert any("Cyrillic script" in seen.text and "а д е к" in seen.text for seen in server.seen)
    assert not any(word in seen.text for seen in server.seen for word in ("river", "река"))
    assert [row["cer"] for row in result["hinted_rows"]] == [0] * 4 and result["rows"] == plain["rows"]
    assert {each["verdict"] for each in result["verdicts"]} == {"type by hand"}


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("", "silent"),
        (Fault("refused"), "silent"),
        ("I'm sorry, but I can't read this image.", "silent"),
        ("12 34", "artifact"),
        ("नदी पुल", "hallucination"),
    ],
)
def test_failure_classes(headword, reply, outcome):
    with StandIn(lambda seen: reply) as server:
        done, result = ask(headword, server)
    assert done.code == 0 and [row["outcomes"][outcome] for row in result["details"]] == [1] * 4


def test_an_image_with_no_answer_is_not_scored(headword, truth):
    def answer(seen):
        item = truth[seen.images[0]]
        return item["text"] if item["script"] == "Latn" else Fault("bad request")

    with StandIn(answer) as server:
        done, result = ask(headword, server)
    assert done.code == 1 and len(result["failures"]) == 2
    assert {(row["script"], row["cer"]) for row in result["rows"]} == {("Latn", 0)}


def test_tiers_are_means_of_scripts_and_overall_is_the_mean_of_tiers(headword, tmp_path):
    lines = [SENTENCES[0], "река", "мост", "вода", "ποτάμι"]
    (tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf-8")
    with StandIn(lambda seen: "ποτάμι") as server:
        _, result = ask(headword, server)
    assert {row["tier"]: row["script_acc"] for row in result["tiers"]} == {
        "high": 0,
        "mid": 0.5,
        "overall": 0.25,
    }


def test_a_reply_stays_text_in_the_report(headword, tmp_path):
    with StandIn(lambda seen: json.dumps({"lines": ["=1+1 <script>alert(1)</script>"]})) as server:
        ask(headword, server)
    assert "<script>" not in (tmp_path / "headword-probe/report.html").read_text(encoding="utf-8")
    with (tmp_path / "headword-probe/readings.csv").open(encoding="utf-8", newline="") as file:
        assert next(csv.DictReader(file))["Read"].startswith("'=1+1")


def test_the_cost_is_shown_first_and_the_budget_kept(headword, monkeypatch):
    monkeypatch.setenv("HEADWORD_PRICES", f"{MODEL}=1")
    with StandIn(lambda seen: "river") as server:
        done, result = ask(headword, server, "--max-cost", 2)
    assert "Estimated cost of 4 images with compatible:reader: about $4.00" in done.err
    assert done.code == 1 and len(server.seen) == result["cost"] == 2 and "budget" in result["failures"][0]


def test_a_dear_probe_says_what_is_sent_and_asks_at_a_terminal(headword, monkeypatch):
    monkeypatch.setenv("HEADWORD_PRICES", "openai:gpt-9=2")
    monkeypatch.setattr("headword.summaries.is_interactive", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    with StandIn(lambda seen: "river") as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        done = headword("probe", "--model", "openai:gpt-9", "--text", "text.txt")
    assert "it is sent images of the sentences" in done.err and "Spend about $8.00?" in done.err
    assert done.code != 0 and not server.seen


def test_test_images_do_not_lower_the_estimate_for_pages(headword, monkeypatch, tmp_path):
    monkeypatch.setenv("HEADWORD_PRICES", f"{MODEL}=1/1")
    with StandIn(lambda seen: "river") as server:
        assert ask(headword, server)[1]["cost"] > 0
    with closing(Database(store_path(tmp_path / "headword-probe"))) as store:
        assert Caller(store, "", Settings()).estimate(MODEL, "transcript", 1) == pytest.approx(0.008)


def test_random_words_are_labelled_and_repeatable(headword, tmp_path):
    (tmp_path / "alphabet.txt").write_text("a ā ŋ t", encoding="utf-8")
    done = headword("probe", "--alphabet", "alphabet.txt", "--samples", 2, "--dataset", "set")
    assert "random words from the alphabet" in done.out
    assert {c for page in read_folder(tmp_path / "set") for c in page.transcript.text} <= set("aāŋt \n")

    def texts(scripts, seed):
        return [each.text for each in probe("out", models=[], scripts=scripts, samples=2, seed=seed).samples]

    assert texts(["Latn", "Syrc"], 0)[2:] == texts(["Syrc"], 0) != texts(["Syrc"], 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "nothing to draw"),
        (["--script", "Latn", "--samples", 0], "1 to 10,000"),
        (["--script", "Latn", "--model", "gemini"], "GEMINI_API_KEY"),
        (["--script", "Grek", "--text", "text.txt"], "nothing in Greek"),
        (["--text", "absent.txt"], "Cannot read absent.txt"),
        (["--dictionary", "absent"], "no dictionary named"),
    ],
)
def test_bad_input_makes_nothing(headword, tmp_path, options, message):
    done = headword("probe", *options)
    assert done.code == 2 and message in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["text.txt"]
