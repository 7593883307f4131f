"""A model of which symbol follows which in the book, to settle what the image leaves open."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import log

ORDER = 5
"""Symbols in an n-gram."""
DISCOUNT = 0.85
MOST_SYMBOLS = 150_000

Context = tuple[int, ...]


class LanguageModel:
    """Interpolated Kneser-Ney. Decoding asks for one symbol at a time, so the tables are dictionaries."""

    def __init__(self, text: Sequence[int], classes: int) -> None:
        self._classes = classes
        self._followers: defaultdict[Context, Counter[int]] = defaultdict(Counter)
        grams = Counter(zip(*(text[shift:] for shift in range(ORDER)), strict=False))
        for _ in range(ORDER):
            for gram, count in grams.items():
                self._followers[gram[:-1]][gram[-1]] = count
            grams = Counter(gram[1:] for gram in grams)
        self._totals = {context: counts.total() for context, counts in self._followers.items()}
        self.log_chance = lru_cache(maxsize=200_000)(self._log_chance)

    def _log_chance(self, context: Context, symbol: int) -> float:
        chance = 1 / self._classes
        for start in range(len(context), -1, -1):
            if not (total := self._totals.get(context[start:])):
                break
            counts = self._followers[context[start:]]
            chance = (max(counts[symbol] - DISCOUNT, 0) + DISCOUNT * len(counts) * chance) / total
        return log(chance)
