"""An entry that a person restricted stays out of the public files, whatever happens to its page."""

import pytest

from dictionary.page import RESTRICTED, Span
from label_configs.kinds import Kind

TEXT = "aba n. rain\nqq zulo n. secret\nbeke n. net"


def over(word, marker):
    return Span(TEXT.index(word), TEXT.index(word) + len(word), marker, f"{marker}-{word}")


def published(team, *arguments):
    team.export("--format", "deposit", *arguments)
    [file] = (team.folder / "out").rglob("deposit/data/book.txt")
    return file.read_text(encoding="utf-8") + file.with_suffix(".mdf").read_text(encoding="utf-8")


@pytest.fixture
def restricted(team):
    team.submit("p1", TEXT)
    team.run("sync")
    headwords = [over(word, "lx") for word in ("aba", "qq", "beke")]
    glosses = [over(word, "ge") for word in ("rain", "secret", "net")]
    team.label("p1", *headwords, *glosses, over("qq", RESTRICTED))
    team.run("sync")
    return team


@pytest.mark.slow
def test_the_mark_outlives_the_word_that_it_lay_on(restricted):
    restricted.update("p1", TEXT.replace("qq ", ""))
    text = published(restricted)
    assert "secret" not in text and "zulo" not in text and "net" in text


def test_the_mark_goes_with_its_whole_entry(restricted):
    restricted.update("p1", "aba n. rain\nbeke n. net")
    restricted.run("sync")
    assert [span.marker for span in restricted.draft("p1", Kind.FIELDS).spans] == ["lx", "ge", "lx", "ge"]


@pytest.mark.slow
def test_a_draft_is_restricted_too_once_the_corrected_transcript_is_deleted(empty):
    (empty.drafts / "p1.txt").write_text(TEXT, encoding="utf-8")
    empty.run("import", empty.scans, "--drafts", empty.drafts)
    empty.submit("p1")
    empty.run("sync")
    empty.label("p1", over("aba", "lx"), over("qq", "lx"), over("beke", "lx"), over("qq", RESTRICTED))
    empty.run("sync")
    empty.task("p1")["annotations"].clear()
    text = published(empty, "--drafts")
    assert "secret" not in text and "net" in text


@pytest.mark.slow
def test_an_entry_that_runs_on_stays_restricted_once_its_first_page_has_no_transcript(team):
    team.submit("p1", TEXT)
    team.submit("p2", "hidden rite\nlamo n. fish")
    team.run("sync")
    team.label("p1", over("aba", "lx"), over("beke", "lx"), over("net", "ge"), over("beke", RESTRICTED))
    team.label("p2", Span(0, 11, "ge", "a"), Span(12, 16, "lx", "b"), Span(20, 24, "ge", "c"))
    team.run("sync")
    team.task("p1")["annotations"].clear()
    text = published(team)
    assert "hidden" not in text and "fish" in text


def test_an_imported_draft_keeps_the_restriction_of_its_mdf(empty):
    (empty.drafts / "p1.txt").write_text(TEXT, encoding="utf-8")
    mdf = "\\lx aba\n\\ge rain\n\n\\lx qq zulo\n\\ge secret\n\\st restricted\n\n\\lx beke\n\\ge net\n"
    (empty.drafts / "p1.mdf").write_text(mdf, encoding="utf-8")
    empty.run("import", empty.scans, "--drafts", empty.drafts)
    empty.submit("p1")
    empty.run("sync")
    marks = [span for span in empty.draft("p1", Kind.FIELDS).spans if span.marker == RESTRICTED]
    assert [TEXT[mark.start : mark.end] for mark in marks] == ["qq zulo"]


def test_a_replacement_that_respells_a_printed_status_publishes_nothing(team):
    text = "aba n. rain\nzulo n. secret (restricted)"
    team.submit("p1", text)
    team.run("sync")
    words = {"aba": "lx", "rain": "ge", "zulo": "lx", "secret": "ge", "restricted": "st"}
    starts = {word: text.index(word) for word in words}
    team.label("p1", *(Span(at, at + len(word), words[word], word) for word, at in starts.items()))
    team.run("replace", "ct", "kt", "--apply")
    public = published(team)
    assert "zulo" not in public and "rain" in public
