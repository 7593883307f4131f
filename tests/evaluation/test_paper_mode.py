"""Paper mode gives the published scorer's answers."""

import random
import sys
from difflib import SequenceMatcher

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from evaluation import matching, matching_blocks
from evaluation.clusters import Coder, fold
from evaluation.entries.records import records
from evaluation.method import Method
from evaluation.transcripts import proposals, quick_match
from evaluation.transcripts.lines import Lines
from headword.jobs.score import score_mdf, score_transcript
from tests.evaluation import published
from tests.evaluation.samples import mdf_pairs, page_pair, page_pairs, vectors

PAPER = Method.of(paper=True)


def test_there_are_182_vectors():
    assert (len(vectors(1)), len(vectors(2))) == (120, 62)


@pytest.mark.parametrize("vector", vectors(1) + vectors(2), ids=lambda vector: vector["id"])
def test_vector(vector):
    score = score_transcript if vector["id"].startswith("s1") else score_mdf
    found = score(vector["gold"], vector["pred"], paper=True).to_json()
    for key, expected in vector["expected"].items():
        assert found[key] == (
            pytest.approx(expected, abs=1e-9) if isinstance(expected, float) else expected
        ), key


def matched_units(gold, pred):
    coder = Coder(current=False)
    return set(quick_match.quick_match(Lines(gold, coder, PAPER), Lines(pred, coder, PAPER)))


@given(page_pairs)
def test_quick_match_agrees_with_the_plain_algorithm(pair):
    assume(pair[1])
    assert matched_units(*pair) == published.matched_units(*pair)


def test_the_shortcuts_for_long_pages_change_nothing(monkeypatch):
    monkeypatch.setattr(quick_match, "_LARGE", 0)
    monkeypatch.setattr(proposals, "_MANY", 0)
    for gold, pred in (page_pair(random.Random(seed)) for seed in range(100)):
        assert not pred or matched_units(gold, pred) == published.matched_units(gold, pred)
    for vector in vectors(1):
        if vector["fault"] in ("paragraphs_merged", "line_splits", "mixed"):
            found = score_transcript(vector["gold"], vector["pred"], paper=True)
            assert found.to_json()["units"] == vector["expected"]["units"]


@given(mdf_pairs)
def test_entries_pair_as_by_plain_greedy_matching(pair):
    gold, pred = ([record.fingerprint for record in records(text, PAPER)] for text in pair)
    assert score_mdf(*pair, paper=True).pairs == published.greedy_pairs(gold, pred, 0.6)


@given(st.randoms(use_true_random=True), st.sampled_from([3, 30, 199, 200, 320]), st.integers(2, 150))
def test_blocks_are_difflibs(generator, size, letters):
    alphabet = [chr(code) for code in range(letters)] + ["e"] * 10
    second = generator.choices(alphabet, k=size)
    first = "".join(one if generator.random() < 0.8 else generator.choice([*alphabet, ""]) for one in second)
    matcher = SequenceMatcher(None, first, "".join(second))

    def pairs(found):
        return [(one + step, other + step) for one, other, length in found for step in range(length)]

    assert pairs(matching_blocks.matching_blocks(first, "".join(second))) == pairs(
        matcher.get_matching_blocks()
    )
    assert matching_blocks.ratio(first, "".join(second)) == matcher.ratio()


def test_only_letters_are_folded():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    assert fold(everything) == "".join(one.casefold() if one.isalpha() else one for one in everything)


@pytest.mark.parametrize(
    ("text", "old", "current"),
    [
        ("क्षत्रिय", 5, 3),
        ("ɔ̃́m", 2, 2),
        ("각\u1100\u1161", 2, 2),
        ("🇦🇧🇦", 2, 2),
        ("👩\u200d👩", 1, 1),
        ("\u0600١", 1, 1),
    ],
)
def test_clusters(text, old, current):
    assert (len(Coder(current=False).code(text)), len(Coder(current=True).code(text))) == (old, current)


def test_ties_are_scipys():
    costs = np.random.default_rng(0).integers(3, size=(9, 12)).astype(float)
    assert matching.assign(costs) == list(zip(*linear_sum_assignment(costs), strict=True))
