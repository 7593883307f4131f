"""What the head sees of a line: for each frame, the trunk's features and the stock model's hints."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml_backend.ocr.boxes import Array
from ml_backend.ocr.network import CHANNELS, Features

FEATURE_UNIT = 24
"""Features are kept as bytes, with this many to a standard deviation."""
WHITENING = 0.5
"""How far the weak mixtures are raised towards the strong ones."""


class Sample(NamedTuple):
    """A line with what it says."""

    features: Array
    hints: Array
    labels: Sequence[int]
    styles: Sequence[int]
    """-1 where it is not known."""


@dataclass(frozen=True)
class Standardiser:
    """Reduces the trunk's early and late channels to those mixtures of them that vary most in the book."""

    mixing: Array
    """For the early and the late features, channels by mixtures."""
    offset: Array
    """Rows by 1 by mixtures."""

    @classmethod
    def of(cls, lines: Sequence[Features]) -> "Standardiser":
        """From a few lines."""
        both = np.concatenate([np.concatenate(line, axis=2) for line in lines], axis=1)
        mean = both.mean(axis=1, keepdims=True)
        centred = (both - mean).reshape(-1, 2 * CHANNELS)
        deviation = centred.std(axis=0) + 1e-4
        centred /= deviation
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        variances, axes = variances[-CHANNELS:].clip(1e-4), axes[:, -CHANNELS:]
        # Turned at random, all mixtures vary alike: dropout then never takes the one that matters most.
        turn = np.linalg.qr(np.random.default_rng(0).standard_normal((CHANNELS, CHANNELS)))[0]
        mixing = axes / variances ** (WHITENING / 2) @ turn
        mixing *= FEATURE_UNIT / np.sqrt((variances ** (1 - WHITENING)).mean()) / deviation[:, None]
        return cls(mixing.reshape(2, CHANNELS, -1).astype(np.float32), (mean @ mixing).astype(np.float32))

    def __call__(self, features: Features) -> Array:
        """Frames by features, in bytes. The products stay in floats: 8 bits cost vowel points and marks."""
        mixed = features.early @ self.mixing[0]
        mixed += features.late @ self.mixing[1]
        mixed -= self.offset
        np.rint(mixed, out=mixed).clip(-127, 127, out=mixed)
        return np.asarray(mixed.astype(np.int8).transpose(1, 0, 2).reshape(mixed.shape[1], -1))
