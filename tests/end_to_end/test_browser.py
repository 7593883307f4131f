"""People's work in Chromium, on the demo's own server and backend."""

import re

import pytest
from playwright.sync_api import expect

from headword import sample
from tests.end_to_end import book
from tests.end_to_end.book import ONE, TWO
from tests.label_studio import Desk, eventually

KEYBOARD = "1234567890 abcdefghijklmnopqrstuvwxyz"


@pytest.fixture
def desk(demo, provider, monkeypatch, request, headword):
    """A dictionary in the demo's workspace. Its backend does everything after the import."""
    monkeypatch.setenv("HEADWORD_WORKSPACE", str(demo.workspace.path))
    desk = Desk(demo.client, demo.workspace.path, re.sub(r"\W|_", "", request.node.name)[4:30])
    options = ["--model", "gemini", "--fields-model", "local", *getattr(request, "param", ())]
    outcome = headword("import", sample.FOLDER / "pages", "--name", desk.name, *options)
    assert outcome.code == 0, outcome.err
    return desk


def show(annotator, desk, kind, page):
    task = eventually(lambda: desk.task(kind, page))
    annotator.open(desk.project(kind), task["id"])
    return task


def test_exactly_the_corrections_reach_the_export(annotator, desk, export, headword, tmp_path):
    show(annotator, desk, "transcript", ONE)
    assert annotator.column(0).input_value().count("\n") == 2
    annotator.select_in(annotator.column(0), "ko")
    annotator.page.keyboard.type("ku")
    annotator.submit()

    # The draft is made to lack one span, after cuneiform, combining marks and Hebrew, for the person to add.
    task = eventually(lambda: desk.task("fields", ONE))
    draft = desk.draft("fields", ONE)
    spans = tuple(span for span in draft.spans if draft.transcript.text[span.start : span.end] != "eat")
    result = [item for item in desk.result(task) if item["id"] in {span.id for span in spans}]
    before = export("--drafts")[f"{ONE}.mdf"]
    desk.client.send("PATCH", f"/api/predictions/{task['predictions'][0]['id']}/", {"result": result})
    show(annotator, desk, "fields", ONE)
    annotator.add_span("eat", "d")
    annotator.deselect()
    annotator.relabel("aka", "b")
    annotator.submit()

    files = export()
    assert files[f"{ONE}.txt"].splitlines() == [line.replace("̍ko", "̍ku") for line in book.lines(ONE)]
    assert "\\lx ŋa̤̍ku\n" in before and "שָׁלוֹם" in before and "\\lx 𒀭𒂗aba\n" in before
    expected = before.replace("\n\n\\lx aka\n", "\n\\se aka\n").replace("\\ge eat\n", "\\de eat\n")
    assert files[f"{ONE}.mdf"] == expected != before
    assert f"{TWO}.txt" not in files
    assert all(url.startswith((annotator.url, "blob:", "data:")) for url in annotator.requests)

    saved = tmp_path / "export.json"
    annotator.page.goto(f"{annotator.url}/projects/{desk.project('fields')}/data/export")
    with annotator.page.expect_download() as download:
        annotator.page.get_by_role("button", name="Export data").click()
    download.value.save_as(saved)
    assert headword("convert", saved, "--out", tmp_path / "converted").code in (0, 1)
    for name in (f"{ONE}.txt", f"{ONE}.mdf"):
        assert (tmp_path / "converted" / name).read_text(encoding="utf-8") == files[name]


