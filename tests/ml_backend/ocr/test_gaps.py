"""The letters that a PDF's own text lacks, filled in from a reading of the image."""

import pytest

from dictionary.scan import Doubt, TextBox
from ml_backend.ocr.gaps import _filled
from ml_backend.ocr.words import UNREAD, Word


def boxes(text):
    return [TextBox(one, 0, 0, 1, 1, doubt=Doubt.UNKNOWN if one == UNREAD else Doubt.NONE) for one in text]


def test_a_gap_takes_the_letters_that_were_read_in_it():
    filled = _filled(boxes(f"{UNREAD}s{UNREAD}"), [Word("fish", 0, 1, 1.0)])
    assert [box.text for box in filled] == ["fi", "s", "h"]


@pytest.mark.timeout(10)
def test_a_long_run_of_gaps_that_was_read_too_short_is_left_at_once():
    word = boxes(UNREAD * 60)
    assert _filled(word, [Word("字" * 59, 0, 1, 1.0)]) == word
