"""Runs that differ only by chance are told apart at most 5% of the time, and real differences are found."""

import random

import pytest

from evaluation.experiment.cells import CellName, CellScore
from evaluation.experiment.recommendation import recommend
from evaluation.intervals import paired_test
from evaluation.method import Method
from evaluation.runs import score_run
from evaluation.sheets import Sheet

LINES = [f"{word} {number} is a word of the book" for number in range(20) for word in ("aba", "ubu")]


def cell(model, error_rates, generator):
    """A run that misreads each page's lines at that page's own rate."""
    gold = [Sheet(f"p{number}", "\n".join(LINES)) for number in range(len(error_rates))]
    run = [
        Sheet(page.id, "\n".join(line.replace("o", "c", generator.random() < rate) for line in LINES))
        for page, rate in zip(gold, error_rates, strict=True)
    ]
    runs = {"": score_run(model, gold, run, Method.of())}
    return CellScore("book", CellName(model, {}, [model], []), runs, {}, 0.0, 0.0, {})


def advice(first_rates, second_rates, generator):
    return str(recommend([cell("one", first_rates, generator), cell("other", second_rates, generator)]))


@pytest.mark.parametrize("pages", [1, 2, 3])
def test_an_unlucky_page_does_not_make_a_model_clearly_worse(pages):
    generator = random.Random(pages)
    for _ in range(20):
        text = advice(*([generator.random() for _ in range(pages)] for _ in range(2)), generator)
        assert "clearly better" not in text and "it takes 6 or more" in text


def test_a_model_that_wins_on_each_of_six_pages_is_clearly_better():
    assert "clearly better than “other”" in advice([0.1] * 6, [0.6] * 6, random.Random(0))


@pytest.mark.parametrize("pages", [2, 3, 5, 6, 8, 10])
def test_chance_is_taken_for_a_difference_at_most_one_time_in_twenty(pages):
    """Pages differ in length and in difficulty, and each run has its own luck on each page."""
    generator, trials, told_apart = random.Random(pages), 1000, 0
    for _ in range(trials):
        lengths = [generator.randint(500, 5000) for _ in range(pages)]
        usual = [length * generator.lognormvariate(-3.5, 0.5) for length in lengths]
        runs = ([round(edits * generator.lognormvariate(0, 0.7)) for edits in usual] for _ in range(2))
        test = paired_test(*runs, lengths, lengths)
        leaves_out_zero = test.interval is not None and not test.interval.low <= 0 <= test.interval.high
        told_apart += test.p < 0.05 or leaves_out_zero
    standard_error = (0.05 * 0.95 / trials) ** 0.5  # of the simulation itself
    assert told_apart / trials <= 0.05 + 2 * standard_error


def test_the_interval_of_a_difference_covers_the_true_one():
    generator = random.Random(0)
    tests = [paired_test([0] * 8, [generator.gauss(3, 1) for _ in range(8)]) for _ in range(400)]
    assert 0.93 <= sum(test.interval.low <= 3 <= test.interval.high for test in tests) / 400 <= 0.98
