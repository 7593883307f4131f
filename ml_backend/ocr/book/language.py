"""A model of which symbol follows which in the book, to settle what the image leaves open."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import log
from unicodedata import category

from dictionary.scripts import script_of

ORDER = 5
"""Symbols in an n-gram."""
DISCOUNT = 0.85
MOST_SYMBOLS = 150_000
SYMBOL_BONUS = 4.5
"""About what a symbol costs, which would otherwise favour leaving symbols out."""
WORST_SURPRISE = -8.0
"""A letter that the corrected pages lack costs no more than this, so the image can still overrule them."""
SCRIPT_CHANGE = 6.0
"""What it costs to change script within a word, as a Latin `p` in a Greek or Cyrillic one does."""
BORROWED = 0.3
"""A letter with this share of its neighbours in other scripts, as `β` in IPA, may stand in any word."""

Context = tuple[int, ...]


class LanguageModel:
    """Interpolated Kneser-Ney. Decoding asks for one symbol at a time, so the tables are dictionaries."""

    def __init__(self, text: Sequence[int], symbols: Sequence[str]) -> None:
        """`text` holds places in `symbols`."""
        self._classes = len(symbols)
        self._marks = {at for at, symbol in enumerate(symbols) if symbol and category(symbol[0])[0] == "M"}
        self._scripts = _own_scripts([one for one in text if one not in self._marks], symbols)
        self._followers: defaultdict[Context, dict[int, int]] = defaultdict(dict)
        grams = Counter(zip(*(text[shift:] for shift in range(ORDER)), strict=False))
        for _ in range(ORDER):
            for gram, count in grams.items():
                self._followers[gram[:-1]][gram[-1]] = count
            grams = Counter(gram[1:] for gram in grams)
        self._totals = {context: sum(counts.values()) for context, counts in self._followers.items()}
        self.fit = lru_cache(maxsize=200_000)(self._fit)

    def _fit(self, context: Context, symbol: int) -> float:
        """How much better than the average symbol this one follows, as a log chance."""
        before = next((self._scripts[one] for one in reversed(context) if one not in self._marks), None)
        penalty = SCRIPT_CHANGE if before and self._scripts[symbol] not in (None, before) else 0
        return max(self._log_chance(context, symbol), WORST_SURPRISE) + SYMBOL_BONUS - penalty

    def _log_chance(self, context: Context, symbol: int) -> float:
        chance = 1 / self._classes
        for start in range(len(context), -1, -1):
            if not (total := self._totals.get(context[start:])):
                break
            counts = self._followers[context[start:]]
            chance = (max(counts.get(symbol, 0) - DISCOUNT, 0) + DISCOUNT * len(counts) * chance) / total
        return log(chance)


def _own_scripts(text: Sequence[int], symbols: Sequence[str]) -> list[str | None]:
    """The script of each symbol; None for what is no letter, or is borrowed."""
    scripts = [script_of(symbol) if symbol.isalpha() else None for symbol in symbols]
    neighbours, foreign = Counter[int](), Counter[int]()
    for pair, count in Counter(pairwise(text)).items():
        for symbol in pair if scripts[pair[0]] and scripts[pair[1]] else ():
            neighbours[symbol] += count
            foreign[symbol] += count * (scripts[pair[0]] != scripts[pair[1]])
    return [None if foreign[at] > BORROWED * neighbours[at] else script for at, script in enumerate(scripts)]
