"""A small CRF, trained on one book's corrected pages, that labels its other pages."""

import math
import tempfile
import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from dictionary import span_checks
from dictionary.markup import Style
from dictionary.page import Page, Span
from dictionary.placing.edges import balanced
from dictionary.span_ids import Mark
from ml_backend.labelling.features import features, guess, without_spelling
from ml_backend.labelling.furniture import body_tokens
from ml_backend.labelling.tokens import Token

MOST_TOKENS = 12_000
"""What it trains on, however many pages are corrected."""
_PARAMETERS = {"c1": 0.02, "c2": 0.02, "max_iterations": 60, "feature.possible_transitions": True}
_OUTSIDE, _BEGIN, _INSIDE = "O", "B", "I"


class _Lesson(NamedTuple):
    rows: list[list[str]]
    labels: list[str]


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
        self.counts = Counter(span.marker for page in corrected for span in span_checks.fields(page))
        """The fields it has learned from, by marker."""
        self._lock = threading.Lock()
        lessons = [lesson for lesson in map(_lesson, corrected) if lesson.rows]
        self._guessed = {guess(row) for lesson in lessons for row in lesson.rows} | {""}
        size = sum(len(lesson.rows) for lesson in lessons)
        if size > MOST_TOKENS:
            # A sample of the book teaches the usual. The rest of the room goes to what that gets wrong.
            entries = [entry for lesson in reversed(lessons) for entry in _entries(lesson)]
            usual = _within(entries[:: math.ceil(2 * size / MOST_TOKENS)], MOST_TOKENS // 2)
            self._train(usual)
            wrong = (entry for entry in entries if self._tagger.tag(entry.rows) != entry.labels)
            lessons = usual + _within(wrong, MOST_TOKENS // 2)
        self._train(lessons)

    def _train(self, lessons: Sequence[_Lesson]) -> None:
        import pycrfsuite

        trainer = pycrfsuite.Trainer("lbfgs", _PARAMETERS, verbose=False)
        for rows, labels in lessons:
            trainer.append(rows, labels)
            trainer.append(without_spelling(rows), labels)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "tagger"
            trainer.train(str(path))
            self._model = path.read_bytes()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def label(self, page: Page) -> list[Mark]:
        words, text = body_tokens(page), page.transcript.text
        rows = features(words)
        with self._lock:
            labels = self._tagger.tag(rows)
        # Typography keeps its say about kinds of field that no corrected page has shown yet.
        for index, row in enumerate(rows):
            if guess(row) not in self._guessed:
                labels[index] = _INSIDE + guess(row)
        _mend_headwords(words, labels)
        runs: list[tuple[str, list[Token]]] = []
        for word, label in zip(words, labels, strict=True):
            if not runs or _marker(label) != runs[-1][0] or label[0] == _BEGIN:
                runs.append((_marker(label), []))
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

    def opinions(self, page: Page) -> list[Opinion]:
        """What it makes of each field that someone else drafted."""
        words = body_tokens(page)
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


def _mend_headwords(words: Sequence[Token], labels: list[str]) -> None:
    """One run of bold on one line holds one headword, however many words or signs it has."""
    indices = range(len(words))
    for (_, style), group in groupby(indices, key=lambda index: (words[index].line, words[index].style)):
        found = [index for index in group if _marker(labels[index]) == "lx"]
        if style & Style.BOLD and found:
            labels[found[0] + 1 : found[-1] + 1] = [_INSIDE + "lx"] * (found[-1] - found[0])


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


def _lesson(page: Page) -> _Lesson:
    """From the first field on: MDF files say nothing of the text that continues the page before."""
    words = body_tokens(page)
    labels = _labels(words, page)
    first = next((index for index, label in enumerate(labels) if label != _OUTSIDE), len(labels))
    first = first if first == len(labels) or words[first].line > words[0].line else 0
    return _Lesson(features(words)[first:], labels[first:])


def _entries(lesson: _Lesson) -> Iterator[_Lesson]:
    """Each with the first word of the next, so that its end is learned too."""
    starts = [index for index, label in enumerate(lesson.labels) if label == _BEGIN + "lx" and index]
    for start, end in pairwise([0, *starts, len(lesson.labels)]):
        yield _Lesson(lesson.rows[start : end + 1], lesson.labels[start : end + 1])


def _within(lessons: Iterable[_Lesson], room: int) -> list[_Lesson]:
    chosen = []
    for rows, labels in lessons:
        chosen.append(_Lesson(rows[:room], labels[:room]))
        room -= len(rows)
        if room <= 0:
            break
    return chosen
