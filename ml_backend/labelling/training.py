"""Trains the tagger's CRF, in a time that does not grow with the book.

Training holds Python's lock for seconds on end, which would stall every other thread of the backend. So
more than a few pages are learned in a process of their own. It is not one of `multiprocessing`, which would
run a caller's script again.
"""

import math
import pickle
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from converters.bulk import in_bulk
from converters.native_paths import for_c
from dictionary import span_checks
from dictionary.errors import HeadwordError
from dictionary.page import Page
from ml_backend.labelling.features import features, guess, without_spelling
from ml_backend.labelling.furniture import body_tokens
from ml_backend.labelling.tokens import Token

OUTSIDE, BEGIN, INSIDE = "O", "B", "I"
MOST_TOKENS = 12_000
"""What it trains on, however many pages are corrected."""
MOST_CHARACTERS_IN_PROCESS = 15_000
_PARAMETERS = {"c1": 0.02, "c2": 0.02, "max_iterations": 60, "feature.possible_transitions": True}


class _Lesson(NamedTuple):
    rows: list[list[str]]
    labels: list[str]


def train(corrected: Sequence[Page]) -> tuple[bytes, set[str]]:
    """The model, and the markers that typography guessed on these pages."""
    if sum(len(page.transcript.text) for page in corrected) <= MOST_CHARACTERS_IN_PROCESS:
        return _train(corrected)
    program = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as training; training.main()"
    command = [sys.executable, "-c", program, *sys.path]
    done = subprocess.run(command, input=pickle.dumps(corrected), capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it was stopped"
        raise HeadwordError(f"Learning from the corrected fields failed: {cause}.")
    model, guessed = pickle.loads(done.stdout)
    return model, guessed


def main() -> None:
    with in_bulk():
        pickle.dump(_train(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)


def opened(model: bytes) -> Any:
    """The caller keeps `model` alive: the tagger reads it in place."""
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(model)
    return tagger


def marker_of(label: str) -> str:
    return "" if label[0] == OUTSIDE else label[1:]


def _train(corrected: Sequence[Page]) -> tuple[bytes, set[str]]:
    lessons = [lesson for lesson in map(_lesson, corrected) if lesson.rows]
    guessed = {guess(row) for lesson in lessons for row in lesson.rows} | {""}
    size = sum(len(lesson.rows) for lesson in lessons)
    if size > MOST_TOKENS:
        # A sample of the book teaches the usual. The rest of the room goes to what that gets wrong.
        entries = [entry for lesson in reversed(lessons) for entry in _entries(lesson)]
        usual = _within(entries[:: math.ceil(2 * size / MOST_TOKENS)], MOST_TOKENS // 2)
        first = opened(model := _fitted(usual))
        wrong = (entry for entry in entries if first.tag(entry.rows) != entry.labels)
        lessons = usual + _within(wrong, MOST_TOKENS // 2)
        if len(lessons) == len(usual):
            return model, guessed
    return _fitted(lessons), guessed


def _fitted(lessons: Sequence[_Lesson]) -> bytes:
    import pycrfsuite

    trainer = pycrfsuite.Trainer("lbfgs", _PARAMETERS, verbose=False)
    for rows, labels in lessons:
        trainer.append(rows, labels)
        trainer.append(without_spelling(rows), labels)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tagger"
        trainer.train(for_c(path))
        return path.read_bytes()


def _labels(words: Sequence[Token], page: Page) -> list[str]:
    labels = [OUTSIDE] * len(words)
    starts = [word.start for word in words]
    for span in span_checks.fields(page):
        first, last = bisect_left(starts, span.start), bisect_left(starts, span.end)
        if first < last:
            begins = span.marker == "lx" or (first > 0 and marker_of(labels[first - 1]) == span.marker)
            labels[first:last] = [INSIDE + span.marker] * (last - first)
            labels[first] = (BEGIN if begins else INSIDE) + span.marker
    return labels


def _lesson(page: Page) -> _Lesson:
    """From the first field on: MDF files say nothing of the text that continues the page before."""
    words = body_tokens(page)
    labels = _labels(words, page)
    first = next((index for index, label in enumerate(labels) if label != OUTSIDE), len(labels))
    first = first if first == len(labels) or words[first].line > words[0].line else 0
    rows = [list(map(sys.intern, row)) for row in features(words)[first:]]
    return _Lesson(rows, labels[first:])


def _entries(lesson: _Lesson) -> Iterator[_Lesson]:
    """Each with the first word of the next, so that its end is learned too."""
    starts = [index for index, label in enumerate(lesson.labels) if label == BEGIN + "lx" and index]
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
