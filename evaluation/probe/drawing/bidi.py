"""Unicode's bidirectional algorithm (UAX 9) for one paragraph without directional controls."""

from collections.abc import Sequence
from itertools import groupby

from fontTools import unicodedata as tables

from dictionary.scripts import has_right_to_left, script_of

_DIRECTION = {"L": "L", "R": "R", "EN": "R", "AN": "R"}


def levels(text: str, right_to_left: bool) -> list[int]:
    """Each character's embedding level; odd ones run from right to left."""
    base = "R" if right_to_left else "L"
    types = _resolve_weak([_type(character) for character in text], base)
    _resolve_brackets(text, types, base)
    _resolve_neutral(types, base)
    level = {"R": 1, "L": 2 if right_to_left else 0}
    return [level.get(kind, 2) for kind in types]


def visual_order(run_levels: Sequence[int]) -> list[int]:
    """The indices of a line's runs from left to right."""
    order = list(range(len(run_levels)))
    for level in range(max(run_levels, default=0), 0, -1):
        for start, end in _stretches([run_levels[index] >= level for index in order]):
            order[start:end] = reversed(order[start:end])
    return order


def _type(character: str) -> str:
    """Python's tables may be older than the script."""
    known: str = tables.bidirectional(character)
    return known or ("R" if has_right_to_left(character) else "L" if script_of(character) else "ON")


def _stretches(flags: Sequence[bool]) -> list[tuple[int, int]]:
    groups = (list(group) for flag, group in groupby(range(len(flags)), flags.__getitem__) if flag)
    return [(group[0], group[-1] + 1) for group in groups]


def _resolve_weak(types: list[str], base: str) -> list[str]:
    """Rules W1 to W7: marks, numbers and their separators."""
    strong, before = base, []
    for index, kind in enumerate(types):
        if kind in ("NSM", "BN"):
            kind = types[index - 1] if index else base
        strong = kind if kind in ("L", "R", "AL") else strong
        types[index] = "AN" if kind == "EN" and strong == "AL" else kind
        before.append(strong)
    for index in range(1, len(types) - 1):
        left, kind, right = types[index - 1 : index + 2]
        if left == right and (left, kind) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS")):
            types[index] = left
    for start, end in _stretches([kind == "ET" for kind in types]):
        if "EN" in types[max(start - 1, 0) : end + 1]:
            types[start:end] = ["EN"] * (end - start)
    return [
        "R" if kind == "AL" else "L" if (kind, strong) == ("EN", "L") else kind
        for kind, strong in zip(types, before, strict=True)
    ]


def _resolve_brackets(text: str, types: list[str], base: str) -> None:
    """Rule N0: both brackets of a pair go the same way."""
    for start, end in _bracket_pairs(text):
        inside = {_DIRECTION[kind] for kind in types[start:end] if kind in _DIRECTION}
        if inside:
            before = next((_DIRECTION[kind] for kind in reversed(types[:start]) if kind in _DIRECTION), base)
            types[start] = types[end] = base if base in inside else before


def _bracket_pairs(text: str) -> list[tuple[int, int]]:
    pairs = []
    closers: list[tuple[int | None, int]] = []
    for index, character in enumerate(text):
        if tables.category(character) == "Ps":
            closers.append((tables.mirrored(ord(character)), index))
        elif depths := [depth for depth, (closer, _) in enumerate(closers) if closer == ord(character)]:
            pairs.append((closers[depths[-1]][1], index))
            del closers[depths[-1] :]
    return sorted(pairs)


def _resolve_neutral(types: list[str], base: str) -> None:
    """Rules N1 and N2: spaces and punctuation go with their neighbours, if those agree."""
    for start, end in _stretches([kind not in _DIRECTION for kind in types]):
        left = _DIRECTION[types[start - 1]] if start else base
        right = _DIRECTION[types[end]] if end < len(types) else base
        types[start:end] = [left if left == right else base] * (end - start)
