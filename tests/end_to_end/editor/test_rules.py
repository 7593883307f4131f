"""The rules form."""

import re

import pytest
from playwright.sync_api import expect

from dictionary.rules import ParseRules
from label_configs.codec import rules as codec
from ml_backend.workflow import rules
from tests.end_to_end.editor.pages import text_page
from tests.label_studio import eventually
from tests.rules_form import RulesForm

LINES = [
    "× ATCHA (rac.) <i>to bend.</i>",
    "« ATCHAKKEW (v. a.) <i>he bends it.</i>",
    "« ATCHAMAN (v. a.) <i>idem.</i>",
    "« ATCHAPIY (n.) <i>a bow;</i> v. g. ~ misaw, <i>the bow is big.</i>",
    "« ATCHASIW (v. a.) <i>idem.</i>",
]
EVERY_KIND = """\
# Agreed with the elders.
markers:
  lx: headword
  sge: 'gloss: of a "phrase" #2'
entries:
- {sign: ×, look: [capitals, at the margin], starts: root}
looks:
- {look: [colour 2e3092, font Charis SIL], marker: sge, after: se, within: subentry, why: often, use: no}
captions:
- {caption: v. g., marker: xv}  # see p. xii
relabel:
- {marker: de, becomes: ge, text: "no"}
case:
- {markers: [lx, se], becomes: capitalised, exceptions: ["Paris, Texas", 𒀭]}
values:
- {printed: "{initial}-", means: "{headword}-", markers: [xv]}
- {printed: "*", means: ""}
repeats:
- {printed: ditto}
styles:
- {style: underline}
parts_of_speech: {n.: Noun}
spellings: {"!": ǃ, h: ""}
abbreviations: {"no": number, "a:\u00a0b": "\\\\"}
rules:
- |
  Two lines,
  # and no comment.
"""


@pytest.fixture
def form(annotator, desk, shelve):
    """Opens the form on rules that were left unsubmitted on the plain screen."""
    shelve(text_page(lines=LINES))

    def run(text="markers:"):
        task = desk.drafted_task("rules")
        desk.client.send("POST", f"/api/tasks/{task['id']}/drafts", {"result": codec.encode(text)})
        annotator.show(desk, "rules")
        return RulesForm(annotator.page)

    return run


def submitted(desk):
    return eventually(lambda: (now := rules.current(desk.store)).submitted and now)


def test_rules_are_made_without_yaml_and_the_sample_follows(form, annotator, desk, export):
    screen = form()
    screen.add("Add a start", {"Sign": "×", "Starts": "a root, whose derivatives follow"})
    screen.add("Add a start", {"Sign": "«", "Starts": "a derivative of the root before it"})
    screen.add("Add a look", {"Look": "round brackets", "Is the field": "part of speech"})
    screen.add("Add a caption", {"Caption": "v. g.", "Announces": "example"})
    screen.add("Add a letter case", {"Exceptions, with commas between": "Atchasiw"})
    expect(screen.values("lx")).to_have_text(["atcha", "atchakkew", "atchaman", "atchapiy", "Atchasiw"])
    screen.add("Add a word", {"Word": "idem"})
    screen.add("Add ~")
    screen.add("Add letters", {"Printed letters": "tch", "Written today": "c"})
    screen.add("Add letters", {"Printed letters": "kk", "Written today": "hk"})
    screen.add("Add those of the sample page", {"Name": "Noun"})
    expect(screen.sample.locator("mark")).to_contain_text(["Noun"])
    expect(screen.values("xv")).to_have_text(["atchapiy misaw"])
    expect(screen.values("rt")).to_have_text(["atcha"] * 4)
    expect(screen.sample).to_contain_text("acahkew")
    expect(screen.section("rules")).to_contain_text("Only an LLM reads this")
    assert not re.search(r"\\|\{|use: |markers", annotator.page.inner_text(".hw-editor"))

    expect(screen.force).to_contain_text("Not in force")
    annotator.submit()
    expect(screen.force).to_contain_text("These rules are in force")
    assert submitted(desk).rules.spellings == {"tch": "c", "kk": "hk"}
    desk.correct("p1")
    annotator.show(desk, "fields", "p1")
    annotator.submit()
    desk.corrected("p1", lambda page: page.spans)
    assert re.search(r"\\lx atchaman\n\\lx\w+ acaman\n\\rt atcha\n.*\n\\ge he bends it", export()["p1.mdf"])


