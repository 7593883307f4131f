"""Which model is kept, and whose letters count where the stock model and a book's own differ."""

from types import SimpleNamespace

import numpy as np
import pytest

from dictionary.markup import Style
from ml_backend.ocr.book import judging
from ml_backend.ocr.book.alphabet import AlphabetRecogniser
from ml_backend.ocr.book.codec import BLANK, OTHER, Codec
from ml_backend.ocr.book.decoding import decode
from ml_backend.ocr.book.errors import Errors
from ml_backend.ocr.book.language import LanguageModel
from ml_backend.ocr.book.pages import Line, PairedPage
from ml_backend.ocr.book.stock_letters import admit
from ml_backend.ocr.network import Chances
from ml_backend.ocr.words import Word
from tests.untrained import untrained


def reads(text, confidence):
    return SimpleNamespace(read=lambda _: [Word(word, 0, 9, confidence) for word in text.split()])


@pytest.mark.parametrize(
    ("stock", "own", "merged"),
    [
        ("the nama word", "tlhe ŋama wordl", "the ŋama word"),
        ("tin", "ti̇n", "tin"),
        ("cana", "ɕ̧aŊa", "ɕaŋa"),
        ("ta té", "tā́ tē", "tā́ té"),
        ("\ufffd 6a", "жи ба", "жи ба"),
    ],
)
def test_an_alphabet_only_adds_its_own_letters_to_the_stock_reading(stock, own, merged):
    model = untrained(0)
    model.facts.alphabet = "a ā ɕ ŋ ṅ ж и б а; tone: \u0301"
    recogniser = AlphabetRecogniser(model, False)
    recogniser._stock, recogniser._own = reads(stock, 0.99), reads(own, 0.8)
    assert " ".join(word.text for word in recogniser.read(None)) == merged


@pytest.mark.parametrize(
    ("new", "current", "stock", "kept"),
    [
        (5, None, 50, "new"),
        (5, 9, 50, "new"),
        (9, 5, 50, "current"),
        (9, None, 10, "stock"),
        (30, 20, 10, "stock"),
    ],
)
def test_a_new_model_must_beat_the_current_one_and_clearly_the_stock_model(
    new, current, stock, kept, monkeypatch
):
    models = untrained(0), untrained(1) if current else None
    edits = {"": stock, models[0].version: new, untrained(1).version: current}

    def judge(recogniser, lines):
        assert all(line.is_held_out for line in lines)
        return judging.Result(Errors(edits[recogniser.version], 0, 1000), np.array([0.9]), np.array([0]))

    monkeypatch.setattr(judging, "judge", judge)
    page = PairedPage([], True, [Line([], False, True, f"line {number}") for number in range(90)])
    result = judging.best_of(*models, [page], False)
    assert ("new" if result.model else "current" if result.keeps_current else "stock") == kept


@pytest.mark.parametrize(
    ("letter", "head", "read"), [("&", "", "&"), ("E", "", "E"), ("E", "ж", "ж"), (".", "", "")]
)
def test_the_stock_model_fills_what_the_head_passes_over(letter, head, read):
    codec = Codec("Eж.")
    chances = np.full((12, len(codec)), -20.0)
    chances[:, BLANK] = 0
    for label in codec.encode(head):
        chances[4, [BLANK, label]] = -20, 0
    stock = Chances(["", letter, " "], np.eye(3, dtype=np.float32)[[0, 0, 1, 0, 0, 0]])
    admit(chances, stock, codec, rare=codec.encode("E"))
    labels = [each.label for each in decode(chances, None)]
    assert "".join(letter if label == OTHER else codec.symbols[label] for label in labels) == read


def test_a_word_keeps_to_one_script_but_for_letters_that_the_book_borrows():
    codec = Codec("κοτρβtap")
    language = LanguageModel(codec.encode("κοτρο tapa taβa aβt " * 9), codec.symbols)

    def fit(before, symbol):
        return language.fit(tuple(codec.encode(before)), *codec.encode(symbol))

    assert fit(" κ", "ρ") > fit(" κ", "p") + 4
    assert fit(" p", "β") > fit(" p", "ρ") + 4


def test_a_page_submitted_unchecked_is_left_out():
    pages = [PairedPage([], True, [Line([None], False, True, text)]) for text in ("ŋana", "nana", "naŋa")]
    stock = SimpleNamespace(read=lambda _: [Word("nana", 0, 9, 1, (Style.PLAIN,) * 4)])
    assert judging.without_careless(pages, stock) == pages[::2]
