"""Keeps what the stock model knows: letters that it is sure of and that the head passes over.

Those are mostly letters that the corrected pages lack, such as Han or a capital further on in the alphabet.
"""

import math
from collections.abc import Collection

import numpy as np

from ml_backend.ocr.book.codec import BLANK, OTHER, SPACE, Codec
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.network import FRAMES_A_STEP, Chances

SURE, CERTAIN = 0.9, 0.995
"""The stock model's chance of a letter."""
NEXT_LETTER = 5
"""A letter of class `OTHER` within so many steps of a certain one is taken whatever the head reads."""
READ = 0.3
"""A model that gives a class this chance nearby has seen it."""
RIVAL_OF_RARE, RIVAL_OF_COMMON = 0.95, 0.1
"""The chance of another class of the head's that keeps out a letter which the book's lines lack, or have."""
REACH = 4
"""Frames by which the two models may differ about a letter's place."""


def admit(log_chances: Array, stock: Chances, codec: Codec, rare: Collection[int]) -> None:
    """Writes such letters into the head's `log_chances`, which are frames by classes."""
    best, chances = stock.values.argmax(axis=1), stock.values.max(axis=1)
    labels = np.array([codec.of_letter(stock.classes[at])[0] for at in best])
    certain = np.flatnonzero((labels == OTHER) & (chances > CERTAIN))
    before = log_chances.copy()
    is_new = (np.diff(best, prepend=-1) != 0) | (np.roll(chances, 1) <= SURE)
    for step in np.flatnonzero(is_new & (chances > SURE) & (labels != BLANK) & (labels != SPACE)).tolist():
        label, start = int(labels[step]), step * FRAMES_A_STEP
        # The language model would drop an `OTHER` of which the head is only half sure.
        reach, enough = (1, SURE) if label == OTHER else (REACH, READ)
        if _around(before, start, reach)[:, label].max() > math.log(enough):
            continue
        is_rare = label == OTHER or label in rare
        if not (is_rare or stock.classes[best[step]].isalpha()):
            continue  # The head has learned which specks are no stops.
        rivals = np.arange(len(codec)) > SPACE
        for seen in np.flatnonzero(stock.values[max(step - 2, 0) : step + 3].max(axis=0) > READ):
            rivals[codec.of_letter(stock.classes[seen])] = False
        neighbours = (other for other in certain if abs(other - step) <= NEXT_LETTER)
        is_in_run = label == OTHER and any(best[other] != best[step] for other in neighbours)
        around = _around(log_chances, start, 2 if is_in_run else 1)
        strongest = around[:, rivals].max(axis=1, initial=-np.inf)
        if is_in_run or math.exp(strongest.max()) < (RIVAL_OF_RARE if is_rare else RIVAL_OF_COMMON):
            around[:, BLANK] = np.logaddexp(around[:, BLANK], strongest)
            around[:, rivals] = -np.inf
            near = _around(log_chances, start, 1)
            near[:, BLANK], near[:, label] = np.logaddexp(near[:, BLANK], near[:, label]), -np.inf
            blanks = log_chances[start : start + FRAMES_A_STEP, BLANK]
            frame = start if is_in_run else start + int(blanks.argmax())  # A blank must part two of a class.
            log_chances[frame] += math.log(1 - min(chances[step], CERTAIN))
            log_chances[frame, label] = 0


def unknown_letters(stock: Chances, codec: Codec) -> Chances:
    """The part of the stock model's reading that the head calls `OTHER`."""
    chosen = np.flatnonzero(codec.first_classes(stock) == OTHER).tolist()
    return Chances([stock.classes[at] for at in chosen], stock.values[:, chosen])


def _around(log_chances: Array, start: int, reach: int) -> Array:
    return log_chances[max(start - reach, 0) : start + FRAMES_A_STEP + reach]
