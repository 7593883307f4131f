"""Nothing that people did, or that was paid for, is lost or passed off as something else."""

import shutil
from datetime import UTC, datetime, timedelta

import pymupdf
import pytest

from dictionary.page import ENTRY, Span
from label_configs.codec import rules as rules_codec
from ml_backend.transcription import Transcriber
from ml_backend.workflow import repairs
from ml_backend.workflow.transcripts import Transcripts
from tests.any_order import line_of, picture

LOCAL_FIELDS = ("--fields-model", "local")


def test_a_failed_retry_keeps_the_good_draft(empty, provider):
    empty.run("import", empty.scans, "--model", "openai", *LOCAL_FIELDS)
    with provider.run({("gemini", "p2")}, retry=True, again="transcript"):
        result = empty.ask("retry", "--untouched", "--model", "gemini", code=1)
    assert list(result["failed"]) == ["p2"] and "keeps its earlier draft" in result["failed"]["p2"]
    assert empty.draft("p2").transcript.text == line_of("p2") and not empty.ask("status")["failures"]


def test_a_voters_draft_does_not_hide_the_main_models_failure(empty, provider):
    with provider.run({("openai", "p2")}, retry=False):
        empty.run("import", empty.scans, "--model", "openai", "--voter", "gemini", *LOCAL_FIELDS, code=1)
    assert list(empty.ask("status")["failures"]) == ["p2"]
    assert empty.draft("p2").transcript.text == line_of("p2")
    with provider.run((), retry=True, again="transcript"):
        empty.run("retry")
    assert [call.question for call in provider.calls] == [("transcript", "openai", "p2")]
    assert not empty.ask("status")["failures"]


def write_pdf(path, *words):
    with pymupdf.open() as document:
        for word in words:
            document.new_page(width=300, height=100).insert_text((20, 40), f"{word} is a word of this page")
        document.save(path)
    return path


def test_added_pages_are_numbered_as_the_first_were(empty):
    pdf = write_pdf(empty.folder / "book.pdf", "intro", "aba", "beke", "kolo", "dumi")
    first = ["--pages", "3", "--intro", "1", "--first-number", 97]
    assert empty.ask("import", pdf, *first, "--no-wait")["added"] == ["page-0097"]
    assert empty.ask("import", pdf, "--pages", "4", "--no-wait")["added"] == ["page-0098"]
    assert empty.ask("import", pdf, "--no-wait")["added"] == ["page-0096", "page-0099"]
    assert (
        "already, as page-0097" in empty.run("import", pdf, "--pages", "3", "--first-number", 5, code=2).err
    )

    other = write_pdf(empty.folder / "more.pdf", "mota", "nuro")
    assert "--first-number" in empty.run("import", other, code=2).err
    assert list(empty.ask("status")["pages"]) == [f"page-00{number}" for number in range(96, 100)]


def test_a_workspace_from_a_backup_exports_the_pages_imported_since(empty):
    empty.run("import", empty.scans, "--drafts", empty.drafts, "--pages", "1")
    empty.run("backup", "--out", backup := empty.folder / "backup.zip")
    empty.run("import", empty.scans, "--drafts", empty.drafts)
    empty.submit("p3", "kolo n. canoe")
    shutil.rmtree(empty.workspace)
    empty.run("backup", "--restore", backup)
    assert "kolo n. canoe" in empty.export()
    assert empty.ask("import", empty.scans, "--drafts", empty.drafts)["added"] == []
    assert empty.book.store.pages.has("p3") and len(empty.studio.of_page("transcript", "p3")) == 1


def test_exporting_a_copy_leaves_it_as_it_was(team):
    team.submit("p1", "aba n. rain")
    team.run("sync")
    shutil.copytree(team.workspace, copy := team.folder / "copy")
    team.update("p1", "aba n. spoiled")
    assert "aba n. rain" in team.export("--workspace", copy)
    assert "is a copy" in team.run("sync", "--workspace", copy, code=2).err
    assert "aba n. spoiled" in team.export()


