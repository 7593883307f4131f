"""The transcript screen."""

from dataclasses import replace

from playwright.sync_api import expect

from dictionary.outcomes import FlagKind
from dictionary.page import Flag, Page
from headword import sample
from tests import right_to_left
from tests.end_to_end.editor.pages import LINES, text_page
from tests.label_studio import eventually


def test_a_style_goes_on_the_chosen_words_and_no_others(annotator, desk, shelve, export, ask):
    shelve(text_page())
    desk.change_settings(keep_styles=("smallcaps", "underline"))
    ask("sync")
    annotator.show(desk, "transcript", "p1")
    assert annotator.lines()[1:] == LINES and "<b>" not in annotator.see("text")
    annotator.select("ba n")
    annotator.press("Control+b")
    annotator.select("duru")
    annotator.press("Control+i")
    for words, style in (("sing", "Small capitals"), ("stone", "Underline")):
        annotator.select(words)
        annotator.click(style)
    expected = [
        "<b>aba </b><b><i>n</i></b><i>.</i> water; rain",
        "<b>kerna</b> <i>n.</i> cloud <i>~</i> duru <i>tami</i> a dark cloud",
        "<b>lira</b> <i>v.</i> <smallcaps>sing</smallcaps>",
        "<b>mota</b> <i>n.</i> grinding <underline>stone</underline>",
    ]
    assert annotator.lines()[1:] == expected
    annotator.submit()
    assert export()["p1.txt"].splitlines()[2:] == expected[1:]


def test_doubts_suggestions_the_palette_and_the_header(annotator, desk, shelve, export):
    lines = [
        "17",
        "<b>aba</b> vvater, rn.",
        "<b>bolo</b> nct, rn.",
        "<b>dumi</b> stone, rn.",
        "<b>eko</b> tree",
    ]
    flag = Flag(2, 5, 8, FlagKind.ALSO_READ(reading="net"))
    shelve(
        text_page(lines=lines, header="", flags=(flag,)),
        options=["--alphabet", sample.FOLDER / "settings.yaml"],
    )
    annotator.show(desk, "transcript", "p1")
    assert "%" not in annotator.page.locator(".hw-editor").inner_text()
    expect(annotator.page.locator(".hw-doubt")).to_have_text("nct")
    annotator.click("Header")
    annotator.click_at(annotator.find("bolo")[0])
    annotator.type("ka")
    annotator.press("F8", "F9")
    expect(annotator.page.locator(".hw-doubt")).to_have_count(0)

    annotator.retype("rn", "m")
    expect(annotator.page.locator(".hw-hints")).to_contain_text("Places: 2")
    annotator.press("F9", "Control+f")
    annotator.page.get_by_label("Find", exact=True).fill("vv")
    annotator.page.get_by_label("Replace with").fill("w")
    annotator.click("Replace all")
    annotator.select("d")
    annotator.click("Ṭ")
    annotator.select("ko")
    annotator.click("� Unreadable")
    annotator.click("More signs")
    annotator.click("√")
    annotator.submit()

    assert export()["p1.txt"].splitlines() == [
        "17", "<b>aba</b> water, m.", "<b>kabolo</b> net, m.", "<b>Ṭumi</b> stone, m.", "<b>e�√</b> tree",
    ]  # fmt: skip
    assert desk.store.pages.corrected("p1").transcript.header == ("17",)
    eventually(lambda: 'value="√"' in desk.screen("transcript"))
    assert all(url.startswith((annotator.url, "blob:", "data:")) for url in annotator.requests)


def test_an_input_method_composes_while_the_page_is_saved(annotator, desk, shelve, export):
    shelve(text_page())
    annotator.show(desk, "transcript", "p1")
    protocol = annotator.context.new_cdp_session(annotator.page)
    for old, steps, chosen in (("water", ["s", "sh", "shui"], "水"), ("lira", ["क", "कि", "कित"], "किताब")):
        annotator.select(old)
        for text in steps:
            protocol.send(
                "Input.imeSetComposition",
                {"text": text, "selectionStart": len(text), "selectionEnd": len(text)},
            )
        annotator.wait_until("saved")
        protocol.send("Input.insertText", {"text": chosen})
    annotator.type("!")
    annotator.submit()
    expected = [line.replace("water", "水").replace("lira", "किताब!") for line in LINES]
    assert annotator.lines()[1:] == export()["p1.txt"].splitlines()[1:] == expected


