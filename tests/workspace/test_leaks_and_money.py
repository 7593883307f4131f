"""What leaves the workspace, who can read it, and what is said before money is spent."""

import io
import os

import pytest

from dictionary.page import Span
from headword import summaries
from studio.workspace import Workspace
from tests.any_order import picture
from tests.standin import Fault, transcript_json


def test_a_second_dictionary_takes_the_first_ones_scans_out_of_the_folder(team, headword):
    team.submit("p1")
    team.run("sync")
    team.label("p1", Span(0, 3, "lx", "a"))
    team.export("--format", "html")
    out, first = team.folder / "out", team.folder / "out" / "images" / "p1.png"
    assert first.read_bytes() == picture("p1")

    team.studio.by_id.clear()
    headword("import", team.scans / "p2.png", "--name", "other", "--corrected", team.drafts)
    assert headword("export", "other", "--out", out, "--format", "html").code in (0, 1)
    assert not first.exists() and not list(out.glob("book.*")) + list(out.glob("p1.*"))
    assert "p1" + first.suffix not in (out / "other.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("formats", [(), ("jsonl", "csv", "html", "tei", "alto", "page", "pdf", "deposit")])
def test_no_exported_file_holds_a_path_of_this_machine(formats, team):
    team.submit("p1")
    team.run("sync")
    team.label("p1", Span(0, 3, "lx", "a"), Span(7, 18, "ge", "b"))
    team.export("--drafts", *(part for name in formats for part in ("--format", name)))
    files = [file for file in (team.folder / "out").rglob("*") if file.is_file()]
    assert [file for file in files if str(team.folder).encode() in file.read_bytes()] == []
    written = {file.relative_to(team.folder / "out").parts[0] for file in files}
    assert not formats or {"book.tei.xml", "alto", "page", "book.pdf", "deposit"} <= written


@pytest.mark.skipif(os.name == "nt", reason="Windows has other permissions")
@pytest.mark.parametrize("existing", [False, True])
def test_only_its_owner_can_read_the_workspace_and_its_backup(existing, empty):
    if existing:
        empty.workspace.mkdir(mode=0o755)
    empty.run("import", empty.scans, "--drafts", empty.drafts)
    empty.run("remove", "--pages", "p3", "--yes")
    empty.run("backup", "--out", backup := empty.folder / "backup.zip")
    private = [backup, *(empty.workspace.iterdir() if existing else [empty.workspace])]
    assert [path.name for path in private if path.stat().st_mode & 0o077] == []


@pytest.fixture
def dear(empty, provider, monkeypatch):
    """Runs an import or a transcription that would cost $6, at a terminal with this answer."""
    monkeypatch.setenv("HEADWORD_PRICES", "openai:gpt-5.5=2")

    def run(headword, command, answer, *options):
        monkeypatch.setattr(summaries, "is_interactive", lambda: answer is not None)
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        place = (
            ["--name", "book", "--fields-model", "local"]
            if command == "import"
            else ["--out", empty.folder / "run"]
        )
        return headword(command, empty.scans, "--model", "openai", *place, *options)

    return run


@pytest.mark.parametrize("command", ["import", "transcribe"])
def test_a_dear_run_with_no_budget_asks_first(command, dear, headword, provider):
    refused = dear(headword, command, "n\n")
    assert refused.code == 1 and "Spend about $6.00?" in refused.err and not provider.calls
    agreed = dear(headword, command, "y\n")
    assert agreed.code == 0 and len(provider.calls) == 3
    assert agreed.err.count("free tier") == 1 and "is sent the scans" in agreed.err


@pytest.mark.parametrize(("answer", "options"), [(None, []), ("n\n", ["--max-cost", 50])])
def test_a_budget_or_a_script_is_not_asked(answer, options, dear, headword):
    outcome = dear(headword, "import", answer, *options)
    assert outcome.code == 0 and "Spend" not in outcome.err


def test_each_hosted_model_is_introduced_once(empty, provider):
    options = ["--model", "openai", "--fields-model", "local"]
    assert "free tier" in empty.run("import", empty.scans, "--pages", "1", *options).err
    assert "free tier" not in empty.run("import", empty.scans, *options).err
    assert "free tier" in empty.run("retry", "--untouched", "--model", "gemini").err


def test_what_the_backend_will_spend_on_the_fields_is_asked_for_too(dear, headword):
    outcome = dear(headword, "import", "n\n", "--pages", "1", "--fields-model", "openai")
    assert "the fields of 1 page" in outcome.err and "Spend about $6.00?" in outcome.err


def test_a_hosted_model_for_the_fields_is_not_introduced_under_another_models_name(empty, provider):
    said = empty.run("import", empty.scans, "--drafts", empty.drafts, "--fields-model", "gemini").err
    assert "gemini is hosted" in said and "flash" not in said


def test_a_new_model_is_estimated_for_the_earlier_pages_too(dear, empty, headword, provider):
    empty.run("import", empty.scans, "--pages", "1-2", "--no-wait")
    outcome = dear(headword, "import", "n\n", "--pages", "3", "--fields-model", "openai")
    assert "of 3 transcripts" in outcome.err and "the fields of 3 pages" in outcome.err
    assert outcome.code == 1 and not provider.calls and empty.book.settings.model == "local"


@pytest.mark.parametrize(("price", "asked"), [(2, "$6.00"), (6, "$18.00")])
def test_a_retry_asks_once_for_both_stages_together(price, asked, empty, provider, monkeypatch):
    (empty.drafts / "p3.txt").unlink()
    (rules := empty.folder / "rules.yaml").write_text("rules: []\n", encoding="utf-8")
    empty.run("import", empty.scans, "--corrected", empty.drafts, "--rules", rules, "--no-wait")
    monkeypatch.setenv("HEADWORD_PRICES", f"openai:gpt-5.5={price},openai={price}")
    monkeypatch.setattr(summaries, "is_interactive", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    said = empty.run("retry", "--model", "openai", "--fields-model", "openai").err
    assert said.count("Spend about") == 1 and f"Spend about {asked}?" in said and len(provider.calls) == 3


def test_an_exported_draft_does_not_name_the_folder_of_a_chats_replies(empty, server):
    server.answer, chat = lambda _: Fault("refused"), empty.folder / "chat"
    options = ["--model", "openai", "--fallback", f"manual:{chat}", "--fields-model", "local"]
    empty.run("import", empty.scans / "p1.png", *options, code=1)
    (chat / "p1-transcript" / "reply.txt").write_text(transcript_json(["aba n. rain"]), encoding="utf-8")
    empty.run("sync")
    assert "aba n. rain" in empty.export("--drafts")
    exported = (empty.folder / "out" / "p1.json").read_text(encoding="utf-8")
    assert "manual read this page" in exported and "chat" not in exported


@pytest.mark.skipif(os.name == "nt", reason="Windows has other permissions")
def test_an_upgrade_closes_label_studios_database_to_other_users(tmp_path):
    space = Workspace(tmp_path)
    space.server_folder.mkdir(mode=0o755)
    assert space.database.was_migrated and not space.server_folder.stat().st_mode & 0o077
    space.close()
