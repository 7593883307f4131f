"""Flags the words that are likely to be wrong, by a model of which words people went on to correct."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from dictionary.outcomes import FlagKind
from ml_backend.learning.fixes.evidence import Pair
from ml_backend.learning.flags.spans import FlagSpan
from ml_backend.learning.flags.word_evidence import FEATURES, WordEvidence, words_at
from ml_backend.learning.regression import Floats, fit_logistic, probabilities
from ml_backend.learning.styled_text import StyledText

USUAL_SHARE = 0.17
"""The threshold is set so that at most this share of the corrected pages' words would be flagged."""
MOST_ON_A_PAGE = 0.4
"""The largest share of a page's words that is flagged."""
MOST_GAPS = 5
"""Lost text is hard to see, so up to this many gaps on a page are flagged whatever the model says."""
LEAST_PROBABILITY = 0.07
"""Of an error, for a word to be flagged."""
LEAST_PROBABILITY_ALONE = 0.28
"""The same with one reader. The evidence is then weak, and false flags teach people to ignore them all."""
_PRIOR = np.array(list(FEATURES.values()))
_REGULARISATION = 100.0


@dataclass(frozen=True)
class WordErrorModel:
    """A logistic regression of whether a word is wrong."""

    weights: Floats = field(default_factory=lambda: _PRIOR)
    threshold: float | None = None
    """The probability from which a word is flagged. Until a page is corrected, every disputed word is."""

    def flags(self, evidence: WordEvidence) -> Iterator[FlagSpan]:
        """The gaps, then the words, the likeliest error first."""
        yield from evidence.gaps[:MOST_GAPS]
        risks = probabilities(evidence.rows, self.weights)
        most = max(int(MOST_ON_A_PAGE * len(risks)), 5)
        for word in np.argsort(-risks, kind="stable")[:most].tolist():
            if risks[word] >= self.threshold if self.threshold else word in evidence.disputed:
                yield _flag(evidence, word)


def learn(pages: Sequence[WordEvidence], corrected: Sequence[StyledText]) -> WordErrorModel:
    wrong: list[bool] = []
    for page, truth in zip(pages, corrected, strict=True):
        touched = {word for edit in Pair(page.styled, truth).edits for word in words_at(page.spans, edit)}
        wrong += [word in touched for word in range(len(page.spans))]
    if not wrong:
        return WordErrorModel()
    rows = np.concatenate([page.rows for page in pages])
    weights = fit_logistic(rows, wrong, _PRIOR, _REGULARISATION)
    least = LEAST_PROBABILITY if any(page.disputed for page in pages) else LEAST_PROBABILITY_ALONE
    usual = float(np.quantile(probabilities(rows, weights), 1 - USUAL_SHARE))
    return WordErrorModel(weights, max(least, usual))


def _flag(evidence: WordEvidence, word: int) -> FlagSpan:
    """The flag of one word. If another reading is known, it covers exactly what that reading replaces."""
    if others := evidence.read_otherwise.get(word):
        start, end, first = others[0]
        for other in others:
            if (other.start, other.end) == (start, end) and other.text != first:
                reason = FlagKind.ALSO_READ_TWO_WAYS(reading=first, second_reading=other.text)
                return FlagSpan(start, end, reason)
        return FlagSpan(start, end, FlagKind.ALSO_READ(reading=first))
    for start, end, read in evidence.respelled.get(word, ()):
        return FlagSpan(start, end, FlagKind.RESPELLED_FROM(reading=read))
    for start, end, likelier in evidence.suggested.get(word, ()):
        return FlagSpan(start, end, FlagKind.MAY_BE(reading=likelier))
    if word in evidence.disputed:
        return FlagSpan(*evidence.spans[word], FlagKind.NOT_IN_EVERY_READING())
    kind = FlagKind.RESPELLED if word in evidence.respelled else FlagKind.OFTEN_CORRECTED
    return FlagSpan(*evidence.spans[word], kind())
