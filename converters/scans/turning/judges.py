"""What two of the models inside rapidocr's wheel make of samples of lines."""

import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from converters.scans.turning.samples import WIDTH, Array
from dictionary.errors import HeadwordError

RECOGNISER = "PP-OCRv6_rec_small.onnx"
CLASSIFIER = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"
"""It tells upright lines from upside-down ones in a millisecond, but errs on scripts that it never saw."""
CLASSIFIED_WIDTH = 192
SURE = 0.95

_LOADING = threading.Lock()


def stock_model(name: str) -> Path:
    """The file of one of rapidocr's models."""
    spec = find_spec("rapidocr")
    if spec and spec.origin and (path := Path(spec.origin).parent / "models" / name).is_file():
        return path
    raise HeadwordError(
        f"The rapidocr package lacks {name}, a model of the local engine. "
        "Install it again: pip install --force-reinstall --no-deps rapidocr==3.10.0"
    )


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
    import onnxruntime  # type: ignore[import-untyped, unused-ignore]

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # It would keep the memory of its largest run.
    return onnxruntime.InferenceSession(str(stock_model(name)), options, ["CPUExecutionProvider"])
