import pytest

from dictionary.settings import Settings
from ml_backend.learning import Overrides, learn
from tests.wordlist import example, reading, transcript, with_word

CAPITALS = ("baTa koTi", "bata koti")
CYRILLIC = ("s\u043ema l\u043em", "soma lom")


def taught(*pairs, overrides=None):
    examples = [example(with_word(n, read), with_word(n, printed)) for n, (read, printed) in enumerate(pairs)]
    return learn(examples, Settings(), overrides)


def gives(lessons, read, printed):
    return lessons.refine([reading(with_word(50, read))]).transcript == transcript(with_word(50, printed))


@pytest.mark.parametrize(
    ("read", "printed"),
    [("muTe", "mute"), ("d\u043eri", "dori"), ("Tame", "Tame"), ("kiSwahili", "kiSwahili"), ("дом", "дом")],
)
def test_stray_letters_of_different_pages_vouch_for_each_other_but_only_for_the_letters_seen(read, printed):
    assert gives(taught(CAPITALS, CYRILLIC), read, printed)


def test_the_stray_letters_of_one_page_teach_nothing():
    lessons = taught(CAPITALS, ("same", "same"))
    assert not lessons.rules
    assert gives(lessons, "muTe", "muTe")


def test_a_stray_letter_that_a_corrected_page_holds_is_let_stand():
    lessons = taught(CAPITALS, CYRILLIC, ("saKo miKa", "sako mika"), ("doMe", "dome"), ("keTa", "keTa"))
    assert gives(lessons, "muTe d\u043eri", "muTe dori")


def test_no_stray_letter_is_changed_in_a_book_that_has_capitals_within_words():
    lessons = taught(CAPITALS, CYRILLIC, *[(word, word) for word in ("isiZulu", "kiSwahili")])
    assert gives(lessons, "muTe", "muTe")


def test_a_stray_letters_rule_can_be_read_and_switched_off():
    [rule] = [rule for rule in taught(CAPITALS, CYRILLIC).rules if "“T”" in rule.description]
    assert rule.description == "“T” → “t” after a small letter"
    assert gives(taught(CAPITALS, CYRILLIC, overrides=Overrides(off=[rule.id])), "muTe", "muTe")
