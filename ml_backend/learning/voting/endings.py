"""Readings that stop before the page does, as a model's does when it runs out of room."""

from collections.abc import Sequence
from itertools import permutations

from rapidfuzz import fuzz

from ml_backend.learning.alignment import distance

TAIL = 100
"""A reading that lacks fewer characters at its end may have meant to leave them out."""
_SAME_ENDING = 70
"""Two endings agree from this similarity, in percent."""


def cut_short(texts: Sequence[str]) -> set[int]:
    """The indices of the texts that are only the start of one on whose ending two readings agree."""
    whole = {
        one for one, other in permutations(texts, 2) if fuzz.ratio(one[-TAIL:], other[-TAIL:]) >= _SAME_ENDING
    }
    return {index for index, text in enumerate(texts) if any(_is_start(text, other) for other in whole)}


def reach(short: str, text: str) -> int:
    """The place in `text` at which a reading that was cut short ends."""
    found = fuzz.partial_ratio_alignment(short[-TAIL:], text)
    return found.dest_end if found else len(text)


def _is_start(text: str, other: str) -> bool:
    return (
        len(other) - len(text) >= TAIL and distance(text, other) - distance(text, other[: len(text)]) >= TAIL
    )
