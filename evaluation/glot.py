"""GlotOCR Bench's measures of one line: its character error, and whether it came back in the right script."""

import unicodedata
from enum import StrEnum
from itertools import starmap
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from dictionary.scripts import dominant_script

_MARKS = regex.compile(r"\p{Mn}+")
# ISO 15924 codes that stand for several of Unicode's scripts, or for a style of one.
_WRITTEN_WITH = {
    "Jpan": {"Hani", "Hira", "Kana"},
    "Hrkt": {"Hira", "Kana"},
    "Kore": {"Hang", "Hani"},
    "Hanb": {"Hani", "Bopo"},
    "Hans": {"Hani"},
    "Hant": {"Hani"},
    "Aran": {"Arab"},
    "Cyrs": {"Cyrl"},
    "Latf": {"Latn"},
    "Latg": {"Latn"},
}


class LineClass(StrEnum):
    CORRECT = "correct"
    """In the expected script, whatever its errors."""
    HALLUCINATION = "hallucination"
    """In another script."""
    ARTIFACT = "artifact"
    """Only digits, punctuation or symbols."""
    SILENT = "silent"


class LineScore(NamedTuple):
    cer: float
    """From 0 to 1."""
    outcome: LineClass
    script: str | None
    """The expected script; None for a line without letters."""
    written: str | None
    """The prediction's dominant script."""

    @property
    def acc0(self) -> bool:
        return self.cer == 0

    @property
    def acc5(self) -> bool:
        return self.cer <= 0.05

    @property
    def script_acc(self) -> bool:
        return self.outcome is LineClass.CORRECT


def measure_line(gold: str, predicted: str, script: str | None = None, *, paper: bool = False) -> LineScore:
    """`script` is the gold's dominant one unless given. `paper` gives the answers of the benchmark's code."""
    expected = script or dominant_script(gold)
    written = expected if predicted == gold and not script else dominant_script(predicted)
    cer = _published_cer(gold, predicted) if paper else _cer(gold, predicted)
    return LineScore(cer, _outcome(predicted, expected, written), expected, written)


def _outcome(predicted: str, expected: str | None, written: str | None) -> LineClass:
    if not predicted.strip():
        return LineClass.SILENT
    if written == expected or written in _WRITTEN_WITH.get(expected or "", ()):
        return LineClass.CORRECT
    return LineClass.HALLUCINATION if written else LineClass.ARTIFACT


def _cer(gold: str, predicted: str) -> float:
    if gold == predicted:
        return 0.0
    wanted, got = (_unspaced(unicodedata.normalize("NFC", text)) for text in (gold, predicted))
    return _least_error({(wanted, got)}, len(wanted))


def _published_cer(gold: str, predicted: str) -> float:
    """Reversed text and invented marks are free, and the gold's spaces count towards its length."""
    wanted, got = _unspaced(gold), _unspaced(predicted)
    if wanted == got:
        return 0.0
    unmarked = unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFD", got)))
    return _least_error({(wanted, got), (wanted[::-1], got), (wanted, unmarked)}, len(gold.strip()))


def _least_error(variants: set[tuple[str, str]], length: int) -> float:
    lowered = {(wanted.lower(), got.lower()) for wanted, got in variants}
    return min(1.0, min(starmap(Levenshtein.distance, variants | lowered)) / max(length, 1))


def _unspaced(text: str) -> str:
    return "".join(text.split())
