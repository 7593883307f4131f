from dataclasses import asdict, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from converters.check import check_pages
from dictionary import span_checks
from dictionary.book import join
from dictionary.outcomes import NoteKind
from dictionary.page import ENTRY, Origin, Page, Span
from dictionary.rules import ParseRules, ValueRule
from dictionary.settings import Settings
from dictionary.span_ids import by_headword
from dictionary.transcript import Transcript
from tests.labelled import entries, page


def value(marker, printed, context="", **options):
    [joined] = join([page("p1", f"{{LX:x}} {{{marker}:{printed}}}\n{context}")], **options)
    return joined.entries[0].fields[1].value


@pytest.mark.parametrize(
    ("marker", "printed", "expected"),
    [
        ("sn", "②", "2"),
        ("sn", "II.", "2"),
        ("sn", "(3)", "3"),
        ("sn", "—1.", "1"),
        ("sn", "1a", "1a"),
        ("sn", "c)", "c"),
        ("sn", "२", "2"),
        ("sn", "❷", "2"),
        ("sn", "㉑", "21"),
        ("hm", "²", "2"),
        ("ge", "water;", "water"),
        ("ge", ", idée", "idée"),
        ("ge", "), idée (", "idée"),
        ("ge", ". idée", "idée"),
        ("gn", "；水", "水"),
        ("ge", "...and so", "...and so"),
        ("se", ":aba", ":aba"),
        ("ge", "water .", "water"),
        ("ge", "水。", "水"),
        ("ge", "yams, taro, etc.", "yams, taro, etc."),
        ("ge", "wind from the S.E.", "wind from the S.E."),
        ("ge", "and so on...", "and so on..."),
        ("et", "*wai.", "*wai"),
        ("ps", "v. t.,", "v. t."),
        ("xv", "Aba ke.", "Aba ke."),
        ("se", "eva?,", "eva?"),
        ("se", "ma’,", "ma’"),
        ("se", "ka-", "ka-"),
        ("ge", "fresh\nwater", "fresh water"),
        ("gn", "磨\n盘，\n上", "磨盘，上"),
        ("gn", "น้ำ\nจืด", "น้ำจืด"),
        ("gn", "물\n소", "물 소"),
        ("ge", "表,\nwatch", "表, watch"),
        ("ge", "pages 12-\n15", "pages 12-15"),
        ("ge", "a -\nb", "a - b"),
        ("ge", "Nouvelle-\nCalédonie", "Nouvelle-Calédonie"),
        ("ge", "Was\u00ad\nser", "Wasser"),
        ("ge", "guarda-\n-chuva", "guarda-chuva"),
    ],
)
def test_the_closed_list_of_edits(marker, printed, expected):
    assert value(marker, printed) == expected


def test_the_book_decides_which_hyphens_are_real():
    context = "{xv:ɯ-ŋgɯ ɯ-taʁ kɤ-ndza ɯ-ku} {ge:les ingrédients du pain et de la soupe}"
    assert value("ge", "in-\ngrédients", context) == "ingrédients"
    assert value("ge", "cham-\npignon", context) == "champignon"
    assert value("xv", "ɯ-\nŋgɯ", context) == "ɯ-ŋgɯ"
    assert value("xv", "ɯ-\nmphru", context) == "ɯ-mphru"


def test_abbreviations_and_letters_keep_their_ends():
    assert value("ge", "a tree sp.") == "a tree sp"
    assert value("ge", "a tree sp.", rules=ParseRules(abbreviations={"sp.": "species"})) == "a tree sp."
    assert value("ge", "a tree sp.", "{ge:fish sp. of the reef}") == "a tree sp."
    assert value("ge", "ba:", settings=Settings(alphabet="a, a:, b")) == "ba:"
    assert value("ge", "bob,", settings=Settings(alphabet="a, a:, b")) == "bob"


def test_a_headword_loses_a_full_stop_only_in_a_book_that_prints_one_after_each():
    assert entries(page("p1", "{LX:aba.} {LX:be}. {LX:Dr.,}")) == ["\\lx aba", "\\lx be", "\\lx Dr."]
    assert entries(page("p1", "{LX:aba} {LX:be} {LX:ce} {LX:Dr.}"))[-1] == "\\lx Dr."


def test_only_a_person_gives_a_span_another_value():
    printed = page("p1", "{LX:aba} {xv:~ ke} {ge:~ water}")
    rule = ValueRule(printed="~", means="{headword}", markers=("xv",))
    assert entries(printed, rules=ParseRules(values=[rule])) == ["\\lx aba \\xv aba ke \\ge ~ water"]
    proposed = ParseRules(values=[rule.model_copy(update={"use": False})])
    assert entries(printed, rules=proposed) == ["\\lx aba \\xv ~ ke \\ge ~ water"]
    typed = replace(printed, spans=(*printed.spans[:-1], replace(printed.spans[-1], value="e\u0301\nau.")))
    assert entries(typed) == ["\\lx aba \\xv ~ ke \\ge é au."]


