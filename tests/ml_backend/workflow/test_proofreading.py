from dictionary.book import join
from dictionary.page import Origin, Page, Span
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.workflow.proofreading import Proof, Table


def page(number, lines, *fields):
    transcript, spans, at = Transcript.of(["\n".join(lines)], header="Guide word"), [], 0
    for index, (marker, text) in enumerate(fields):
        start = transcript.text.index(text, at)
        spans.append(Span(start, at := start + len(text), marker, f"s{index}"))
    return Page(
        f"p{number}", transcript, spans=tuple(spans), stage2=Origin(corrected=True, url=f"/?task={number}")
    )


PAGES = [
    page(
        1,
        ["<b>aba</b> <i>n.</i> water, cf. rain.", "<b>ŋa̤ko</b> <i>n.</i> house. See fig", "<b>aba</b>"],
        *(
            ("lx", "aba"),
            ("ps", "n."),
            ("ge", "water, cf. rain."),
            ("lx", "ŋa̤ko"),
            ("ps", "n."),
            ("lx", "aba"),
        ),
    ),
    page(
        2,
        ["<i>adi.</i> wet, e.g. a net", "<b>bolo</b> <i>n.</i> net"],
        ("ps", "adi."),
        ("lx", "bolo"),
        ("ps", "n."),
    ),
]
RULES = ParseRules(abbreviations={"fig": "figurative"})
PROOF = Proof(join(PAGES), RULES, Settings())


def counts(table):
    return [(row.text, row.total) for row in PROOF.tables[table]]


def test_the_rarest_come_first_and_equals_in_the_books_order():
    assert counts(Table.HEADWORDS) == [("ŋa̤ko", 1), ("bolo", 1), ("aba", 2)]
    assert counts(Table.PARTS_OF_SPEECH) == [("adi.", 1), ("n.", 3)]


def test_an_abbreviation_is_listed_in_the_rules_or_stands_in_mid_sentence_or_in_a_label():
    assert counts(Table.ABBREVIATIONS) == [("cf.", 1), ("fig", 1), ("adi.", 1), ("e.g.", 1), ("n.", 3)]
    assert PROOF.tables[Table.ABBREVIATIONS][1].note == "figurative"


def test_a_letter_counts_with_its_marks():
    [row] = [row for row in PROOF.tables[Table.LETTERS] if row.text == "a̤"]
    assert (row.total, row.note) == (1, "U+0061 latin small letter a, U+0324 combining diaeresis below")


def test_each_row_has_as_many_places_as_its_count_and_each_holds_its_text():
    texts = {one.id: one.transcript.text for one in PAGES}
    for table, rows in PROOF.tables.items():
        for row in rows:
            places = list(PROOF.places(table, row.text))
            assert places[0] == row.first
            assert [texts[one.page][one.start : one.end] for one in places] == [row.text] * row.total


def test_a_field_that_ran_on_has_its_line_on_the_next_page():
    line = PROOF.line(PROOF.tables[Table.PARTS_OF_SPEECH][0].first)
    assert (line.page, line.number, line.start, line.end, line.url) == ("p2", 2, 0, 4, "/?task=2&line=2")


def test_a_finding_has_its_line():
    lines = {(one.kind, line.text) for one in PROOF.findings if (line := PROOF.line_of(one))}
    assert ("unlabelled", "<i>adi.</i> wet, e.g. a net") in lines
    assert any(kind == "duplicate-headword" and "aba" in text for kind, text in lines)
