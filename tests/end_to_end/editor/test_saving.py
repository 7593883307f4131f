"""No keystroke is lost: to a closed tab, a cut network, an ended login or a page that is still loading."""

import json

from playwright.sync_api import expect

from tests.end_to_end.editor.pages import LINES, text_page
from tests.label_studio import eventually

KEYBOARD = "1234567890 abcdefghijklmnopqrstuvwxyz"


def on_server(desk):
    """The unsubmitted work that Label Studio holds."""
    return json.dumps(desk.task("transcript", "p1")["drafts"], ensure_ascii=False)


def test_typing_outlives_a_tab_that_is_closed_at_once(annotator, desk, shelve):
    shelve(text_page())
    annotator.show(desk, "transcript", "p1")
    expect(annotator.page.locator(".hw-status")).to_have_text("No changes yet")
    annotator.context.set_offline(True)  # so that the closing tab cannot send it either
    annotator.retype("rain", "snow")
    annotator.page.close()
    annotator.context.set_offline(False)

    annotator.new_tab()
    annotator.page.goto(f"{annotator.url}/projects/", wait_until="commit")
    eventually(lambda: annotator.page.wait_for_timeout(50) or "water; snow" in on_server(desk))
    annotator.show(desk, "transcript", "p1")
    assert "<b>aba</b> <i>n.</i> water; snow" in annotator.lines()
    expect(annotator.page.locator(".hw-status")).to_have_text("Saved, not yet submitted")


def test_steady_typing_a_new_column_and_a_note_are_saved_and_escape_discards_nothing(
    annotator, desk, shelve, export
):
    shelve(text_page())
    annotator.show(desk, "transcript", "p1")
    annotator.click_at(annotator.find("stone")[1], after=False)
    annotator.press("Enter")
    before = len(annotator.requests)
    annotator.page.keyboard.type(KEYBOARD, delay=100)  # no pause in it is long enough to count as one
    assert any(url.endswith("/save") for url in annotator.requests[before:])
    annotator.press("Escape")
    annotator.click("New column")
    annotator.page.get_by_placeholder("Your notes").fill("The print is faint.")
    annotator.wait_until("saved")
    assert f', "{KEYBOARD}"]' in on_server(desk) and "faint" in on_server(desk)

    annotator.submit()
    assert export()["p1.txt"].splitlines() == ["Guide 1", *LINES, KEYBOARD]
    page = desk.store.pages.corrected("p1")
    assert page.transcript.columns[1] == (KEYBOARD,) and page.comments == ("The print is faint.",)
    assert [question.line for question in desk.store.questions.all()] == [6]


def test_work_survives_a_cut_network_and_an_ended_login(annotator, desk, shelve, export):
    shelve(text_page())
    annotator.show(desk, "transcript", "p1")
    status = annotator.page.locator(".hw-status")
    annotator.context.set_offline(True)
    annotator.retype("rain", "snow")
    expect(status).to_contain_text("Saved in this browser only")
    annotator.press("Control+Enter")
    expect(annotator.notice("submit")).to_contain_text("Not submitted")
    annotator.context.set_offline(False)
    annotator.wait_until("saved")
    assert "snow" in on_server(desk)

    annotator.end_login()
    annotator.retype("sing", "hum")
    annotator.press("Control+Enter")
    expect(annotator.notice("submit")).to_contain_text("your login has ended")
    expect(status.get_by_text("Sign in again")).to_be_visible()
    # The tab stays open: Chromium may ignore a request to close one that is loading, and never answer.
    annotator.sign_in(annotator.context.new_page())
    annotator.wait_until("saved")
    annotator.submit()
    annotator.wait_until("submitted")
    assert export()["p1.txt"].splitlines()[1:] == [
        line.replace("rain", "snow").replace("sing", "hum") for line in LINES
    ]


def test_letters_typed_while_the_page_loads_reach_its_first_line(annotator, desk, shelve):
    shelve(text_page())
    held = []
    annotator.page.route("**/headword/tasks/*/open", lambda route: held.append(route))
    annotator.go(desk.project("transcript"), desk.task("transcript", "p1")["id"])
    annotator.page.wait_for_load_state("domcontentloaded")
    annotator.type("ab")
    expect(annotator.page.get_by_text("Opening the page")).to_be_visible()
    annotator.type("cx")
    annotator.press("Backspace")
    eventually(lambda: annotator.page.wait_for_timeout(50) or held)
    annotator.page.unroute_all(behavior="ignoreErrors")
    annotator.type("d")
    annotator.wait_for_editor()
    annotator.type("e")
    assert annotator.lines()[:2] == ["Guide 1", "<b>abcdeaba</b> <i>n.</i> water; rain"]


def test_a_paste_keeps_its_styles_and_a_deleted_task_is_named(annotator, desk, shelve):
    shelve(text_page())
    task = annotator.show(desk, "transcript", "p1")
    annotator.select("grinding stone")
    # As Google Docs and Word write it. This dictionary keeps no underlining.
    html = """<style>p { margin: 0 }</style><b style="font-weight:normal"><p>
        <span style="font-weight:700">mill
        stone</span> <u>or</u> <i style='mso-bidi-font-style:normal'>quern</i><o:p></o:p></p></b>"""
    annotator.page.locator(".cm-content").evaluate(
        """(text, [plain, html]) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", plain);
          clipboardData.setData("text/html", html);
          text.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        ["mill stone or quern", html],
    )
    assert annotator.lines()[-1].endswith("<b>mill stone</b> or <i>quern</i>")
    annotator.wait_until("saved")

    desk.client.delete(f"/api/tasks/{task['id']}/")
    annotator.press("Control+Enter")
    expect(annotator.notice("submit")).to_contain_text("has been deleted")
