import json
import shutil
import threading
import zipfile
from io import BytesIO
from string import Formatter

import pytest
from babel.messages import pofile
from PIL import Image

from converters.check import KINDS
from dictionary import catalogue
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.settings import Order, Settings
from dictionary.span_ids import by_headword
from dictionary.transcript import Transcript
from headword import sample
from headword.jobs.import_ import import_dictionary
from label_configs import messages
from label_configs.codec import rules
from label_configs.kinds import Kind
from ml_backend.web import entry_preview
from ml_backend.web.home import wording
from ml_backend.workflow import accepting, proofreading, sync
from ml_backend.workflow.states import PageState
from studio.store.annotations import Provenance
from studio.store.tasks import RULES_PAGE, Work
from tests.home import MERE, TOMAS, text_of
from tests.memory_studio import PROJECTS

NAME = "Oŋāri"
BOOK = f"/headword/dictionaries/{NAME}"


def text(home, page="page-0001"):
    return home.book(NAME).store.pages.corrected(page).transcript.text


def download(home, view):
    return home.ask("GET", view.xpath("//a[starts-with(text(), 'Download')]/@href")[0])


def test_progress_shows_each_page_the_pace_and_the_cost_to_admins_alone(corrected):
    view = corrected.see(f"{BOOK}/")
    assert [page.get("class") for page in view.find_class("map")[0]] == ["done", "done", "transcript"]
    assert "Pages finished: 2 of 3" in text_of(view)
    assert view.xpath("//tr[th='Minutes per page']/td/text()") == ["4", "4"]
    assert "Cost" in text_of(view) and "Cost" not in text_of(corrected.see(f"{BOOK}/", MERE))
    assert len(corrected.see(f"{BOOK}/pages?state=done").xpath("//table/tr")) == 2


def test_accepted_pages_are_not_counted_as_corrected(drafted):
    drafted.submit(NAME, "page-0003")
    preview = drafted.press(drafted.see(f"{BOOK}/accept"), "Preview", pages="1-9")
    assert "accepted: page-0001, page-0002" in text_of(preview) and "page-0003 Fields" in text_of(preview)
    drafted.press(preview, "Accept these pages")
    stage = drafted.book(NAME).store.pages.corrected("page-0002").stage1
    assert stage.accepted and not stage.corrected
    assert "Name the pages" in text_of(drafted.post(f"{BOOK}/accept", {"pages": " "}, status=400))


def test_accepting_is_undone_for_the_pages_that_are_named(drafted):
    drafted.post(f"{BOOK}/accept", {"pages": "1-3"})
    report = drafted.press(drafted.see(f"{BOOK}/accept?pages=2-3"), "Undo")
    assert "Transcript to correctpage-0002, page-0003" in text_of(report)
    assert "Accepted unread: page-0001 " in text_of(drafted.see(f"{BOOK}/accept"))


def test_she_is_not_sent_back_to_a_queue_that_she_found_empty(drafted):
    drafted.submit(NAME, "page-0001")
    for query, kind in (("", Kind.TRANSCRIPT), ("?empty=transcript", Kind.FIELDS)):
        address = drafted.ask("GET", f"{BOOK}/next{query}", MERE).headers["Location"]
        assert address == f"/projects/{PROJECTS[kind]}/data?labeling=1"


def test_a_double_click_asks_and_answers_once(drafted):
    for path, form in (("questions", {"page": "1", "text": "Why?"}), ("questions/1", {"text": "Because"})):
        for _ in "12":
            drafted.post(f"{BOOK}/{path}", form, MERE)
    [question] = drafted.book(NAME).store.questions.all()
    assert len(question.answers) == 1


def test_the_editor_gets_the_guidelines_and_no_common_label_that_the_book_lacks(drafted):
    book = drafted.book(NAME)
    changes = {"guidelines": "Keep ×.\n\nAsk.", "order": Order.ROWS}
    drafted.workspace.save_settings(NAME, book.settings.model_copy(update=changes))
    text = "markers: [{marker: lx}, {marker: sy}, {marker: bw}]"
    book.store.submit(
        book.store.tasks.newest(Kind.RULES, RULES_PAGE), {"result": rules.encode(text)}, Provenance.IMPORTED
    )

    def ask(kind):
        path = f"/headword/projects/{PROJECTS[kind]}/wording"
        return drafted.ask("POST", path, more={"Accept-Language": "fr"}, json={}).json

    assert ask(Kind.FIELDS)["listed"] == ["bw"]
    rows, *own = ask(Kind.TRANSCRIPT)["guidelines"]
    assert rows.startswith("Chaque rangée") and own == ["Keep ×.", "Ask."]


