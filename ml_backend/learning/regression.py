"""Logistic regression whose weights stay near a prior while there is little to learn from."""

from collections.abc import Sequence

import numpy as np
import scipy  # Its parts load on first use, which takes half a second.
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_TOLERANCE = 1e-7
"""Fitting ends when a step lowers the loss by less than this share of it."""


def probabilities(rows: Floats, weights: Floats) -> Floats:
    """The logistic model's probability of yes for each row of features."""
    return np.asarray(scipy.special.expit(rows @ weights))


def fit_logistic(rows: Floats, yes: Sequence[bool], prior: Floats, regularisation: float) -> Floats:
    """The weights of a logistic regression of `yes` on the rows, with an L2 penalty for leaving `prior`."""
    targets = np.asarray(yes, float)

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores, offset = rows @ weights, weights - prior
        value = np.logaddexp(0, scores).sum() - targets @ scores + regularisation / 2 * (offset @ offset)
        return value, (scipy.special.expit(scores) - targets) @ rows + regularisation * offset

    return np.asarray(scipy.optimize.minimize(loss, prior, jac=True, method="L-BFGS-B", tol=_TOLERANCE).x)