def test_a_slip_is_refused_at_its_place_and_outlasts_a_reload(form, annotator, desk):
    screen = form()
    screen.add("Add letters", {"Printed letters": "tch", "Written today": "c"})
    screen.add("Add letters", {"Printed letters": "tch", "Written today": "ts"})
    expect(screen.rows("spellings").last).to_contain_text("tch is given twice")
    screen.add("Add a look", {"Look": "bold"})
    annotator.click("Rules to correct (2)")  # neither hides the other, or the sample
    expect(screen.values("lx_m").first).to_have_text("ACA")
    annotator.page.reload()  # before the last change has been sent
    screen.fill(screen.rows("spellings").last, {"Printed letters": "tc"})
    annotator.press("Control+Enter")
    expect(annotator.notice("submit")).to_contain_text("Not submitted")
    expect(screen.rows("looks")).to_contain_text("Choose a field")
    expect(screen.rows("looks").get_by_label("Is the field")).to_be_focused()
    assert not desk.task("rules")["annotations"]

    screen.rows("looks").get_by_title("Remove").click()
    screen.rows("spellings").first.get_by_title("Remove").click()
    screen.section("spellings").get_by_text("Put it back").click()
    annotator.submit()
    stored = submitted(desk).rules
    assert list(stored.spellings.items()) == [("tch", "c"), ("tc", "ts")] and not stored.looks

    screen.add("Add letters", {"Printed letters": "h"})
    expect(screen.rows("spellings").last).to_contain_text("this is deleted")
    annotator.click("Discard my changes")
    annotator.page.locator("dialog").get_by_text("Discard my changes").click()
    expect(screen.force).to_contain_text("These rules are in force")
    expect(screen.rows("spellings")).to_have_count(2)


def test_typing_goes_on_while_the_server_is_away(form, annotator, desk):
    screen = form()
    expect(screen.values("lx").first).to_be_visible()
    annotator.context.set_offline(True)
    screen.add("Add a sentence")
    annotator.type("Roots: see “×” #1")
    annotator.press("Control+Enter")
    expect(annotator.notice("submit")).to_contain_text("cannot be checked")
    annotator.context.set_offline(False)
    annotator.submit()
    assert submitted(desk).rules.rules == ["Roots: see “×” #1"]


def test_proposed_rules_act_only_once_they_are_ticked(form, annotator, desk):
    screen = form()
    annotator.click("Propose rules")
    expect(screen.rows("case")).to_contain_text("Proposed:")
    expect(screen.values("lx").first).to_have_text("ATCHA")
    expect(screen.values("lx").first).to_be_in_viewport(ratio=0.99)
    screen.rows("case").get_by_label("Use").check()
    expect(screen.values("lx").first).to_have_text("atcha")
    annotator.submit()
    stored = submitted(desk).rules
    assert stored.in_force() == ParseRules(case=stored.case) and stored.proposals


def test_a_file_passes_through_the_form_whole(form, annotator, desk):
    screen = form(EVERY_KIND)
    screen.add("Add a word", {"Word": "idem"})
    annotator.submit()
    now = submitted(desk)
    assert now.rules == ParseRules.parse(EVERY_KIND.replace("ditto}", "ditto}\n- {printed: idem}"))
    assert "# Agreed with the elders." in now.text and "# see p. xii" in now.text


def test_text_with_a_slip_is_mended_as_text_and_then_opens_as_the_form(form, annotator):
    screen = form("markers:\n  lx: headword\nrepeats:\n- {printed: idem")
    expect(annotator.page.locator(".hw-slip")).to_contain_text("line 4")
    annotator.page.get_by_label("Parse rules").click()
    annotator.press("Control+End", "}")
    annotator.click("Open the form")
    expect(screen.rows("repeats").get_by_label("Word")).to_have_value("idem")