def test_the_preview_says_that_an_entry_has_lost_its_headword_label():
    transcript = Transcript.of(["aba x\nbe y"])
    drafted = by_headword(transcript.text, [(0, 3, "lx"), (4, 5, "ge"), (6, 8, "lx"), (9, 10, "ge")])
    spans = tuple(span for span in drafted if (span.start, span.marker) != (6, "lx"))
    [entry] = entry_preview.preview(Page("p1", transcript, spans=spans), [], ParseRules(), Settings(), "en")[
        "entries"
    ]
    assert any("has lost its label" in finding["advice"] for finding in entry["findings"])
    assert entry_preview._ADVICE.keys() <= KINDS.keys()


def test_slow_work_survives_a_reload_and_a_second_click(drafted, monkeypatch):
    go_on, calls = threading.Event(), []

    def accept(book, pages, author, progress):
        calls.append(progress("Adding pages", 1, 3) or go_on.wait(30))
        return accepting.Accepted(pages)

    monkeypatch.setattr(accepting, "accept", accept)
    first, second = (
        drafted.ask("POST", f"{BOOK}/accept", data={"pages": "1"}).headers["Location"] for _ in "12"
    )
    assert first == second and b"1 / 3" in drafted.ask("GET", first).data
    assert first in drafted.see("/headword/").xpath("//a/@href")
    go_on.set()
    assert "Accepted unreadpage-0001" in text_of(drafted.see(first)) and calls == [True]


def test_a_question_is_asked_answered_and_closed(corrected):
    corrected.press(
        corrected.see(f"{BOOK}/questions", MERE), "Ask", MERE, page="1", line="2", text="A long vowel?"
    )
    listed = corrected.see(f"{BOOK}/questions", TOMAS)
    assert all(
        part in text_of(listed) for part in ("page-0001", "line 2", "Mere Ŋata", "abeŋ n. river mouth")
    )
    assert "A long vowel?" not in text_of(corrected.press(listed, "Close", TOMAS, text="The elder says no."))
    closed = corrected.see(f"{BOOK}/questions?closed=1")
    assert "The elder says no." in text_of(closed) and "Closed by Tomás Oŋa" in text_of(closed)
    corrected.press(closed, "Open again")
    assert corrected.book(NAME).store.questions.count_open() == 1


def test_two_readings_are_compared_and_one_is_chosen(corrected):
    corrected.press(corrected.see(f"{BOOK}/readings"), "Send", pages="1")
    corrected.submit(NAME, "page-0001", {"bitter": "bittər"}, TOMAS)
    [address] = corrected.see(f"{BOOK}/readings").xpath("//a[text()='Compare']/@href")
    view = corrected.see(address)
    assert view.xpath("//th/bdi/text()") == ["Tomás Oŋa", "Mere Ŋata"] and view.xpath("//mark/text()") == [
        "ə",
        "e",
    ]
    corrected.press(view, "Choose this reading", version=view.xpath("//input[@name='version']/@value")[1])
    assert "bitter" in text(corrected) and "no open disagreement" in text_of(
        corrected.see(f"{BOOK}/readings")
    )


def test_any_version_is_shown_and_brought_back(drafted):
    drafted.submit(NAME, "page-0001", {"<b>añuk</b>": "<i>añuk</i>", "crab": "crabs"})
    drafted.submit(NAME, "page-0001", user=TOMAS)
    old = drafted.see(f"{BOOK}/pages/page-0001/versions/1")
    assert old.xpath("//mark//text()") == ["añuk", "añuk", "s"]
    history = drafted.press(old, "Bring back")
    assert "crabs" in text(drafted) and "Brought back · Ada Linguist (Version 1 · Mere Ŋata)" in text_of(
        history
    )


def test_a_rare_row_leads_to_its_printed_line_and_its_task(corrected):
    row = corrected.see(f"{BOOK}/proofreading/parts-of-speech?find=ADV").xpath("//table/tr")[0]
    assert row.xpath(".//mark//text()") == ["adv."] and "yesterday" in row.text_content()
    task = corrected.studio.of_page(Kind.FIELDS, "page-0001")[0]
    assert row.xpath(".//a[text()='Fix']/@href") == [
        f"/projects/{task['project']}/data?task={task['id']}&line=15"
    ]
    width, height = Image.open(BytesIO(corrected.ask("GET", row.xpath(".//img/@src")[0]).data)).size
    assert width > 8 * height > 80


def test_the_tables_follow_a_correction(corrected):
    assert "Nothing was found" in text_of(corrected.see(f"{BOOK}/proofreading/letters?find=ə"))
    corrected.submit(NAME, "page-0001", {"bitter": "bittər"})
    while "not counted here yet" in (said := text_of(corrected.see(f"{BOOK}/proofreading/letters?find=ə"))):
        pass
    assert "U+0259" in said


