import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictionary.carry import carry
from dictionary.page import Span

OLD = "aba n. fresh water\nbeke v. to go up\nthe river\ncolo n. 水牛"
FIELDS = ["aba", "n.", "fresh water", "beke", "v.", "to go up\nthe river", "colo", "水牛"]
SPANS = [Span(OLD.index(text), OLD.index(text) + len(text), "ge", f"s{n}") for n, text in enumerate(FIELDS)]


def changes(new):
    """What each span that reads differently now reads, and the ids reported as touched."""
    carried, touched = carry(SPANS, OLD, new)
    now = {span.id: new[span.start : span.end] for span in carried}
    changed = {text: now.get(f"s{n}") for n, text in enumerate(FIELDS) if now.get(f"s{n}") != text}
    return changed, [FIELDS[int(span.id[1:])] for span in touched]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("aba", "ɓaba", "ɓaba"),
        ("aba", "aba̤", "aba̤"),
        ("aba", "𒀀", "𒀀"),
        ("aba", "ʼabaʼ", "ʼabaʼ"),
        ("aba", "aba-", "aba-"),
        ("aba", "*aba", "*aba"),
        ("beke", "bèkè", "bèkè"),
        ("beke", "be ke", "be ke"),
        ("fresh water", "fresh cold water", "fresh cold water"),
        ("fresh water", "water", "water"),
        ("水牛", "水牛肉", "水牛肉"),
    ],
)
def test_only_the_edited_span_changes(before, after, expected):
    assert changes(OLD.replace(before, after)) == ({before: expected}, [before])


def test_a_moved_line_break_touches_nothing():
    assert changes(OLD.replace("up\nthe ", "up the\n")) == ({FIELDS[5]: "to go up the\nriver"}, [])


def test_an_inserted_entry_gets_no_span():
    assert changes(OLD.replace("beke", "bebe v. to go\nbeke")) == ({}, [])


def test_spans_of_a_deleted_line_are_absent():
    assert changes(OLD.partition("\n")[2]) == ({"aba": None, "n.": None, "fresh water": None}, [])


def test_lines_take_their_spans_along_when_they_move():
    first, *middle, last = OLD.split("\n")
    assert changes("\n".join([last, *middle, first])) == ({}, [])
    assert changes("\n".join([*middle, last, first.replace("aba", "aɓa")])) == ({"aba": "aɓa"}, ["aba"])


def test_values_and_ids_are_kept():
    [span], _ = carry([Span(0, 1, "xv", "x", "aba")], "~ ke", "1. ~ ke")
    assert span == Span(3, 4, "xv", "x", "aba")


TEXTS = st.text("ab́ c\n水-", max_size=40)


@given(TEXTS, TEXTS)
def test_spans_stay_in_the_text_and_apart(old, new):
    spans = [Span(*word.span(), "ge", f"s{word.start()}") for word in re.finditer(r"\S+", old)]
    carried, touched = carry(spans, old, new)
    assert all(0 <= span.start < span.end <= len(new) for span in carried)
    ordered = sorted(carried)
    assert all(one.end <= other.start for one, other in pairwise(ordered))
    before = {span.id: old[span.start : span.end] for span in spans}
    assert all(
        new[span.start : span.end].split() == [before[span.id]] for span in carried if span not in touched
    )