def test_a_second_reading_counts_although_the_servers_clock_went_back(team, monkeypatch):
    team.submit("p1", "aba n. rain")
    team.run("review", "--send", "p1")
    earlier = property(lambda _: datetime.now(UTC) - timedelta(days=1))
    monkeypatch.setattr(type(team.studio), "clock", earlier)
    team.submit("p1", "aba n. rains", user=2)
    assert "aba n. rains" in team.export()


@pytest.mark.parametrize("second_reading", [False, True])
def test_the_later_of_two_unseen_submissions_counts_although_the_clock_went_back(
    second_reading, team, monkeypatch
):
    team.run("backup", "--out", backup := team.folder / "backup.zip")
    team.submit("p1", "aba n. rain")
    if second_reading:
        team.run("review", "--send", "p1")
    earlier = property(lambda _: datetime.now(UTC) - timedelta(days=1))
    monkeypatch.setattr(type(team.studio), "clock", earlier)
    team.submit("p1", "aba n. rains", user=2)
    shutil.rmtree(team.workspace)
    team.run("backup", "--restore", backup)
    assert "aba n. rains" in team.export()


def test_a_new_budget_keeps_the_comments_in_the_settings(team):
    file = team.book.workspace.settings_file("book")
    file.write_text("# Agreed with the elders.\nalphabet: a b  # for now\n", encoding="utf-8")
    team.run("retry", "--max-cost", 7)
    assert file.read_text(encoding="utf-8").startswith(
        "# Agreed with the elders.\nalphabet: a b  # for now\n"
    )
    assert team.book.settings.max_cost == 7


def test_a_page_with_no_dictionary_text_exports_none_of_its_draft(team):
    team.submit("p1")
    team.submit("p2", no_text=True)
    assert "beke" not in team.export() and team.ask("status")["pages"]["p2"] == "no dictionary text"
    assert not any(b"beke" in file.read_bytes() for file in (team.folder / "out").glob("[bp]*"))


def test_a_replacement_reaches_imported_drafts_and_can_be_undone(team):
    team.submit("p1")
    number = team.ask("replace", "river", "rīver", "--apply")["id"]
    assert "rīver" in team.draft("p2").transcript.text and "rīver" in team.export()
    team.run("replace", "--undo", number)
    assert team.draft("p2").transcript.text == line_of("p2") and "rīver" not in team.export()


@pytest.mark.parametrize("corrected", [(), ("p1", "p2")])
def test_a_later_replacement_is_not_fed_to_an_earlier_one(corrected, empty, provider, monkeypatch):
    monkeypatch.setattr("tests.any_order.GLOSS", "ĵa ǰo ĵe ǰu ĵi ǰa and the water of the lower river")
    empty.run("import", empty.scans, "--model", "openai", *LOCAL_FIELDS)
    for old, new in ("ĵy", "ǰĵ"):
        empty.run("replace", old, new, "--apply")
    for page in corrected:
        empty.submit(page)
    empty.run("sync")
    assert "ya ĵo ye ĵu yi ĵa " in empty.draft("p3").transcript.text


def test_a_stored_entry_mark_with_no_headword_is_named(team):
    team.submit("p1", "aba water rain")
    team.run("sync")
    spans = Span(0, 3, "lx", "a"), Span(4, 9, "ge", "b"), Span(10, 14, "ge", "c"), Span(10, 14, ENTRY, "d")
    team.label("p1", *spans)
    findings = team.ask("export", "--out", team.folder / "out", code=1)["findings"]
    assert any("p1" in str(finding) and "headword" in str(finding) for finding in findings)


def test_imported_corrections_keep_what_their_mdf_says(empty):
    (empty.drafts / "p1.txt").write_text("aben n. water\n", encoding="utf-8")
    (empty.drafts / "p1.mdf").write_text(
        mdf := "\\lx abeŋ\n\\ps n.\n\\ge water\n\\nt rare\n", encoding="utf-8"
    )
    empty.run("import", empty.scans, "--pages", "1", "--corrected", empty.drafts)
    assert "aben n. water" in empty.export()
    assert (empty.folder / "out" / "p1.mdf").read_text(encoding="utf-8").strip() == mdf.strip()


