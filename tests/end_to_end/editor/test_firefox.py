"""The main path in Firefox."""

import pytest

from tests.end_to_end.editor.pages import LINES, text_page
from tests.firefox import firefox_annotator


@pytest.fixture
def in_firefox(needs_firefox, demo):
    secrets = demo.workspace.secrets
    with firefox_annotator(demo.client.url, secrets.email, secrets.password) as person:
        yield person


def test_a_page_goes_through_both_stages(in_firefox, desk, shelve, export):
    shelve(text_page())
    in_firefox.show(desk, "transcript", "p1")
    in_firefox.retype("rain", "snow ŋ")
    in_firefox.select("stone")
    in_firefox.press("Control+i")
    in_firefox.show(desk, "transcript", "p1")
    expected = [line.replace("rain", "snow ŋ").replace("stone", "<i>stone</i>") for line in LINES]
    assert in_firefox.lines()[1:] == expected
    in_firefox.submit()

    in_firefox.show(desk, "fields", "p1")
    in_firefox.select("sing")
    in_firefox.press("d", "Enter")
    in_firefox.type("to sing")
    in_firefox.press("Enter")
    in_firefox.wait_for(".hw-preview", "to sing")
    in_firefox.select("dark")
    in_firefox.press("F2")
    in_firefox.type("grey")
    in_firefox.submit()
    files = export()
    assert files["p1.txt"].splitlines()[1:] == [line.replace("dark", "grey") for line in expected]
    assert "\\de to sing\n" in files["p1.mdf"]
