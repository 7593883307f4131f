import numpy as np

from ml_backend.ocr.book.frames import FEATURE_UNIT, Standardiser
from ml_backend.ocr.book.recogniser import predict
from ml_backend.ocr.network import CHANNELS, ROWS, Features
from tests.untrained import untrained


def features(frames):
    return Features(*np.random.default_rng(0).normal(5, 3, (2, ROWS, frames, CHANNELS)).astype(np.float32))


def test_features_are_centred_and_scaled_and_keep_early_and_late_channels():
    line = features(400)
    standardiser = Standardiser.of([line])
    scaled = standardiser(line) / FEATURE_UNIT
    assert scaled.shape == (400, ROWS * CHANNELS)
    assert abs(scaled.mean()) < 0.01
    assert 0.95 < scaled.std() < 1.05
    assert all(np.abs(part).mean() > 0.1 for part in standardiser.mixing)


def test_blank_lines_give_finite_features():
    line = Features(*np.zeros((2, ROWS, 4, CHANNELS), np.float32))
    assert not Standardiser.of([line])(line).any()


def test_reading_in_eight_bits_agrees_with_training():
    model, line = untrained(0), features(40)
    given = Standardiser.of([line])(line), np.zeros((40, len(model.codec)), np.uint8)
    np.testing.assert_allclose(
        predict(model.quick_weights, *given)[0], predict(model.weights, *given)[0], atol=0.05
    )
