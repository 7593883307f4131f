"""Two people on one page, a transcript that changes under its labels, and drafts that get better."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from label_configs.codec import transcript
from label_configs.kinds import Kind
from tests.end_to_end.editor.pages import LINES, labelled_page, text_page
from tests.label_studio import eventually
from tests.standin import transcript_json


def test_the_second_person_is_told_and_cannot_submit_over_unseen_work(
    annotator, colleague, desk, shelve, export
):
    shelve(text_page())
    task = colleague.show(desk, "transcript", "p1")
    [until] = desk.locks(task)
    assert until < datetime.now(UTC) + timedelta(minutes=5)
    annotator.show(desk, "transcript", "p1")
    expect(annotator.notice("people")).to_contain_text(colleague.name)

    colleague.retype("rain", "snow")
    colleague.retype("sing", "sing on")
    colleague.submit()
    annotator.retype("stone", "rock")
    annotator.retype("sing", "sing up")
    annotator.press("Control+Enter")
    question = annotator.page.locator(".hw-editor dialog")
    expect(question).to_contain_text(colleague.name)
    assert len(desk.task("transcript", "p1")["annotations"]) == 1
    question.get_by_text("Combine it with mine").click()

    expect(annotator.notice("combined")).to_contain_text("disagree: 1")
    annotator.wait_until("saved")
    annotator.show(desk, "transcript", "p1")
    expect(annotator.notice("combined")).to_contain_text("disagree: 1")
    annotator.press("F8", "F9")
    annotator.submit()
    assert export()["p1.txt"].splitlines()[1:] == [
        line.replace("rain", "snow").replace("sing", "sing on").replace("stone", "rock") for line in LINES
    ]


def test_a_page_that_was_only_opened_is_free_once_it_is_left(annotator, colleague, desk, shelve):
    shelve(text_page("p1"), text_page("p2", header="Guide 2"))
    colleague.open(desk.project("transcript"))
    annotator.open(desk.project("transcript"))
    assert (colleague.lines()[0], annotator.lines()[0]) == ("Guide 1", "Guide 2")
    # The event alone: a browser may drop a closing page's request, and the hold then ends by its time limit.
    colleague.page.evaluate("dispatchEvent(new Event('beforeunload'))")
    eventually(lambda: not desk.locks(desk.task("transcript", "p1")))
    colleague.page.goto("about:blank")
    annotator.click("Skip")
    expect(annotator.page.locator(".cm-content")).to_contain_text("Guide 1")


def test_a_second_press_does_not_submit_the_next_page_and_an_empty_queue_leads_on(annotator, desk, shelve):
    shelve(text_page("p1"), text_page("p2", header="Guide 2"))
    annotator.open(desk.project("transcript"))
    page, sent = annotator.page, len(annotator.requests)
    page.evaluate("() => { window.now = Date.now(); Date.now = () => window.now }")
    annotator.submit()
    expect(page.locator(".hw-footer strong")).to_have_text("p2")
    annotator.click("Submit")
    page.evaluate("window.now += 5000")
    page.locator(".cm-content").dispatch_event("keydown", {"key": "Enter", "ctrlKey": True, "repeat": True})
    annotator.retype("rain", "snow")
    annotator.wait_until("saved")
    assert sum(url.endswith("/submit") for url in annotator.requests[sent:]) == 1

    annotator.submit()
    eventually(lambda: desk.store.tasks.any(Kind.FIELDS, sent=True))
    page.get_by_role("link", name="Go on with my work").click()
    expect(page.locator(".hw-fields")).to_be_visible()


def test_labels_that_were_not_submitted_reach_the_recheck_task(annotator, desk, shelve, export):
    shelve(labelled_page())
    old = annotator.show(desk, "fields", "p1")
    annotator.relabel("sing", "d")
    annotator.wait_until("saved")
    desk.correct("p1", "<b>aba</b>", "<b>abāāa</b>")
    eventually(lambda: (new := desk.task("fields", "p1"))["id"] != old["id"] and new["predictions"])

    annotator.open(desk.project("fields"), old["id"])
    annotator.notice("newer").get_by_text("Go to it").click()
    expect(annotator.notice("carried")).to_be_visible()
    assert {("lx", "abāāa"), ("de", "sing")} <= set(annotator.labels())
    annotator.submit()
    mdf = export()["p1.mdf"]
    assert "\\lx abāāa\n" in mdf and "\\de sing\n" in mdf


def test_the_page_after_a_submit_has_what_it_taught(annotator, colleague, desk, provider, headword, scans):
    words = ["aña", "koña", "ñiru", "mañ", "tuño", "ñeka"]
    lines = [f"<b>{word}</b> <i>n.</i> thing {number}" for number, word in enumerate(words)]
    provider.answer = lambda seen: transcript_json(lines, header=["Guide"])
    options = ["--name", desk.name, "--model", "openai", "--fields-model", "local"]
    assert headword("import", scans(["p1", "p2", "p3", "p4"]), *options).code == 0
    desk.correct("p1", "ñ", "ŋ")  # it takes two pages to teach a fix
    colleague.show(desk, "transcript", "p4")
    colleague.retype("thing 1", "pot")
    colleague.wait_until("saved")

    annotator.open(desk.project("transcript"))
    annotator.retype("ñ", "ŋ")
    annotator.press("F9")
    annotator.submit()
    expect(annotator.page.locator(".hw-footer strong")).to_have_text("p3")
    expect(annotator.page.locator(".cm-content")).to_contain_text("ŋeka")
    annotator.wait_until("untouched")

    colleague.page.locator(".hw-notice").get_by_text("Use it").click()
    headwords = [line.partition("</b>")[0][3:] for line in colleague.lines()[1:]]
    assert headwords == ["aña", "koña", "ŋiru", "maŋ", "tuŋo", "ŋeka"] and "pot" in colleague.lines()[2]
    colleague.show(desk, "transcript", "p1")
    expect(colleague.notice("unfinished")).to_contain_text("p4")


def test_the_version_that_her_work_started_from_outlasts_later_submissions(
    annotator, colleague, desk, shelve
):
    shelve(text_page())
    url = f"{annotator.url}/headword/tasks/{desk.drafted_task('transcript', 'p1')['id']}"

    def post(person, action, **body):
        reply = person.context.request.post(f"{url}/{action}", data=body, headers={"Origin": person.url})
        assert reply.ok, reply.text()
        return reply.json()

    def write(person, action, word):
        result = transcript.encode(text_page(lines=[word]))
        post(person, action, result=result, started=post(person, "open")["started"], seconds=1, stamp=None)
        return result

    first = write(colleague, "submit", "first")
    write(annotator, "save", "mine")
    for word in ("second", "third"):
        latest = write(colleague, "submit", word)
    opening = post(annotator, "open")
    assert (opening["base"], opening["unseen"]["result"]) == (first, latest)
    assert len(desk.task("transcript", "p1")["annotations"]) == 2
