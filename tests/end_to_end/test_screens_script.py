"""What the screens' script adds, on a skewed right-to-left page with uneven columns."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from converters.page_folder import write_page
from dictionary.outcomes import NoteKind
from dictionary.page import Flag, Page
from dictionary.placing import place
from label_configs.codec import fields, transcript
from tests import right_to_left
from tests.label_studio import eventually

PRINTED = right_to_left.page()
PAGE = place(Page("hebrew", PRINTED.transcript), PRINTED.entries)


@pytest.fixture
def hebrew(desk, headword, tmp_path):
    (tmp_path / "hebrew.jpg").write_bytes(PRINTED.image)
    write_page(tmp_path / "drafts", Page("hebrew", PRINTED.transcript))
    options = ["--name", desk.name, "--right-to-left", "--drafts", tmp_path / "drafts"]
    outcome = headword("import", tmp_path / "hebrew.jpg", *options)
    assert outcome.code == 0, outcome.err
    return desk


def show(annotator, desk, kind, result):
    task = desk.task(kind, "hebrew")
    desk.client.send("PATCH", f"/api/predictions/{task['predictions'][0]['id']}/", {"result": result})
    annotator.open(desk.project(kind), task["id"])
    annotator.wait_for_scan()


def assert_beside_its_print(annotator, column, row):
    seen = annotator.see("look", column, row)
    picture, pane, line = seen["picture"], seen["pane"], seen["line"]
    left, top, right, bottom = PRINTED.places[column * len(PRINTED.transcript.columns[0]) + row]
    width, height = picture["right"] - picture["left"], picture["bottom"] - picture["top"]
    assert pane["left"] < picture["left"] + left * width < picture["left"] + right * width < pane["right"]
    assert seen["text"]["top"] <= line["top"] and line["bottom"] <= seen["text"]["bottom"]
    assert (
        picture["top"] + top * height < (line["top"] + line["bottom"]) / 2 < picture["top"] + bottom * height
    )
    assert (bottom - top) * height > 24


def test_a_transcript_is_corrected_from_the_keyboard(annotator, hebrew, export):
    lines, keyboard = PRINTED.transcript.lines, annotator.page.keyboard
    last = len(PRINTED.transcript.columns[0]) - 1
    flags = [
        Flag(last + 1, 3, 6, NoteKind.TEXT(text="is rare")),
        Flag(len(lines) - 1, 6, 10, NoteKind.TEXT(text="is odd")),
    ]
    show(annotator, hebrew, "transcript", transcript.encode(replace(PAGE, flags=tuple(flags))))
    assert_beside_its_print(annotator, 0, 0)
    box = annotator.column(0).element_handle()
    for view in ("Whole page", "Follow the text"):
        annotator.page.get_by_text(view).click()
        annotator.see("text")
    assert box.evaluate("box => box === document.activeElement"), "the box was built anew"

    keyboard.press("ArrowUp")
    annotator.page.locator("[data-shortcut]", has_text="ש").click()
    keyboard.press("F8")
    expect(annotator.page.locator(".hw-reason")).to_contain_text("is rare")
    assert_beside_its_print(annotator, 0, last)
    keyboard.press("Control+b")
    keyboard.press("ArrowDown")
    assert_beside_its_print(annotator, 1, 0)
    keyboard.press("F8")
    assert_beside_its_print(annotator, 1, len(PRINTED.transcript.columns[1]) - 1)
    keyboard.type("wood")
    expect(annotator.page.locator(".hw-next")).to_contain_text("· 1")

    # The box still has the focus, and Label Studio already has its text for the next autosave.
    annotator.page.wait_for_function(
        "JSON.stringify(Htx.annotationStore.selected.serialized).includes('wood')"
    )
    keyboard.type("s")
    annotator.submit("Control+Enter")
    expected = ["ש" + lines[0], *lines[1:-1], lines[-1].replace("tree", "woods")]
    expected[last + 1] = expected[last + 1].replace("זה חבל קטן</i>", "זה </i><b><i>חבל</i></b><i> קטן</i>")
    assert export()["hebrew.txt"].splitlines() == expected != list(lines)


def test_words_are_selected_and_then_labelled(annotator, hebrew, export, ask):
    hebrew.correct("hebrew")
    ask("sync")
    eventually(lambda: hebrew.task("fields", "hebrew"))
    show(annotator, hebrew, "fields", fields.encode(PAGE))
    keyboard, spans = annotator.page.keyboard, annotator.page.locator(".hw-text [data-label]")
    count = spans.count()

    annotator.relabel("tree", "h")
    for key in "ghd":  # `h` is also the key of Label Studio's pan tool
        keyboard.press(key)
        expect(spans.last).to_have_attribute(
            "data-label", re.compile({"g": ":ge", "h": ":hm", "d": ":de"}[key])
        )
    assert_beside_its_print(annotator, 1, len(PRINTED.transcript.columns[1]) - 1)
    annotator.page.get_by_placeholder("Value, if not as printed").fill("a tree")
    for undone in (True, False):
        annotator.drag_over(*annotator.find("the big"))
        keyboard.press("z")
        expect(spans).to_have_count(count + 2)
        if undone:
            keyboard.press("Control+z")
            expect(spans).to_have_count(count)
    annotator.drag_over(*annotator.find("small brother"))
    keyboard.press("e")
    expect(
        annotator.page.locator('[data-label$=":xe"]', has_text=re.compile("^small brother$"))
    ).to_be_visible()
    annotator.page.get_by_placeholder("Find a label").fill("scientific")
    annotator.drag_over(*annotator.find("stone"))
    annotator.page.locator(".hw-labels").get_by_text("scientific name").click()
    expect(annotator.page.locator('[data-label$=":sc"]')).to_be_visible()
    annotator.submit()

    mdf = export()["hebrew.mdf"]
    assert "\\xv זה אור גדול\n\\xe this is\n\\nt the big\n\\xe light\n" in mdf
    assert "\\xv זה אח קטן\n\\xe small brother\n" in mdf
    assert mdf.startswith("\\lx אבן\n\\ps שם\n\\sc stone\n\n") and mdf.endswith("\\ps שם\n\\de a tree\n")
