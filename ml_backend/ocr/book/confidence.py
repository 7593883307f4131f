"""The chance that a word is misread, from the decoder, the stock model and the book's language model."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ml_backend.ocr.book.codec import SPACE
from ml_backend.ocr.book.decoding import Decoded
from ml_backend.ocr.book.language import ORDER
from ml_backend.ocr.book.model import BookModel
from ml_backend.ocr.boxes import Array

LEAST_DOUBT = 1e-4
LEAST_LOG_CHANCE = -12.0
REACH = 3
"""Frames within which a class counts as the same letter."""


class Evidence(NamedTuple):
    doubt: float
    """The log odds of the decoder's other hypotheses."""
    rival: float
    """The head's highest log chance for a class that was not read there."""
    stock_rival: float
    """The same for the stock model, as a hint from 0 to 1."""
    stock_support: float
    """Its weakest hint for a class that was read."""
    fit: float
    """The language model's worst."""
    mean_fit: float
    log_length: float


WEIGHTS = Evidence(doubt=0.8, rival=0, stock_rival=0, stock_support=0, fit=0, mean_fit=0, log_length=0)
OFFSET = 0.3
"""A logistic regression on the benchmark's books. Each book's held-out lines then scale and shift it."""


class LineEvidence:
    def __init__(self, found: Sequence[Decoded], log_chances: Array, hints: Array, model: BookModel) -> None:
        self._found, self._calibration = found, model.facts.calibration
        is_unread = np.ones(log_chances.shape, bool)
        is_unread[:, 0] = False
        self._support = []
        for label, frame, _ in found:
            near = np.s_[max(frame - REACH, 0) : frame + REACH + 1, label]
            is_unread[near] = False
            self._support.append(1 if label == SPACE else hints[near].max() / 255)
        is_unread[: found[0].frame if found else 0, SPACE] = is_unread[
            found[-1].frame if found else 0 :, SPACE
        ] = False
        self._rivals = np.where(is_unread, log_chances, LEAST_LOG_CHANCE).max(axis=1)
        self._stock_rivals = (hints * is_unread).max(axis=1) / 255
        labels = (SPACE, *(each.label for each in found), SPACE)
        self._fits = [
            model.language.fit(labels[max(at - ORDER + 1, 0) : at], labels[at]) if model.language else 0
            for at in range(1, len(labels))
        ]

    def of(self, start: int, end: int) -> Evidence:
        """For the symbols between two spaces. A doubtful space counts against the word on its left."""
        found = self._found
        frames = slice(found[start - 1].frame if start else 0, found[end].frame if end < len(found) else None)
        doubt = 1 - math.prod(1 - doubt for doubt in {each.doubt for each in found[start : end + 1]})
        doubt = min(max(doubt, LEAST_DOUBT), 1 - LEAST_DOUBT)
        fits = self._fits[start : end + 1]
        return Evidence(
            math.log(doubt / (1 - doubt)),
            float(self._rivals[frames].max(initial=LEAST_LOG_CHANCE)),
            float(self._stock_rivals[frames].max(initial=0)),
            min(self._support[start:end]),
            min(fits),
            sum(fits) / len(fits),
            math.log(end - start),
        )

    def confidence(self, start: int, end: int) -> float:
        """The chance that those symbols are right."""
        slope, offset = self._calibration
        return 1 / (1 + math.exp(slope * (float(np.dot(WEIGHTS, self.of(start, end))) + OFFSET) + offset))
