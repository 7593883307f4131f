import pytest

from dictionary import markup
from dictionary.outcomes import FailureKind
from dictionary.page import Origin, Page
from dictionary.settings import Settings
from ml_backend.learning import confidence, learn
from tests.wordlist import LETTERS, example, flagged, lines, reading, transcript, with_word

BACKWARDS = LETTERS[::-1]


def checked(body, alphabet="", corrected=()):
    page = learn([example(one, one) for one in corrected], Settings(alphabet=alphabet)).refine(
        [reading(body)]
    )
    assert page.transcript == transcript(body)
    return page


def test_a_clean_page_has_no_flags():
    for corrected in ([], [lines(seed) for seed in range(3)]):
        page = checked(lines(9), corrected=corrected)
        assert (page.flags, confidence(page)) == ((), 1)


def test_a_word_that_mixes_scripts():
    assert flagged(checked(with_word(1, "bаna"))) == {"bаna": "“а” is a Cyrillic letter in a Latin word"}


@pytest.mark.parametrize("word", ["βaθo", "日本語かなabc", "ʔaŋʷ"])
def test_phonetic_letters_and_scripts_without_spaces_are_no_mix(word):
    assert not checked(with_word(1, word)).flags


def test_a_mix_that_the_book_has_is_not_flagged():
    assert not checked(with_word(1, "toδo"), corrected=[with_word(2, "δana")]).flags


def test_a_letter_outside_the_alphabet_but_not_the_glosses_letters():
    page = checked(with_word(1, "Ŋaña"), "The letters: " + ", ".join(LETTERS + "ŋ"))
    assert flagged(page) == {"Ŋaña": "“ñ” is not in the alphabet"}


def test_an_alphabet_may_list_its_accents_apart():
    assert list(flagged(checked(with_word(1, "ká kà"), " ".join(LETTERS) + " ◌́"))) == ["kà"]


def test_the_alphabet_is_inferred_from_corrected_pages():
    page = checked(with_word(1, "baŋa baña"), corrected=[with_word(seed, "ŋo") for seed in range(3)])
    assert flagged(page)["baña"] == "“ñ” is on no corrected page"


def test_a_script_that_the_book_lacks():
    page = checked(with_word(1, "вода"), corrected=[lines(2)])
    assert flagged(page)["вода"] == "In Cyrillic script, which this book is not known to use"


def test_a_page_in_the_wrong_script_gets_few_flags_and_a_note():
    page = checked([f"слово {n}" for n in range(30)], "ა ბ გ დ ე ვ ზ თ ი კ ლ მ")
    assert len(page.flags) == 5
    assert tuple(map(str, page.notes)) == (
        "In Cyrillic script, which this book is not known to use: 30 words.",
    )


def misplaced(order):
    body = lines(9, order=order)
    body.insert(3, body.pop(18))
    return body, body[3][3:9]


@pytest.mark.parametrize("order", [LETTERS, BACKWARDS])
def test_the_order_is_learned_from_the_book(order):
    corrected = [lines(seed, order=order) for seed in range(4)]
    body, word = misplaced(order)
    assert flagged(checked(body, corrected=corrected)) == {
        word: f"Out of order: it stands before “{body[4][3:9]}”"
    }
    assert not checked(lines(9, order=order), corrected=corrected).flags


@pytest.mark.parametrize(
    "alphabet",
    [" ".join(BACKWARDS), "Our alphabet: " + ", ".join(f"{a.upper()}{a}" for a in BACKWARDS), BACKWARDS],
)
def test_the_order_is_taken_from_the_alphabet(alphabet):
    body, word = misplaced(BACKWARDS)
    assert list(flagged(checked(body, alphabet))) == [word]


def test_an_alphabets_digraph_is_one_letter():
    body = [f"<b>{word}</b> a gloss." for word in ("ana", "anu", "anga", "ango", "apa")]
    assert not [r for r in flagged(checked(body, "a b d e g i k m n ng o p u")).values() if "order" in r]
    assert [r for r in flagged(checked(body, "a b d e g i k m n o p u")).values() if "order" in r]


def test_no_order_is_assumed():
    assert not checked(misplaced(LETTERS)[0]).flags


def test_the_worst_page_has_the_lowest_confidence():
    pages = [
        Page("p", stage1=Origin(failure=FailureKind.BLOCKED(detail=""))),
        checked([line.replace("a", "а") for line in lines(1)]),
        checked(with_word(1, "bаna")),
        checked(lines(1)),
    ]
    scores = [confidence(page) for page in pages]
    assert scores == sorted(set(scores))
    assert (scores[0], scores[-1]) == (0, 1)


@pytest.mark.parametrize(
    ("language", "gloss"),
    [
        ({"name": "French"}, "œuf, où"),
        ({"name": "français"}, "Élève"),
        ({"name": "Ours", "tag": "fra"}, "garçon"),
        ({"tag": "pt-BR"}, "pão"),
        ({"name": "Russian"}, "вода"),
        ({"tag": "sr-Latn"}, "čaša"),
        ({"name": "Chinese"}, "鸕鶿"),
        ({"name": "Hindi"}, "पानी"),
    ],
)
def test_the_letters_of_a_declared_gloss_language_are_not_flagged(language, gloss):
    def flags(languages):
        settings = Settings(alphabet=" ".join(LETTERS), languages=languages)
        corrected = [example(lines(seed), lines(seed)) for seed in range(2)]
        page = learn(corrected, settings).refine([reading(with_word(1, f"{gloss} baŋa"))])
        return {word for word, reason in flagged(page).items() if "alphabet" in reason or "script" in reason}

    assert flags({"national": language}) == {"baŋa"} < flags({"national": {"name": "Unheard of"}})


@pytest.mark.parametrize(
    ("first", "second"),
    [("ka to", "kato"), ("kato", "ka to"), ("ba ba", "da da"), ("ko mi ta", "kxyz"), ("bаna", "bana")],
)
def test_accepting_each_flags_reading_gives_the_other_readers_text(first, second):
    page = learn([], Settings()).refine([reading(with_word(1, first)), reading(with_word(1, second))])
    line = markup.plain(page.transcript.lines[1])
    for flag in reversed(page.flags):
        line = line[: flag.start] + flag.reason.arguments["reading"] + line[flag.end :]
    assert line == markup.plain(with_word(1, second)[1])
