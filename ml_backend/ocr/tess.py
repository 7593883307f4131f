"""Tesseract, line by line, through tesserocr."""

import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from converters.native_paths import for_c
from dictionary.errors import HeadwordError
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import UNSPACED, Word, as_spelled, reading_order

LEAST_SIZE = 20
"""Smaller letters are enlarged to this many pixels."""
MAX_WIDTH = 30_000
LEAST_SPACE = 0.6
"""In letter sizes, between two words of a script that has no spaces."""
_INVISIBLE = re.compile(r"[\u200e\u200f]|\u200c(?!\w)")
"""Direction marks, and the non-joiner that Indic models put after a word's last virama."""
_LANGUAGE = re.compile(r"(script/)?[A-Za-z][A-Za-z0-9_-]*")


class TesseractRecogniser:
    doubtful = 0.4
    version = ""

    def __init__(self, languages: str, right_to_left: bool = False) -> None:
        self._right_to_left = right_to_left
        self.advice = (
            f"Tesseract read it as {languages}. Add the book's other languages (such as tesseract:eng+san), "
            "or draft with an LLM."
        )
        self._tesserocr = _import()
        self._folder, self._models = _find_models(languages)
        self._idle = [self._start()]
        self._lock = threading.Lock()

    def read(self, strip: Strip) -> list[Word]:
        margin = round(strip.size / 2)
        scale = min(max(1.0, LEAST_SIZE / strip.size), MAX_WIDTH / strip.dark.shape[1])
        dark = cv2.resize(np.pad(strip.dark, margin), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        height, width = dark.shape
        level, words = self._tesserocr.RIL.WORD, []
        with self._api() as api:
            api.SetImageBytes((255 - dark).tobytes(), width, height, 1, width)
            api.SetSourceResolution(300)
            api.Recognize()
            results = api.GetIterator()
            for found in self._tesserocr.iterate_level(results, level) if results else ():
                if not found.Empty(level) and (text := _text(found, level)):
                    left, _, right, _ = found.BoundingBox(level)
                    confidence = found.Confidence(level) / 100
                    words.append(Word(text, left / scale - margin, right / scale - margin, confidence))
        words.sort(key=lambda word: word.left + word.right)
        words = _without_false_spaces(as_spelled(words), strip)
        return reading_order(words, [word.text for word in words], self._right_to_left)

    @contextmanager
    def _api(self) -> Iterator[Any]:
        """A Tesseract instance serves one thread at a time."""
        with self._lock:
            api = self._idle.pop() if self._idle else self._start()
        try:
            yield api
        finally:
            self._idle.append(api)

    def _start(self) -> Any:
        damaged = HeadwordError(
            f"Tesseract cannot load {'+'.join(self._models)} from {self._folder}. Install the models again."
        )
        try:
            api = self._tesserocr.PyTessBaseAPI(
                path=for_c(self._folder),
                lang="+".join(self._models),
                psm=self._tesserocr.PSM.SINGLE_LINE,
                oem=self._tesserocr.OEM.LSTM_ONLY,
                variables={"debug_file": os.devnull, "tessedit_do_invert": "0"},
            )
        except RuntimeError as error:
            raise damaged from error
        # Tesseract carries on without a model that it could not load.
        if set(self._models) - set(api.GetLoadedLanguages()):
            raise damaged
        return api


def model_folders() -> list[Path]:
    """TESSDATA_PREFIX alone if it is set, else wherever installers put the models."""
    if prefix := os.environ.get("TESSDATA_PREFIX"):
        return [Path(prefix), Path(prefix, "tessdata")]
    shares = [
        Path(root, "share") for root in (sys.prefix, "/usr", "/usr/local", "/opt/homebrew", "/opt/local")
    ]
    places = ("tesseract-ocr/5/tessdata", "tesseract-ocr/4.00/tessdata", "tesseract/tessdata", "tessdata")
    programs = [Path(os.environ[name]) for name in ("PROGRAMFILES", "LOCALAPPDATA") if name in os.environ]
    return [share / place for share in shares for place in places] + [
        root / place / "tessdata"
        for root in programs
        for place in ("Tesseract-OCR", "Programs/Tesseract-OCR")
    ]


def _find_models(languages: str) -> tuple[Path, list[str]]:
    names = list(dict.fromkeys(re.split(r"\s*[+,]\s*", languages.strip())))
    if not all(map(_LANGUAGE.fullmatch, names)):
        raise HeadwordError(
            f"tesseract:{languages} does not name languages. Write it like tesseract:eng+san."
        )
    held = {folder: _models_in(folder) for folder in model_folders()}
    keys = [name.removeprefix("script/").casefold() for name in names]
    folder = max(held, key=lambda folder: (len(held[folder].keys() & keys), len(held[folder])))
    if missing := [name for name, key in zip(names, keys, strict=True) if key not in held[folder]]:
        installed, package = ", ".join(sorted(held[folder].values())), missing[0].lower().replace("_", "-")
        found = f"{folder} holds {installed}." if installed else "No folder of models was found."
        raise HeadwordError(
            f"Tesseract has no model for {', '.join(missing)}. {found} Install it (on Debian: apt install "
            f"tesseract-ocr-{package}), or set TESSDATA_PREFIX to a folder with {missing[0]}.traineddata."
        )
    return folder, [held[folder][key] for key in keys]


def _models_in(folder: Path) -> dict[str, str]:
    """Script models lie in a subfolder in some installations and beside the languages in others."""
    files = [*folder.glob("script/*.traineddata"), *folder.glob("*.traineddata")]
    return {file.stem.casefold(): file.relative_to(folder).with_suffix("").as_posix() for file in files}


def _import() -> Any:
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # Pages are read side by side instead.
    try:
        import tesserocr
    except ImportError as error:
        raise HeadwordError(
            "tesseract: needs the tesserocr package. Install Headword's extra: pip install '.[tesseract]', "
            "or uv sync --extra tesseract."
        ) from error
    return tesserocr


def _text(found: Any, level: int) -> str:
    try:
        return "".join(_INVISIBLE.sub("", found.GetUTF8Text(level)).split())
    except RuntimeError:  # tesserocr's way of saying that a word is empty.
        return ""


def _without_false_spaces(words: list[Word], strip: Strip) -> list[Word]:
    """Tesseract makes a word of nearly every letter in a script that has no spaces."""
    joined = words[:1]
    for word in words[1:]:
        last = joined[-1]
        if (
            UNSPACED.match(last.text[-1])
            and UNSPACED.match(word.text)
            and word.left - last.right < LEAST_SPACE * strip.size
        ):
            joined[-1] = Word(
                last.text + word.text, last.left, word.right, (last.confidence + word.confidence) / 2
            )
        else:
            joined.append(word)
    return joined