def test_fields_run_on_across_columns_and_pages():
    pages = [
        page("p10", "{ge:ter} {xv:aba ke}\n{LX:beke} {ge:go}"),
        Page("p9", no_text=True),
        page("p8", "{ge:and salt wa}-"),
        page("p7", "{LX:aba} {ge:fresh}", "{ge:or brackish}"),
    ]
    assert entries(*pages) == [
        "\\lx aba \\ge fresh or brackish and salt water \\xv aba ke",
        "\\lx beke \\ge go",
    ]
    assert [len(joined.entries or ()) for joined in join(pages)] == [1, 0, 0, 1]


def test_separate_fields_stay_separate_at_a_page_end():
    assert entries(page("p1", "{LX:aba} {cf:be},"), page("p2", "{cf:ce}")) == ["\\lx aba \\cf be \\cf ce"]
    assert entries(page("p1", "{LX:aba} {cf:be}"), page("p2", "See {cf:ce}")) == ["\\lx aba \\cf be \\cf ce"]


def test_a_field_runs_on_past_the_page_number_and_running_head_of_plain_text():
    assert entries(page("p1", "{LX:aba} {ge:fresh}\n1"), page("p2", "beke\n{ge:water}")) == [
        "\\lx aba \\ge fresh water"
    ]


@pytest.mark.parametrize(
    "between", [[], [Page("p2")], [Page("p2", Transcript.of(["text with no fields"]), spans=())]]
)
def test_nothing_is_joined_across_a_missing_page(between):
    pages = join([page("p1", "{LX:aba} {ge:fresh}"), *between, page("p3", "{ge:salt}\n{LX:colo}")])
    [cut], [whole] = pages[0].entries, pages[-1].entries
    assert (cut.fields[-1].value, cut.incomplete, whole.incomplete) == ("fresh", True, False)
    assert pages[-1].notes == (NoteKind.ORPHANED(fields="\\ge salt"),)
    assert join(pages) == pages


def test_an_entry_knows_its_place_and_whether_all_of_it_was_reviewed():
    first = page(
        "p1", "{LX:aba}", "{LX:beke} {ge:go}", stage2=Origin(corrected=True, url="task"), image="1.png"
    )
    first = replace(first, transcript=replace(first.transcript, footer=("17",)))
    aba, beke = join([first, page("p2", "{xv:beke mi}", stage2=Origin("local"))])[0].entries
    assert (aba.draft, beke.draft) == (False, True)
    assert asdict(beke.place) == {
        "page": "p1",
        "printed_page": "17",
        "column": 2,
        "url": "task",
        "image": "1.png",
    }


def test_ids_come_from_the_page_and_the_entry_mark():
    def ids(*pages):
        return [entry.id for joined in join(pages) for entry in joined.entries]

    assert ids(page("p1", "{LX:aba}")) == ids(page("p1", "{LX:aɓa}"))
    assert len(set(ids(page("p1", "{LX:aba} {LX:aba}"), page("p2", "{LX:aba}")))) == 3


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("{LX:aba} {ge:x}\n{lx:be} {ge:y}", ["\\lx aba \\ge x", "\\lx be \\ge y"]),
        ("{LX:aba} {ge:x}\n{SE:be} {ge:y}", ["\\lx aba \\ge x \\se be \\ge y"]),
        ("{LX:aba} {ge:x}\nbe {GE:y}", ["\\lx aba \\ge x", "\\lx  \\ge y"]),
        ("{HM:¹}{lx:aba} {ge:x}\n{hm:²}{lx:aba}", ["\\lx aba \\hm 1 \\ge x", "\\lx aba \\hm 2"]),
        ("{LX:aba}{ge: x }{ps:n}", ["\\lx aba \\ge x \\ps n"]),
        ("{LX:da}{ge:̤ x}", ["\\lx da̤ \\ge x"]),
        ("{LX:be} a{ge:̤x}", ["\\lx be \\ge a̤x"]),
        ("{LX:aba-} {ge:x}\n{lx:ke}\n{LX:be}", ["\\lx aba-ke \\ge x", "\\lx be"]),
        ("{LX:aba-} {ge:x}\n{lx:ke} {ge:y}", ["\\lx aba- \\ge x", "\\lx ke \\ge y"]),
    ],
)
def test_spans_as_people_draw_them(printed, expected):
    drawn = page("p1", printed)
    assert entries(drawn) == entries(replace(drawn, spans=drawn.spans[::-1] * 2)) == expected


