from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictionary import markup
from dictionary.outcomes import FailureKind, NoteKind
from dictionary.page import Flag, Origin, Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.learning import Example, learn
from ml_backend.learning.alignment import Offsets, differences
from ml_backend.learning.styled_text import StyledText, rewritten
from tests.wordlist import flagged, lines, reading, transcript, with_word

UNTAUGHT = learn([], Settings())
BODY = lines(7)


def spoiled(page, line):
    """With a mistake that no other reader makes."""
    old = page.transcript.body[line]
    columns = [
        [one.replace(">ka", ">kx") if one == old else one for one in column]
        for column in page.transcript.columns
    ]
    return replace(page, transcript=replace(page.transcript, columns=tuple(map(tuple, columns))))


def test_each_letter_of_a_word_is_voted_by_itself():
    readings = [reading(with_word(1, word)) for word in ("xẹ̄mo", "tẹmo", "tẹ̄no")]
    page = UNTAUGHT.refine(readings)
    assert page.transcript == transcript(with_word(1, "tẹ̄mo"))
    assert flagged(page) == {"tẹ̄mo": "Also read as “xẹ̄mo” or “tẹmo”"}


def test_no_letter_is_made_of_several_readers_marks():
    words = ("tɛ̣́", "tɛ̣̌", "tɛ̰́", "tɛ̰̌", "tɛ̤́")
    for chosen in ([*words[1:3], "tɛ̤́", "tɛ̣̀"], words):
        page = UNTAUGHT.refine([reading(with_word(1, word)) for word in chosen])
        assert page.transcript in [transcript(with_word(1, word)) for word in chosen]


ASTRAY = {
    "drops lines": transcript(BODY[:3] + BODY[6:]),
    "stops short": transcript(BODY[:9]),
    "merges lines": transcript([*BODY[:4], " ".join(BODY[4:7]), *BODY[7:]]),
    "swaps columns": transcript(BODY[12:] + BODY[:12]),
    "reads across": Transcript.of(["\n".join(map(" ".join, zip(BODY[:12], BODY[12:], strict=True)))]),
    "invents lines": transcript(
        [*BODY[:5], "Here is the transcription you asked for:", *BODY[5:], *lines(9, 3)]
    ),
    "loops": transcript(BODY[:10] + BODY[10:12] * 60),
    "has no markup or columns": Transcript.of([markup.plain("\n".join(BODY))]),
    "reads another page": transcript(lines(8)),
}


@pytest.mark.parametrize("fault", ASTRAY)
def test_a_reader_that_goes_astray_is_outvoted_wherever_it_stands(fault):
    good = reading(BODY, header="12")
    astray = Page("p", ASTRAY[fault], stage1=Origin("m"))
    for readings in permutations([astray, good, spoiled(good, 2), spoiled(good, 20)]):
        assert UNTAUGHT.refine(readings).transcript == good.transcript


def test_a_line_that_only_the_nearest_reader_dropped_comes_back_in_its_column():
    good = reading(BODY)
    first, second = good.transcript.columns
    short = replace(good, transcript=Transcript(columns=(first, second[1:])))
    noisy = [good, good]
    for line in range(24):
        noisy[line % 2] = spoiled(noisy[line % 2], line) if line != 12 else noisy[line % 2]
    assert UNTAUGHT.refine([short, *noisy]).transcript == good.transcript


@pytest.mark.parametrize("ends", [(16, 16, 16), (6, 14, 20)])
def test_readings_that_stop_early_do_not_vote_the_rest_of_the_page_away(ends):
    def plain(body):
        return Page("p", Transcript.of(["\n".join(body)]))

    readings = [*(plain(BODY[:end]) for end in ends), spoiled(plain(BODY), 2), plain(BODY)]
    assert UNTAUGHT.refine(readings).transcript == plain(BODY).transcript


def test_an_ending_that_only_one_reader_has_is_not_taken():
    assert UNTAUGHT.refine(
        [reading(BODY + lines(8)[:6]), reading(BODY), reading(BODY)]
    ).transcript == transcript(BODY)


def test_of_two_readers_the_first_wins_unless_it_loops():
    page = UNTAUGHT.refine([reading(with_word(1, "one")), reading(with_word(1, "onc"))])
    assert (page.transcript, flagged(page)) == (
        transcript(with_word(1, "one")),
        {"one": "Also read as “onc”"},
    )
    assert UNTAUGHT.refine([Page("p", ASTRAY["loops"]), reading(BODY)]).transcript == transcript(BODY)


