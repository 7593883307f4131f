"""What the head sees of a line: for each frame, the trunk's features and the stock model's hints."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml_backend.ocr.boxes import Array

FEATURE_UNIT = 24
"""Features are kept as bytes, with this many to a standard deviation."""


class Sample(NamedTuple):
    """A line with what it says."""

    features: Array
    hints: Array
    labels: Sequence[int]
    styles: Sequence[int]
    """-1 where it is not known."""


@dataclass(frozen=True)
class Standardiser:
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, lines: Sequence[Array]) -> "Standardiser":
        """From the trunk's features of a few lines. A channel has one deviation for all its rows."""
        features = np.concatenate(lines, axis=2)
        mean = features.mean(axis=2, keepdims=True)
        return cls(mean, (features - mean).std(axis=(1, 2), keepdims=True) + 1e-4)

    def __call__(self, features: Array) -> Array:
        """Frames by features, in bytes."""
        scaled = features - self.mean
        scaled *= FEATURE_UNIT / self.deviation
        np.rint(scaled, out=scaled).clip(-127, 127, out=scaled)
        return np.ascontiguousarray(scaled.astype(np.int8).reshape(-1, features.shape[2]).T)
