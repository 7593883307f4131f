"""Weights for choosing among options. They stay near a prior while there is little to learn from."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_STEPS = 15
_SMALL_GAIN = 0.01


def fit_choice(rows: Floats, sizes: Sequence[int], right: Floats, prior: Floats, pull: float) -> Floats:
    """Conditional logit by Newton's method. Each choice is `sizes[i]` rows, over which `right` sums to 1."""
    if not sizes:
        return prior
    starts = np.cumsum([0, *sizes[:-1]])

    def evaluate(weights: Floats) -> tuple[float, Floats]:
        scores = rows @ weights
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
        return float(pull / 2 * ((weights - prior) ** 2).sum() - right @ scores), np.exp(scores)

    weights = prior
    loss, chances = evaluate(weights)
    for _ in range(_STEPS):
        weighted = rows * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = rows.T @ weighted - means.T @ means + pull * np.eye(len(prior))
        step = np.linalg.solve(curvature, rows.T @ (right - chances) - pull * (weights - prior))
        while (trial := evaluate(weights + step))[0] > loss + _SMALL_GAIN:
            step /= 2
        weights, gain, (loss, chances) = weights + step, loss - trial[0], trial
        if gain < _SMALL_GAIN:
            break
    return weights


def fit_yes_or_no(rows: Floats, yes: Sequence[bool], prior: Floats, pull: float) -> Floats:
    """Logistic regression: a choice between each row and a row of zeros."""
    options = np.stack([rows, np.zeros_like(rows)], axis=1).reshape(-1, len(prior))
    right = np.stack([yes, np.logical_not(yes)], axis=1).ravel().astype(float)
    return fit_choice(options, [2] * len(rows), right, prior, pull)


def chance_of_yes(rows: Floats, weights: Floats) -> Floats:
    return np.asarray((1 + np.tanh(rows @ weights / 2)) / 2)
