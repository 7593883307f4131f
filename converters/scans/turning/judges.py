"""What two of the models inside rapidocr's wheel make of samples of lines."""

import threading
from functools import cache
from typing import Any

import numpy as np

from converters.scans.stock_models import CLASSIFIER, RECOGNISER, open_session, stock_model
from converters.scans.turning.samples import WIDTH, Array

CLASSIFIED_WIDTH = 192
SURE = 0.95

_LOADING = threading.Lock()


def looks_upside_down(samples: Array) -> float:
    """How likely the samples are to be upside down, from 0 to 1."""
    start = (WIDTH - CLASSIFIED_WIDTH) // 2
    return float(_run(CLASSIFIER, samples[:, :, start : start + CLASSIFIED_WIDTH])[:, 1].mean())


def sure_letters(samples: Array) -> str:
    """The letters that the recogniser reads for certain. Print the wrong way up gives next to none."""
    chances = _run(RECOGNISER, samples)
    best, classes = chances.argmax(axis=2), _classes()
    sure = best[(np.diff(best, prepend=-1) != 0) & (chances.max(axis=2) > SURE)]
    return "".join(letter for index in sure.tolist() if (letter := classes[index]).isalnum())


def _run(name: str, samples: Array) -> Array:
    grey = samples.astype(np.float32)
    grey -= grey.min(axis=(1, 2), keepdims=True)
    grey = 2 * grey / (grey.max(axis=(1, 2), keepdims=True) + 1) - 1
    with _LOADING:
        session = _session(name)
    return np.asarray(session.run(None, {"x": np.repeat(grey[:, None], 3, axis=1)})[0])


@cache
def _classes() -> list[str]:
    return ["", *_session(RECOGNISER).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session(name: str) -> Any:
    return open_session(str(stock_model(name)), keeps_memory=False)
