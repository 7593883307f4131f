"""The shapes of known characters in many typefaces, as `training.py` stored them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from converters.scans.pdf_text.shapes.features import Floats

FILE = Path(__file__).with_name("bank.npz")


@dataclass(frozen=True)
class Bank:
    projection: Floats
    """From features into a space where the forms of one character vary by about 1 along every axis."""
    prototypes: Floats
    """Points in that space: labels by forms by axes."""
    faces: Floats
    """From features and a constant to how bold and how italic a letter is, each from about 0 to 1."""

    def distances(self, rows: Floats) -> Floats:
        """The mean square distance from each row of features to the nearest form of each label."""
        labels, forms, axes = self.prototypes.shape
        points, known = rows @ self.projection, self.prototypes.reshape(-1, axes)
        squares = (
            (points**2).sum(axis=1)[:, None] - 2 * points @ known.T + np.einsum("ij,ij->i", known, known)
        )
        return np.asarray(squares.reshape(len(rows), labels, forms).min(axis=2) / axes)

    def bold_and_italic(self, rows: Floats) -> Floats:
        return np.asarray(rows @ self.faces[:-1] + self.faces[-1])


@cache
def bank() -> Bank:
    with np.load(FILE) as stored:
        return Bank(**{name: stored[name].astype(np.float32) for name in stored.files})
