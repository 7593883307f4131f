"""The stock recogniser: what reads a book before anything is known about it."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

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
from ml_backend.ocr.network import HEIGHT, MAX_WIDTH, STEP, Chances, model_path, network
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import Word, reading_order

STROKE_ROOM = 10
"""Pixels of the model's input for each upright stroke of a line."""
STROKE_HEIGHTS = (0.25, 0.4, 0.55)
"""Letter sizes above the baseline at which strokes are counted."""
FAINT = 0.15
"""The least chance at which a lone step still holds a letter."""
LAG = 0.35
"""The model names a letter this many steps after its middle."""
MUCH_UNREAD = 0.25
"""With this share of its width unread, a line is read again word by word."""
WORD_GAP = 0.35
"""In letter sizes."""
WIDEST_LETTER = 1.2
"""In letter sizes. A word much wider than its letters can be has lost some."""
SURE = 0.9
"""A word read on its own counts only if every letter is this likely."""


class RapidRecogniser:
    doubtful = 0.8
    version = ""
    advice = (
        "The local engine learns any script from the book's alphabet and its first corrected pages. "
        "Until then, tesseract:LANGS (such as tesseract:eng+san) or an LLM may give a better draft."
    )

    def __init__(self, right_to_left: bool = False) -> None:
        model_path()  # Refuses a broken installation before any page is read.
        self._right_to_left = right_to_left

    def read(self, strip: Strip) -> list[Word]:
        under = marks_below(strip)
        bare = replace(strip, dark=erased(strip.dark, under))
        letters = _read(bare, 0, strip.dark.shape[1])
        if unread_share(letters, strip) > MUCH_UNREAD:
            letters = _word_by_word(bare, letters)
        letters = with_raised_digits(with_marks_below(letters, under), strip)
        words = words_of(with_unread(letters, strip), strip)
        return reading_order(words, [word.text for word in words], self._right_to_left)


def _word_by_word(strip: Strip, letters: list[Letter]) -> list[Letter]:
    """Amid a script that it lacks, the model also drops words that it can read on their own."""
    margin = int(strip.size / 4)
    for left, right in stretches(strip.dark.max(axis=0) > strip.threshold, bridge=WORD_GAP * strip.size):
        left, right = max(0, left - margin), right + margin
        others = [letter for letter in letters if not left <= letter.x < right]
        if right - left > strip.size * (2 + WIDEST_LETTER * (len(letters) - len(others))):
            own = _read(strip, left, right)
            if len(own) > len(letters) - len(others) and min(letter.confidence for letter in own) > SURE:
                letters = sorted([*others, own[0]._replace(space=1), *own[1:]], key=lambda letter: letter.x)
    return letters


def _read(strip: Strip, left: int, right: int) -> list[Letter]:
    dark = strip.dark[:, left:right]
    method = cv2.INTER_AREA if len(dark) > HEIGHT else cv2.INTER_LINEAR
    image = cv2.resize(dark, (_input_width(dark, strip), HEIGHT), interpolation=method)
    chances = network().chances(network().features(image))
    step = dark.shape[1] / len(chances.values)
    return [letter._replace(x=left + letter.x * step) for letter in likeliest_letters(chances)]


def _input_width(dark: Array, strip: Strip) -> int:
    """Time goes with width, and the model reads a line as well when it is squeezed, as long as each upright
    stroke keeps some room."""
    height, width = dark.shape
    natural = width * HEIGHT / height
    rows = np.clip(strip.baseline - np.array(STROKE_HEIGHTS) * strip.size, 0, height - 1).astype(int)
    strokes = np.count_nonzero(np.diff(dark[rows] > strip.threshold)) / 2 / len(rows)
    wanted = np.clip(STROKE_ROOM * (strokes + 4), natural / 2, natural)
    return int(np.clip(round(wanted / STEP) * STEP, 4 * STEP, MAX_WIDTH))


def likeliest_letters(reading: Chances) -> list[Letter]:
    """Decodes the stock model's reading. Each letter's `x` is in steps.

    Where the model doubts between many forms of a letter, "none" is the likeliest single class. Taking it
    would drop just the rare letters, so a step holds a letter if all letters together are likely.
    """
    classes, chances = reading
    some = 1 - chances[:, 0] - chances[:, -1]
    padded = np.concatenate(([0], some, [0]))
    around = np.maximum(padded[:-2], padded[2:])
    held = (some >= 0.5) | (some >= np.maximum(FAINT, around))
    best = ((chances[:, 1:-1].argmax(axis=1) + 1) * held).tolist()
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