def test_a_replacement_is_previewed_made_and_undone(corrected):
    preview = corrected.press(
        corrected.see(f"{BOOK}/proofreading/replace"), "Preview", old="crab", new="krab"
    )
    assert preview.xpath("//mark/text()") == ["c", "k"] * 2 and "crab" in text(corrected)
    assert "Lines changed: 2" in text_of(corrected.press(preview, "Replace")) and "krab" in text(corrected)
    corrected.press(corrected.see(f"{BOOK}/proofreading/replace"), "Undo")
    assert "crab" in text(corrected)


def test_a_preview_is_applied_once_and_not_in_an_annotators_name(corrected):
    preview = corrected.see(f"{BOOK}/proofreading/replace?old=crab&new=crabs")
    corrected.press(preview, "Replace")
    assert "since this preview" in text_of(corrected.press(preview, "Replace"))
    assert "crabs" in text(corrected) and "crabss" not in text(corrected)
    latest = text_of(corrected.see(f"{BOOK}/pages/page-0001").xpath("//table[@id='history']/tr")[0])
    assert "by a replacement" in latest and "Mere" not in latest


def test_a_rule_is_added_and_switched_off(drafted):
    added = drafted.press(drafted.see(f"{BOOK}/proofreading/lessons"), "Add a rule", read="ö", printed="õ")
    while not added.xpath("//button[text()='Switch off']"):
        added = drafted.see(added.base_url)
    drafted.press(added, "Switch off")
    assert len(drafted.runner.worker(NAME).transcripts.overrides().off) == 1


@pytest.mark.parametrize(
    ("chosen", "file", "inside"),
    [
        ("lift", "O%C5%8B%C4%81ri.lift", None),
        ("html", "-html.zip", f"{NAME}.html"),
        ("folder", "-folder.zip", "page-0001.mdf"),
        pytest.param("deposit", "-deposit.zip", "bagit.txt", marks=pytest.mark.slow),
    ],
)
def test_a_format_is_one_download(corrected, chosen, file, inside):
    view = corrected.post(f"{BOOK}/export", {"format": chosen})
    assert "nobody has corrected thempage-0003" in text_of(view)
    reply = download(corrected, view)
    assert reply.headers["Content-Disposition"].endswith(file)
    assert (
        inside in zipfile.ZipFile(BytesIO(reply.data)).namelist() if inside else "abeŋ".encode() in reply.data
    )


def test_settings_are_changed_and_a_bad_one_is_refused(drafted):
    form = drafted.see(f"{BOOK}/settings")
    saved = drafted.press(form, "Save", national="French", national_tag="fr", title="Ŋ", max_cost="12")
    settings = drafted.book(NAME).settings
    assert (settings.languages["national"].tag, settings.about.title, settings.max_cost) == ("fr", "Ŋ", 12)
    drafted.press(drafted.press(saved, "Save", underline="on"), "Save")
    assert drafted.book(NAME).settings.keep_styles == ("underline",)
    assert "no language tag" in text_of(drafted.press(saved, "Save", status=400, national_tag="f r"))
    drafted.press(saved, "Save", national="", national_tag="")
    assert "national" not in drafted.book(NAME).settings.languages
    drafted.press(form, "Save", alphabet="a ŋ")  # from a tab that was opened before the title was given
    assert (drafted.book(NAME).settings.alphabet, drafted.book(NAME).settings.about.title) == ("a ŋ", "Ŋ")


def test_removed_pages_come_back_from_their_copy(corrected):
    pages = corrected.book(NAME).store.pages
    asked = corrected.press(corrected.see(f"{BOOK}/repairs"), "Remove", pages="1")
    assert "Pages to remove: 1" in text_of(asked) and len(pages.all()) == 3
    corrected.press(asked, "Remove")
    assert list(pages.all()) == ["page-0002", "page-0003"]
    corrected.press(corrected.see("/headword/backups"), "Bring back")
    assert "river mouth" in text(corrected)
    corrected.press(corrected.see("/headword/backups"), "Erase")
    assert not list(corrected.workspace.removed.iterdir())


def test_a_dictionary_is_removed_by_its_name_and_comes_back_from_a_backup(corrected):
    backup = download(corrected, corrected.post("/headword/backups")).data
    asked = corrected.see(f"{BOOK}/remove?whole=1")
    corrected.press(asked, "Remove", status=400, confirmation="Onari")
    corrected.press(asked, "Remove", confirmation=NAME)
    corrected.see(f"{BOOK}/", status=404)
    corrected.post("/headword/backups/upload", {"files": (BytesIO(backup), "backup.zip")})
    assert "river mouth" in text(corrected)


