"""Reads with a model that knows only an alphabet: the stock reading, with that alphabet's letters put in.

Such a model has seen no true line of the book, so on other letters it is worse than the stock model.
"""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

import regex
from rapidfuzz.distance import Levenshtein

from dictionary.scripts import graphemes, script_of
from ml_backend.ocr.book.model import BookModel
from ml_backend.ocr.book.recogniser import BookRecogniser
from ml_backend.ocr.book.symbols import is_rare_letter
from ml_backend.ocr.rapid import RapidRecogniser
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import UNREAD, Recogniser, Word

STOCK_MARGIN = 0.9
"""The stock model's letter stays if its word has this much more confidence than the head's."""
FOREIGN_LINE = 0.7
"""With this share of its letters in scripts that the stock model lacks, a line is the head's alone."""
_STOCK_SCRIPTS = {"Latn", "Hani", "Hira", "Kana"}
_LONE_MARK = regex.compile(r"(?<![\p{L}\p{M}])\p{M}")

_Letters = list[tuple[str, Word | None]]
"""Graphemes with their words. A space has none."""


def recogniser_of(model: BookModel, right_to_left: bool) -> Recogniser:
    return (AlphabetRecogniser if model.facts.alphabet else BookRecogniser)(model, right_to_left)


class AlphabetRecogniser:
    doubtful, advice = BookRecogniser.doubtful, BookRecogniser.advice

    def __init__(self, model: BookModel, right_to_left: bool) -> None:
        self._own, self._stock = BookRecogniser(model, right_to_left), RapidRecogniser(right_to_left)
        self.version = model.version
        alphabet = unicodedata.normalize("NFD", model.facts.alphabet.lower())
        self._marks = set(filter(unicodedata.combining, alphabet))
        self._listed = set(graphemes(alphabet))
        self._lone_marks = str.maketrans("", "", "".join(_LONE_MARK.findall(alphabet)))

    def read(self, strip: Strip) -> list[Word]:
        words = self._own.read(strip)
        own = self._tidied(_letters(words))
        scripts = [script for text, _ in own if (script := script_of(text))]
        if sum(script not in _STOCK_SCRIPTS for script in scripts) > FOREIGN_LINE * len(scripts):
            return words
        stock = _letters(self._stock.read(strip))
        blocks = Levenshtein.opcodes([text for text, _ in stock], [text for text, _ in own])
        merged: _Letters = []
        for is_equal, group in groupby(blocks, key=lambda block: block.tag == "equal"):
            first, *_, last = [*group] * 2
            old, new = stock[first.src_start : last.src_end], own[first.dest_start : last.dest_end]
            merged += new if not is_equal and self._is_better(new, old) else old
        runs = (list(run) for is_space, run in groupby(merged, key=lambda one: not one[1]) if not is_space)
        return list(map(_word, runs))

    def _tidied(self, letters: _Letters) -> _Letters:
        """Without marks that the alphabet lacks, and capitals within a word. Fonts teach both by chance."""
        tidied: _Letters = []
        for text, word in letters:
            if script_of(text) == "Latn":
                base, *marks = list(unicodedata.normalize("NFD", text))
                base = base.lower() if tidied and tidied[-1][0].islower() else base
                text = unicodedata.normalize("NFC", base + "".join(filter(self._marks.__contains__, marks)))
            tidied.append((text, word))
        return tidied

    def _is_better(self, new: _Letters, old: _Letters) -> bool:
        brought = [word.confidence for text, word in new if word and self._is_in_alphabet(text)]
        lost = [word.confidence for text, word in old if word and text != UNREAD]
        return bool(brought) and max(brought) + STOCK_MARGIN > min(lost, default=0)

    def _is_in_alphabet(self, grapheme: str) -> bool:
        """And beyond the stock model. A Latin letter may bear only the marks that the alphabet gives it."""
        if not any(map(is_rare_letter, grapheme)):
            return False
        bare = unicodedata.normalize("NFD", grapheme.lower()).translate(self._lone_marks)
        return (
            script_of(grapheme) != "Latn" or not bare[0].isascii() or len(bare) == 1 or bare in self._listed
        )


def _letters(words: Sequence[Word]) -> _Letters:
    letters: _Letters = []
    for word in words:
        letters += [(" ", None), *((text, word) for text in graphemes(word.text))]
    return letters[1:]


def _word(letters: _Letters) -> Word:
    sources = [word for _, word in letters if word]
    return Word(
        "".join(text for text, _ in letters),
        min(word.left for word in sources),
        max(word.right for word in sources),
        min(word.confidence for word in sources),
    )
