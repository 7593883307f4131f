"""The manual's examples run, and what it names exists."""

import re
import shutil

import pytest
from typer.main import get_command

from dictionary import yaml_text
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from headword import __all__ as api
from headword import sample
from headword.cli import build
from headword.jobs.experiment.study import _File as StudyFile
from ml_backend.learning.overrides import Overrides
from tests.manual import DOCS, FENCED, README, blocks, commands, run_all, text

PAGES = [README, *sorted(DOCS.glob("*.md"))]
COMMANDS = get_command(build()).commands

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def unknown_in(code):
    """The commands and options that do not exist, in lines of code that call `headword`."""
    unknown = []
    for name, rest in re.findall(
        r"(?<![\w./=-])headword (?!headword)([a-z]+)\b([^#&;\n]*)", code.replace("\\\n", " ")
    ):
        if name not in COMMANDS:
            unknown.append(name)
            continue
        known = {"--help"}.union(*(one.opts + one.secondary_opts for one in COMMANDS[name].params))
        unknown += [
            f"{name} {one}" for one in re.findall(r"(?<![\w-])--[a-z][\w-]*", rest) if one not in known
        ]
    return unknown


def anchors(page):
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", text(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_researchers_commands_run(headword, tmp_path, monkeypatch):
    shutil.copytree(sample.FOLDER, tmp_path / "headword" / "sample", ignore=shutil.ignore_patterns("*.py*"))
    monkeypatch.chdir(tmp_path)
    run_all(headword, commands(blocks(DOCS / "researchers.md", "sh")[0]))
    assert (tmp_path / "report.html").is_file() and (tmp_path / "sample.lift").is_file()


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks(DOCS / "python-api.md", "python")[0], {})
    assert (tmp_path / "sample.lift").is_file()


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """The folders that the reference's examples name, each with one page of the sample."""
    monkeypatch.chdir(tmp_path)
    for name in ("gold", "corrected"):
        shutil.copytree(sample.FOLDER / "gold", name, ignore=shutil.ignore_patterns("*[23].*"))
    for name in ("drafts", "runs/flash", "runs/local", "gemini-run", "gpt-run", "local-run"):
        shutil.copytree(sample.FOLDER / "gold", name, ignore=shutil.ignore_patterns("*3.*", "*.mdf"))


@pytest.mark.parametrize("name", ["fields.md", "learning.md", "metrics.md"])
def test_the_references_examples_on_files_run(headword, runs, name):
    """Those that name a hosted model or a workspace's dictionary cannot run here."""
    shown = commands("\n".join(blocks(DOCS / name, "sh") + blocks(DOCS / name, "")))
    if name == "learning.md":
        shutil.rmtree("drafts")
    run_all(headword, [one for one in shown if not {"--model", "My dictionary"} & set(one)])
    for code in blocks(DOCS / name, "python"):
        exec(code, {})


@pytest.mark.parametrize(
    ("name", "model"), [("fields.md", ParseRules), ("learning.md", Overrides), ("experiments.md", StudyFile)]
)
def test_the_example_files_load(name, model):
    assert yaml_text.load(blocks(DOCS / name, "yaml")[0], model, name).model_fields_set


def test_a_wrong_command_or_option_would_be_noticed():
    assert unknown_in("headword lable a\nheadword label a --out b --outt c") == ["lable", "label --outt"]


@every_page
def test_commands_and_options_exist(page):
    fenced = [code for kind, code in FENCED.findall(text(page)) if kind != "python"]
    inline = [code.replace("\n", " ") for code in re.findall(r"`([^`]+)`", FENCED.sub("", text(page)))]
    assert unknown_in("\n".join(fenced + inline)) == []


@every_page
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", FENCED.sub("", text(page))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize(
    ("page", "names"),
    [("settings.md", Settings.model_fields), ("python-api.md", api)],
    ids=["settings", "api"],
)
def test_the_reference_is_complete(page, names):
    assert [name for name in names if f"`{name}`" not in text(DOCS / page)] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_would_run(headword, name):
    example = headword(name, "--help").out.partition("Example")[2].partition("\n\n")[0]
    assert f"headword {name}" in example and unknown_in(example) == []