def test_overlaps_and_unlabelled_text():
    drawn = page("p1", "{LX:aba }{ge:fresh water}. See {cf:be}, 12;")
    inner = Span(10, 15, "sc", "inner")
    drawn = replace(drawn, spans=(*drawn.spans, inner, Span(3, 4, "ps", "space")))
    assert span_checks.overlaps(drawn) == [(drawn.spans[2], inner)]
    assert [drawn.transcript.text[start:end] for start, end in span_checks.unlabelled(drawn)] == ["See", "12"]
    assert entries(drawn) == ["\\lx aba \\ge fresh water \\sc water \\cf be"]


SPAN = st.tuples(st.integers(0, 30), st.integers(0, 30), st.sampled_from([ENTRY, "lx", "se", "hm", "ge"]))


@given(
    st.lists(
        st.tuples(st.lists(st.text("ab̤ -\n水", max_size=12), max_size=2), st.lists(SPAN, max_size=6)),
        max_size=3,
    )
)
def test_any_spans_give_entries_with_one_headword_and_their_own_ids(drawn):
    pages = [
        Page(
            f"p{number}",
            Transcript.of(columns),
            spans=tuple(Span(*span, f"s{n}") for n, span in enumerate(spans)),
        )
        for number, (columns, spans) in enumerate(drawn)
    ]
    found = [entry for joined in join(pages) for entry in joined.entries]
    assert all([item.marker for item in entry.fields].count("lx") == 1 for entry in found)
    assert all(entry.fields[0].marker == "lx" for entry in found)
    assert not any("\n" in item.value for entry in found for item in entry.fields)
    assert len({entry.id for entry in found}) == len(found)


@pytest.mark.parametrize(
    "pages",
    [
        [("{LX:abu} {ge:a large bas-}",), ("{ge:ket of reeds}",)],
        [("{LX:abu} {ge:a large bas}-\n7",), ("8\n{ge:ket of reeds}",)],
        [("{LX:abu} {ge:a large bas-}", "{ge:ket of reeds}")],
    ],
)
def test_a_hyphen_at_the_end_of_a_page_or_column_is_judged_like_any_other(pages):
    book = [page(f"p{number}", *columns) for number, columns in enumerate(pages)]
    assert entries(*book) == ["\\lx abu \\ge a large basket of reeds"]


def test_a_separator_alone_is_no_field():
    assert entries(page("p1", "{LX:aba} {xv:ke}{ge:,} {ge:go}")) == ["\\lx aba \\xv ke \\ge go"]


@pytest.mark.parametrize(
    ("relabelled", "unmarked", "middle"),
    [("xv", False, "\\xv be \\ge y"), (None, False, "\\ge y"), (None, True, "\\ge y")],
)
def test_a_drafted_entry_mark_goes_with_its_headword_label(relabelled, unmarked, middle):
    transcript = Transcript.of(["aba x\n¹be y\nco z"])
    marks = [(0, 3, "lx"), (4, 5, "ge"), (7, 9, "lx"), (10, 11, "ge"), (15, 16, "ge")]
    spans = by_headword(transcript.text, marks if unmarked else [*marks, (12, 14, "lx")])
    spans = [replace(s, marker=relabelled) if (s.start, s.marker) == (7, "lx") else s for s in spans]
    spans = (*(s for s in spans if s.marker), *[Span(12, 14, "lx", "drawn")] * unmarked)
    corrected = Page("p1", transcript, spans=spans)
    assert entries(corrected) == [f"\\lx aba \\ge x {middle}", "\\lx co \\ge z"]
    findings = check_pages(join([corrected]), Settings())
    assert [(one.message, one.line) for one in findings if one.kind == "entry-mark"] == [("“be”", 2)]


def test_a_drafted_entry_mark_before_its_headword_stands():
    spans = by_headword("水 aba x", [(0, 1, "gn"), (2, 5, "lx"), (6, 7, "ge")], {"gn"})
    assert entries(Page("p1", Transcript.of(["水 aba x"]), spans=spans)) == ["\\lx aba \\gn 水 \\ge x"]


def test_check_names_a_value_that_a_split_left_behind():
    split = page("p1", "{LX:aba} {xv:~ ke}, {xe:go home}")
    split = replace(
        split,
        spans=tuple(replace(s, value="aba ke, go home") if s.marker == "xv" else s for s in split.spans),
    )
    assert [one.kind for one in check_pages(join([split]), Settings())] == ["doubled-value"]
