from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from label_studio_sdk.label_interface import LabelInterface
from lxml import etree, html

from dictionary.markers import MARKERS
from dictionary.outcomes import FailureKind, NoteKind
from dictionary.page import ENTRY, Flag, Origin, Page, Span
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from label_configs import screens
from label_configs.codec import fields, rules, transcript
from label_configs.codec.boxes import notes_on
from label_configs.kinds import Kind
from label_configs.palette import special_letters

PIECES = [
    *"ab &<>\n\t❰❱⟅⟆⟦$",
    "<b>",
    "</b>",
    "<i>",
    "&amp;",
    "<script>",
    "\u2060",
    "\u0301",
    "𒀭",
    "שָׁ",
    "\x00",
]
texts = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
transcripts = st.builds(Transcript.of, st.lists(texts, max_size=4), texts, texts)
PAGE = Page("p1", Transcript.of(["<b>aba</b> water", "<b>ŋa</b> sun"], header="12"))


@given(transcripts, st.booleans())
def test_a_transcript_comes_back_from_its_boxes(text, no_text):
    page = Page("p1", text, no_text)
    assert transcript.decode("p1", transcript.encode(page)) == page


@given(transcripts.filter(lambda text: text.body))
def test_the_html_holds_exactly_the_text_that_offsets_count(text):
    shown = html.fragment_fromstring(fields.to_html(text), create_parent="div")
    assert shown.text_content() == text.text
    assert {element.tag for element in shown.iter()} <= {"div", "span", "b", "i"}
    assert fields.transcript_of({"transcript": fields.text_data(text)}) == text


def test_spans_are_trimmed_sorted_and_keep_their_values():
    drawn = (Span(9, 13, "lx", "c"), Span(3, 10, "ge", "b", " rain\u0301\ud83d "), Span(3, 4, "ps", "a"))
    decoded = fields.decode("p1", PAGE.transcript, fields.encode(replace(PAGE, spans=drawn)))
    assert decoded.spans == (Span(4, 9, "ge", "b", "raiń\ufffd"), Span(10, 12, "lx", "c"))


def test_label_studio_accepts_each_draft_for_its_screen():
    page = replace(
        PAGE,
        spans=(Span(0, 3, ENTRY, "e"), Span(0, 3, "dialx", "a", "ab")),
        notes=(NoteKind.TEXT(text="Look."),),
    )
    drafts = {
        Kind.TRANSCRIPT: transcript.encode(replace(page, no_text=True)),
        Kind.FIELDS: fields.encode(page),
        Kind.RULES: rules.encode("markers:\n", ["Look."]),
    }
    for kind, result in drafts.items():
        screen = LabelInterface(screens.config(kind, Settings(), ["ŋ"], {"dialx": "dialect"}))
        assert screen.validate_prediction({"result": result, "score": 1.0}, return_errors=True) == []


@pytest.mark.parametrize("kind", Kind)
def test_text_from_people_stays_text_in_a_screen(kind):
    nasty = '"><img src=x onerror=alert(1)> $image'
    settings = Settings(guidelines=nasty)
    root = etree.fromstring(screens.config(kind, settings, ['"'], {"dialx": nasty}))
    assert not root.findall(".//img") and "<img" not in screens.instructions(kind, settings)
    for label in root.iter("Label"):
        assert "<img" not in label.get("html") and "$" not in label.get("html") + label.get("hint")
    assert "><img" not in root.findtext("Style")


def test_every_marker_has_a_label_and_no_hotkey_is_used_twice():
    own = {f"x{number}": "custom" for number in range(12)}
    labels = list(etree.fromstring(screens.config(Kind.FIELDS, Settings(), markers=own)).iter("Label"))
    assert {label.get("value") for label in labels} == {ENTRY, "restricted", *own, *MARKERS}
    hotkeys = [label.get("hotkey") for label in labels if label.get("hotkey")]
    assert len(hotkeys) == len(set(hotkeys))


def test_the_books_labels_have_a_plain_name_a_hotkey_and_a_colour_of_their_own():
    own = {"dialx": "dialect or village name", "q": "", "lt": "literally"}
    root = etree.fromstring(screens.config(Kind.FIELDS, Settings(), markers=own))
    used = {*own, *(code for code, row in MARKERS.items() if row.common)}
    labels = [label for label in root.iter("Label") if label.get("value") in used]
    assert all(label.get("hotkey") for label in labels)
    assert len({label.get("background") for label in labels}) == len(used)
    assert [label.get("html").partition(" <")[0] for label in labels[:4]] == [
        "dialect or village", "A custom field", "literal meaning", "headword"
    ]  # fmt: skip
    assert 'content: "part of speech"' in root.findtext("Style")


def test_the_palette_has_the_alphabets_special_letters_and_then_the_books():
    assert special_letters("a, ā; b ŋ ◌́ ɛ̀ (1) ʼ", ["aŋ é 水 é"]) == ["ā", "ŋ", "\u0301", "ɛ̀", "ʼ", "é"]


def test_notes_say_where_each_flag_is():
    page = replace(
        PAGE,
        flags=(Flag(2, 0, 2, NoteKind.TEXT(text="is odd")),),
        stage1=Origin(failure=FailureKind.BLOCKED(detail="")),
    )
    failure, flag = notes_on(page, page.stage1.failure)
    assert "blocked" in failure and flag == "Column 2, line 1: “\u2068ŋa\u2069” is odd"
