"""How well a recogniser reads the held-out lines, and how far its confidence can be trusted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from dictionary import markup
from ml_backend.ocr.book.errors import Errors, count_errors
from ml_backend.ocr.book.pages import Line
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.reading import line_words, read_line, written
from ml_backend.ocr.words import Recogniser

PRIOR_WORDS = 5.0
"""How firmly the calibration stays at its default, where there are few words."""


class Result(NamedTuple):
    errors: Errors
    confidences: Array
    """Of each word that was read."""
    wrong: Array


def judge(recogniser: Recogniser, lines: Sequence[Line]) -> Result:
    read = [read_line(line.strips, recogniser) for line in lines]
    words = [
        (word.confidence, word.text not in markup.plain(line.text).split())
        for line, found in zip(lines, read, strict=True)
        for word in line_words(found)
    ]
    return Result(
        count_errors(written(read), [line.text for line in lines]), *np.array(words).reshape(-1, 2).T
    )


def calibrated(calibration: tuple[float, float], result: Result) -> tuple[float, float]:
    """The calibration under which a word's confidence is its chance of being right (Platt scaling)."""
    sure = result.confidences.clip(1e-9, 1 - 1e-9)
    log_odds = np.log((1 - sure) / sure)

    def loss(change: Array) -> float:
        scaled = (1 + change[0]) * log_odds + change[1]
        return float((np.logaddexp(0, scaled) - result.wrong * scaled).sum() + PRIOR_WORDS * change @ change)

    scale, shift = minimize(loss, np.zeros(2), bounds=[(-0.7, 1), (-3, 3)]).x.tolist()
    return (1 + scale) * calibration[0], (1 + scale) * calibration[1] + shift
