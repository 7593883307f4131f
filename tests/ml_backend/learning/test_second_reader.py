"""The book's own recogniser, whose readings carry the error that it expects."""

from dataclasses import replace

from dictionary import markup
from dictionary.outcomes import FailureKind, FlagKind
from dictionary.page import Flag, Origin, Page
from dictionary.settings import Settings
from ml_backend.learning import Example, confidence, learn
from tests.wordlist import flagged, lines, reading, transcript, with_word

UNTAUGHT = learn([], Settings())


def recognised(body, error, **others):
    return replace(reading(body, **others), stage1=Origin("local", error=error))


def taught(model):
    """The model wrote n for ŋ in one word. The recogniser, trained on these pages, reads them perfectly."""
    pages = [(reading(with_word(seed, "bana"), model), with_word(seed, "baŋa")) for seed in range(3)]
    return learn(
        [Example([read, recognised(right, 0.0)], transcript(right)) for read, right in pages], Settings()
    )


def test_as_the_main_reader_it_gets_none_of_the_stock_models_fixes():
    lessons = taught("local")
    assert lessons.refine([reading(with_word(50, "bana"), "local")]).transcript == transcript(
        with_word(50, "baŋa")
    )
    assert lessons.refine([recognised(with_word(50, "bana"), 0.01)]).transcript == transcript(
        with_word(50, "bana")
    )


def test_until_the_main_reader_has_a_record_it_only_flags():
    page = UNTAUGHT.refine([reading(with_word(1, "kota")), recognised(with_word(1, "koṭa"), 0.001)])
    assert (page.transcript, flagged(page)) == (
        transcript(with_word(1, "kota")),
        {"kota": "Also read as “koṭa”"},
    )


def test_it_does_not_flag_a_word_that_it_found_hard():
    body = with_word(1, "koṭa")
    start = markup.plain(body[1]).index("koṭa")
    unsure = recognised(body, 0.02, flags=(Flag(1, start, start + 4, FlagKind.UNSURE()),))
    assert not UNTAUGHT.refine([reading(with_word(1, "kota")), unsure]).flags


def test_it_votes_once_it_is_about_as_good_and_the_main_reader_keeps_its_fixes():
    def draft(error):
        return taught("m").refine(
            [reading(with_word(50, "bana kota")), recognised(with_word(50, "baŋa koda"), error)]
        )

    assert draft(0.05).transcript == transcript(with_word(50, "baŋa kota"))
    assert draft(0.001).transcript == transcript(with_word(50, "baŋa koda"))
    assert flagged(draft(0.001))["koda"] == "Also read as “kota”"


def test_it_drafts_a_page_on_which_the_main_reader_failed():
    failed = Page("p", stage1=Origin("m", failure=FailureKind.BLOCKED(detail="")))
    assert UNTAUGHT.refine([failed, recognised(lines(1), 0.01)]).transcript == transcript(lines(1))


def test_its_pages_sort_by_the_error_that_it_expects():
    assert confidence(recognised(lines(1), 0.05)) < confidence(recognised(lines(1), 0.01)) < 1
