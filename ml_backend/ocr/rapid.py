"""The recognition model inside rapidocr's wheel, run directly.

rapidocr's own code is never imported: it logs, and downloads models that it misses.
"""

import threading
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from dictionary.errors import HeadwordError
from ml_backend.ocr.boxes import Array, stretches
from ml_backend.ocr.letters import (
    Letter,
    erased,
    marks_below,
    unread_share,
    with_marks_below,
    with_raised_digits,
    with_unread,
    words_of,
)
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import Word

MODEL = "PP-OCRv6_rec_small.onnx"
HEIGHT = 48
MAX_WIDTH = 4000
"""The model's output is 9 kB for each pixel of width."""
STROKE_ROOM = 10
"""Pixels of the model's input for each upright stroke of a line."""
FAINT = 0.15
"""The least chance at which a lone step still holds a letter."""
SURE = 0.9
"""A word read on its own counts only if every letter is this likely."""
LAG = 0.35
"""The model names a letter this many steps after its middle."""

_LOADING = threading.Lock()


class RapidRecogniser:
    doubtful = 0.8
    advice = (
        "The local engine reads Latin, Chinese, Japanese and some Greek. For another script, draft with "
        "tesseract:LANGS (such as tesseract:eng+san) or with an LLM."
    )

    def __init__(self) -> None:
        self._path = _model_path()

    def read(self, strip: Strip) -> list[Word]:
        under = marks_below(strip)
        bare = replace(strip, dark=erased(strip.dark, under))
        letters = self._read(bare, 0, strip.dark.shape[1])
        if unread_share(letters, strip) > 0.25:
            letters = self._word_by_word(bare, letters)
        letters = with_raised_digits(with_marks_below(letters, under), strip)
        return words_of(with_unread(letters, strip), strip)

    def _word_by_word(self, strip: Strip, letters: list[Letter]) -> list[Letter]:
        """Amid a script that it lacks, the model also drops words that it can read on their own."""
        margin = int(strip.size / 4)
        for left, right in stretches(strip.dark.max(axis=0) > strip.threshold, bridge=0.35 * strip.size):
            left, right = max(0, left - margin), right + margin
            others = [letter for letter in letters if not left <= letter.x < right]
            if right - left > strip.size * (2 + 1.2 * (len(letters) - len(others))):
                own = self._read(strip, left, right)
                if len(own) > len(letters) - len(others) and min(letter.confidence for letter in own) > SURE:
                    letters = sorted(
                        [*others, own[0]._replace(space=1), *own[1:]], key=lambda letter: letter.x
                    )
        return letters

    def _read(self, strip: Strip, left: int, right: int) -> list[Letter]:
        with _LOADING:
            session, classes = _model(self._path)
        dark = strip.dark[:, left:right]
        method = cv2.INTER_AREA if len(dark) > HEIGHT else cv2.INTER_LINEAR
        image = cv2.resize(dark, (_input_width(dark, strip), HEIGHT), interpolation=method)
        light = 1 - image.astype(np.float32) * (2 / max(int(image.max()), 1))
        chances = session.run(None, {"x": np.repeat(light[None, None], 3, axis=1)})[0][0]
        step = dark.shape[1] / len(chances)
        letters = _letters(chances, classes)
        return [letter._replace(x=left + letter.x * step) for letter in letters]


def _input_width(dark: Array, strip: Strip) -> int:
    """Time goes with width, and the model reads a line as well when it is squeezed, as long as each upright
    stroke keeps some room."""
    height, width = dark.shape
    natural = width * HEIGHT / height
    rows = np.clip(strip.baseline - np.array([0.25, 0.4, 0.55]) * strip.size, 0, height - 1).astype(int)
    strokes = np.count_nonzero(np.diff(dark[rows] > strip.threshold)) / 2 / len(rows)
    wanted = np.clip(STROKE_ROOM * (strokes + 4), natural / 2, natural)
    return int(np.clip(round(wanted / 8) * 8, 32, MAX_WIDTH))


def _letters(chances: Array, classes: list[str]) -> list[Letter]:
    """One class for each step along the line: none (the first), a letter, or a space (the last).

    Where the model doubts between many forms of a letter, "none" is the likeliest single class. Taking it
    would drop just the rare letters, so a step holds a letter if all letters together are likely.
    """
    some = 1 - chances[:, 0] - chances[:, -1]
    around = np.maximum(np.r_[0, some[:-1]], np.r_[some[1:], 0])
    held = (some >= 0.5) | (some >= np.maximum(FAINT, around))
    best = [int(step[1:-1].argmax()) + 1 if holds else 0 for step, holds in zip(chances, held, strict=True)]
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    letters, last = [], 0
    for start, end in pairwise([*starts, len(best)]):
        if best[start]:
            x = (start + end) / 2 - LAG
            confidence = float(chances[start:end, best[start]].max())
            letters.append(
                Letter(classes[best[start]], x, confidence, float(chances[last : start + 1, -1].max()))
            )
            last = end
    return letters


def _model_path() -> Path:
    spec = find_spec("rapidocr")
    if spec and spec.origin and (path := Path(spec.origin).parent / "models" / MODEL).is_file():
        return path
    raise HeadwordError(
        f"The rapidocr package lacks {MODEL}, the local engine's model. "
        "Install it again: pip install --force-reinstall --no-deps rapidocr==3.10.0"
    )


@cache
def _model(path: Path) -> tuple[Any, list[str]]:
    """One copy serves every thread. A call stays on its own thread, as pages are read side by side."""
    import onnxruntime  # type: ignore[import-untyped, unused-ignore]

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # It would keep a plan for every width of line.
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