def test_a_new_rule_keeps_the_comments_in_the_lessons(team):
    file = team.book.workspace.folder("book") / "lessons.yaml"
    own = "# Agreed with the elders.\nrules:\n- read: q  # a broken g\n  printed: g\n"
    file.write_text(own, encoding="utf-8")
    team.run("lessons", "--add", "river", "stream")
    assert file.read_text(encoding="utf-8").startswith(
        "# Agreed with the elders.\n# - read: q  # a broken g\n"
    )
    assert [(rule.read, rule.printed) for rule in Transcripts(team.book).overrides().rules] == [
        ("q", "g"),
        ("river", "stream"),
    ]


def test_accepting_applies_a_replacement_that_the_drafts_still_wait_for(team):
    with team.book.workspace.lock("backend"):  # a running backend redrafts only a few pages at a time
        team.run("replace", "river", "stream", "--apply")
        team.run("accept", "--pages", "p1")
    assert "lower stream" in team.export()


@pytest.mark.parametrize("news", ["drafts", "scan"])
def test_a_reading_gives_way_to_what_was_imported_while_it_was_made(news, empty, provider, monkeypatch):
    empty.run("import", empty.scans / "p1.png", "--model", "openai", "--no-wait", *LOCAL_FIELDS)
    (empty.drafts / "p1.txt").write_text("aba n. as a speaker typed it", encoding="utf-8")
    (empty.scans / "p1.png").write_bytes(picture("p2" if news == "scan" else "p1"))
    options, read = ["--replace"] if news == "scan" else ["--drafts", empty.drafts], Transcriber.read

    def slowly(*arguments, **keywords):
        empty.run("import", empty.scans / "p1.png", "--no-wait", *options)
        return read(*arguments, **keywords)

    monkeypatch.setattr(Transcriber, "read", slowly)
    with provider.run(set(), retry=False):
        Transcripts(empty.book).draft("p1")
    kept = [one.transcript.text for one in empty.book.store.pages.readings("p1")]
    assert kept == ([] if news == "scan" else ["aba n. as a speaker typed it"])


def test_a_dictionary_that_is_newer_than_the_backup_finds_its_work_again(empty, provider):
    empty.run("import", empty.scans, "--model", "openai", "--no-wait", *LOCAL_FIELDS)
    key = empty.book.store.record.key
    empty.run("sync")
    empty.submit("p2", "beke n. canoe")
    [rules] = empty.studio.of_page("rules", "")
    empty.studio.annotate(rules, {"result": rules_codec.encode("rules:\n- Agreed on Monday.\n")})
    empty.book.store.remove()  # as the store of an earlier backup has it
    provider.calls.clear()

    empty.run("import", empty.scans, "--model", "openai", *LOCAL_FIELDS)
    assert empty.book.store.record.key == key and not provider.calls
    assert "beke n. canoe" in empty.export() and len(empty.studio.of_page("transcript", "p2")) == 1
    assert "Agreed on Monday." in (empty.folder / "out" / "rules.yaml").read_text(encoding="utf-8")


def test_another_file_does_not_put_its_pages_before_the_known_ones(empty):
    empty.run(
        "import", write_pdf(empty.folder / "a.pdf", "intro", "aba", "beke"), "--pages", "2-3", "--no-wait"
    )
    more = write_pdf(empty.folder / "b.pdf", "kolo")
    for source in (more, empty.scans / "p1.png"):
        assert "--first-number" in empty.run("import", source, "--no-wait", code=2).err
    assert empty.ask("import", more, "--first-number", 4, "--no-wait")["added"] == ["page-0004"]


