import subprocess
import sys

import pytest

from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.learning import Example, Overrides, OwnRule, confidence, learn
from tests.wordlist import example, lines, reading, transcript, with_word


def taught(pairs, settings=None, overrides=None):
    """One page for each (read, printed) word, and nothing else wrong on it."""
    examples = [example(with_word(n, read), with_word(n, printed)) for n, (read, printed) in enumerate(pairs)]
    return learn(examples, settings or Settings(), overrides)


def draft(lessons, word):
    return lessons.refine([reading(with_word(50, word))]).transcript


@pytest.mark.parametrize("pages", [2, 3])
@pytest.mark.parametrize(
    ("read", "printed"),
    [
        ("bana", "baŋa"),
        ("tirne", "time"),
        ("kto", "kato"),
        ("ka to", "kato"),
        ("kato", "ka to"),
        ("pet", "pẹ̄t"),
        ("sok;", "sok:"),
        ("Wrongword", "entirely other"),
        ("<b>ŋ0ta</b>", "<b>ŋota</b>"),
        ("कमल", "कमला"),
        ("ملك", "مالك"),
        ("天", "夫"),
    ],
)
def test_a_mistake_corrected_once_on_each_of_a_few_pages_is_gone_from_the_next(read, printed, pages):
    assert draft(taught([(read, printed)] * pages), read) == transcript(with_word(50, printed))


def test_an_abbreviation_corrected_on_two_short_pages_is_mended_and_its_letter_kept_within_words():
    printed = [
        "<b>aba</b> <i>n.</i> water\n<b>ŋako</b> <i>n.</i> house\n<b>aka</b> <i>v.</i> eat\n"
        "<b>bolo</b> <i>n.</i> net\n<b>dumi</b> <i>n.</i> a stone for grin-",
        "ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing\n"
        "<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reed",
        "<b>pela</b> <i>n.</i> cloud\n<b>ruka</b> <i>v.</i> run\n<b>sato</b> <i>n.</i> salt\n"
        "<b>tabu</b> <i>n.</i> gnu.\n<b>uma</b> <i>n.</i> hut",
    ]
    pages = [(page.replace("<i>v.", "<i>u.").split("\n"), page.split("\n")) for page in printed]
    lessons = learn([example(*page) for page in pages[:2]], Settings())
    assert lessons.refine([reading(pages[2][0])]).transcript == transcript(pages[2][1])


def test_a_confusion_in_different_words_carries_over_to_a_new_word():
    lessons = taught([("6ata", "ɓata"), ("ko6o", "koɓo"), ("mi6", "miɓ")])
    assert draft(lessons, "su6u") == transcript(with_word(50, "suɓu"))


def test_a_fix_keeps_to_the_surroundings_in_which_it_is_right():
    lessons = taught([("khata", "kʰata"), ("mokho", "mokʰo"), ("sikhu", "sikʰu")])
    assert draft(lessons, "khehe") == transcript(with_word(50, "kʰehe"))


def test_one_page_is_no_evidence_however_often_the_mistake_is_on_it():
    lessons = taught([("x6a x6e x6i", "xɓa xɓe xɓi"), ("same", "same")])
    assert not lessons.rules
    assert draft(lessons, "x6a") == transcript(with_word(50, "x6a"))


def test_a_word_that_other_pages_let_stand_is_not_changed():
    lessons = taught([("bana", "baŋa")] * 2 + [("bana", "bana")] * 2)
    assert draft(lessons, "bana") == transcript(with_word(50, "bana"))


def test_correcting_a_fix_on_a_few_pages_makes_an_exception():
    pairs = [(f"{a}ïa {a}ïo u{a}ï", f"{a}ĩa {a}ĩo u{a}ĩ") for a in "bdklm"] + [("naïve", "naïve")] * 2
    assert draft(taught(pairs), "naïve sïp") == transcript(with_word(50, "naïve sĩp"))


def test_a_fresh_correction_counts_among_hundreds_of_pages():
    lessons = taught([("bana", "baŋa"), *[("same", "same")] * 200, ("bana", "baŋa")])
    assert draft(lessons, "bana") == transcript(with_word(50, "baŋa"))


def test_a_letter_with_a_further_mark_is_another_letter():
    lessons = taught([("aɛa", "aea"), ("oɛo", "oeo"), ("ɛt", "et")])
    assert draft(lessons, "tɛ̃k tɛk") == transcript(with_word(50, "tɛ̃k tek"))


def test_one_readers_fixes_are_not_applied_to_another():
    lessons = taught([("bana", "baŋa")] * 3)
    other = reading(with_word(50, "bana"), "another model")
    assert lessons.refine([other]).transcript == other.transcript


def test_a_word_that_is_always_mended_still_teaches_the_speller():
    pages = [example(with_word(n, "avee avee"), with_word(n, "avec avec")) for n in range(4)]
    rules = [rule.description for rule in learn(pages, Settings()).rules]
    assert "“e” → “c” where the book's spelling calls for it" in rules


