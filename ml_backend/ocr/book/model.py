"""A book's trained model, and its file: numpy arrays and JSON, neither of which can run code."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np
from pydantic import BaseModel, Field

from dictionary.errors import HeadwordError
from ml_backend.ocr.book.codec import Codec
from ml_backend.ocr.book.frames import Standardiser
from ml_backend.ocr.book.head import Weights, initial_weights
from ml_backend.ocr.book.language import LanguageModel
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.network import CHANNELS, ROWS
from ml_backend.ocr.runtime import QuickMatrix

FORMAT = 2
"""Changes with the trunk, the head or the line images. A model of another format is trained anew."""
MAX_BYTES = 64 * 2**20
"""Of the unpacked arrays. A model has about 2 MB."""
RARE = 3
"""A symbol that the corrected lines have less often than this is hardly known to the head."""
_WEIGHT = "weight "
_LARGE = ("input", "block")


class Facts(BaseModel):
    """All of a model that is not an array."""

    format: int = FORMAT
    symbols: list[str]
    stretch: float = Field(gt=0, lt=10)
    """How much wider than in print a line is shown to the trunk."""
    reads_styles: bool
    """False where no line that it learned from told bold and italic."""
    alphabet: str = ""
    """Given only if it learned from nothing else."""
    calibration: tuple[float, float] = (0.6, -0.1)
    """The slope and offset from the log odds of the decoder's doubt to those of a wrong word."""


@dataclass(frozen=True, eq=False)
class BookModel:
    facts: Facts
    weights: Weights
    standardiser: Standardiser
    text: Array
    """The classes of the lines that it learned from, for the language model."""

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.facts.symbols)

    @cached_property
    def language(self) -> LanguageModel | None:
        return LanguageModel(self.text.tolist(), self.codec.symbols) if len(self.text) else None

    @cached_property
    def quick_weights(self) -> Weights:
        """For reading, with the large matrices in 8 bits."""
        quick: dict[str, Any] = {
            name: QuickMatrix(value) for name, value in self.weights.items() if name.startswith(_LARGE)
        }
        return {**self.weights, **quick}

    @cached_property
    def rare_classes(self) -> set[int]:
        """Those that the book's lines hardly showed it. None, if it knows only drawn lines."""
        counts = np.bincount(self.text, minlength=len(self.codec))
        return set(np.flatnonzero(counts < RARE).tolist()) if len(self.text) else set()

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.weights["output"].tobytes()).hexdigest()[:12]

    def to_bytes(self) -> bytes:
        arrays = {_WEIGHT + name: value for name, value in self.weights.items()} | {
            "facts": np.frombuffer(self.facts.model_dump_json().encode(), np.uint8),
            "mixing": self.standardiser.mixing,
            "offset": self.standardiser.offset,
            "text": self.text,
        }
        np.savez(file := BytesIO(), allow_pickle=False, **arrays)
        return file.getvalue()


class Trained(NamedTuple):
    """How a training ended. The best recogniser is a new one, the current one, or else the stock model."""

    model: bytes | None = None
    """The new one's file."""
    keeps_current: bool = False
    corrected: int = 0
    """Pages that the new one learned from."""
    drafted: int = 0
    error: float | None = None
    """The best one's character error, as it is to be expected on unread pages."""
    stock_error: float | None = None
    judges: int = 0
    """The number of held-out lines from which those come."""


def load_model(path: Path) -> BookModel:
    try:
        with ZipFile(path) as archive, np.load(path, allow_pickle=False) as arrays:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it is larger than {MAX_BYTES // 2**20} MB")
            facts = Facts.model_validate_json(arrays["facts"].tobytes())
            if facts.format != FORMAT:
                raise ValueError("it is from another version of Headword")
            weights = {
                name.removeprefix(_WEIGHT): arrays[name] for name in arrays if name.startswith(_WEIGHT)
            }
            model = BookModel(
                facts, weights, Standardiser(arrays["mixing"], arrays["offset"]), arrays["text"]
            )
            if not _fits_together(model):
                raise ValueError("its parts do not fit together")
            return model
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise HeadwordError(f"{path} is no model that can be used ({error}).") from error


def _fits_together(model: BookModel) -> bool:
    mixing, offset, text = model.standardiser.mixing, model.standardiser.offset, model.text
    if (mixing.shape, offset.shape) != ((2, CHANNELS, CHANNELS), (ROWS, 1, CHANNELS)) or text.ndim != 1:
        return False
    wanted = initial_weights(offset.size, len(model.codec), np.random.default_rng(0))
    return (
        {name: one.shape for name, one in wanted.items()}
        == {name: one.shape for name, one in model.weights.items()}
        and all(
            one.dtype == np.float32 and np.isfinite(one).all()
            for one in (mixing, offset, *model.weights.values())
        )
        and text.dtype == np.int32
        and bool(((text >= 0) & (text < len(model.codec))).all())
    )