@pytest.fixture
def typed(empty):
    """A finished page whose MDF has a corrected value, and a field that is not printed."""
    (empty.drafts / "p1.txt").write_text("ĵaben n. water\n", encoding="utf-8")
    mdf = "\\lx ĵabeŋ\n\\ps n.\n\\ge water\n\\cf ĵolo\n"
    (empty.drafts / "p1.mdf").write_text(mdf, encoding="utf-8")
    empty.run("import", empty.scans, "--pages", "1", "--corrected", empty.drafts)

    def exported():
        return empty.export().strip(), (empty.folder / "out" / "p1.mdf").read_text(encoding="utf-8").split()[
            1::2
        ]

    return exported


def test_a_replacement_reaches_the_values_that_people_typed(typed, empty):
    before, shown = typed(), empty.ask("replace", "ĵ", "y")["changes"]
    assert [change["after"] for change in shown] == ["yaben n. water", "yabeŋ", "yolo"]
    result = empty.ask("replace", "ĵ", "y", "--apply")
    assert result["changes"] == shown and typed() == ("yaben n. water", ["yabeŋ", "n.", "water", "yolo"])

    recheck = empty.task("p1", "fields")
    empty.studio.annotate(recheck, {"result": recheck["predictions"][0]["result"]})
    empty.run("replace", "--undo", result["id"])
    assert typed() == before


def test_a_replacement_leaves_a_restriction_a_date_and_a_file_name_alone(empty):
    (empty.drafts / "p1.txt").write_text("caben n. water\n", encoding="utf-8")
    kept = ["\\pc cave.jpg", "\\sf caben.wav", "\\st restricted to elders", "\\dt 08/Dec/2017"]
    mdf = "\n".join(["\\lx caben", "\\ps n.", "\\ge water", "\\cf colo", *kept])
    (empty.drafts / "p1.mdf").write_text(mdf, encoding="utf-8")
    empty.run("import", empty.scans, "--pages", "1", "--corrected", empty.drafts)
    empty.run("replace", "c", "k", "--apply")
    empty.export()
    lines = (empty.folder / "out" / "p1.mdf").read_text(encoding="utf-8").splitlines()
    assert {"\\lx kaben", "\\cf kolo", *kept} <= set(lines)


def test_a_replacement_leaves_the_style_codes_of_a_typed_value_alone(empty):
    (empty.drafts / "p1.txt").write_text("faben n. water\n", encoding="utf-8")
    mdf = "\\lx faben\n\\ps n.\n\\ge water\n\\nt from |fv{fa ben} or fi:a, of old\n"
    (empty.drafts / "p1.mdf").write_text(mdf, encoding="utf-8")
    empty.run("import", empty.scans, "--pages", "1", "--corrected", empty.drafts)
    note = "ɸrom |fv{ɸa ben} or ɸi:a, oɸ old"
    assert empty.ask("replace", "f", "ɸ")["changes"][-1]["after"] == note
    empty.run("replace", "f", "ɸ", "--apply")
    empty.export()
    assert f"\\nt {note}" in (empty.folder / "out" / "p1.mdf").read_text(encoding="utf-8")


def test_a_deleted_submission_comes_back_after_an_acceptance_was_undone(team):
    team.submit("p1", "aba n. corrected")
    team.run("sync")
    team.task("p1")["annotations"].clear()
    team.run("sync")
    assert team.ask("accept", "--pages", "p1")["accepted"] == ["p1"]
    team.run("accept", "--undo", "--pages", "p1")
    assert [(loss.kind, loss.pages) for loss in repairs.losses(team.book.store)] == [("deleted", ["p1"])]
    team.run("restore", "--annotations")
    assert "aba n. corrected" in team.export()


def test_a_replacement_leaves_typed_values_that_someone_is_working_on(typed, empty):
    empty.task("p1", "fields").update(draft_exists=True, started_by=2)
    assert list(empty.ask("replace", "ŋ", "ng", "--apply", code=1)["left"]) == ["p1"]
    empty.task("p1", "fields").update(draft_exists=False)
    empty.run("replace", "ŋ", "ng", "--apply")
    assert typed() == ("ĵaben n. water", ["ĵabeng", "n.", "water", "ĵolo"])
