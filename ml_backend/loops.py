"""Telling a model that is stuck from a dictionary that repeats itself.

A dictionary repeats short things (`id.`, a part of speech, leader dots) between things that differ. A stuck
model writes the very same stretch again and again with nothing between.
"""

import re
from collections.abc import Iterator

import regex

from dictionary import markup

_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_STUCK_KEY = re.compile(r"([^\w\s] ?)\1{400}")
_PROBE = 12
_STEP = 8
_LONGEST_UNIT = 8000


def looping(text: str) -> bool:
    text = markup.plain(text)
    lines = [_NOT_LETTERS.sub("", line) for line in text.splitlines()]
    letters = "".join(lines)
    for unit, length in _repeats(letters):
        times = length // unit
        if times >= 150 or (times >= 3 and length >= 500) or (times >= 2 and unit >= 600):
            return True
        if times >= 8 and (unit >= 25 or length >= 0.8 * len(letters)):
            return True
    # A column of a table can say `id.` on every line, but no single line says it 25 times.
    within_a_line = any(length // unit >= 25 for line in lines for unit, length in _repeats(line))
    return within_a_line or bool(_STUCK_KEY.search(text))


def _repeats(text: str) -> Iterator[tuple[int, int]]:
    """Stretches that are one unit over and over, as the lengths of the unit and of the stretch."""
    covered: dict[int, int] = {}
    for start in range(0, len(text) - _PROBE, _STEP):
        again = text.find(text[start : start + _PROBE], start + 1, start + _LONGEST_UNIT)
        unit = again - start
        if again < 0 or start < covered.get(unit, 0):
            continue
        first, end = start, again + _PROBE
        while first and text[first - 1] == text[first - 1 + unit]:
            first -= 1
        while end < len(text) and text[end] == text[end - unit]:
            end += 1
        covered[unit] = end - unit
        yield unit, end - first
