"""A small CRF, trained on one book's corrected pages, that labels its other pages."""

import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Sequence
from itertools import groupby
from typing import NamedTuple

from dictionary import span_checks
from dictionary.hyphens import HYPHENS
from dictionary.markup import Style
from dictionary.page import Page, Span
from dictionary.placing.edges import balanced
from dictionary.span_ids import Mark
from ml_backend.labelling.features import features
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.precedents import Guessed, guessed_fields
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.training import BEGIN, INSIDE, TrainingPage, marker_of, opened, train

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
        self._model, self._precedents = train(corrected)
        self._tagger = opened(self._model)

    def label(self, page: Page, guesses: Sequence[Mark]) -> list[Mark]:
        words, text = body_tokens(page), page.transcript.text
        guessed = list(guessed_fields(words, guesses))
        rows = features(words, guessed)
        with self._lock:
            labels = self._tagger.tag(rows)
        self._follow_precedents(labels, guessed)
        _mend_headwords(words, labels)
        _mend_brackets(words, labels, {index for one in guessed for index in one.tokens})
        _mend_words(words, labels)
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

    def _follow_precedents(self, labels: list[str], guessed: Sequence[Guessed]) -> None:
        """Labels a guess as a whole if people treated all of its kind alike, or have met none."""
        for one in guessed:
            if marker := self._precedents.marker(one):
                start, stop = one.tokens.start, one.tokens.stop
                labels[start:stop] = [BEGIN + marker] + [INSIDE + marker] * (stop - start - 1)
                if labels[stop : stop + 1] == [INSIDE + marker]:
                    labels[stop] = BEGIN + marker

    def scores(self, page: Page, guesses: Sequence[Mark]) -> list[FieldScore]:
        """The score of each field of the page whose likeliest marker it has seen often enough."""
        words = body_tokens(page)
        rows, starts = features(words, list(guessed_fields(words, guesses))), [word.start for word in words]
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


def _mend_brackets(words: Sequence[Token], labels: list[str], guessed: Container[int]) -> None:
    """Joins two fields of one kind that only a bracket within a guessed field parts."""
    for at in range(1, len(words) - 1):
        if (
            words[at].text in "(["
            and at in guessed
            and marker_of(labels[at - 1]) == marker_of(labels[at + 1])
        ):
            labels[at : at + 2] = [INSIDE + marker_of(labels[at - 1])] * 2


def _mend_words(words: Sequence[Token], labels: list[str]) -> None:
    """Puts both halves of a word that a line's end breaks in one field."""
    for at in range(1, len(words) - 1):
        before, hyphen, after = words[at - 1 : at + 2]
        is_broken = hyphen.text in HYPHENS and not hyphen.spaced and before.is_word and after.opens_line
        marker = marker_of(labels[at - 1])
        if is_broken and marker and after.look == before.look and marker_of(labels[at + 1]) != "lx":
            labels[at : at + 2] = [INSIDE + marker] * 2


def _mend_headwords(words: Sequence[Token], labels: list[str]) -> None:
    """Makes one headword of all those in one run of bold on one line."""
    indices = range(len(words))
    for (_, style), group in groupby(indices, key=lambda index: (words[index].line, words[index].style)):
        found = [index for index in group if marker_of(labels[index]) == "lx"]
        if style & Style.BOLD and found:
            labels[found[0] + 1 : found[-1] + 1] = [INSIDE + "lx"] * (found[-1] - found[0])
