import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from headword.sample import FOLDER
from headword.terminal import print_json

GOLD = FOLDER / "gold"
WRITING = [
    ["transcribe", FOLDER / "pages", "--out"],
    ["label", GOLD, "--out"],
    ["refine", GOLD, "--out"],
    ["convert", GOLD, "--out"],
    ["score", GOLD, GOLD, "--html"],
    ["probe", "--script", "Latn", "--out"],
    ["experiment", "alphabet", "--data", FOLDER, "--model", "local", "--out"],
]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("a word\n", encoding="utf-8")


@pytest.mark.parametrize("command", WRITING, ids=lambda command: command[0])
def test_an_output_that_cannot_be_written_is_refused_before_any_work(headword, command, monkeypatch):
    done = headword(*command, "notes/out")
    assert (done.code, done.out, "notes is a file" in done.err) == (2, "", True)
    monkeypatch.setattr(os, "access", lambda path, mode, **_: not mode & os.W_OK)
    done = headword(*command, "out")
    assert (done.code, done.out, "may not write" in done.err) == (2, "", True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["label", GOLD, "--out", "book.mdf"], "headword convert"),
        (["label", FOLDER / "pages", "--out", "out"], "headword transcribe"),
        (["check", GOLD, "--settings", "notes"], "key: value"),
        (["check", GOLD, "--language", "Oŋāri:ŋ"], "no language tag"),
        (["check", "x" * 300], "xxx"),
    ],
)
def test_a_slip_gets_one_plain_message(headword, tmp_path, command, message):
    done = headword(*command)
    assert (done.code, done.err.count("\n"), message in done.err) == (2, 1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["notes"]


def test_wildcards_need_no_help_from_the_shell(headword, tmp_path):
    for name in ("a.txt", "b.txt", "[ab].txt"):
        (tmp_path / name).write_text(f"in {name}\n", encoding="utf-8")
    for pattern, expected in (("?.txt", ["a.txt", "b.txt"]), ("[ab].txt", ["[ab].txt"])):
        out = tmp_path / f"out{len(expected)}"
        assert headword("convert", pattern, "--out", out).code == 0
        assert sorted(path.name for path in out.glob("*.txt") if path.stem != out.name) == expected
    assert "*.mdf" in headword("convert", "*.mdf", "--out", "none").err


def test_json_survives_a_pipe_on_windows(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "win32")
    print_json({"headword": "ŋā𐐷"})
    assert json.loads(capsys.readouterr().out.encode().decode("cp437")) == {"headword": "ŋā𐐷"}


def test_the_list_of_commands_cuts_no_summary_short(headword):
    listed = headword("--help").out.partition("Commands:")[2]
    assert "FLEx" in listed and "..." not in listed


def test_the_version(headword):
    assert headword("--version").out == f"headword {version('headword')}\n"


def test_help_loads_no_library_but_typer():
    script = (
        "import sys, typer; before = set(sys.modules); from headword.cli import build; build(); "
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert set(loaded.stdout.split()) <= {"headword", "ml_backend", "converters", "dictionary", "typer"}
