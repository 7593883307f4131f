"""Line breaks, columns and markup for a voted text, by a vote on each character."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from dictionary.markup import Style
from ml_backend.learning.sheet import FOOTER, HEADER, Sheet
from ml_backend.learning.voting.ballots import Voice

Bytes = NDArray[np.uint8]
Places = NDArray[np.int64]


def dressed(sheet: Sheet, voices: Sequence[Voice]) -> Sheet:
    """A reader that marks no bold or italic, or finds other columns than most do, has no say in those."""
    aligned = [(voice, _partners(sheet.flat, voice.sheet.flat)) for voice in voices]
    breaks = _vote(
        _breaks(sheet),
        [(_breaks(voice.sheet), _on_spaces(at, voice.sheet), voice.weight) for voice, at in aligned],
    )
    breaks[[0, -1]] = 1
    text = list(sheet.flat)
    for place in np.flatnonzero(breaks).tolist():
        text[place] = "\n" if text[place] == " " else text[place]
    styles = np.zeros(len(text), np.uint8)
    for style in np.array(list(Style), np.uint8):
        styles |= _vote(
            _bytes(sheet.styles) & style,
            [
                (own, at, voice.weight)
                for voice, at in aligned
                if (own := _bytes(voice.sheet.styles) & style).any()
            ],
        )
    layout = _usual_layout(voices)
    laid_out = [(_bytes(v.sheet.parts), at, v.weight) for v, at in aligned if _layout(v.sheet) == layout]
    parts = _vote(_bytes(sheet.parts), laid_out, fill=True)
    return Sheet("".join(text), styles.tobytes(), parts.tobytes())


def _bytes(values: bytes) -> Bytes:
    return np.frombuffer(values, np.uint8)


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _breaks(sheet: Sheet) -> Bytes:
    return np.asarray(_codes(sheet.text) == ord("\n"), np.uint8)


def _on_spaces(partners: Places, sheet: Sheet) -> Places:
    return np.where(_codes(sheet.flat)[partners] == ord(" "), partners, -1)


def _partners(text: str, other: str) -> Places:
    """For each character, its place in the other text, or -1."""
    partners = np.full(len(text), -1)
    for tag, start, end, first, last in Levenshtein.opcodes(text, other, score_hint=64).as_list():
        if tag in ("equal", "replace"):
            partners[start:end] = np.arange(first, last)
    return partners


def _vote(own: Bytes, votes: Sequence[tuple[Bytes, Places, float]], *, fill: bool = False) -> Bytes:
    """The heaviest value at each character. Where nobody votes: `own`, or with `fill` the value before."""
    result, heaviest = own.copy(), np.zeros(len(own))
    cast = [(values[at], weight * (at >= 0)) for values, at, weight in votes]
    for values, weights in cast:
        support = (weights > 0) * sum(weight * (other == values) for other, weight in cast)
        result = np.where(support > heaviest + 1e-9, values, result)
        heaviest = np.maximum(heaviest, support)
    if fill:
        return result[np.maximum.accumulate(np.where(heaviest > 0, np.arange(len(own)), 1))]
    return result


def _layout(sheet: Sheet) -> tuple[int, bool]:
    """The number of columns, and whether it knows of headers and footers."""
    parts = {sheet.parts[start] for start, _ in sheet.lines}
    return len(parts - {HEADER, FOOTER}), not parts.isdisjoint({HEADER, FOOTER})


def _usual_layout(voices: Sequence[Voice]) -> tuple[int, bool]:
    """Plain text has one column and no header, whatever the page is like, so it decides only if all do."""
    weights: dict[tuple[int, bool], float] = {}
    for voice in voices:
        layout = _layout(voice.sheet)
        weights[layout] = weights.get(layout, 0) + voice.weight * (layout != (1, False))
    return max(weights, key=weights.__getitem__)
