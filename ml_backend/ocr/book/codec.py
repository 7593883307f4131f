"""The classes of a book's recogniser, and the stock model's reading in their terms."""

import unicodedata
from collections.abc import Iterable, Sequence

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

    def __len__(self) -> int:
        return len(self.symbols)

    def encode(self, symbols: Sequence[str]) -> list[int]:
        return [self._classes.get(symbol, OTHER) for symbol in symbols]

    def of_letter(self, letter: str) -> list[int]:
        """The classes that spell one of the stock model's letters."""
        classes = self.encode(unicodedata.normalize("NFD", letter))
        return [OTHER] if OTHER in classes else classes

    def hints(self, chances: Chances) -> Array:
        """Frames by classes, from 0 to 255: how strongly the stock model sees each class there.

        It names a letter with its marks at once, so the marks are hinted one frame later.
        """
        letters, marks = np.zeros((2, len(chances.classes), len(self)), np.float32)
        for row, letter in enumerate(chances.classes):
            classes = self.of_letter(letter)
            letters[row, classes[:1]] = marks[row, classes[1:]] = 1
        frames = np.repeat(chances.values, FRAMES_A_STEP, axis=0)
        total = frames @ letters
        total[1:] += frames[:-1] @ marks
        strength = np.log1p(total.clip(0, 1) / FAINTEST_HINT) / np.log1p(1 / FAINTEST_HINT)
        return np.asarray(255 * strength, np.uint8)
