"""Which recogniser reads the held-out lines best, and how far its confidence can be trusted."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high
from typing import NamedTuple

import numpy as np
import scipy

from dictionary import markup
from ml_backend.ocr.book.alphabet import recogniser_of
from ml_backend.ocr.book.errors import WELL_READ, Errors, count_errors
from ml_backend.ocr.book.model import BookModel, Trained
from ml_backend.ocr.book.pages import LEAST_JUDGES, Line, PairedPage
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.rapid import RapidRecogniser
from ml_backend.ocr.reading import line_words, read_line, written
from ml_backend.ocr.words import Recogniser

MOST_JUDGES = 150
LEAD_OVER_STOCK = 1.5
"""The stock model must misread this many times the letters, since unread pages are no harder for it."""
CARELESS = 0.35
"""A page in which people changed less than this share of what they changed on the others was not checked."""
CHECKED_LINES = 30
"""Of each page, to tell that."""
PRIOR_WORDS = 5.0
"""How firmly the calibration stays at its default, where there are few words."""
UNREAD_PAGES_FACTOR = 2.0
"""Other pages have other words, and about this many times the errors of lines from the pages learned from."""
_MOST_CHANGE = [(-0.7, 1), (-3, 3)]
"""Of the slope, as a share, and of the offset."""


class Result(NamedTuple):
    errors: Errors
    confidences: Array
    """Of each word that was read."""
    wrong: Array


def best_of(
    new: BookModel, current: BookModel | None, pages: Sequence[PairedPage], right_to_left: bool
) -> Trained:
    """Chooses among the new model, the current one and the stock model."""
    if len(lines := _judges(pages)) < LEAST_JUDGES:
        return Trained(keeps_current=current is not None)
    stock = best = judge(RapidRecogniser(right_to_left), lines).errors
    result = Trained(error=stock.rate, stock_error=stock.rate, judges=len(lines))
    if current and (own := judge(recogniser_of(current, right_to_left), lines).errors).cost <= stock.cost:
        best, result = own, result._replace(keeps_current=True, error=min(_expected(own), stock.rate))
    judged = judge(recogniser_of(new, right_to_left), lines)
    errors = judged.errors
    if errors.cost >= best.cost or errors.letters > min(best.letters, stock.letters / LEAD_OVER_STOCK):
        return result
    facts = new.facts.model_copy(update={"calibration": calibrated(new.facts.calibration, judged)})
    by_people = sum(page.is_corrected for page in pages)
    return result._replace(
        model=replace(new, facts=facts).to_bytes(),
        keeps_current=False,
        corrected=by_people,
        drafted=len(pages) - by_people,
        error=min(_expected(errors), stock.rate),
    )


def if_well_read(pages: Sequence[PairedPage], right_to_left: bool) -> Trained | None:
    """The choice of the stock model, if that leaves too little to learn."""
    if len(lines := _judges(pages)) < LEAST_JUDGES:
        return None
    errors = judge(RapidRecogniser(right_to_left), lines).errors
    result = Trained(error=errors.rate, stock_error=errors.rate, judges=len(lines))
    return result if errors.cost < WELL_READ else None


def without_careless(pages: Sequence[PairedPage], stock: Recogniser) -> list[PairedPage]:
    """Leaves out pages submitted much as the stock model drafted them, which would teach its mistakes."""
    if len(pages) < 2:
        return list(pages)
    paired = ([line for line in page.lines if line.text] for page in pages)
    samples = (lines[:: max(1, len(lines) // CHECKED_LINES)][:CHECKED_LINES] for lines in paired)
    errors = [judge(stock, lines).errors.rate for lines in samples]
    return [
        page for page, error in zip(pages, errors, strict=True) if error >= CARELESS * median_high(errors)
    ]


def _judges(pages: Sequence[PairedPage]) -> list[Line]:
    """The held-out lines: people's, or else an LLM's."""
    held_out = [line for page in pages for line in page.lines if line.is_held_out]
    corrected = [line for line in held_out if line.is_corrected]
    return (corrected if len(corrected) >= LEAST_JUDGES else held_out)[:MOST_JUDGES]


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


def _expected(errors: Errors) -> float:
    """The error on unread pages, from that on held-out lines. A few lines never prove that there is none."""
    return min(UNREAD_PAGES_FACTOR * (errors.letters + 1) / max(errors.length, 1), 1.0)


def calibrated(calibration: tuple[float, float], result: Result) -> tuple[float, float]:
    """The calibration under which a word's confidence is its chance of being right (Platt scaling)."""
    sure = result.confidences.clip(1e-9, 1 - 1e-9)
    log_odds = np.log((1 - sure) / sure)

    def loss(change: Array) -> float:
        scaled = (1 + change[0]) * log_odds + change[1]
        return float((np.logaddexp(0, scaled) - result.wrong * scaled).sum() + PRIOR_WORDS * change @ change)

    scale, shift = scipy.optimize.minimize(loss, np.zeros(2), bounds=_MOST_CHANGE).x.tolist()
    return (1 + scale) * calibration[0], (1 + scale) * calibration[1] + shift
