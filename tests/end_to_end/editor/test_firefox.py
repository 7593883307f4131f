"""The main path in Firefox."""

import pytest
from playwright.sync_api import expect

from tests import browser as browsers
from tests.end_to_end.editor.pages import LINES, text_page


@pytest.fixture(scope="module")
def browser(needs_firefox):
    with browsers.firefox() as launched:
        yield launched


def test_a_page_goes_through_both_stages(annotator, desk, shelve, export):
    shelve(text_page())
    annotator.show(desk, "transcript", "p1")
    annotator.retype("rain", "snow ŋ")
    annotator.select("stone")
    annotator.press("Control+i")
    annotator.page.reload()
    annotator.wait_for_editor()
    shown = annotator.lines()
    assert shown[1:] == [line.replace("rain", "snow ŋ").replace("stone", "<i>stone</i>") for line in LINES]
    annotator.press("Control+Enter")
    annotator.wait_until("submitted")

    annotator.show(desk, "fields", "p1")
    annotator.select("sing")
    annotator.press("d", "Enter")
    annotator.type("to sing")
    annotator.press("Enter")
    expect(annotator.page.locator(".hw-preview")).to_contain_text("to sing")
    annotator.press("Control+Enter")
    annotator.wait_until("submitted")
    files = export()
    assert files["p1.txt"].splitlines() == shown and "\\de to sing\n" in files["p1.mdf"]
