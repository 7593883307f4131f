"""What the book's text looks like: its words, and a model of which character follows which."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml_backend.learning.regression import Floats
from ml_backend.learning.styled_text import WORD

ORDER = 5
"""Characters in an n-gram."""
FOLDS = 5
MAX_CHARACTERS = 150_000
_DISCOUNT = 0.85
_UNSEEN = 1 / 500
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint64]


class _Table(NamedTuple):
    keys: Hashes
    values: Floats

    def get(self, keys: Hashes, default: float) -> Floats:
        at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.values[at], default)


class LanguageModel:
    """Interpolated Kneser-Ney over characters, and the count of each word in lower case."""

    def __init__(self, text: str, words: Counter[str]) -> None:
        self.words = words
        grams = _grams(" " * ORDER + text[-MAX_CHARACTERS:])
        self._levels: list[tuple[_Table, _Table]] = []
        places = np.arange(ORDER - 1, len(grams[0]))
        for order in range(ORDER, 0, -1):
            keys, first, counts = np.unique(grams[order][places], return_index=True, return_counts=True)
            places = places[first]
            contexts, context = np.unique(grams[order - 1][places - 1], return_inverse=True)
            totals = np.bincount(context, counts)
            own = _Table(keys, (counts - _DISCOUNT) / totals[context])
            self._levels.insert(0, (own, _Table(contexts, _DISCOUNT * np.bincount(context) / totals)))

    def surprise(self, text: str) -> Floats:
        """The negative log probability of each character after those before it."""
        grams = _grams(" " * ORDER + text)
        # Sorted, and with each n-gram once, the look-ups are several times faster.
        _, places, back = np.unique(grams[ORDER][ORDER:], return_index=True, return_inverse=True)
        places += ORDER
        chance = np.full(len(places), _UNSEEN)
        for order, (own, left_over) in enumerate(self._levels, 1):
            chance = (
                own.get(grams[order][places], 0) + left_over.get(grams[order - 1][places - 1], 1) * chance
            )
        return np.asarray(-np.log(chance)[back])

    def costs(self, snippets: Sequence[str]) -> Floats:
        """The surprise of each snippet, whose first `ORDER - 1` characters are only context."""
        lengths = np.fromiter(map(len, snippets), int, len(snippets))
        ends = lengths.cumsum()
        totals = np.concatenate([[0], self.surprise("".join(snippets)).cumsum()])
        return np.asarray(totals[ends] - totals[ends - lengths + ORDER - 1])


def snippet(text: str, start: int, end: int, new: str) -> str:
    """`new` in place of a stretch, with as much on each side as the model can see."""
    return text[max(start - ORDER + 1, 0) : start].rjust(ORDER - 1) + new + text[end : end + ORDER - 1]


def words_of(text: str) -> Counter[str]:
    return Counter(WORD.findall(text.lower()))


def language_models(
    texts: Sequence[str], tested: Sequence[int]
) -> tuple[LanguageModel, dict[int, LanguageModel]]:
    """A model of all texts, and for each of the tested ones a model that has not seen it."""
    words = words_of(" ".join(texts))
    unseen: dict[int, LanguageModel] = {}
    for fold in range(min(FOLDS, len(tested))):
        held = tested[fold::FOLDS]
        rest = "".join(text for index, text in enumerate(texts) if index not in held)
        unseen |= dict.fromkeys(
            held, LanguageModel(rest, words - words_of(" ".join(texts[at] for at in held)))
        )
    return LanguageModel("".join(texts), words), unseen


def _grams(text: str) -> list[Hashes]:
    """For each length from 0 to `ORDER`, a hash of the n-gram that ends at each character."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64) + np.uint64(1)
    grams = [np.zeros(len(codes), np.uint64)]
    for _ in range(ORDER):
        grams.append(np.roll(grams[-1], 1) * _MULTIPLIER + codes)
    return grams
