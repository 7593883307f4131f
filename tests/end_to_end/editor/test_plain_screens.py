"""Label Studio's own screens, as on a server without the overlay. They write what version 0.2.0 wrote."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from label_configs.codec import fields, transcript
from tests.end_to_end.editor.pages import LINES, labelled_page, text_page
from tests.label_studio import eventually


def submit(page):
    with page.expect_response(re.compile("/annotations")) as reply:
        page.locator("button[name=submit]").first.click()
    assert reply.value.ok


def test_a_transcript_is_corrected_on_the_plain_screen_and_opens_in_the_editor(
    annotator, desk, shelve, export
):
    shelve(text_page())
    page, task = annotator.page, desk.task("transcript", "p1")
    with annotator.without_script():
        annotator.go(desk.project("transcript"), task["id"])
        expect(page.get_by_text("Do not press Esc")).to_be_visible()
        expect(page.locator(".hw-image canvas").first).to_be_visible()
        page.locator(".hw-columns [data-testid=htx-textbox-input]").fill(
            "\n".join(LINES).replace("rain", "snow")
        )
        submit(page)
    annotator.show(desk, "transcript", "p1")
    expected = ["Guide 1", *(line.replace("rain", "snow") for line in LINES)]
    assert annotator.lines() == export()["p1.txt"].splitlines() == expected


def test_labels_left_unsubmitted_on_the_plain_screen_open_in_the_editor(annotator, desk, shelve, export):
    shelve(labelled_page())
    page, task = annotator.page, desk.drafted_task("fields", "p1")
    with annotator.without_script():
        annotator.go(desk.project("fields"), task["id"])
        page.locator(".hw-text .htx-highlight", has_text="sing").click()
        expect(value := page.get_by_placeholder("Value, if not as printed")).to_be_visible()
        annotator.press("d")
        value.fill("to sing")
        annotator.press("Enter")
        eventually(
            lambda: page.wait_for_timeout(200) or "to sing" in str(desk.task("fields", "p1")["drafts"])
        )
    annotator.show(desk, "fields", "p1")
    annotator.submit()
    assert "\\lx lira\n\\ps v.\n\\de to sing\n" in export()["p1.mdf"]


def test_what_version_0_2_0_stored_opens_whole(annotator, desk, shelve, export):
    """Its submitted transcript has brackets for styles. Its labels are put here as an unsubmitted draft."""
    with closing(sqlite3.connect(":memory:")) as store:
        store.executescript((Path(__file__).parents[2] / "studio/released/store-3.sql").read_text("utf-8"))
        rows = store.execute("SELECT kind, body FROM annotations WHERE page = 'page-0001' ORDER BY id DESC")
        stored = {kind: json.loads(body)["result"] for kind, body in rows}
    text = transcript.decode("p1", stored["transcript"]).transcript
    spans = fields.decode("p1", text, stored["fields"]).spans
    shelve(text_page())
    desk.annotate(desk.task("transcript", "p1"), stored["transcript"])
    annotator.show(desk, "transcript", "p1")
    assert annotator.lines() == list(text.lines) and "<b>𒀭𒂗aba</b>" in text.body[0]

    task = desk.drafted_task("fields", "p1")
    desk.client.send("POST", f"/api/tasks/{task['id']}/drafts", {"result": stored["fields"]})
    annotator.show(desk, "fields", "p1")
    annotator.submit()
    assert desk.corrected("p1", lambda page: page.spans).spans == spans
