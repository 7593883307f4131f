"""Reads a line with a book's own model."""

import math
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from dictionary import markup
from dictionary.markup import Style
from ml_backend.ocr.book import head
from ml_backend.ocr.book.codec import OTHER, SPACE
from ml_backend.ocr.book.decoding import Decoded, decode
from ml_backend.ocr.book.frames import FEATURE_UNIT
from ml_backend.ocr.book.images import fitted, line_image
from ml_backend.ocr.book.model import BookModel
from ml_backend.ocr.book.stock_letters import admit, unknown_letters
from ml_backend.ocr.book.symbols import to_spelling
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.network import FRAMES_A_STEP, Chances, network
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import UNREAD, Word

STYLE_CHANGE, STYLE_CHANGE_IN_A_WORD = 1.0, 6.0
"""What a change of style costs, in log chance: beside a space or a sign, and between two letters."""
LEAST_DOUBT = 1e-4


class _Symbol(NamedTuple):
    text: str
    place: int
    """Among the printed ones, from the left."""
    frame: int


class BookRecogniser:
    doubtful = 0.15
    advice = "The local engine reads it better as more pages like it are corrected."

    def __init__(self, model: BookModel, right_to_left: bool) -> None:
        self._model, self._right_to_left = model, right_to_left
        self.version = model.version

    def read(self, strip: Strip) -> list[Word]:
        model = self._model
        classes, style_chances, stock = self._chances(strip)
        admit(classes, stock, model.codec, model.rare_classes)
        unknown = unknown_letters(stock, model.codec)
        named = [self._named(each, unknown) for each in decode(classes, model.language)]
        found = [each for _, each in named]
        spelled = to_spelling([text for text, _ in named], self._right_to_left)
        symbols = [_Symbol(text, place, found[place].frame) for place, text in spelled]
        # The places of the line's ends and spaces, and their pixels.
        cuts = [-1, *(place for place, each in enumerate(found) if each.label == SPACE), len(found)]
        frames = [0, *(found[place].frame for place in cuts[1:-1]), len(classes)]
        edges = [frame * strip.dark.shape[1] / len(classes) for frame in frames]
        words = []
        styled = zip(symbols, _styles(symbols, style_chances), strict=False)
        for is_space, group in groupby(styled, key=lambda pair: pair[0].text == " "):
            pairs = list(group)
            text = markup.clean(markup.write((symbol.text, style) for symbol, style in pairs))
            if not is_space and (plain := markup.plain(text)):
                after = bisect(cuts, pairs[0][0].place)
                # A doubtful space counts against the word on its left.
                confidence = self._confidence(found[cuts[after - 1] + 1 : cuts[after] + 1])
                styles = tuple(markup.styles(text)) if model.facts.reads_styles else ()
                words.append(Word(plain, edges[after - 1], edges[after], confidence, styles))
        return words

    def _chances(self, strip: Strip) -> tuple[Array, Array, Chances]:
        """The head's log chances of each class and each style, and the stock model's reading."""
        model = self._model
        features = network().features(fitted(line_image(strip.dark, strip.page_spread), model.facts.stretch))
        stock = network().chances(features)
        return *predict(model.quick_weights, model.standardiser(features), model.codec.hints(stock)), stock

    def _confidence(self, word: Sequence[Decoded]) -> float:
        """The chance that it is right. Symbols with one and the same doubt have one rival."""
        sure = math.prod(1 - doubt for doubt in {each.doubt for each in word})
        sure = min(max(sure, LEAST_DOUBT), 1 - LEAST_DOUBT)
        slope, offset = self._model.facts.calibration
        return 1 / (1 + math.exp(slope * math.log((1 - sure) / sure) + offset))

    def _named(self, found: Decoded, unknown: Chances) -> tuple[str, Decoded]:
        """Its symbol. The stock model names an `OTHER`, and adds its own doubt."""
        if found.label != OTHER:
            return self._model.codec.symbols[found.label], found
        step = found.frame // FRAMES_A_STEP
        near = unknown.values[max(step - 1, 0) : step + 2].max(axis=0)
        if not near.size:
            return UNREAD, found._replace(doubt=1.0)
        return unknown.classes[near.argmax()], found._replace(doubt=max(found.doubt, 1 - float(near.max())))


def predict(weights: head.Weights, features: Array, hints: Array) -> tuple[Array, Array]:
    """For each frame of one line, the log chance of each class and of each style."""
    classes, styles = head.forward(weights, features[None] * np.float32(1 / FEATURE_UNIT), hints[None])
    return classes[0], styles[0]


def _styles(symbols: Sequence[_Symbol], chances: Array) -> list[Style]:
    """The likeliest style of each symbol, where changes cost something (Viterbi). Spaces have no say."""
    scores, steps, before = [0.0] * head.STYLES, [], " "
    for (text, _, _), own in zip(symbols, chances[[each.frame for each in symbols]].tolist(), strict=True):
        inside = all(unicodedata.category(each)[0] in "LM" for each in (before[-1], text[0]))
        best = scores.index(max(scores))
        changed = scores[best] - (STYLE_CHANGE_IN_A_WORD if inside else STYLE_CHANGE)
        steps.append([style if score >= changed else best for style, score in enumerate(scores)])
        scores = [max(score, changed) + own[style] * (text != " ") for style, score in enumerate(scores)]
        before = text
    found = [scores.index(max(scores))]
    for step in reversed(steps[1:]):
        found.append(step[found[-1]])
    return [Style(value) for value in reversed(found)]
