"""The fields screen, and the rules that feed it."""

from playwright.sync_api import expect

from dictionary.outcomes import FlagKind
from dictionary.page import Flag
from tests.end_to_end.editor.pages import FIELDS, LINES, labelled_page


def preview(annotator):
    return annotator.page.locator(".hw-preview")


def test_labels_values_and_entry_marks_reach_the_export(annotator, desk, shelve, export, headword, tmp_path):
    shelve(labelled_page(), options=["--language", "national=French:fr"])
    annotator.show(desk, "fields", "p1")

    labels = annotator.page.locator(".hw-labels button[name]")
    assert [label.get_attribute("name") for label in labels.all()][:5] == ["lx", "ps", "ge", "xv", "xe"]
    annotator.select("rain")
    annotator.page.get_by_label("Find a label").click()
    annotator.type("french mean")
    expect(annotator.page.locator(".hw-labels button").first).to_contain_text("French meaning")
    annotator.press("Enter")
    expect(preview(annotator)).to_contain_text("French meaningrain")

    annotator.click_in("duru")
    annotator.press("Enter")
    expect(annotator.page.locator("input[name=value]")).to_have_value("~ duru tami")
    annotator.type("kerna-gel")  # g, e and l are also the keys of labels
    annotator.press("Enter")
    expect(annotator.page.locator(".hw-value")).to_have_attribute("data-caption", "= kerna-gel duru tami")

    annotator.relabel("lira", "b")
    annotator.click_in("grinding")
    annotator.click("New entry")
    assert ("ge", "grinding stone") in annotator.labels()
    expect(preview(annotator).locator(".hw-finding")).to_contain_text("no headword")
    annotator.press("n")
    annotator.click("Restricted")
    expect(annotator.page.locator(".hw-restricted")).to_be_visible()
    annotator.submit()

    files = export()
    first, second, third = files["p1.mdf"].strip().split("\n\n")
    assert first.splitlines() == ["\\lx aba", "\\ps n.", "\\ge water", "\\gn rain"]
    assert "\\xv kerna-gel duru tami\n\\xe a dark cloud\n\\se lira\n" in second
    assert third.startswith("\\lx mota\n") and "restricted" in third

    annotator.page.goto(f"{annotator.url}/projects/{desk.project('fields')}/data/export")
    with annotator.page.expect_download() as download:
        annotator.page.get_by_role("button", name="Export data").click()
    download.value.save_as(saved := tmp_path / "export.json")
    assert headword("convert", saved, "--out", tmp_path / "converted").code in (0, 1)
    assert (tmp_path / "converted" / "p1.mdf").read_text(encoding="utf-8") == files["p1.mdf"]


def test_a_label_key_after_f8_goes_on_the_doubt_and_a_doubt_is_no_tint(annotator, desk, shelve):
    filler = [f"<b>wa{letter}</b> <i>n.</i> thing" for letter in "bcdefghijklmnopqrstu"]
    lines = [*LINES, *filler, "<b>zu</b> ¶ stray"]
    fields = "|".join([FIELDS, *(f"lx {line[3:6]}|ps n.|ge thing" for line in filler), "lx zu"])
    shelve(labelled_page(lines=lines, fields=fields))
    desk.flag_fields("p1", Flag(len(lines), 5, 10, FlagKind.NO_FIELD()))
    annotator.show(desk, "fields", "p1")
    annotator.click_in("water")
    annotator.page.locator("button[name=doubts]").wait_for()
    annotator.press("F8")
    doubt = annotator.page.locator(".hw-doubt")
    expect(doubt).to_be_in_viewport()
    expect(doubt).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(annotator.page.locator(".hw-entry").last).to_have_attribute("data-caption", "entry")
    annotator.press("z")
    annotator.submit()
    page = desk.corrected("p1", lambda page: page.spans)
    labels = {page.transcript.text[span.start : span.end]: span.marker for span in page.spans}
    assert (labels["stray"], labels["water; rain"]) == ("nt", "ge")


def test_a_fixed_letter_is_a_new_version_of_the_transcript_and_needs_no_recheck(
    annotator, desk, shelve, export
):
    shelve(labelled_page())
    annotator.show(desk, "fields", "p1")
    annotator.select("er")
    annotator.press("F2")
    annotator.type("ɛ")
    annotator.press("Escape")
    annotator.relabel("sing", "d")
    annotator.submit()

    files = export()
    assert files["p1.txt"].splitlines() == ["Guide 1", LINES[0].replace("er", "ɛ"), *LINES[1:]]
    assert "\\ge watɛ; rain\n" in files["p1.mdf"] and "\\de sing\n" in files["p1.mdf"]
    assert len(desk.tasks("fields", "p1")) == 1

    annotator.show(desk, "fields", "p1")
    annotator.select("ɛ")
    annotator.press("F2")
    annotator.type("ə")
    annotator.submit()
    assert "\\ge watə; rain\n" in export()["p1.mdf"] and len(desk.tasks("fields", "p1")) == 1
    assert "watə" in str(desk.task("transcript", "p1")["annotations"])


def test_the_rest_is_drafted_again_from_the_first_entries(annotator, desk, shelve):
    words = {"aba": "water", "bolo": "net", "dumi": "stone", "kerna": "cloud", "lira": "song", "mota": "salt"}
    lines = [f"<b>{word}</b> <i>n.</i> {meaning}" for word, meaning in words.items()]
    shelve(labelled_page(lines=lines, fields="|".join(f"lx {w}|ps n.|ge {m}" for w, m in words.items())))
    annotator.show(desk, "fields", "p1")
    for meaning in ("water", "net", "stone"):
        annotator.relabel(meaning, "j")
    annotator.wait_until("saved")
    annotator.show(desk, "fields", "p1")  # the caret is back in the first entry, and her labels still stand
    annotator.press("F4")
    expect(annotator.page.locator(".hw-field[data-marker=gn]")).to_have_text(list(words.values()))
    annotator.press("Control+z")
    expect(annotator.page.locator(".hw-field[data-marker=gn]")).to_have_count(3)
