"""Which words are bold and italic on both sides, for Markup F1."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from evaluation.clusters import fold
from evaluation.matching_blocks import matching_blocks
from evaluation.method import Method, Rule
from evaluation.transcripts.lines import PUNCTUATION, tag_pattern, tidy

BOLD, ITALIC = 1, 2
_NO_PUNCTUATION = str.maketrans("", "", PUNCTUATION)

Words = tuple[list[str], list[int]]
"""Words, and the style of each."""


class StyleCounter:
    """Counts words by their style: in the gold, in the prediction, and in both."""

    def __init__(self, method: Method) -> None:
        self._tags = tag_pattern(method)
        self._exact = Rule.STYLE_TAGS in method
        self._gold: list[int] = []
        self._pred: list[int] = []
        self._both: list[int] = []

    def add(self, gold: Sequence[str], pred: Sequence[str], *, compare: bool) -> None:
        """The raw lines of a unit's two sides."""
        gold_words, gold_styles = self._words(gold)
        pred_words, pred_styles = (gold_words, gold_styles) if gold == pred else self._words(pred)
        self._gold += gold_styles
        self._pred += pred_styles
        if not compare or not gold_words or not pred_words:
            return
        if gold_words == pred_words:
            self._both += map(int.__and__, gold_styles, pred_styles)
        else:
            pairs = _pairs(_keys(pred_words), _keys(gold_words))
            self._both += [pred_styles[first] & gold_styles[second] for first, second in pairs]

    def counts(self) -> dict[str, int]:
        tallies = Counter(self._gold), Counter(self._pred), Counter(self._both)
        counts: dict[str, int] = {}
        for name, style in (("bold", BOLD), ("italic", ITALIC)):
            gold, pred, both = (tally[style] + tally[BOLD | ITALIC] for tally in tallies)
            counts |= {f"{name}_tp": both, f"{name}_fp": pred - both, f"{name}_fn": gold - both}
        return counts

    def _words(self, lines: Sequence[str]) -> Words:
        """Nothing for lines without tags, whose words cannot count."""
        words: list[str] = []
        styles: list[int] = []
        joined = " ".join(lines)
        if "<" in joined:
            for line in lines if self._exact else [joined]:
                for text, style in self._runs(tidy(line)):
                    found = text.split()
                    words += found
                    styles += [style] * len(found)
        return words, styles

    def _runs(self, line: str) -> list[tuple[str, int]]:
        parts = self._tags.split(line)
        runs = [(parts[0], 0)]
        bold = italic = 0
        for at in range(1, len(parts), 3):
            closer, name, text = parts[at : at + 3]
            if name in ("b", "B"):
                bold = bold + 1 if not closer else bold and bold - 1
            elif name in ("i", "I"):
                italic = italic + 1 if not closer else italic and italic - 1
            if text:
                style = (bold and BOLD) | (italic and ITALIC)
                runs.append((runs.pop()[0] + text if self._exact and runs[-1][1] == style else text, style))
        return runs


def _keys(words: list[str]) -> list[str]:
    return fold(" ".join(words)).translate(_NO_PUNCTUATION).split(" ")


def _pairs(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    """Equal words, and between them the n-th words of each side where they are at least half alike."""
    codes = {key: chr(number) for number, key in enumerate(first + second)}
    blocks = matching_blocks("".join(map(codes.__getitem__, first)), "".join(map(codes.__getitem__, second)))
    done = second_done = 0
    for start, second_start, size in [*blocks, (len(first), len(second), 0)]:
        for one, other in zip(range(done, start), range(second_done, second_start), strict=False):
            if 2 * Levenshtein.distance(first[one], second[other]) <= max(
                len(first[one]), len(second[other])
            ):
                yield one, other
        done, second_done = start + size, second_start + size
        yield from zip(range(start, done), range(second_start, second_done), strict=True)
