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
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from converters.bulk import in_bulk
from converters.native_paths import for_c
from dictionary import span_checks
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.span_ids import Mark
from ml_backend.labelling.features import features, without_spelling
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.precedents import Precedents, guessed_fields
from ml_backend.labelling.tokens import Token

OUTSIDE, BEGIN, INSIDE = "O", "B", "I"
MOST_TOKENS = 12_000
"""What it trains on, however many pages are corrected."""
MOST_CHARACTERS_IN_PROCESS = 15_000
_PARAMETERS = {"c1": 0.02, "c2": 0.02, "max_iterations": 60, "feature.possible_transitions": True}


class TrainingPage(NamedTuple):
    page: Page
    guesses: Sequence[Mark]
    """The fields of the draft that the tagger is to improve on."""
    end: int | None = None
    """The offset up to which a person has corrected it, if not to its end."""


class Trained(NamedTuple):
    model: bytes
    precedents: Precedents


class _Sequence(NamedTuple):
    rows: list[list[str]]
    labels: list[str]


def train(corrected: Sequence[TrainingPage]) -> Trained:
    """Train a CRF. Much text is learned in another process, which keeps this one responsive."""
    if sum(len(one.page.transcript.text[: one.end]) for one in corrected) <= MOST_CHARACTERS_IN_PROCESS:
        return _train(corrected)
    program = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as training; training.main()"
    command = [sys.executable, "-c", program, *sys.path]
    done = subprocess.run(command, input=pickle.dumps(corrected), capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it was stopped"
        raise HeadwordError(f"Learning from the corrected fields failed: {cause}.")
    return Trained(*pickle.loads(done.stdout))


def main() -> None:
    with in_bulk():
        pickle.dump(_train(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)


def opened(model: bytes) -> Any:
    """A CRFsuite tagger. It reads `model` in place, so the caller keeps that alive."""
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(model)
    return tagger


def marker_of(label: str) -> str:
    return "" if label[0] == OUTSIDE else label[1:]


def _train(corrected: Sequence[TrainingPage]) -> Trained:
    precedents = Precedents()
    sequences = [sequence for page in corrected if (sequence := _sequence(page, precedents)).rows]
    size = sum(len(sequence.rows) for sequence in sequences)
    if size > MOST_TOKENS:
        # A sample of the book teaches what is usual. The rest of the room goes to what that gets wrong.
        entries = [entry for sequence in reversed(sequences) for entry in _entries(sequence)]
        sample = _within(entries[:: math.ceil(2 * size / MOST_TOKENS)], MOST_TOKENS // 2)
        first = opened(model := _fitted(sample))
        wrong = (entry for entry in entries if first.tag(entry.rows) != entry.labels)
        sequences = sample + _within(wrong, MOST_TOKENS // 2)
        if len(sequences) == len(sample):
            return Trained(model, precedents)
    return Trained(_fitted(sequences), precedents)


def _outcome(page: Sequence[Token], labels: Sequence[str], indices: range) -> str | None:
    """The marker that people gave a guessed field, if they gave these words one field and no others."""
    words = [index for index in indices if not page[index].is_sign] or [indices[0]]
    marker = marker_of(labels[words[0]])
    inside = labels[words[0] + 1 : words[-1] + 1]
    if any(marker_of(label) != marker or label[0] == BEGIN for label in inside):
        return None
    later = takewhile(lambda index: labels[index] == INSIDE + marker, range(words[-1] + 1, len(labels)))
    earlier = takewhile(
        lambda index: labels[index + 1] == INSIDE + marker == INSIDE + marker_of(labels[index]),
        reversed(range(words[0])),
    )
    return marker if all(page[index].is_sign for index in (*earlier, *later)) else None


def _fitted(sequences: Sequence[_Sequence]) -> bytes:
    import pycrfsuite

    trainer = pycrfsuite.Trainer("lbfgs", _PARAMETERS, verbose=False)
    for rows, labels in sequences:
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


def _sequence(corrected: TrainingPage, precedents: Precedents) -> _Sequence:
    """A page's features and labels from its first field on: MDF says nothing of text above that.

    What people made of its guesses is added to `precedents`.
    """
    page, guesses, end = corrected
    words = body_tokens(page)
    last = len(words) if end is None else bisect_left(words, end, key=lambda word: word.start)
    labels = _labels(words, page)
    first = next((index for index, label in enumerate(labels) if label != OUTSIDE), len(labels))
    first = first if first == len(labels) or words[first].line > words[0].line else 0
    guessed = list(guessed_fields(words, guesses))
    for one in guessed:
        if first <= one.tokens.start and one.tokens.stop <= last:
            precedents.add(one, _outcome(words, labels, one.tokens))
    rows = [list(map(sys.intern, row)) for row in features(words, guessed)[first:last]]
    return _Sequence(rows, labels[first:last])


def _entries(sequence: _Sequence) -> Iterator[_Sequence]:
    """A page's entries, each with the first word of the next, so that its end is learned too."""
    starts = [index for index, label in enumerate(sequence.labels) if label == BEGIN + "lx" and index]
    for start, end in pairwise([0, *starts, len(sequence.labels)]):
        yield _Sequence(sequence.rows[start : end + 1], sequence.labels[start : end + 1])


def _within(sequences: Iterable[_Sequence], room: int) -> list[_Sequence]:
    chosen = []
    for rows, labels in sequences:
        chosen.append(_Sequence(rows[:room], labels[:room]))
        room -= len(rows)
        if room <= 0:
            break
    return chosen