def test_a_late_submission_on_a_replaced_task_is_carried_over(annotator, desk, export, ask):
    desk.correct(TWO)
    old = show(annotator, desk, "fields", TWO)
    annotator.relabel("sing", "d")
    with annotator.page.context.expect_page() as opened:
        annotator.page.get_by_text("Correct the transcript").click()
    assert f"task={desk.task('transcript', TWO)['id']}" in opened.value.url
    opened.value.close()

    desk.correct(TWO, "<b>kerna</b>", "<b>kernāāa</b>")
    eventually(lambda: desk.task("fields", TWO)["id"] != old["id"])
    annotator.submit()

    def labels():
        draft = desk.draft("fields", TWO)
        return {draft.transcript.text[span.start : span.end]: span.marker for span in draft.spans}

    eventually(lambda: labels()["sing"] == "de")
    assert re.findall("“\u2068(.*?)\u2069”", desk.notes("fields", TWO)) == ["kernāāa"]
    assert desk.tasks("fields", TWO)[0]["data"]["html"] == old["data"]["html"]
    assert ask("status")["pages"][TWO] == "fields to recheck"
    mdf = export()[f"{TWO}.mdf"]
    assert "\\lx kernāāa\n" in mdf and "\\de sing\n" in mdf
    annotator.open(desk.project("fields"))
    expect(annotator.page.locator(".hw-text")).to_contain_text("kernāāa")


@pytest.mark.parametrize(
    "desk", [("--right-to-left", "--alphabet", sample.FOLDER / "settings.yaml")], indirect=True
)
def test_typing_survives_escape_the_palette_and_right_to_left_marks(annotator, desk, export):
    show(annotator, desk, "transcript", ONE)
    box = annotator.column(0)
    assert box.input_value().startswith("❰𒀭𒂗aba❱ ⟅n.⟆ water")
    annotator.select_in(box, "rain")
    annotator.page.keyboard.type(KEYBOARD)
    annotator.page.keyboard.press("Escape")
    annotator.page.locator("[data-shortcut]", has_text="ṭ").click()
    expect(annotator.page.get_by_text("Do not press Esc")).to_be_hidden()
    annotator.page.get_by_placeholder("Your notes").fill("The print is faint.")
    annotator.submit()

    show(annotator, desk, "transcript", TWO)
    annotator.page.get_by_text("No dictionary text").click()
    annotator.submit()

    assert export()[f"{ONE}.txt"].splitlines() == [
        line.replace("rain", KEYBOARD + "ṭ") for line in book.lines(ONE)
    ]
    assert desk.store.pages.corrected(ONE).comments == ("The print is faint.",)
    assert desk.store.pages.corrected(TWO).no_text and desk.task("fields", TWO) is None


def test_without_our_script_the_screen_warns_of_escape_and_misplaces_no_letter(annotator, desk):
    with annotator.without_script():
        show(annotator, desk, "transcript", ONE)
        expect(annotator.page.get_by_text("Do not press Esc")).to_be_visible()
        expect(annotator.page.locator(".hw-image canvas").first).to_be_visible()
        before = [annotator.column(index).input_value() for index in (0, 1)]
        key = annotator.page.locator("[data-shortcut]").nth(2)
        annotator.page.locator("[name^='header:']").click()
        key.click(force=True)
        annotator.select_in(annotator.column(0), "rain")
        key.click()
        after = [annotator.column(index).input_value() for index in (0, 1)]
        assert after == [before[0].replace("rain", key.inner_text()), before[1]]


def test_corrected_rules_add_a_label_and_redraft_untouched_pages(annotator, desk, export):
    desk.correct(TWO)
    eventually(lambda: desk.task("fields", TWO))
    show(annotator, desk, "rules", "")
    rules = "markers:\n  lx: headword\n  glx: local gloss\nrelabel:\n  - {marker: ge, becomes: glx}\n"
    annotator.page.locator(".hw-rules [data-testid=htx-textbox-input]").fill(rules)
    annotator.submit()

    eventually(lambda: "glx" in {span.marker for span in desk.draft("fields", TWO).spans})
    show(annotator, desk, "fields", TWO)
    annotator.relabel("reed", "d")
    annotator.page.get_by_placeholder("Value, if not as printed").fill("a reed")
    annotator.submit()
    mdf = export()[f"{TWO}.mdf"]
    assert "\\glx cloud\n" in mdf and "\\de a reed\n" in mdf
