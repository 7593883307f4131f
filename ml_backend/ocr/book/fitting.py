"""Gradient descent on the head, with jax. Only the training process imports this."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.random import Generator

from ml_backend.ocr.book import head
from ml_backend.ocr.book.codec import BLANK
from ml_backend.ocr.book.frames import FEATURE_UNIT, Sample
from ml_backend.ocr.boxes import Array

BATCH_FRAMES = 960
LEARNING_RATE = 0.008
WARM_UP = 0.05
"""Of all steps."""
WEIGHT_DECAY = 0.1
CHANNEL_DROPOUT = 0.2
STATE_DROPOUT = 0.1
HINT_DROPOUT = 0.25
"""The share of lines shown without the stock model's hints, so that the head learns to read by itself."""
STYLE_WEIGHT = 0.5
_LABELS_A_FRAME = 3 / 8
_IMPOSSIBLE = -1e4
_TRIES_TO_FILL = 12


class Pool(NamedTuple):
    """Samples of one kind, and their share of what is shown."""

    samples: Sequence[Sample]
    share: float


class _Batch(NamedTuple):
    """Rows of lines set end to end, so that every batch has one shape and little padding."""

    features: Array
    hints: Array
    labels: Array
    styles: Array
    lengths: Array
    channels_kept: Array
    state_kept: Array


class Fitter:
    def __init__(self, weights: head.Weights, steps: int, row_frames: int, random: Generator) -> None:
        self._random, self._row_frames = random, row_frames
        rate = optax.schedules.join_schedules(
            [
                optax.linear_schedule(0, LEARNING_RATE, warm := int(WARM_UP * steps)),
                optax.linear_schedule(LEARNING_RATE, 0, steps - warm),
            ],
            [warm],
        )
        # Muon reaches in 600 steps what AdamW reaches in 1,000.
        self._optimiser = optax.chain(
            optax.clip_by_global_norm(1.0),
            optax.contrib.muon(rate, ns_steps=4, beta=0.9, weight_decay=WEIGHT_DECAY, consistent_rms=0.2),
        )
        self._weights = jax.tree.map(jnp.asarray, dict(weights))
        self._state = self._optimiser.init(self._weights)
        self._step = jax.jit(self._descend, donate_argnums=(0, 1))

    @property
    def weights(self) -> dict[str, Array]:
        return {name: np.array(value) for name, value in self._weights.items()}

    def run(self, pools: Sequence[Pool], steps: int) -> None:
        fitting = [Pool([s for s in pool.samples if self._fits(s, 0, 0)], pool.share) for pool in pools]
        pools = [pool for pool in fitting if pool.samples and pool.share]
        shown = np.zeros(len(pools))
        for _ in range(steps if pools else 0):
            self._weights, self._state = self._step(self._weights, self._state, self._batch(pools, shown))

    def _descend(self, weights: Any, state: Any, batch: _Batch) -> tuple[Any, Any]:
        changes, state = self._optimiser.update(jax.grad(_loss)(weights, batch), state, weights)
        return optax.apply_updates(weights, changes), state

    def _fits(self, sample: Sample, frames: int, labels: int) -> bool:
        return frames + len(sample.features) <= self._row_frames and labels + len(sample.labels) <= int(
            self._row_frames * _LABELS_A_FRAME
        )

    def _batch(self, pools: Sequence[Pool], shown: Array) -> _Batch:
        """Each line comes from the pool that is furthest behind its share, or failing that from any."""
        random, first = self._random, pools[0].samples[0]
        rows, width = max(1, round(BATCH_FRAMES / self._row_frames)), self._row_frames
        features = np.zeros((rows, width, first.features.shape[1]), np.int8)
        hints = np.zeros((rows, width, first.hints.shape[1]), np.uint8)
        labels, styles = np.full((2, rows, int(width * _LABELS_A_FRAME)), -1, np.int32)
        lengths = np.zeros(rows, np.int32)
        for row in range(rows):
            used = 0
            for attempt in range(_TRIES_TO_FILL):
                behind = np.argsort(shown / [pool.share for pool in pools])
                chosen = behind[0] if attempt < _TRIES_TO_FILL / 2 else behind[attempt % len(pools)]
                sample = pools[chosen].samples[random.integers(len(pools[chosen].samples))]
                if self._fits(sample, used, lengths[row]):
                    frames = np.s_[row, used : used + len(sample.features)]
                    places = np.s_[row, lengths[row] : lengths[row] + len(sample.labels)]
                    features[frames], labels[places], styles[places] = (
                        sample.features,
                        sample.labels,
                        sample.styles,
                    )
                    if random.random() > HINT_DROPOUT:
                        hints[frames] = sample.hints
                    used, lengths[row] = used + len(sample.features), lengths[row] + len(sample.labels)
                    shown[chosen] += len(sample.features)
        channels = _kept((rows, 1, features.shape[2]), CHANNEL_DROPOUT, random)
        state = _kept((rows, 1, head.WIDTH), STATE_DROPOUT, random)
        return _Batch(features, hints, labels, styles, lengths, channels, state)


def _kept(shape: tuple[int, ...], dropout: float, random: Generator) -> Array:
    return np.asarray((random.random(shape) > dropout) / (1 - dropout), np.float32)


def _loss(weights: head.Weights, batch: _Batch) -> Any:
    features = batch.features * (batch.channels_kept / FEATURE_UNIT)
    classes, styles = head.forward(weights, features, batch.hints, jnp, batch.state_kept)

    def chosen(chances: Array, wanted: Array) -> Any:
        """An unknown style, -1, costs nothing."""
        return jnp.einsum("rfc,rlc->frl", chances, jax.nn.one_hot(wanted, chances.shape[-1]))

    emissions = chosen(classes, batch.labels) + STYLE_WEIGHT * chosen(styles, batch.styles)
    losses = _ctc(emissions, classes[..., BLANK].T, batch.labels, batch.lengths)
    return losses.sum() / jnp.maximum(batch.lengths.sum(), 1)


def _ctc(emissions: Any, blanks: Any, labels: Array, lengths: Array) -> Any:
    """Connectionist temporal classification, given the log chance of each label at each frame.

    optax's takes one class for each label, and so cannot score a label's style along with its symbol.
    """
    rows, most = labels.shape
    repeats = jnp.pad(jnp.where(labels[:, 1:] == labels[:, :-1], _IMPOSSIBLE, 0), ((0, 0), (1, 0)))

    def advance(paths: tuple[Any, Any], frame: tuple[Any, Any]) -> tuple[tuple[Any, Any], None]:
        """Both hold paths by the number of labels passed: those now on a blank, and those on a label."""
        (on_blank, on_label), (emission, blank) = paths, frame
        entering = jnp.logaddexp(on_blank[:, :-1], on_label[:, :-1] + repeats)
        staying = jnp.logaddexp(entering, on_label[:, 1:]) + emission
        padded = jnp.pad(staying, ((0, 0), (1, 0)), constant_values=_IMPOSSIBLE)
        return (jnp.logaddexp(on_blank, on_label) + blank[:, None], padded), None

    nowhere = jnp.full((rows, most + 1), _IMPOSSIBLE)
    ends, _ = jax.lax.scan(advance, (nowhere.at[:, 0].set(0), nowhere), (emissions, blanks))
    return -jnp.logaddexp(*ends)[jnp.arange(rows), lengths]
