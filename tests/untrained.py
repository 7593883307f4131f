"""A book's model with random weights, for tests of what is done with one."""

import numpy as np

from ml_backend.ocr.book.frames import Standardiser
from ml_backend.ocr.book.head import initial_weights
from ml_backend.ocr.book.model import BookModel, Facts
from ml_backend.ocr.network import CHANNELS, ROWS


def untrained(seed):
    weights = initial_weights(CHANNELS * ROWS, 4, np.random.default_rng(seed))
    standardiser = Standardiser(
        np.ones((2, CHANNELS, CHANNELS), np.float32), np.ones((ROWS, 1, CHANNELS), np.float32)
    )
    facts = Facts(symbols=["a"], stretch=1, reads_styles=False)
    return BookModel(facts, weights, standardiser, np.zeros(9, np.int32))
