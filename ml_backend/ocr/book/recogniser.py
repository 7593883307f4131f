"""Reads a line with a book's own model."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from dictionary import markup
from dictionary.markup import Style
from ml_backend.ocr.book import head
from ml_backend.ocr.book.codec import BLANK, OTHER, SPACE, Codec
from ml_backend.ocr.book.decoding import Decoded, decode
from ml_backend.ocr.book.frames import FEATURE_UNIT
from ml_backend.ocr.book.images import fitted, line_image
from ml_backend.ocr.book.model import BookModel
from ml_backend.ocr.book.symbols import to_spelling
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.network import FRAME, STEP, Chances, network
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import UNREAD, Word

SURE = 0.95
"""A letter that only the stock model knows is taken at this chance, unless the head is as sure of its own."""
CERTAIN, NEXT_LETTER = 0.995, 5
"""Two such letters of this chance, within so many steps, are taken whatever the head reads."""
STYLE_CHANGE, STYLE_CHANGE_IN_A_WORD = 1.0, 6.0
"""What a change of style costs, in log chance: beside a space or a sign, and between two letters."""
LEAST_DOUBT = 1e-4
_FRAMES_A_STEP = STEP // FRAME


class _Symbol(NamedTuple):
    text: str
    frame: int
    doubt: float


class BookRecogniser:
    doubtful = 0.15
    advice = "The local engine reads it better as more pages like it are corrected."

    def __init__(self, model: BookModel, right_to_left: bool) -> None:
        self._model, self._right_to_left = model, right_to_left
        self.version = model.version

    def read(self, strip: Strip) -> list[Word]:
        model = self._model
        classes, styles, stock = self._chances(strip)
        unknown = _unknown_letters(stock, model.codec)
        _admit(classes, unknown)
        printed = [self._named(each, unknown) for each in decode(classes, model.language)]
        spelled = to_spelling([symbol.text for symbol in printed], self._right_to_left)
        symbols = [printed[place]._replace(text=text) for place, text in spelled]
        spaces = [symbol.frame for symbol in printed if symbol.text == " "]
        return self._words(symbols, styles, np.array([0, *spaces, len(classes)]), strip.dark.shape[1])

    def _chances(self, strip: Strip) -> tuple[Array, Array, Chances]:
        """The head's log chances of each class and each style, and the stock model's reading."""
        model = self._model
        features = network().features(fitted(line_image(strip.dark, strip.page_spread), model.facts.stretch))
        stock = network().chances(features)
        return *predict(model.weights, model.standardiser(features), model.codec.hints(stock)), stock

    def _named(self, found: Decoded, unknown: Chances) -> _Symbol:
        if found.label != OTHER:
            return _Symbol(self._model.codec.symbols[found.label], found.frame, found.doubt)
        step = found.frame // _FRAMES_A_STEP
        near = unknown.values[max(step - 1, 0) : step + 2].max(axis=0)
        if not near.size:
            return _Symbol(UNREAD, found.frame, 1.0)
        return _Symbol(unknown.classes[near.argmax()], found.frame, max(found.doubt, 1 - float(near.max())))

    def _words(self, symbols: list[_Symbol], style_chances: Array, cuts: Array, width: int) -> list[Word]:
        """`cuts` are the frames of the line's ends and spaces."""
        styles = _styles(symbols, style_chances)
        slope, offset = self._model.facts.calibration
        words = []
        for is_space, group in groupby(range(len(symbols)), key=lambda at: symbols[at].text == " "):
            if is_space:
                continue
            start, end = (places := list(group))[0], places[-1] + 1
            text = markup.clean(markup.write((symbols[at].text, styles[at]) for at in places))
            after = max(1, int(np.searchsorted(cuts, symbols[start].frame)))
            left, right = (cuts[after - 1 : after + 1] * width / len(style_chances)).tolist()
            # A doubtful space counts against the word before it.
            doubt = 1 - math.prod(
                1 - doubt for doubt in {symbol.doubt for symbol in symbols[start : end + 1]}
            )
            odds = np.clip(doubt, LEAST_DOUBT, 1 - LEAST_DOUBT)
            confidence = 1 / (1 + math.exp(slope * math.log(odds / (1 - odds)) + offset))
            own = tuple(markup.styles(text)) if self._model.facts.reads_styles else ()
            if plain := markup.plain(text):
                words.append(Word(plain, left, right, confidence, own))
        return words


def predict(weights: head.Weights, features: Array, hints: Array) -> tuple[Array, Array]:
    """For each frame of one line, the log chance of each class and of each style."""
    classes, styles = head.forward(weights, features[None].astype(np.float32) / FEATURE_UNIT, hints[None])
    return classes[0], styles[0]


def _unknown_letters(stock: Chances, codec: Codec) -> Chances:
    chosen = [at for at, letter in enumerate(stock.classes) if codec.of_letter(letter) == [OTHER]]
    return Chances([stock.classes[at] for at in chosen], stock.values[:, chosen])


def _admit(classes: Array, unknown: Chances) -> None:
    """Puts in the letters that training never showed, such as a first Han letter far into a book."""
    chances = unknown.values.max(axis=1, initial=0)
    certain = np.flatnonzero(chances > CERTAIN)
    for step in np.flatnonzero(chances > SURE).tolist():
        frame = step * _FRAMES_A_STEP
        is_in_run = step in certain and any(1 < abs(other - step) <= NEXT_LETTER for other in certain)
        around = classes[max(frame - 1, 0) : frame + _FRAMES_A_STEP + 1]
        is_free = is_in_run or around[:, SPACE + 1 :].max() < math.log(SURE)
        if is_free and around[:, OTHER].max() < math.log(0.5):
            around[:, BLANK] = np.maximum(around[:, BLANK], -1)
            around[:, SPACE + 1 :] = classes[frame] = -np.inf
            classes[frame, OTHER] = 0


def _styles(symbols: Sequence[_Symbol], chances: Array) -> list[Style]:
    """The likeliest style of each symbol, where changes cost something (Viterbi). Spaces have no say."""
    scores, steps, before = np.zeros(head.STYLES), [], " "
    for text, frame, _ in symbols:
        inside = all(unicodedata.category(each)[0] in "LM" for each in (before[-1], text[0]))
        changed = scores.max() - (STYLE_CHANGE_IN_A_WORD if inside else STYLE_CHANGE)
        steps.append(np.where(scores >= changed, np.arange(head.STYLES), scores.argmax()))
        scores, before = np.maximum(scores, changed) + (chances[frame] if text != " " else 0), text
    found = [int(scores.argmax())]
    for step in reversed(steps[1:]):
        found.append(int(step[found[-1]]))
    return [Style(value) for value in reversed(found)]
