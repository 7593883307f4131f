"""A small CRF, trained on one book's corrected pages, that labels its other pages."""

import tempfile
import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dictionary import span_checks
from dictionary.page import Page, Span
from dictionary.span_ids import Mark
from ml_backend.labelling.features import features
from ml_backend.labelling.tokens import Token, tokens

MOST_TOKENS = 12_000
"""What it trains on, however many pages are corrected."""
_PARAMETERS = {"c1": 0.02, "c2": 0.02, "max_iterations": 60, "feature.possible_transitions": True}
_OUTSIDE, _BEGIN, _INSIDE = "O", "B", "I"


class Opinion(NamedTuple):
    span: Span
    belief: float
    """The mean probability of the span's marker over its words."""
    rival: str
    """The marker that the tagger finds most likely for them; empty for no field."""
    rival_belief: float


class Tagger:
    """Safe to use from several threads."""

    def __init__(self, corrected: Sequence[Page]) -> None:
        import pycrfsuite

        trainer = pycrfsuite.Trainer("lbfgs", _PARAMETERS, verbose=False)
        self.counts: Counter[str] = Counter()
        """The fields it has learned from, by marker."""
        for page in _chosen(corrected):
            words = tokens(page.transcript)
            trainer.append(features(words), _labels(words, page))
            self.counts.update(span.marker for span in span_checks.fields(page))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "tagger"
            trainer.train(str(path))
            self._model = path.read_bytes()
        self._lock = threading.Lock()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def label(self, page: Page) -> list[Mark]:
        words = tokens(page.transcript)
        rows = features(words)
        with self._lock:
            labels = self._tagger.tag(rows)
        marks: list[Mark] = []
        previous = ""
        for word, label in zip(words, labels, strict=True):
            marker = _marker(label)
            if marker and marker == previous and label[0] == _INSIDE:
                marks[-1] = marks[-1][0], word.end, marker
            elif marker:
                marks.append((word.start, word.end, marker))
            previous = marker
        return marks

    def opinions(self, page: Page) -> list[Opinion]:
        """What it makes of each field that someone else drafted."""
        words = tokens(page.transcript)
        rows, starts = features(words), [word.start for word in words]
        found = []
        with self._lock:
            self._tagger.set(rows)
            labels = self._tagger.labels()
            for span in span_checks.fields(page):
                within = range(bisect_left(starts, span.start), bisect_left(starts, span.end))
                beliefs: dict[str, float] = dict.fromkeys([span.marker, *map(_marker, labels)], 0.0)
                for index in within:
                    for label in labels:
                        beliefs[_marker(label)] += self._tagger.marginal(label, index) / len(within)
                if within:
                    rival = max(beliefs, key=beliefs.__getitem__)
                    found.append(Opinion(span, beliefs[span.marker], rival, beliefs[rival]))
        return found


def _marker(label: str) -> str:
    return "" if label[0] == _OUTSIDE else label[1:]


def _labels(words: Sequence[Token], page: Page) -> list[str]:
    labels = [_OUTSIDE] * len(words)
    starts = [word.start for word in words]
    for span in span_checks.fields(page):
        first, last = bisect_left(starts, span.start), bisect_left(starts, span.end)
        if first < last:
            begins = span.marker == "lx" or (first > 0 and _marker(labels[first - 1]) == span.marker)
            labels[first:last] = [_INSIDE + span.marker] * (last - first)
            labels[first] = (_BEGIN if begins else _INSIDE) + span.marker
    return labels


def _chosen(corrected: Sequence[Page]) -> list[Page]:
    return list(corrected)
