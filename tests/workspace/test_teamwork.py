"""Progress, accepting, questions, second readings and history."""

import pymupdf
import pytest

from dictionary.errors import HeadwordError
from dictionary.page import Span
from label_configs.kinds import Kind
from ml_backend.workflow import accepting, contents, history, questions, second_readings
from ml_backend.workflow.folder.corrected import corrected_transcripts
from ml_backend.workflow.states import next_task
from tests.any_order import line_of


def test_status_gives_the_pace_the_time_left_and_who_has_a_page(team):
    team.submit("p1", line_of("p1").replace("fresh", "frēsh"))
    team.start("p2", 2)
    status = team.ask("status")
    assert status["annotators"]["transcript"] == {
        "pages": 1,
        "minutes_per_page": 6,
        "corrections_per_page": 1,
    }
    assert status["left"]["transcript"] == {"pages": 2, "hours": 0.2, "corrections": 2}
    shown = team.run("status").out
    assert "2 pages, about 12 minutes at this pace" in shown and "p2 (Ben)" in shown


def test_an_annotator_goes_on_after_their_last_page_and_not_with_anothers(team):
    def next_of(user, name, **options):
        team.run("status")
        row = next_task(team.book, user, name, **options)
        return row and row.page

    assert next_of(1, "Ana") == "p1" and next_of(1, "Ana", busy=["p1"]) == "p2"
    team.submit("p2")
    assert next_of(1, "Ana") == "p3"
    team.start("p3", 2)
    assert (next_of(1, "Ana"), next_of(2, "Ben")) == ("p1", "p3")
    team.submit("p1", was_cancelled=True)
    assert (next_of(1, "Ana"), next_of(3, "Cy")) == (None, "p1")


def test_nobody_is_handed_the_second_reading_of_their_own_page(team):
    team.submit("p1")
    team.run("review", "--send", "p1")
    assert team.task("p1")["data"]["first_readers"].split() == ["1"]
    assert [next_task(team.book, *user).page for user in ((1, "Ana"), (2, "Ben"))] == ["p2", "p1"]


def test_the_list_of_tasks_says_what_is_done_in_the_books_order(team):
    for page in ("p1", "p2"):
        team.submit(page)
    team.run("review", "--send", "p1")
    tasks = [task["data"] for task in team.studio.by_id.values() if task["data"]["kind"] == "transcript"]
    listed = sorted((data for data in tasks if data["state"] != "replaced"), key=lambda data: data["order"])
    assert [(data["page"], data["status"]) for data in listed] == [
        ("p1", "second reading"),
        ("p2", "done"),
        ("p3", "to do"),
    ]


def test_accepted_pages_are_exported_but_teach_nothing_and_are_not_gold(team, headword):
    team.start("p3", 1)
    assert team.ask("accept", "--pages", "1-3", code=1) == {"accepted": ["p1", "p2"], "left": ["p3"]}
    status = team.ask("status")
    assert status["accepted"] == ["p1", "p2"] and status["annotators"]["transcript"]["pages"] == 0
    assert line_of("p1") in team.export() and team.studio.of_page(Kind.FIELDS, "p1") == []
    team.run("sync")
    assert team.draft("p1", Kind.FIELDS).transcript.text == line_of("p1")

    assert list(team.book.store.pages.latest_corrected(Kind.TRANSCRIPT, 10)) == []
    assert contents.drafts_and_corrections(team.workspace, "book") == ([], [])
    assert headword("score", team.folder / "out", team.drafts).code == 2
    with pytest.raises(HeadwordError, match="no corrected"):
        corrected_transcripts(team.folder / "out")

    team.update("p1", line_of("p1"))
    assert team.ask("status")["accepted"] == ["p2"]
    assert [page.id for page in team.book.store.pages.latest_corrected(Kind.TRANSCRIPT, 10)] == ["p1"]


def test_accepting_is_undone_except_where_someone_has_worked_since(team):
    team.run("accept", "--pages", "1-3")
    team.run("sync")
    team.update("p2", "read by now")
    team.task("p3", Kind.FIELDS).update(draft_exists=True, started_by=1)
    assert "--pages" in team.run("accept", "--undo", code=2).err
    assert team.ask("accept", "--undo", "--pages", "1-3", code=1) == {"undone": ["p1"], "left": ["p2", "p3"]}
    status = team.ask("status")
    assert status["pages"]["p1"] == "transcript to correct" and status["problems"] == []
    assert team.task("p1")["annotations"] == [] and line_of("p1") not in team.export()
    assert team.task("p1", Kind.FIELDS)["data"]["state"] == "replaced"

    team.submit("p1", "corrected after all")
    team.run("sync")
    assert team.draft("p1", Kind.FIELDS).transcript.text == "corrected after all"


