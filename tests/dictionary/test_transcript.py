import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictionary import markup, page_ids
from dictionary.transcript import Transcript

PIECES = ["<b>", "</b>", "<i>", "</I>", "<", "b>", "<Skt>", " ", "a", "e", "\u0301", "\u0323", "𒀭", "ש", "ﬁ"]
lines = st.lists(st.sampled_from(PIECES)).map("".join)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("<b>aba", "<b>aba</b>"),
        ("a</i>b <Skt> 1<2", "ab <Skt> 1<2"),
        ("<B>a</B><b>ba</b>", "<b>aba</b>"),
        ("<b>e</b>\u0301t", "<b>é</b>t"),
        ("<i><b>a</i>b</b>", "<b><i>a</i></b><b>b</b>"),
        (" <b> ﬁ² </b> ", "<b>ﬁ²</b>"),
    ],
)
def test_canonical_lines(line, expected):
    assert markup.clean(line) == expected


@given(lines)
def test_cleaning_is_final_and_leaves_the_text_composed(line):
    cleaned = markup.clean(line)
    assert markup.clean(cleaned) == cleaned
    assert unicodedata.is_normalized("NFC", markup.plain(cleaned))
    assert markup.styled(markup.plain(cleaned), markup.styles(cleaned)) == cleaned


@given(lines.filter(lambda line: not markup.TAG.search(markup.plain(line)) and "<b>" in line))
def test_cleaning_changes_no_letter(line):
    assert markup.plain(markup.clean(line)) == unicodedata.normalize("NFC", markup.plain(line)).strip()


WRAPPED = st.tuples(
    st.lists(st.sampled_from([" ", "a", "e", ">", "\u0301", "\u0338", "\u1100", "\u1161", "\u2000"])).map(
        "".join
    ),
    st.sampled_from(
        [("", ""), ("<b>", "</b>"), ("<i>", "</i>"), ("<b><i>", "</i></b>"), ("<i><b>", "</b></i>")]
    ),
)


@given(st.lists(WRAPPED, max_size=4).map(lambda parts: "".join(text.join(tags) for text, tags in parts)))
def test_a_line_that_looks_clean_is_cleaned_like_any_other(line):
    assert markup.clean(line) == markup.clean("</i>" + line)


def test_offsets_count_the_body_without_tags():
    transcript = Transcript.of(["<b>𒀭a</b> x\r\n\r\ny", "", "z"], header="aba 12")
    assert transcript.lines == ("aba 12", "<b>𒀭a</b> x", "y", "z")
    assert transcript.text == "𒀭a x\ny\nz"
    assert [(transcript.line_at(at), transcript.column_at(at)) for at in (0, 5, 7)] == [
        (0, 0),
        (1, 0),
        (2, 1),
    ]
    assert transcript.printed_number == "12"


def test_pages_sort_naturally():
    assert sorted(["p10", "P2", "p1"], key=page_ids.natural_key) == ["p1", "P2", "p10"]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("page-0099", "page-0100", True),
        ("page-0097", "page-0099", False),
        ("p232-233", "p234-235", True),
        ("p232-233", "p236-237", False),
        ("vol2-0001", "vol2-0007", False),
        ("scan-7-2", "scan-8-1", True),
        ("p7-300dpi", "p8-300dpi", True),
        ("p12a", "p12b", True),
    ],
)
def test_a_gap_in_the_numbers_is_a_missing_page(before, after, expected):
    assert page_ids.follows(before, after) is expected


def test_small_capitals_and_underlining_are_styles_and_other_tags_are_text():
    line = markup.clean("<b>AKI<smallcaps>new</smallcaps></b> <underline>t<u>")
    assert line == "<b>AKI</b><b><smallcaps>new</smallcaps></b> <underline>t<u></underline>"
    assert markup.plain(line) == "AKInew t<u>"
    assert markup.styled(markup.plain(line), markup.styles(line)) == line


def test_a_guide_words_homograph_number_does_not_hide_the_page_number():
    assert Transcript.of(["a"], "dra1 drau", "39").printed_number == "39"
    assert Transcript.of(["a"], "第39页").printed_number == "39"
