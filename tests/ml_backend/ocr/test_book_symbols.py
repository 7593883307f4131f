import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictionary.markup import Style
from ml_backend.ocr.book.codec import BLANK, OTHER, Codec
from ml_backend.ocr.book.decoding import decode
from ml_backend.ocr.book.errors import count_errors
from ml_backend.ocr.book.language import LanguageModel
from ml_backend.ocr.book.symbols import to_print, to_spelling
from ml_backend.ocr.network import Chances


def spelled(symbols, right_to_left=False):
    return unicodedata.normalize("NFC", "".join(text for _, text in to_spelling(symbols, right_to_left)))


@pytest.mark.parametrize(
    ("text", "right_to_left", "printed"),
    [
        ("ā́ŋ", False, "a\u0304\u0301ŋ"),
        ("स्थिर", False, "िस्थर"),
        ("कीर्ति", False, "कीितर्"),
        ("आर्ये", False, "अायेर्"),
        ("কোন", False, "েকান"),
        ("க்கை", False, "க்ைக"),
        ("អ៊ោ", False, "េអ៊ា"),
        ("အေက", False, "ေအက"),
        ("သင်္ဘော", False, "သေဘာင်္"),
        ("אב (גד) 12 ab cd", True, "ab cd 12 (דג) בא"),
        ("see בָּא, too", False, "see אבָּ, too"),
    ],
)
def test_symbols_come_in_printed_order(text, right_to_left, printed):
    assert "".join(to_print(text, right_to_left)[0]) == printed


SYLLABLES = {
    False: [
        "क",
        "कि",
        "र्कि",
        "र्मो",
        "स्त्री",
        "र",
        "रि",
        "प्रं",
        "क़ि",
        "आ",
        "अ",
        "ओं",
        "কো",
        "র্কৌ",
        "கொ",
        "ប្រើ",
        "កៅ",
        "ម៉ែ",
        "အေ",
        "ကြော",
        "င်္ကေ",
        "◌ि",
        "ɔ̃́",
        "a",
        ", ",
    ],
    True: ["בָּ", "שְׁ", "ם", "لا", "بِ", "ة", "ב ג", "א, ב", "ב (ג) ד", "ב 12 ג", "ב big cat ג"],
}


@given(st.booleans(), st.data())
def test_printed_order_is_undone(right_to_left, data):
    parts = data.draw(st.lists(st.sampled_from(SYLLABLES[right_to_left])))
    text = unicodedata.normalize("NFC", "".join(parts))
    assert spelled(to_print(text, right_to_left)[0], right_to_left) == text


def test_styles_move_with_their_letters():
    assert to_print("<b>א</b>ב", True) == (["ב", "א"], [Style.PLAIN, Style.BOLD])


def test_the_stock_models_letters_are_hinted_in_the_books_symbols():
    codec = Codec("a\u0304")
    hints = codec.hints(Chances(["", "ā", "水", " "], np.eye(4, dtype=np.float32)[[1, 0, 2]]))
    letter, macron = codec.encode("a\u0304")
    assert [np.flatnonzero(hints[:, label]).tolist() for label in (letter, macron, OTHER, BLANK)] == [
        [0, 1],
        [1, 2],
        [4, 5],
        [],
    ]


def frames(codec, *options):
    chances = np.full((2 * len(options), len(codec)), 1e-6)
    chances[1::2, BLANK] = 1
    for row, option in zip(chances[::2], options, strict=True):
        row[codec.encode(option)] = list(option.values())
    return np.log(chances)


def test_the_language_settles_a_close_call_but_not_a_clear_one():
    codec = Codec("abcde")
    language = LanguageModel(codec.encode("cab dab " * 20), codec.symbols)

    def read(chance_of_e):
        found = decode(frames(codec, {"c": 1}, {"a": 1 - chance_of_e, "e": chance_of_e}, {"b": 1}), language)
        return "".join(codec.symbols[each.label] for each in found), [each.doubt > 0.01 for each in found]

    assert read(0.7) == ("cab", [False, True, False])
    assert read(0.9999) == ("ceb", [False, False, False])


def test_errors_count_letters_and_styles_apart():
    assert count_errors(["<b>ab</b> cd"], ["ab ce"]) == (1, 2, 5)
