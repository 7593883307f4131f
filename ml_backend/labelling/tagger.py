"""A small CRF, trained on one book's corrected pages, that labels its other pages."""

import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from dictionary import span_checks
from dictionary.markup import Style
from dictionary.page import Page, Span
from dictionary.placing.edges import balanced
from dictionary.span_ids import Mark
from ml_backend.labelling.features import features, guess, guessed_fields
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.training import BEGIN, INSIDE, TrainingPage, marker_of, opened, train
from ml_backend.labelling.typography.by_rules import TRANSLATION_OF

_LEAST_SEEN = 5


class FieldScore(NamedTuple):
    """How likely the tagger finds a field that something else drafted."""

    span: Span
    probability: float
    """The mean probability of the span's marker over its words."""
    best: str
    """The marker that the tagger finds most likely for them; empty for no field."""
    best_probability: float


class Tagger:
    """Improves on an earlier draft's guesses, as people did. Safe to use from several threads."""

    def __init__(self, corrected: Sequence[TrainingPage]) -> None:
        self._counts = Counter(span.marker for one in corrected for span in span_checks.fields(one.page))
        """The fields it has learned from, by marker."""
        self._lock = threading.Lock()
        self._model, self._outcomes = train(corrected)
        self._tagger = opened(self._model)

    def label(self, page: Page, guesses: Sequence[Mark]) -> list[Mark]:
        words, text = body_tokens(page), page.transcript.text
        rows = features(words, guesses)
        with self._lock:
            labels = self._tagger.tag(rows)
        self._keep_good_guesses(labels, rows)
        _mend_headwords(words, labels)
        _mend_brackets(words, labels, [guess(row) for row in rows])
        runs: list[tuple[str, list[Token]]] = []
        for word, label in zip(words, labels, strict=True):
            if not runs or marker_of(label) != runs[-1][0] or label[0] == BEGIN:
                runs.append((marker_of(label), []))
            runs[-1][1].append(word)
        fields = [
            (run[0].start, run[-1].end, marker)
            for marker, run in runs
            if marker and not all(w.is_sign for w in run)
        ]
        marks: list[Mark] = []
        for (start, end, marker), limit in zip(
            fields, [*(field[0] for field in fields[1:]), len(text)], strict=False
        ):
            marks.append((*balanced(text, start, end, (marks[-1][1] if marks else 0, limit)), marker))
        return marks

    def _keep_good_guesses(self, labels: list[str], rows: Sequence[list[str]]) -> None:
        """A guess stays whole if people treated all of its kind alike, or have met none."""
        for guessed, indices in guessed_fields(rows):
            outcomes = list(self._outcomes.get(guessed) or [self._in_language(guessed)])
            if len(outcomes) == 1 and (marker := outcomes[0]):
                labels[indices.start : indices.stop] = [BEGIN + marker] + [INSIDE + marker] * (
                    len(indices) - 1
                )
                if labels[indices.stop : indices.stop + 1] == [INSIDE + marker]:
                    labels[indices.stop] = BEGIN + marker

    def _in_language(self, marker: str) -> str:
        """A translation's marker in the language that people gave the meanings."""
        meanings = [given for given, _ in self._outcomes.get("ge", Counter()).most_common() if given]
        return TRANSLATION_OF.get(meanings[0], marker) if marker == "xe" and meanings else marker

    def scores(self, page: Page, guesses: Sequence[Mark]) -> list[FieldScore]:
        """The score of each field of the page whose likeliest marker it has seen often enough."""
        words = body_tokens(page)
        rows, starts = features(words, guesses), [word.start for word in words]
        found = []
        with self._lock:
            self._tagger.set(rows)
            labels = self._tagger.labels()
            for span in span_checks.fields(page):
                within = range(bisect_left(starts, span.start), bisect_left(starts, span.end))
                means: dict[str, float] = dict.fromkeys([span.marker, *map(marker_of, labels)], 0.0)
                for index in within:
                    for label in labels:
                        means[marker_of(label)] += self._tagger.marginal(label, index) / len(within)
                if within:
                    best = max(means, key=means.__getitem__)
                    found.append(FieldScore(span, means[span.marker], best, means[best]))
        return [score for score in found if self._counts[score.best] >= _LEAST_SEEN]


def _mend_brackets(words: Sequence[Token], labels: list[str], guessed: Sequence[str]) -> None:
    """A bracket within a guessed field does not cut it into two fields of one kind."""
    for at in range(1, len(words) - 1):
        if words[at].text in "([" and guessed[at] and marker_of(labels[at - 1]) == marker_of(labels[at + 1]):
            labels[at : at + 2] = [INSIDE + marker_of(labels[at - 1])] * 2


def _mend_headwords(words: Sequence[Token], labels: list[str]) -> None:
    """One run of bold on one line holds one headword, however many words or signs it has."""
    indices = range(len(words))
    for (_, style), group in groupby(indices, key=lambda index: (words[index].line, words[index].style)):
        found = [index for index in group if marker_of(labels[index]) == "lx"]
        if style & Style.BOLD and found:
            labels[found[0] + 1 : found[-1] + 1] = [INSIDE + "lx"] * (found[-1] - found[0])
