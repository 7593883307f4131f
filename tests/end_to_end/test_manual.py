"""The commands of the README and the admin's guide, as they are printed."""

import re

import pymupdf

from tests.label_studio import Desk
from tests.manual import DOCS, README, blocks, commands, run_all, text
from tests.standin import transcript_json

GUIDE = DOCS / "admins.md"


def write_book(path):
    with pymupdf.open() as book:
        for number in range(1, 15):
            lines = f"abañ is the word for water on page {number}\nbolo is the word for a fishing net"
            book.new_page(width=300, height=120).insert_text((20, 40), lines)
        book.save(path)


def section(heading):
    return text(GUIDE).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def test_the_admins_commands_run(desk, provider, headword, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_book(tmp_path / "book.pdf")
    provider.answer = lambda seen: transcript_json(["abañ is water", "bolo is a net"])
    importing, table, exporting = re.split(r"(?m)^\| Need .*|\|\n\n", section("By command"))
    run_all(headword, commands(blocks(README, "sh")[1]) + commands(importing))

    Desk(desk.client, desk.workspace, "Yuanga").correct("page-0012", "water", "rain")
    run_all(headword, commands("\n".join(re.findall(r"`(headword [^`]+)`", table))) + commands(exporting))

    assert "abañ is the word for rain" in text(tmp_path / "yuanga" / "Yuanga.txt")
    assert (tmp_path / "yuanga" / "Yuanga.html").is_file() and provider.seen
