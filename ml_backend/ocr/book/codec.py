"""The classes of a book's recogniser, and the stock model's reading in their terms."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from ml_backend.ocr.book.symbols import is_ideograph
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.network import FRAMES_A_STEP, Chances

BLANK = 0
OTHER = 1
"""A letter that the stock model knows and this one does not, such as any of Han. The stock model names it."""
SPACE = 2
FAINTEST_HINT = 0.003
"""A hint grows with the logarithm of the stock model's chance, from about this chance up."""


class Codec:
    def __init__(self, symbols: Iterable[str]) -> None:
        own = {symbol for symbol in symbols if symbol.strip() and not is_ideograph(symbol)}
        self.symbols = ["", "", " ", *sorted(own)]
        self._classes = {symbol: index for index, symbol in enumerate(self.symbols) if symbol}
        self.of_letter = cache(self._of_letter)

    def __len__(self) -> int:
        return len(self.symbols)

    def encode(self, symbols: Sequence[str]) -> list[int]:
        return [self._classes.get(symbol, OTHER) for symbol in symbols]

    def _of_letter(self, letter: str) -> list[int]:
        """The classes that spell one of the stock model's letters."""
        classes = self.encode(unicodedata.normalize("NFD", letter))
        return [OTHER] if OTHER in classes else classes or [BLANK]

    def first_classes(self, chances: Chances) -> Array:
        """For each of the stock model's letters, the class that it starts with."""
        return np.array([classes[0] for classes in map(self.of_letter, chances.classes)])

    def hints(self, chances: Chances) -> Array:
        """Frames by classes, from 0 to 255: how strongly the stock model sees each class there.

        It names a letter with its marks at once, so the marks are hinted one frame later.
        """
        first = self.first_classes(chances)
        letters, marks = np.zeros((2, len(chances.values), len(self)), np.float32)
        letters[:, OTHER] = chances.values @ (first == OTHER).astype(
            np.float32
        )  # Thousands, amid a new script.
        for column in np.flatnonzero(first > OTHER).tolist():
            letters[:, first[column]] += chances.values[:, column]
            for mark in self.of_letter(chances.classes[column])[1:]:
                marks[:, mark] += chances.values[:, column]
        total = letters.repeat(FRAMES_A_STEP, axis=0)
        total[1:] += marks.repeat(FRAMES_A_STEP, axis=0)[:-1]
        strength = np.log1p(np.minimum(total, 1) / FAINTEST_HINT) / math.log1p(1 / FAINTEST_HINT)
        return np.asarray(255 * strength, np.uint8)
