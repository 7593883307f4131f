import json
import os
import subprocess
import sys

import pytest

from benchmarks import learning as benchmark
from converters.page_folder import read_folder, write_page
from dictionary.outcomes import FailureKind
from dictionary.page import Origin, Page
from tests.wordlist import flagged, transcript, with_word


def folder(path, words, name="p{}.txt"):
    path.mkdir()
    for number, word in words.items():
        (path / name.format(number)).write_text("\n".join(with_word(number, word)), encoding="utf-8")
    return path


def body(path, number):
    return (path / f"p{number}.txt").read_text(encoding="utf-8").splitlines()


def test_runs_vote_and_the_flags_are_in_the_json(headword, tmp_path):
    runs = [
        folder(tmp_path / "a", {1: "xana", 2: "one"}),
        folder(tmp_path / "b", {1: "bana", 2: "one", 10: "only"}, "page-{:04}.txt"),
        folder(tmp_path / "c", {1: "bana"}),
    ]
    result = headword("refine", *runs, "--out", tmp_path / "out", "--json")
    assert result.code == 0
    assert list(json.loads(result.out)["confidence"]) == ["p1", "p2", "page-0010"]
    assert body(tmp_path / "out", 1) == with_word(1, "bana")
    page = read_folder(tmp_path / "out")[0]
    assert (flagged(page), page.stage1.model) == ({"bana": "Also read as “xana”"}, "a + b + c")


def test_it_learns_and_lists_rules_which_a_file_switches_off(headword, tmp_path):
    run = folder(tmp_path / "run", dict.fromkeys([1, 2, 3], "bana"))
    corrected = folder(tmp_path / "gold", dict.fromkeys([1, 2], "baŋa"), "p{}.gold.txt")
    command = ["refine", run, "--learn-from", corrected, "--out", tmp_path / "out"]
    assert "“bana” → “baŋa” as a whole word" in headword(*command).out
    assert body(tmp_path / "out", 3) == with_word(3, "baŋa")
    result = json.loads(headword(*command, "--json").out)
    assert result["learned_from"] == ["p1", "p2"]
    lessons = tmp_path / "lessons.yaml"
    lessons.write_text(
        f"off: [{result['rules'][0]['id']}]\nrules: [{{read: See, printed: Cf.}}]", encoding="utf-8"
    )
    assert headword(*command, "--lessons", lessons).code == 0
    assert body(tmp_path / "out", 3) == [line.replace("See", "Cf.") for line in with_word(3, "bana")]


def test_unedited_drafts_among_the_corrections_teach_nothing(headword, tmp_path):
    run, copy = folder(tmp_path / "run", dict.fromkeys(range(1, 7), "bana")), tmp_path / "copy"
    headword("refine", run, "--out", copy)
    command = ["refine", run, "--learn-from", copy, "--out", tmp_path / "out", "--json"]
    assert "Unedited drafts do not count" in headword(*command).err
    for number in (1, 2):
        (copy / f"p{number}.txt").write_text("\n".join(with_word(number, "baŋa")), encoding="utf-8")
    assert json.loads(headword(*command).out)["learned_from"] == ["p1", "p2"]
    assert body(tmp_path / "out", 6) == with_word(6, "baŋa")


def test_peoples_work_is_never_changed(headword, tmp_path):
    run = folder(tmp_path / "run", {1: "bana", 2: "bana"})
    write_page(run, Page("p3", transcript(with_word(3, "bana")), stage1=Origin(corrected=True)))
    headword("refine", run, "--out", tmp_path / "out")
    (tmp_path / "out" / "p1.txt").write_text("my own", encoding="utf-8")
    (tmp_path / "rules.yaml").write_text("rules: [{read: bana, printed: baŋa}]", encoding="utf-8")
    result = headword("refine", run, "--out", tmp_path / "out", "--lessons", tmp_path / "rules.yaml")
    assert (result.code, "p1" in result.err) == (0, True)
    assert [body(tmp_path / "out", n) for n in (1, 2, 3)] == [
        ["my own"],
        with_word(2, "baŋa"),
        with_word(3, "bana"),
    ]


def test_a_page_that_no_run_read_fails(headword, tmp_path):
    run = folder(tmp_path / "run", {1: "bana"})
    write_page(run, Page("p2", stage1=Origin("m", failure=FailureKind.BLOCKED(detail="recitation"))))
    result = headword("refine", run, "--out", tmp_path / "out")
    assert (result.code, "p2 has no draft: blocked: recitation" in result.err) == (1, True)
    assert not (tmp_path / "out" / "p2.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a --out a", "one of the inputs"),
        ("a a --out out", "named twice"),
        ("a other --out out", "no page in common"),
        ("a --learn-from other --out out", "has a draft in the runs"),
        ("a --learn-from a --out out", "both a run and its corrections"),
        ("empty --out out", "empty"),
        ("nowhere --out out", "nowhere"),
        ("a --lessons nowhere.yaml --out out", "Cannot read nowhere.yaml"),
    ],
)
def test_bad_input_makes_nothing(headword, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    folder(tmp_path / "a", {1: "a"})
    folder(tmp_path / "other", {7: "a"})
    (tmp_path / "empty").mkdir()
    result = headword("refine", *arguments.split())
    assert (result.code, message in result.err, (tmp_path / "out").exists()) == (2, True, False)


@pytest.mark.slow
def test_the_result_is_the_same_in_every_process(tmp_path):
    words = ["6ata", "ko6o bаn", "mi6 tirne", "su6u tirne"]
    runs = [folder(tmp_path / name, {n: word + name for n, word in enumerate(words)}) for name in "abc"]
    corrected = folder(
        tmp_path / "gold", {n: word.replace("6", "ɓ") + "b" for n, word in enumerate(words[:3])}
    )
    outputs = []
    for seed in "12":
        command = [
            sys.executable,
            "-m",
            "headword",
            "refine",
            *runs,
            "--learn-from",
            corrected,
            "--out",
            tmp_path / seed,
        ]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True)
        outputs.append(read_folder(tmp_path / seed))
    assert outputs[0] == outputs[1]


def test_real_readings_get_better(data):
    samples = benchmark.load(data)
    taught, scored = samples[:10], samples[10:30]
    models = sorted(samples[0].readings, key=lambda model: benchmark.raw_error(taught, model))
    golds = [sample.gold for sample in scored]
    alone, voted = (benchmark.error(benchmark.refined(taught, scored, models[:n]), golds) for n in (1, 3))
    assert voted < alone < 0.9 * benchmark.raw_error(scored, models[0])
