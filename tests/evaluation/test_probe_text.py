from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictionary.errors import HeadwordError
from dictionary.scripts import dominant_script
from evaluation.probe.text import letters, sentences
from evaluation.probe.text.codes import all_scripts, parse_scripts, tier_of


def test_scripts_by_code_or_name():
    assert parse_scripts(["cyrl, Old_Persian", "LATIN", "Cyrl", "hans"]) == ["Cyrl", "Xpeo", "Latn", "Hans"]
    assert parse_scripts(["all"]) == all_scripts()
    assert [tier_of(code) for code in ("Latn", "Jpan", "Syrc")] == ["high", "mid", "low"]


@pytest.mark.parametrize(
    ("word", "advice"), [("Cyril", "Cyrl"), ("Latf", "--script Latn"), ("Zyyy", "15924")]
)
def test_a_bad_script_gets_advice(word, advice):
    with pytest.raises(HeadwordError, match=advice):
        parse_scripts([word])


def test_sentences_lose_only_what_cannot_be_drawn():
    lines = ["<b>cafe\u0301</b>  au\u00a0lait\u200e", "café au lait", "12 - 13", "", "می\u200cروم"]
    assert sentences.cut(lines) == ["café au lait", "می\u200cروم"]
    assert sentences.visible("می\u200cروم") == "میروم"


@given(st.lists(st.sampled_from(["a", "word", "x" * 99, "ខ្មែរ" * 40]), max_size=40))
def test_long_lines_are_cut_to_size(words):
    pieces = sentences.cut([" ".join(words)])
    assert all(len(piece) <= sentences.LONGEST and piece in " ".join(words) for piece in pieces)
    assert set("".join(pieces)) - {" "} == set("".join(words))


def test_each_sentence_counts_under_the_script_it_is_in():
    texts = ["вода и хлеб", "water, хлеб and bread", "水を飲む", "喝水"]
    assert list(sentences.by_script(texts, [])) == ["Cyrl", "Latn", "Jpan", "Hani"]
    assert sentences.by_script(texts[:2], ["Cyrl", "Grek"]) == {
        "Cyrl": texts[:1],
        "Grek": [],
        None: texts[1:2],
    }
    assert sentences.by_script(["喝水"], ["Hans"]) == {"Hans": ["喝水"]}


def test_every_script_has_words_of_its_own_letters():
    for script in set(all_scripts()) - {"Jpan"}:
        sentence = next(letters.random_sentences(letters.script_letters(script), Random(0)))
        assert dominant_script(sentence) == script and len(sentence) <= sentences.LONGEST


def test_letters_are_the_everyday_ones():
    assert "".join(letters.script_letters("Latn")) == "abcdefghijklmnopqrstuvwxyz"
    assert "ς" not in letters.script_letters("Grek")
    assert letters.script_letters("Geor")[0] == "ა" and letters.script_letters("Armn")[0] == "ա"


def test_an_alphabet_is_free_text():
    found = letters.alphabet_letters("A a, Ŋ ŋ; n\u0304 (ʼ)\nक ◌ि")
    assert found == {"Latn": ["a", "ŋ", "n\u0304", "ʼ"], "Deva": ["क", "ि"]}
    words = " ".join(islice(letters.random_sentences(found["Deva"], Random(0)), 5)).split()
    assert all(word[0] == "क" and "िि" not in word for word in words)
    assert list(letters.random_sentences(["ि"], Random(0))) == []
