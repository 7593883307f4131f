"""A rule acts only as far as the corrected pages back it, and the admin's rules act once."""

import pytest

from dictionary.settings import Settings
from ml_backend.learning import Overrides, OwnRule, learn
from ml_backend.learning.fixes import own
from tests.wordlist import example, flagged, lines, reading, transcript, with_word


def taught(pairs, rules=()):
    examples = [example(with_word(n, read), with_word(n, printed)) for n, (read, printed) in enumerate(pairs)]
    overrides = Overrides(rules=[OwnRule(read=read, printed=printed) for read, printed in rules])
    return learn(examples, Settings(), overrides)


def draft(lessons, word):
    return lessons.refine([reading(with_word(50, word))])


SPLIT_WORDS = [("AYA WIW", "AYAWIW"), ("AKO WEW", "AKOWEW")]


def test_a_space_that_was_wrong_within_words_stays_after_a_sign():
    lessons = taught(SPLIT_WORDS)
    assert draft(lessons, "ASI WAN").transcript == transcript(with_word(50, "ASIWAN"))
    page = draft(lessons, "« WAPI")
    assert page.transcript == transcript(with_word(50, "« WAPI"))
    assert flagged(page)["« WAPI"] == "May be “«WAPI”"


def test_a_digit_that_stood_for_a_letter_stays_in_a_number():
    page = draft(taught([("6ata", "ɓata"), ("ko6o", "koɓo")]), "su6u 1636")
    assert page.transcript == transcript(with_word(50, "suɓu 1636"))


@pytest.mark.parametrize(
    ("pairs", "entry"),
    [
        (SPLIT_WORDS, "na WAPI"),
        ([("aWa", "aNa"), ("Wiko", "Niko")], "WAPI"),
        ([("baTa koTi", "bata koti"), ("s\u043ema l\u043em", "soma lom")], "kiTabu"),
    ],
)
def test_a_rule_seen_twice_does_not_rewrite_a_later_letter_of_the_alphabet(pairs, entry):
    body = [f"{entry}{ending} {line}" for ending, line in zip("aeiou" * 5, lines(50), strict=False)]
    page = taught(pairs).refine([reading(body)])
    assert page.transcript == transcript(body)
    assert any("reading" in flag.reason.arguments for flag in page.flags)


def test_a_rule_with_much_evidence_mends_a_whole_page():
    lessons = taught([("xa ax xo ox xi ix", "ŋa aŋ ŋo oŋ ŋi iŋ")] * 3)
    page = lessons.refine([reading([f"xu {line}" for line in lines(50)])])
    assert page.transcript == transcript([f"ŋu {line}" for line in lines(50)])


@pytest.mark.parametrize("pages", [0, 2, 5])
@pytest.mark.parametrize(
    "rules",
    [
        [("ĵ", "y"), ("ǰ", "ĵ")],
        [("ǰ", "ĵ"), ("ĵ", "y")],
        [("ĵ", "#"), ("ǰ", "ĵ"), ("#", "ǰ")],
        [("ĵ", "y"), ("ǰ", "ĵ"), ("ĵ", "z")],
        [("ĵĵ", "ĵ")],
    ],
)
def test_drafts_follow_replacements_exactly_as_the_corrected_pages_did(rules, pages):
    def replaced(words):
        own_rules = [OwnRule(read=read, printed=printed) for read, printed in rules]
        return own.replaced(own_rules, transcript([words])).text.strip()

    read = [f"{vowel}ĵa {vowel}ǰo ǰ{vowel}" for vowel in "aeiou"[:pages]]
    lessons = taught([(words, replaced(words)) for words in read], rules)
    words = "tĵu tǰu aĵĵĵĵa"
    assert draft(lessons, words).transcript == transcript(with_word(50, replaced(words)))


def test_nothing_learned_undoes_an_admins_rule():
    lessons = taught([("böa öt", "böa öt"), ("kö mö", "kö mö"), ("öl sö", "öl sö")], [("ö", "õ")])
    assert draft(lessons, "tök").transcript == transcript(with_word(50, "tõk"))
