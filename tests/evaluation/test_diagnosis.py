"""Errors by script, GlotOCR Bench's line measures, and intervals."""

import random

import pytest
from pytest import approx

from evaluation.glot import LineClass, measure_line
from evaluation.intervals import bootstrap, paired_test
from headword.jobs.score import score_transcript


@pytest.mark.parametrize(
    ("gold", "pred", "published", "right"),
    [
        ("ab cd", "xx xx", 0.8, 1),
        ("a b c", "", 0.6, 1),
        ("abc", "cba", 0, 2 / 3),
        ("cafe", "café", 0, 0.25),
        ("café", "cafe", 0.25, 0.25),
        ("café", "cafe\u0301", 0.25, 0),
        ("Ab cd", "abCD", 0, 0),
        ("ab", "abababab", 1, 1),
    ],
)
def test_line_cer(gold, pred, published, right):
    assert (measure_line(gold, pred, paper=True).cer, measure_line(gold, pred).cer) == approx(
        (published, right)
    )


@pytest.mark.parametrize(
    ("pred", "outcome", "written"),
    [
        (" ", "silent", None),
        ("12 ?", "artifact", None),
        ("вада", "correct", "Cyrl"),
        ("voda", "hallucination", "Latn"),
    ],
)
def test_line_classes(pred, outcome, written):
    line = measure_line("вода", pred)
    assert (line.outcome, line.script, line.written) == (outcome, "Cyrl", written)


def test_kana_count_as_japanese():
    assert measure_line("水です", "みずです", "Jpan").outcome is LineClass.CORRECT


def test_accuracy_at_five_includes_one_error_in_twenty():
    line = measure_line("a" * 20, "a" * 19 + "b")
    assert (line.acc0, line.acc5) == (False, True)


def test_a_source_language_lost_behind_good_english_shows():
    english = [" a large body of fresh water among hills", " to walk slowly along the bank of a river"]
    score = score_transcript(f"सर{english[0]}\nगम{english[1]}", f"saras{english[0]}\ngam{english[1]}")
    scripts = score.scripts()
    assert score.gcer < 0.1
    assert scripts["Deva"]["gcer"] >= 1
    assert scripts["Latn"]["gcer"] == 0


def test_lines_are_classed_with_the_script_written_instead():
    gold = "first line here\nвода и огонь\nsecond good line\nземля\nthe third one\nвоздух"
    found = score_transcript(
        gold, "first line here\nvoda i ogon\nsecond good line\n???\nthe third one"
    ).to_json()
    assert found["line_classes"] == {"correct": 3, "hallucination": 1, "artifact": 1, "silent": 1}
    assert found["script_swaps"] == [{"gold": "Cyrl", "pred": "Latn", "count": 1}]
    assert (found["script_acc"], found["scripts"]["Cyrl"]["script_acc"]) == (0.5, 0)


def test_invented_text_is_not_an_error_in_reading_its_script():
    latin = score_transcript("вода и огонь\nwater", "вода и огонь\nwater\nHere it is").scripts()["Latn"]
    assert (latin["gcer"], latin["invented_graphemes"]) == (0, 8)


def test_merged_lines_are_measured_one_by_one():
    assert score_transcript("alpha river\numbo quick fox", "alpha river umbo quack fox").acc0 == 0.5


def test_the_commonest_confusions_come_first():
    score = score_transcript("mɔ̃ lɔ̃ka siŋa tabu", "mo loka sina tab")
    assert score.commonest("confusions") == [("ɔ̃", "o", 2), ("u", "", 1), ("ŋ", "n", 1)]


def test_the_interval_of_a_mean_is_about_two_standard_errors():
    low, high = bootstrap([0, 1] * 200)
    assert (low, high) == approx((0.451, 0.549), abs=0.006)
    assert bootstrap([0, 1] * 200) == (low, high)


def test_one_item_has_no_interval():
    assert bootstrap([3], [10]) is None
    assert bootstrap([3, 5], [10, 0]) is None


def test_groups_weigh_the_same_however_many_items_they_have():
    groups = [*"a" * 90, *"bcdefghijk"]
    assert bootstrap([0] * 90 + [1] * 10, groups=groups).low > 0.6


def test_the_paired_test_is_exact_on_few_pages():
    test = paired_test([1, 2, 3, 4, 5], [2, 3, 4, 5, 6])
    assert (test.difference, test.p) == approx((1, 2 / 32))


def test_pairing_finds_a_small_steady_difference_and_no_false_one():
    generator = random.Random(0)
    pages = [generator.uniform(0, 100) for _ in range(40)]
    better = paired_test(pages, [page - generator.uniform(0, 2) for page in pages])
    assert better.p < 0.01
    assert better.interval.high < 0
    assert paired_test(pages, pages).p == 1
    chance = [paired_test(pages, [page + generator.gauss(0, 1) for page in pages]).p for _ in range(60)]
    assert sum(p < 0.05 for p in chance) <= 7