def test_only_a_pdfs_own_text_is_accepted_unasked(team):
    with pymupdf.open() as document:
        document.new_page(width=400, height=200).insert_text(
            (20, 80), "aba is the word for water\nbolo is the word for a net"
        )
        document.save(team.folder / "book.pdf")
    team.run("import", team.folder / "book.pdf")
    assert accepting.sound_pages(team.book.store) == ["page-0001"] == team.ask("accept")["accepted"]
    assert team.ask("accept")["accepted"] == []


def test_a_note_is_a_question_until_someone_closes_it(team):
    team.submit("p1", note="The elder says this is wrong", user=2)
    team.run("status")
    team.run("questions", "--ask", "p2", "Long vowel?", "--line", 1, "--author", "Ana")
    note, asked = team.ask("questions")["questions"]
    assert (note["page"], note["author"], asked["line"], asked["quote"]) == ("p1", "Ben", 1, line_of("p2"))
    assert team.ask("status")["open_questions"] == 2
    assert "2 open questions" in team.run("export", "--out", team.folder / "out").out

    assert "admin: It is right" in team.run("questions", "--answer", 1, "It is right", "--close", 1).out
    team.submit("p1", note="The elder says this is wrong", user=2)
    assert [one["id"] for one in team.ask("questions")["questions"]] == [asked["id"]]
    team.run("questions", "--reopen", 1)
    assert team.ask("status")["open_questions"] == 2


def test_a_note_has_its_line_and_only_an_addition_is_new(team):
    team.submit("p1", "aba n. rain\n<b>abo</b> n. net", note="Long vowel?", line=2)
    team.run("status")
    team.submit("p1", note="Long vowel?\nAnd the tone?", line=7)
    team.submit("p1", note="Long vowel?", line=1, user=2)
    assert [
        (one["text"], one["line"], one["quote"], one["author"]) for one in team.ask("questions")["questions"]
    ] == [
        ("Long vowel?", 2, "abo n. net", "Ana"),
        ("And the tone?", None, "", "Ana"),
        ("Long vowel?", 1, line_of("p1"), "Ben"),
    ]


def test_a_note_stays_its_authors_when_a_colleague_updates_the_page(team):
    for user, note in ((1, "Long vowel?"), (2, "Long vowel?"), (2, "Long vowel?\nI think so")):
        team.submit("p1", note=note, line=1, user=user)
        team.run("status")
    listed = [(one["author"], one["text"]) for one in team.ask("questions")["questions"]]
    assert listed == [("Ana", "Long vowel?"), ("Ben", "I think so")]


@pytest.mark.parametrize(
    ("page", "text", "line", "cause"),
    [
        ("p9", "a", None, "no page"),
        ("p1", " \n", None, "empty"),
        ("p1", "a", 2, "no line 2"),
        ("p1", "a" * 10_001, None, "at most"),
    ],
)
def test_a_bad_question_is_refused(page, text, line, cause, team):
    with pytest.raises(HeadwordError, match=cause):
        questions.ask(team.book.store, page, text, "Ana", line)


def test_choosing_between_two_readings_settles_them(team):
    team.submit("p1", "aba n. rain")
    team.run("review", "--send", "p1")
    team.submit("p1", "aba n. rein", user=2)
    [found] = team.ask("review", code=1)["disagreements"]
    assert (found["kept_by"], found["other_by"], found["other"]) == ("Ben", "Ana", "aba n. rain")
    [pair] = second_readings.compare(team.book.store, "p1")
    assert pair.rows[0].marks() == ([(8, 9)], [(8, 9)])

    team.run("history", "p1", "--restore", found["other_version"])
    assert "aba n. rain" in team.export() and team.ask("review")["disagreements"] == []
    team.submit("p1", "aba n. ruin", user=2)
    assert [one["other"] for one in team.ask("review", code=1)["disagreements"]] == ["aba n. rain"]


def test_an_overwritten_version_can_be_seen_and_brought_back(team):
    team.submit("p1", "aba n. rain")
    team.run("status")
    team.update("p1", "aba n. oops")
    listed = team.run("history", "1").out
    assert "overwritten" in listed and "aba n. oops" in listed and "Ana" in listed
    assert team.run("history", "p1", "--show", 1).out == "aba n. rain\n"
    assert "It has 1, 2" in team.run("history", "p1", "--restore", 3, code=2).err

    [row] = second_readings.beside(*history.versions(team.book.store, "p1")).rows
    assert (row.kept, row.other) == ("aba n. rain", "aba n. oops")

    team.run("history", "p1", "--restore", 1)
    assert "aba n. rain" in team.export() and "aba n. rain" in str(team.task("p1")["annotations"][-1])
    assert [one["counts"] for one in team.ask("history", "p1")["versions"]] == [False, False, True]


def test_a_recheck_of_her_own_labels_is_no_disagreement(team):
    team.submit("p1", "a ba n. rain")
    team.run("sync")
    team.label("p1", Span(0, 4, "lx", "a"), Span(8, 12, "ge", "b"))
    team.update("p1", "aba n. rain")
    team.run("sync")
    team.label("p1", Span(0, 3, "lx", "a"), Span(7, 11, "de", "b"))
    assert team.ask("review")["disagreements"] == []