def test_right_to_left_words_keep_their_places_beside_their_print(annotator, desk, shelve, export, tmp_path):
    printed = right_to_left.page()
    first, second = map(list, printed.transcript.columns)
    right = first[0]
    first[0] = "stone JAX"  # as an engine for Latin letters reads it, from the left
    (scan := tmp_path / "hebrew.jpg").write_bytes(printed.image)
    draft = replace(printed.transcript, columns=(tuple(first), tuple(second)))
    shelve(Page("p1", draft), options=["--right-to-left"], scan=scan)
    annotator.show(desk, "transcript", "p1")

    def middle(words):
        start, end = annotator.find(words)
        return (annotator.see("point", start, True)[0] + annotator.see("point", end, False)[0]) / 2

    before = middle("this"), middle("is the")
    annotator.select("this")
    annotator.press("Control+i")
    assert before[0] < before[1] and middle("this") < middle("is the")
    annotator.press("Control+z")

    assert middle("JAX") > middle("stone")
    annotator.retype("JAX", "אבן")
    assert annotator.lines()[1] == "אבן stone"
    annotator.page.keyboard.press("Home")
    annotator.press("Shift+End")
    annotator.page.keyboard.insert_text(right)

    expect(annotator.page.locator(".hw-mark")).to_be_visible()
    for index in (0, 20, len(first), len(printed.places) - 1):
        annotator.click_at(sum(len(line) + 1 for line in annotator.see("text").split("\n")[: index + 1]))
        assert_beside_its_print(annotator.see("scan", index + 1), printed.places[index])
    annotator.click("Print above each line")
    expect(annotator.page.locator(".hw-strip").last).to_be_visible()
    annotator.click("Print above each line")
    annotator.submit()
    assert export()["p1.txt"].splitlines() == list(printed.transcript.lines)


def assert_beside_its_print(seen, place):
    picture, pane, line = seen["picture"], seen["pane"], seen["line"]
    left, top, right, bottom = place
    width, height = picture["right"] - picture["left"], picture["bottom"] - picture["top"]
    assert pane["left"] < picture["left"] + left * width < picture["left"] + right * width < pane["right"]
    assert (
        picture["top"] + top * height < (line["top"] + line["bottom"]) / 2 < picture["top"] + bottom * height
    )
    assert (bottom - top) * height > 20


def test_each_annotator_chooses_a_language_and_a_link_names_a_line(annotator, colleague, desk, shelve):
    shelve(text_page())
    task = colleague.show(desk, "transcript", "p1")
    colleague.type("x")
    colleague.page.get_by_label("Language").select_option("fr")
    expect(colleague.page.locator("button[name=bold]")).to_have_text("Gras")
    assert colleague.lines()[1].startswith("<b>xaba")
    colleague.page.get_by_role("button", name="Instructions").click()
    expect(colleague.page.locator(".hw-editor dialog")).to_contain_text("Corriger le texte")

    annotator.page.goto(
        f"{annotator.url}/projects/{desk.project('transcript')}/data?task={task['id']}&line=4"
    )
    expect(annotator.page.locator("button[name=bold]")).to_have_text("Bold")
    expect(annotator.page.locator(".cm-activeLine")).to_contain_text("lira")
    expect(annotator.page.locator(".cm-gutterElement:visible")).to_have_text(["1", "2", "3", "4", "5", ""])
    annotator.page.get_by_label("No dictionary text").check()
    annotator.submit()
    assert desk.corrected("p1").no_text
    expect(annotator.page.get_by_role("link", name="Next page")).to_be_visible()
    annotator.page.get_by_title("All dictionaries").click()
    expect(annotator.page.get_by_role("link", name=desk.name, exact=True).first).to_be_visible()


def test_a_double_click_on_a_row_opens_that_page(annotator, desk, shelve):
    shelve(*(text_page(f"p{number}", header=f"Guide {number}") for number in (1, 2, 3)))
    annotator.page.goto(f"{annotator.url}/projects/{desk.project('transcript')}/data")
    annotator.page.get_by_text("p2", exact=True).first.dblclick(delay=100)
    annotator.wait_for_editor()
    assert annotator.lines()[0] == "Guide 2"