def test_a_line_that_only_one_of_two_readers_has_is_flagged():
    short = reading(BODY[:3] + BODY[4:])
    taught = learn([Example([reading(lines(n))] * 2, transcript(lines(n))) for n in range(3)], Settings())
    for lessons in (UNTAUGHT, taught):
        reasons = flagged(lessons.refine([short, reading(BODY)])).values()
        assert any(reason.startswith("One reading has more here") for reason in reasons)
    assert "Not in every reading" in flagged(UNTAUGHT.refine([reading(BODY), short])).values()


def test_markup_is_voted():
    wrong = [line.replace("<i>", "<b>").replace("</i>", "</b>") for line in BODY[:2]] + BODY[2:]
    assert UNTAUGHT.refine([reading(wrong), reading(BODY), reading(BODY)]).transcript == transcript(BODY)


def test_a_reader_with_a_good_record_outvotes_two_with_bad_ones():
    def readings(seed):
        bad = lines(seed)
        for line in range(0, 24, 2):
            bad[line] = bad[line].replace(">ka", f">k{chr(0x250 + seed * 12 + line // 2)}")
        return [reading(bad, "a"), reading(bad, "b"), reading(lines(seed), "c")]

    lessons = learn([Example(readings(seed), transcript(lines(seed))) for seed in range(4)], Settings())
    assert lessons.refine(readings(5)).transcript == transcript(lines(5))
    assert UNTAUGHT.refine(readings(5)).transcript != transcript(lines(5))


def test_failed_and_blank_readings_are_left_out():
    failed = Page("p", stage1=Origin("a", failure=FailureKind.BLOCKED(detail=""), cost=0.25))
    blank = Page("p", no_text=True, stage1=Origin("b"))
    page = UNTAUGHT.refine([failed, blank, reading(BODY)])
    assert (page.transcript, page.no_text, page.stage1) == (transcript(BODY), False, Origin("m", cost=0.25))
    assert UNTAUGHT.refine([failed, replace(failed, id="other")]) is failed
    assert UNTAUGHT.refine([failed, blank]) is blank


def test_the_readings_own_flags_follow_their_words_and_notes_are_kept():
    own = reading(
        ["An invented first line here", *BODY],
        flags=(Flag(3, 0, 6, NoteKind.TEXT(text="Smudged")),),
        notes=(NoteKind.TEXT(text="Torn"),),
    )
    page = UNTAUGHT.refine([own, reading(BODY, notes=(NoteKind.TEXT(text="Torn"),)), reading(BODY)])
    assert Flag(2, 0, 6, NoteKind.TEXT(text="Smudged")) in page.flags
    assert tuple(map(str, page.notes)) == ("Torn",)


TEXTS = st.lists(st.sampled_from([*"ab e\n.1<́ßİक्ж", "<b>", "</b>", "<i>", "word ", "\n"]), max_size=40).map(
    "".join
)
TRANSCRIPTS = st.builds(Transcript.of, st.lists(TEXTS, max_size=3), TEXTS, TEXTS)


@given(TRANSCRIPTS)
def test_a_styled_text_holds_the_whole_transcript(one):
    assert StyledText.of(one).transcript() == one
    assert UNTAUGHT.refine([Page("p", one)] * 3).transcript == one


@given(TEXTS, TEXTS)
def test_differences_lead_from_one_text_to_the_other(one, other):
    edits = differences(one, other)
    assert rewritten(one, 0, len(one), edits) == other
    assert Offsets(edits).span(0, len(one)) == (0, len(other))


@pytest.mark.slow
@settings(max_examples=60)
@given(st.lists(st.lists(TRANSCRIPTS, min_size=4, max_size=4), min_size=1, max_size=3), st.integers(1, 3))
def test_any_readings_give_a_canonical_draft_with_flags_on_its_text(pages, readers):
    examples = [Example([Page("p", one) for one in page[:readers]], page[3]) for page in pages]
    page = learn(examples * 2, Settings(alphabet="a b")).refine(examples[0].readings)
    made = page.transcript
    assert made == Transcript.of(map("\n".join, made.columns), "\n".join(made.header), "\n".join(made.footer))
    assert all(0 <= flag.start <= flag.end <= len(markup.plain(made.lines[flag.line])) for flag in page.flags)
