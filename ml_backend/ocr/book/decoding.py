"""From the head's chances at each frame to symbols: a beam search with the book's language model."""

from collections.abc import Iterator
from itertools import groupby
from math import exp, log1p
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from ml_backend.ocr.book.codec import BLANK, SPACE
from ml_backend.ocr.book.language import ORDER, Context, LanguageModel
from ml_backend.ocr.boxes import Array

BEAM = 8
"""Hypotheses."""
LEAST_LOG_CHANCE = -7.0
"""A class below this at a frame is not tried."""
LANGUAGE_WEIGHT = 0.45
SETTLED = 2
"""Once all hypotheses end in this many equal symbols, or in a space, the best one is final."""
SOFTENING = 1.5
"""The head is too sure of itself. Rivals are weighed with their scores divided by this."""


class Decoded(NamedTuple):
    label: int
    frame: int
    doubt: float
    """The share of the hypotheses that have something else here."""


_Path = tuple[float, tuple[int, ...]]
"""Its score, and the frame of each label."""
_Beam = dict[tuple[Context, int], _Path]
"""By the labels since the last settled one, and the class of the last frame."""


def decode(log_chances: Array, language: LanguageModel | None) -> list[Decoded]:
    """`log_chances` is frames by classes."""
    found: list[Decoded] = []
    beam: _Beam = {}  # Empty while nothing is in doubt.
    before: Context = (SPACE,)
    last = BLANK
    for frame, options in _options(log_chances):
        label = options[0][0]
        if not beam and len(options) == 1:
            if _is_new(label, last, before):
                found.append(Decoded(label, frame, 0.0))
                before = (*before[2 - ORDER :], label)
        else:
            beam = _advanced(beam or {((), last): (0.0, ())}, frame, options, before, language)
            if len(options) == 1 and _is_settled(beam):
                found += _best(beam)
                beam, before = {}, (SPACE, *(each.label for each in found[1 - ORDER :]))
        last = label
    return found + (_best(beam) if beam else [])


def _is_new(label: int, last: int, before: Context) -> bool:
    """Whether a frame's class adds a symbol. `last` is the class of the frame before."""
    return label != BLANK and label != last and not label == before[-1] == SPACE


def _options(log_chances: Array) -> Iterator[tuple[int, list[tuple[int, float]]]]:
    """The likely classes of each frame. A frame that only repeats a sure class changes nothing."""
    likely = log_chances > LEAST_LOG_CHANCE
    sure = np.where(likely.sum(axis=1) == 1, log_chances.argmax(axis=1), -1)
    likely[1:][(sure[1:] >= 0) & (sure[1:] == sure[:-1])] = False
    frames, classes = np.nonzero(likely)
    costs = -log_chances[frames, classes]
    ranked = sorted(zip(frames.tolist(), costs.tolist(), classes.tolist(), strict=True))
    for frame, options in groupby(ranked, key=itemgetter(0)):
        yield frame, [(label, -cost) for _, cost, label in options][:BEAM]


def _advanced(
    beam: _Beam, frame: int, options: list[tuple[int, float]], before: Context, language: LanguageModel | None
) -> _Beam:
    grown: _Beam = {}
    for (labels, last), (score, frames) in beam.items():
        context = (before + labels)[1 - ORDER :]
        for label, log_chance in options:
            if _is_new(label, last, context):
                fit = LANGUAGE_WEIGHT * language.fit(context, label) if language else 0
                key, path = ((*labels, label), label), (score + log_chance + fit, (*frames, frame))
            else:
                key, path = (labels, label), (score + log_chance, frames)
            grown[key] = _merged(grown[key], path) if key in grown else path
    return grown if len(grown) <= BEAM else dict(sorted(grown.items(), key=lambda one: -one[1][0])[:BEAM])


def _merged(one: _Path, other: _Path) -> _Path:
    (low, _), (high, frames) = (one, other) if one < other else (other, one)
    return high + log1p(exp(low - high)), frames


def _is_settled(beam: _Beam) -> bool:
    return len({labels[-SETTLED:] for labels, _ in beam}) == 1 or all(
        labels[-1:] == (SPACE,) for labels, _ in beam
    )


def _best(beam: _Beam) -> list[Decoded]:
    paths: dict[Context, _Path] = {}
    for (labels, _), path in beam.items():
        paths[labels] = _merged(paths[labels], path) if labels in paths else path
    best, (top, frames) = max(paths.items(), key=lambda one: one[1])
    weights = {labels: exp((score - top) / SOFTENING) for labels, (score, _) in paths.items()}
    doubts, total = [0.0] * len(best), sum(weights.values())
    for rival, weight in weights.items():
        if rival != best:
            for place in _differing(best, rival):
                doubts[place] += weight / total
    return [Decoded(*each) for each in zip(best, frames, doubts, strict=True)]


def _differing(best: Context, rival: Context) -> range:
    """The labels of `best` that a rival disputes. What it only adds counts against a neighbour."""
    start = Prefix.similarity(best, rival)
    end = len(best) - Postfix.similarity(best[start:], rival[start:])
    if start == end and best:
        start -= start == len(best) or (start > 0 and best[start - 1] != SPACE)
        end = start + 1
    return range(start, end)
