"""The path from scan to MDF with each SDK talking to the stand-in, and what it may cost."""

import pytest

from headword import sample
from tests.end_to_end import book
from tests.end_to_end.book import ONE, THREE, TWO
from tests.label_studio import SERVE_PORT, eventually, running
from tests.standin import KEYS, Fault

PAGES = sample.FOLDER / "pages"
EXPECTED = """\\lx 𒀭𒂗aba\n\\ps n.\n\\ge water\n\\ge rain

\\lx ŋa̤̍ko\n\\ps n.\n\\ge house\n\\heb שָׁלוֹם

\\lx aka\n\\ps v.\n\\ge eat

\\lx bolo\n\\ps n.\n\\ge net &amp; <script>1</script>

\\lx dumi\n\\ps n.\n\\ge a stone for grinding seeds"""


def calls(provider, task):
    return [seen for seen in provider.seen if book.task_of(seen) == task]


@pytest.mark.parametrize("model", ["gemini", "openai"])
def test_from_scan_to_mdf(model, desk, provider, headword, ask, export):
    with running("serve", desk.workspace, "--port", SERVE_PORT):
        options = ["--name", desk.name, "--model", model, "--intro", sample.FOLDER / "introduction"]
        outcome = headword("import", PAGES, *options, "--settings", sample.FOLDER / "settings.yaml")
        assert outcome.code == 0 and "Estimated cost of 3 transcripts with" in outcome.err
        assert all("ṭ u ū" in seen.text for seen in calls(provider, "transcript"))
        assert [len(seen.images) for seen in calls(provider, "rules")] == [2]

        desk.correct(ONE)
        desk.correct(TWO, "cloud", "clouds")
        eventually(lambda: ask("status")["pages"][TWO] == "waiting for parse rules")
        assert not calls(provider, "fields")
        desk.correct("", "Headwords are bold.", "Headwords are always bold.", kind="rules")
        for page in (ONE, TWO):
            desk.annotate(task := eventually(lambda page=page: desk.task("fields", page)), desk.result(task))
        assert "from a language" in desk.notes("fields", ONE)

        desk.correct(TWO, "reed", "reeds")
        desk.correct("", "always bold", "bold", kind="rules")
        eventually(lambda: len(desk.tasks("fields", TWO)) == 2)

    files = export()
    assert files[f"{ONE}.mdf"].strip() == EXPECTED
    assert "\\ge clouds\n" in files[f"{TWO}.mdf"] and "\\ge reeds\n" in files[f"{TWO}.mdf"]
    assert all("always bold" in seen.text for seen in calls(provider, "fields"))
    assert [len(calls(provider, task)) for task in ("transcript", "rules", "fields")] == [3, 1, 2]
    assert {seen.provider for seen in provider.seen} == {model}
    status = ask("status")
    assert status["cost"]["calls"] == 6 and status["cost"]["cost"] > 0
    assert status["annotators"]["transcript"] == {
        "pages": 2,
        "minutes_per_page": 1.5,
        "corrections_per_page": 1,
    }
    everything = str([desk.tasks(kind) for kind in status["projects"]]) + str(files)
    assert KEYS[model] not in everything and desk.client.key not in everything


def test_a_failed_page_says_why_and_is_retried_by_one_command(desk, provider, headword, ask, export):
    provider.answer = lambda seen: (
        Fault("blocked") if book.page_of(seen) in (None, TWO, THREE) else book.answer(seen)
    )
    options = ["--name", desk.name, "--model", "gemini", "--fields-model", "local"]
    outcome = headword("import", PAGES, *options)
    assert outcome.code == 1 and "RECITATION" in outcome.err
    assert "RECITATION" in desk.notes("transcript", TWO)
    assert set(ask("status")["failures"]) == {TWO, THREE}

    desk.correct(TWO)  # the empty form, by a slip
    desk.annotate(desk.task("transcript", THREE), [], was_cancelled=True)
    assert f"{TWO}.txt" not in export()
    asked = len(provider.seen)
    assert headword("import", PAGES, *options).code == 1 and len(provider.seen) == asked

    provider.answer = book.answer
    assert ask("retry", "--model", "openai")["drafted"] == 2
    for page in (TWO, THREE):
        assert list(desk.draft("transcript", page).transcript.lines) == book.lines(page)
    assert desk.store.workspace.settings(desk.name).model == "gemini"


def test_the_budget_stops_an_import_until_it_is_raised(desk, provider, headword, ask, monkeypatch):
    monkeypatch.setenv("HEADWORD_PRICES", "openai:gpt-5.5=0.06")
    options = ["--name", desk.name, "--model", "openai", "--fields-model", "local", "--concurrency", 1]
    outcome = headword("import", PAGES, *options, "--max-cost", 0.15)
    assert outcome.code == 1 and "budget" in outcome.err
    status = ask("status")
    assert status["cost"]["cost"] <= 0.15 and status["counts"]["not drafted"] >= 1
    assert len(desk.tasks("transcript")) == 3 and "budget" in status["problems"][0]

    ask("retry", "--max-cost", 5)
    assert ask("status")["counts"] == {"transcript to correct": 3} and len(provider.seen) == 3


def test_the_manual_engine_waits_for_a_reply_file(desk, headword, ask, tmp_path):
    options = ["--name", desk.name, "--model", f"manual:{tmp_path / 'chat'}", "--fields-model", "local"]
    assert headword("import", PAGES, "--pages", "1", *options).code == 1
    reply = tmp_path / "chat" / f"{ONE}-transcript" / "reply.txt"
    assert str(reply) in desk.notes("transcript", ONE)
    reply.write_text(book.transcript_json(*book.COLUMNS[ONE]), encoding="utf-8")
    assert ask("sync")["drafted"] == 1
    assert list(desk.draft("transcript", ONE).transcript.lines) == book.lines(ONE)[1:]
