"""Line breaks, columns and markup for a voted text, by a vote on each character."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from dictionary.markup import Style
from ml_backend.learning.hypothesis import Hypothesis
from ml_backend.learning.styled_text import FOOTER, HEADER, StyledText

Bytes = NDArray[np.uint8]
Places = NDArray[np.int64]


def with_voted_formatting(styled: StyledText, hypotheses: Sequence[Hypothesis]) -> StyledText:
    """The text with the line breaks, styles and columns that most hypotheses give each character.

    A reader that marks no bold or italic, or finds other columns than most do, has no vote on those.
    """
    aligned = [(hypothesis, _partners(styled.flat, hypothesis.styled.flat)) for hypothesis in hypotheses]
    breaks = _vote(
        _breaks(styled),
        [
            (_breaks(hypothesis.styled), _on_spaces(at, hypothesis.styled), hypothesis.weight)
            for hypothesis, at in aligned
        ],
    )
    breaks[[0, -1]] = 1
    text = list(styled.flat)
    for place in np.flatnonzero(breaks).tolist():
        text[place] = "\n" if text[place] == " " else text[place]
    styles = np.zeros(len(text), np.uint8)
    for style in np.array(list(Style), np.uint8):
        styles |= _vote(
            _bytes(styled.styles) & style,
            [
                (own, at, hypothesis.weight)
                for hypothesis, at in aligned
                if (own := _bytes(hypothesis.styled.styles) & style).any()
            ],
        )
    layout = _usual_layout(hypotheses)
    laid_out = [(_bytes(v.styled.parts), at, v.weight) for v, at in aligned if _layout(v.styled) == layout]
    parts = _vote(_bytes(styled.parts), laid_out, fill=True)
    return StyledText("".join(text), styles.tobytes(), parts.tobytes())


def _bytes(values: bytes) -> Bytes:
    return np.frombuffer(values, np.uint8)


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _breaks(styled: StyledText) -> Bytes:
    return np.asarray(_codes(styled.text) == ord("\n"), np.uint8)


def _on_spaces(partners: Places, styled: StyledText) -> Places:
    return np.where(_codes(styled.flat)[partners] == ord(" "), partners, -1)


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


def _layout(styled: StyledText) -> tuple[int, bool]:
    """The number of columns, and whether it knows of headers and footers."""
    parts = {styled.parts[start] for start, _ in styled.lines}
    return len(parts - {HEADER, FOOTER}), not parts.isdisjoint({HEADER, FOOTER})


def _usual_layout(hypotheses: Sequence[Hypothesis]) -> tuple[int, bool]:
    """The layout with the most weight. Plain text has one column on any page, so it weighs nothing."""
    weights: dict[tuple[int, bool], float] = {}
    for hypothesis in hypotheses:
        layout = _layout(hypothesis.styled)
        weights[layout] = weights.get(layout, 0) + hypothesis.weight * (layout != (1, False))
    return max(weights, key=weights.__getitem__)
