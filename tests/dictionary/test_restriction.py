from dataclasses import replace

import pytest

from dictionary.book import join
from dictionary.carry import carry
from dictionary.page import RESTRICTED, Page, Span
from dictionary.transcript import Transcript

FIRST = Page(
    "p1",
    Transcript.of(["aba dog\n« ulu a\nrite"]),
    spans=(Span(0, 3, "lx", "a"), Span(4, 7, "ge", "b"), Span(10, 13, "lx", "c"), Span(14, 20, "ge", "d")),
)
SECOND = Page(
    "p2",
    Transcript.of(["of men\nwi eel"]),
    spans=(Span(0, 6, "ge", "a"), Span(7, 9, "lx", "b"), Span(10, 13, "ge", "c")),
)


def marked(page, start, end):
    return replace(page, spans=(*page.spans, Span(start, end, RESTRICTED, "r")))


@pytest.mark.parametrize(
    "pages",
    [
        [marked(FIRST, 10, 13), SECOND],
        [marked(FIRST, 16, 20), SECOND],
        [marked(FIRST, 8, 9), SECOND],
        [FIRST, marked(SECOND, 3, 6)],
    ],
    ids=["headword", "gloss", "sign before it", "next page"],
)
def test_a_mark_anywhere_on_an_entry_restricts_it_and_changes_no_field(pages):
    entries = [entry for page in join(pages) for entry in page.entries]
    assert [entry.restricted for entry in entries] == [False, True, False]
    assert [field[:2] for field in entries[1].fields] == [
        ("lx", "ulu"),
        ("st", "restricted"),
        ("ge", "a rite of men"),
    ]


def test_a_mark_follows_its_entry_through_a_corrected_transcript():
    transcript = Transcript.of(["new line\naba dog\n« ùlù a\nrite"])
    spans = carry(marked(FIRST, 10, 13).spans, FIRST.transcript.text, transcript.text)[0]
    (page,) = join([Page("p1", transcript, spans=spans)])
    assert [entry.headword for entry in page.entries if entry.restricted] == ["ùlù"]
