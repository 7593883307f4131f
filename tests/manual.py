"""The manual's examples, for the tests that run them."""

import re
import shlex
from pathlib import Path

README = Path(__file__).parents[1] / "README.md"
DOCS = README.with_name("docs")
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return [code for kind, code in FENCED.findall(text(page)) if kind == language]


def commands(code):
    """The arguments of each line that calls `headword`."""
    lines = re.findall(r"^(?:uv run )?headword (.+)", code.replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def run_all(headword, examples):
    assert examples
    for arguments in examples:
        done = headword(*arguments)
        # A draft may well have findings.
        assert done.code in ((0, 1) if arguments[0] in ("check", "export") else (0,)), (arguments, done.err)