def test_a_removed_dictionarys_words_are_not_shown_under_the_next_of_its_name(corrected, monkeypatch):
    table = f"{BOOK}/proofreading/headwords"
    assert "heŋu" in text_of(corrected.see(table))
    corrected.press(corrected.see(f"{BOOK}/remove?whole=1"), "Remove", confirmation=NAME)
    corrected.runner._workers.clear()  # as a running backend does
    import_dictionary(
        sample.FOLDER / "pages", NAME, corrected.workspace.path, wait=False, client=corrected.studio
    )
    shown = threading.Event()
    monkeypatch.setattr(proofreading, "proofread", lambda book: shown.wait() and None)
    said = corrected.ask("GET", table, MERE).get_data(as_text=True)
    shown.set()
    assert "heŋu" not in said


def test_a_deleted_folder_is_named_and_mended(corrected):
    shutil.rmtree(corrected.workspace.folder(NAME))
    assert "settings.yaml is missing" in text_of(corrected.see("/headword/"))
    assert "needs its admin" in text_of(corrected.see(f"{BOOK}/", MERE, status=400))
    assert "written again" in text_of(corrected.press(corrected.see(f"{BOOK}/repairs"), "Rebuild"))
    corrected.see(f"{BOOK}/")


def test_every_state_has_a_name():
    assert wording.STATES.keys() == set(PageState) and wording.PROVENANCES.keys() == set(Provenance)


@pytest.mark.parametrize("language", catalogue.languages()[1:])
def test_every_text_is_translated_with_its_placeholders(drafted, language):
    with (catalogue.HOME / f"{language}.po").open("rb") as file:
        translated = {message.id: message.string for message in pofile.read_po(file)}
    for source in messages.home_texts():
        names = [
            {name for _, name, _, _ in Formatter().parse(one) if name}
            for one in (source, translated.get(source, ""))
        ]
        assert translated.get(source) and names[0] == names[1], source
    page = drafted.ask("GET", f"{BOOK}/", more={"Accept-Language": language}).get_data(as_text=True)
    assert translated["Go on with my work"] in page and f'<html lang="{language}">' in page


def test_work_that_label_studio_lost_is_named_and_brought_back(corrected):
    task = corrected.studio.of_page(Kind.FIELDS, "page-0002")[0]
    task["annotations"].clear()
    task["updated_at"] = corrected.studio.clock.isoformat()
    sync.sync(corrected.book(NAME))
    view = corrected.see(f"{BOOK}/")
    assert "no longer counts, on: page-0002" in text_of(view)
    corrected.press(view, "Bring back")
    assert "Pages finished: 2 of 3" in text_of(corrected.see(f"{BOOK}/"))


def test_a_choice_on_a_stale_view_reverts_nothing(drafted):
    drafted.submit(NAME, "page-0001", {"crab": "crabs"})
    drafted.submit(NAME, "page-0001", user=TOMAS)
    stale = drafted.see(f"{BOOK}/pages/page-0001/readings")
    drafted.post(f"{BOOK}/proofreading/replace", {"old": "bitter", "new": "sour"})
    assert "has changed since" in text_of(drafted.press(stale, "Choose this reading")) and "sour" in text(
        drafted
    )


def test_a_replacement_names_the_drafts_that_follow_and_the_started_page_that_does_not(drafted):
    tasks = drafted.book(NAME).store.tasks
    drafted.studio.of_page(Kind.TRANSCRIPT, "page-0002")[0]["draft_exists"] = True
    tasks.set_work(tasks.newest(Kind.TRANSCRIPT, "page-0002"), Work.STARTED, "Mere")
    preview = drafted.see(f"{BOOK}/proofreading/replace?old=ŋ&new=ng")
    for view in (preview, drafted.press(preview, "Replace")):
        assert "change too: page-0001, page-0003" in text_of(view)
        assert "page-0002: someone has unsubmitted work" in text_of(view)


def test_an_export_of_nothing_is_no_download(drafted):
    said = text_of(drafted.post(f"{BOOK}/export", {"format": "lift"}))
    assert "It has no entries" in said and "Download" not in said


def test_the_command_gives_the_same_tables(corrected, headword):
    def rows(*arguments):
        done = headword("proofread", NAME, *arguments, "--workspace", corrected.workspace.path, "--offline")
        assert done.code == 0, done.err
        return done.out

    shown = corrected.see(f"{BOOK}/proofreading/parts-of-speech").xpath("//th/bdi/text()")
    assert [row["text"] for row in json.loads(rows("parts-of-speech", "--json"))["rows"]] == shown != []
    assert "page-0001:15" in rows("abbreviations", "--where", "adv.")