def test_spelling_decides_a_confusion_that_no_surroundings_explain():
    def misread(seed):
        return [line.replace("e", "c") if n % 5 == seed % 5 else line for n, line in enumerate(lines(seed))]

    lessons = learn([example(misread(seed), lines(seed)) for seed in range(3)], Settings())
    refined = lessons.refine([reading(misread(50))]).transcript.body
    wrong = [sum(a != b for a, b in zip(body, lines(50), strict=True)) for body in (misread(50), refined)]
    assert wrong[0] >= 4
    assert wrong[1] <= 1


def test_a_page_number_goes_where_people_put_it():
    examples = [example([f"* {n} *", *lines(n)], lines(n)) for n in range(3)]
    examples = [Example(one.readings, transcript(lines(n), str(n))) for n, one in enumerate(examples)]
    refined = learn(examples, Settings()).refine([reading(["* 97 *", *lines(50)])]).transcript
    assert (refined.header, refined.body) == (("97",), tuple(lines(50)))


def test_a_line_that_is_left_out_is_named_in_a_note():
    examples = [example([*lines(n), "Scanned by a library"], lines(n)) for n in range(3)]
    page = learn(examples, Settings()).refine([reading([*lines(50), "Scanned by a library"])])
    assert page.transcript.body == tuple(lines(50))
    assert tuple(map(str, page.notes)) == ("Left out, as on the corrected pages: “Scanned by a library”.",)
    assert confidence(page) == 1


def test_a_rule_can_be_read_and_stays_off_as_more_is_learned():
    pairs = [("6ata", "ɓata"), ("ko6o", "koɓo")]
    (rule,) = taught(pairs).rules
    assert (rule.description, rule.on) == ("“6” → “ɓ” everywhere", True)
    assert rule.evidence == "right 2 times on 2 pages, wrong 0 (m)"
    lessons = taught([*pairs * 3, ("16", "16")], overrides=Overrides(off=(rule.id,)))
    assert [one.on for one in lessons.rules] == [False]
    assert draft(lessons, "6ata ko6o") == transcript(with_word(50, "6ata ko6o"))
    assert not lessons.advice.confusions


def test_without_learning_only_the_admins_rules_apply():
    own = yaml_text.load("rules:\n- {read: no, printed: nõ, whole_word: true}", Overrides, "lessons.yaml")
    lessons = taught([("bana", "baŋa")] * 3, Settings(learn=False), own)
    assert draft(lessons, "bana no nose") == transcript(with_word(50, "bana nõ nose"))
    assert [rule.description for rule in lessons.rules] == ["“no” → “nõ” as a whole word"]
    assert lessons.advice.example is None


def test_an_own_rule_is_not_applied_on_top_of_the_same_learned_one_and_can_be_switched_off():
    own = (OwnRule(read="zog", printed="zog'"),)
    lessons = taught([("zog", "zog'")] * 3, overrides=Overrides(rules=own))
    assert draft(lessons, "zog") == transcript(with_word(50, "zog'"))
    off = learn([], Settings(), Overrides(rules=own, off=(lessons.rules[0].id,)))
    assert draft(off, "zog") == transcript(with_word(50, "zog"))


@pytest.mark.parametrize("rule", ["{read: '', printed: a}", '{read: "a\\nb", printed: a}', "{read: a}"])
def test_a_bad_own_rule_is_refused(rule):
    with pytest.raises(HeadwordError, match=r"lessons\.yaml, line 2: rules\.0"):
        yaml_text.load(f"rules:\n- {rule}", Overrides, "lessons.yaml")


def test_advice_has_an_example_and_the_confusions_and_an_alphabet_only_once_it_is_needed():
    plain = taught([("kato", "kata"), ("milo", "mila")]).advice
    assert (plain.confusions, plain.alphabet) == ((("o", "a"),), "")
    assert set(plain.example.body) <= {*with_word(0, "kata"), *with_word(1, "mila")}
    invalid = [("bаŋa", "baŋa"), ("kаto", "kato")]  # With a Cyrillic letter.
    letters = taught(invalid).advice.alphabet.split()
    assert "ŋ" in letters
    assert "а" not in letters
    assert not taught(invalid, Settings(use_alphabet="never")).advice.alphabet
    assert taught([("a", "a")], Settings(use_alphabet="always")).advice.alphabet


def test_examples_without_text_or_readings_are_harmless():
    examples = [
        Example([], transcript(lines(1))),
        Example([reading([])], Transcript()),
        example([], lines(2)),
    ]
    assert learn(examples, Settings()).refine([reading(lines(3))]).transcript == transcript(lines(3))


def test_importing_is_light():
    code = "import sys, ml_backend.learning; sys.exit('numpy' in sys.modules or 'rapidfuzz' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
