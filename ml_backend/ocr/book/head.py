"""The network that a book trains: a few convolutions along the line, over the frozen trunk's features.

It is written once for numpy, which reads, and for jax.numpy, which trains.
"""

from collections.abc import Mapping
from types import ModuleType

import numpy as np
from numpy.random import Generator

from ml_backend.ocr.boxes import Array

Weights = Mapping[str, Array]

WIDTH = 160
"""Channels."""
DILATIONS = (1, 2, 4, 1)
"""In frames, for each residual block."""
STYLES = 4
"""Plain, bold, italic and both."""
HINT_GAIN = 4.0
"""The logits that a full hint adds to its class, before training opens or closes the gate."""


def initial_weights(features: int, classes: int, random: Generator) -> dict[str, Array]:
    def matrix(inputs: int, outputs: int, gain: float = 1) -> Array:
        return random.standard_normal((inputs, outputs), np.float32) * np.float32(gain / inputs**0.5)

    outputs = classes + STYLES + 1
    weights = {
        "input": matrix(features, WIDTH),
        "hint": matrix(2, WIDTH),
        "output": matrix(WIDTH, outputs, 0.1),
    }
    for block in range(len(DILATIONS)):
        weights[f"block {block}"] = matrix(3 * WIDTH, WIDTH)
        weights[f"bias {block}"] = np.zeros(WIDTH, np.float32)
    return weights | {"output bias": 3 * np.eye(1, outputs, dtype=np.float32)[0]}  # Most frames are blank.


def forward(
    weights: Weights, features: Array, hints: Array, xp: ModuleType = np, kept: Array | float = 1.0
) -> tuple[Array, Array]:
    """The log chances of each class and of each style, for lines by frames.

    A hint adds to its own class through a gate that all classes share. So a letter that training never showed
    is still read where the stock model is sure of it. `kept` is the mask of dropout.
    """
    hints = hints.astype(xp.float32) / 255
    summary = xp.stack([hints.max(axis=-1), hints.sum(axis=-1)], axis=-1)
    state = xp.maximum(features @ weights["input"] + summary @ weights["hint"], 0)
    for block, reach in enumerate(DILATIONS):
        edge = xp.zeros((len(state), reach, WIDTH), xp.float32)
        padded = xp.concatenate([edge, _normalised(state, xp), edge], 1)
        window = xp.concatenate(
            [padded[:, : -2 * reach], padded[:, reach:-reach], padded[:, 2 * reach :]], -1
        )
        state = state + xp.maximum(window @ weights[f"block {block}"] + weights[f"bias {block}"], 0)
    output = (_normalised(state, xp) * kept) @ weights["output"] + weights["output bias"]
    gate = 2 * HINT_GAIN / (1 + xp.exp(-output[..., -1:]))
    return _log_softmax(output[..., : -STYLES - 1] + gate * hints, xp), _log_softmax(
        output[..., -STYLES - 1 : -1], xp
    )


def _normalised(state: Array, xp: ModuleType) -> Array:
    centred = state - state.mean(axis=-1, keepdims=True)
    result: Array = centred / xp.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-3)
    return result


def _log_softmax(logits: Array, xp: ModuleType) -> Array:
    logits = logits - logits.max(axis=-1, keepdims=True)
    result: Array = logits - xp.log(xp.exp(logits).sum(axis=-1, keepdims=True))
    return result
