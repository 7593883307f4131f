"""The manual's examples run, and what it names exists."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from dictionary.settings import Settings
from headword import __all__ as api
from headword import sample
from headword.cli import build

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
COMMANDS = get_command(build()).commands
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text(page):
    return page.read_text(encoding="utf-8")


def first_block(page, language):
    return next(code for kind, code in FENCED.findall(text(page)) if kind == language)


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
    for line in first_block(DOCS / "researchers.md", "sh").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        done = headword(*arguments)
        # A draft may well have findings.
        assert program == "headword" and done.code in ((0, 1) if arguments[0] == "check" else (0,)), done.err
    assert (tmp_path / "report.html").is_file() and (tmp_path / "sample.lift").is_file()


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(first_block(DOCS / "python-api.md", "python"), {})
    assert (tmp_path / "sample.lift").is_file()


def test_a_wrong_command_or_option_would_be_noticed():
    assert unknown_in("headword lable a\nheadword label a --out b --outt c") == ["lable", "label --outt"]


@every_page
def test_commands_and_options_exist(page):
    blocks = [code for kind, code in FENCED.findall(text(page)) if kind != "python"]
    inline = [code.replace("\n", " ") for code in re.findall(r"`([^`]+)`", FENCED.sub("", text(page)))]
    assert unknown_in("\n".join(blocks + inline)) == []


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
