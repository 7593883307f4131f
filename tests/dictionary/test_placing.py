from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from converters import mdf
from dictionary import span_checks
from dictionary.book import join
from dictionary.entry import Entry, Field
from dictionary.outcomes import NoteKind
from dictionary.page import ENTRY, Page
from dictionary.placing import place, place_entries
from dictionary.transcript import Transcript


def page(page_id, printed, records):
    return Page(page_id, Transcript.of([printed]), entries=mdf.parse(records.replace(" \\", "\n\\")).entries)


def cut(*pages):
    found = [entry for joined in join(place_entries(pages)) for entry in joined.entries or ()]
    return " ".join(f"\\{item.marker} {item.value}" for entry in found for item in entry.fields)


PRINTED = """<b>ɓána</b> <i>n.</i> ① a bean; ② <i>n.</i> a seed of any
plant. <i>Ɓána n ke.</i> The bean is ripe. See <b>ɓání</b>.
<b>ɓání</b> <i>v.</i> to sow beans in a garden. See
<b>ɓána</b>.
<b>n</b> <i>n.</i> a nut."""
TRUE = (
    r"\lx ɓána \ps n. \sn 1 \ge a bean \sn 2 \ps n. \ge a seed of any plant \xv Ɓána n ke. "
    r"\xe The bean is ripe. \cf ɓání "
    r"\lx ɓání \ps v. \ge to sow beans in a garden \cf ɓána \lx n \ps n. \ge a nut"
)


@pytest.mark.parametrize(
    "reply",
    [
        TRUE,
        TRUE.replace("ɓ", "b").replace("á", "a").replace("Ɓ", "B"),
        TRUE.replace("n.", "n").replace("ripe.", "ripe").replace("seed of", "seeds off"),
        TRUE.replace(r"\ps v.", r"\ps verb"),
        TRUE.replace(r"\lx ɓání", r"\lx ꦧꦤꦶ"),
        TRUE.replace(
            r"\ps v. \ge to sow beans in a garden \cf ɓána", r"\cf ɓána \ge to sow beans in a garden \ps v."
        ),
        TRUE.replace(r"\cf ɓána", r"\re beans \cf ɓána \nt From an old root.") + r" \lx ɗo \ge to dig yams",
        TRUE[TRUE.index(r"\lx n ") :] + " " + TRUE[: TRUE.index(r" \lx n ")],
        TRUE + " " + TRUE[TRUE.index(r"\lx ɓání") :],
    ],
)
def test_no_reply_changes_a_character(reply):
    assert cut(page("p1", PRINTED, reply)) == TRUE


@pytest.mark.parametrize(
    ("printed", "reply", "expected"),
    [
        ("-ka’ suffix", r"\lx ka \ge suffix", r"\lx -ka’ \ge suffix"),
        ("eva? where? ’far’", r"\lx eva \ge where \xv far", r"\lx eva? \ge where? \xv far"),
        (
            "aba water: ~ ke, it rains",
            r"\lx aba \ge water \xv aba ke \xe it rains",
            r"\lx aba \ge water \xv ~ ke \xe it rains",
        ),
        ("²aba I. water II. rain", r"\lx aba \hm 2 \sn 1 \ge water \sn 2 \ge rain", None),
        ("aba (fresh) water (cold)", r"\lx aba \ge (fresh) water (cold)", None),
        ("bĭh ○ to pop", r"\lx bĭh \gn ○ \ge to pop", None),
        ("aba水牛buffalo", r"\lx aba \gn 水牛 \ge buffalo", None),
        ("𒀀 water\n𒀭 sky", r"\lx 𒀀 \ge water \lx 𒀭 \ge sky", None),
        ("מַיִם water\nאֵשׁ fire", r"\lx מים \ge water \lx אש \ge fire", r"\lx מַיִם \ge water \lx אֵשׁ \ge fire"),
        ("कल art\nकला time\nकाल age", r"\lx कल \ge art \lx कला \ge time \lx काल \ge age", None),
        ("aba water; be go; ce sky", r"\lx aba \ge water \lx be \ge go \lx ce \ge sky", None),
        ("水 shuǐ water\n火 huǒ fire", r"\lx shuǐ \gn 水 \ge water \lx huǒ \gn 火 \ge fire", None),
        ("a id.\na id.\na id.", r"\lx a \nt id. \lx a \nt id. \lx a \nt id.", None),
        ("aba watercourses", r"\lx aba \ge watercourse", r"\lx aba \ge watercourses"),
    ],
)
def test_scripts_signs_and_layouts(printed, reply, expected):
    assert cut(page("p1", printed, reply)) == (expected or reply)


def test_what_is_not_printed_becomes_a_note():
    [placed] = place_entries([page("p1", "aba n. water", r"\lx aba \nt from Latin \ge water \lx zo \ge sky")])
    assert placed.notes == (NoteKind.NOT_PRINTED(fields=r"\lx zo  \nt from Latin"),)


def test_an_entry_runs_on_over_several_pages():
    records = r"\lx aba \ge fresh water of the river \xv aba ke mi \xe I drink (cold) water. \cf be"
    pages = [
        page("p1", "aba fresh wa-\n1", records),
        page("p2", "ter of the river. aba ke mi I drink", ""),
        Page("p3", no_text=True),
        page("p4", "(cold) water. See be.\nbe to go", r"\lx be \ge to go"),
    ]
    assert cut(*pages) == records + r" \lx be \ge to go"
    assert place_entries([pages[0], pages[3]])[1].spans[0].marker == ENTRY


@pytest.mark.parametrize(
    "top", [r"\xe I drink", r"\lx aba \xe I drink", r"\lx aba \ge water \xv aba ke \xe I drink"]
)
def test_the_top_of_a_page_continues_the_page_before(top):
    second = Page("p2", Transcript.of(["I drink.\nbe to go"]))
    file = mdf.parse(f"{top} \\lx be \\ge to go".replace(" \\", "\n\\"))
    placed = place(second, file.entries, file.leading)
    first = page("p1", "aba water. aba ke", r"\lx aba \ge water \xv aba ke")
    assert cut(first, placed) == r"\lx aba \ge water \xv aba ke \xe I drink. \lx be \ge to go"


def test_span_ids_outlive_an_inserted_entry():
    [before] = place_entries([page("p1", PRINTED, TRUE)])
    [after] = place_entries(
        [page("p1", "<b>aba</b> <i>n.</i> water\n" + PRINTED, r"\lx aba \ps n. \ge water " + TRUE)]
    )
    assert [span.id for span in before.spans] == [span.id for span in after.spans[4:]]


WORDS = st.text("abé-. ,(水2\n~", max_size=14)
FIELD = st.builds(Field, st.sampled_from(["ge", "sn", "xv", "ps"]), WORDS)


@given(st.lists(st.tuples(WORDS, st.lists(FIELD, max_size=3)), max_size=4), WORDS, st.booleans())
def test_spans_never_overlap_or_share_an_id(records, noise, related):
    entries = tuple(Entry((Field("lx", headword), *fields)) for headword, fields in records)
    printed = "\n".join(" ".join(item.value for item in entry.fields) for entry in entries) * related + noise
    placed = place(Page("p1", Transcript.of([printed])), entries, entries[0].fields[1:] if entries else ())
    fields = span_checks.fields(placed)
    assert all(0 <= span.start < span.end <= len(placed.transcript.text) for span in fields)
    assert all(one.end <= other.start for one, other in pairwise(fields))
    assert len({span.id for span in placed.spans}) == len(placed.spans)
    assert join([replace(placed, entries=None)])[0].entries is not None
