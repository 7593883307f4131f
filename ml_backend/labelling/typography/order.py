"""Alphabetical order as evidence. In any alphabet, sorted headwords start as their neighbours do."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Prefix

_PER_LETTER, _USUAL_INITIAL, _OUT_OF_ORDER, _NO_ORDER = 0.75, 0.5, -0.5, 0.5
"""Scores, in rough log odds."""
_SORTED_SHARE = 0.8
_USUAL_INITIAL_SHARE = 0.25
_NEIGHBOURS = 2
"""How many keys on each side a key is compared with."""
_MOST_LETTERS_SCORED = 2


def in_order(keys: Sequence[str]) -> int:
    """How many of these keys have the initial of one next to them."""
    initials = ["", *(key[:1] for key in keys), ""]
    return sum(initials[at] in (initials[at - 1], initials[at + 1]) for at in range(1, len(keys) + 1))


def is_sorted(keys: Sequence[str]) -> bool:
    return in_order(keys) >= _SORTED_SHARE * len(keys)


def scores(keys: Sequence[str], likely: Sequence[int]) -> list[float]:
    """The score of each key fitting among the likely ones near it. If those are unsorted, all are alike."""
    shared = []
    for index, key in enumerate(keys):
        at = bisect_left(likely, index)
        near = likely[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
        neighbours = [other for other in near if other != index]
        shared.append(max((Prefix.similarity(key, keys[other]) for other in neighbours), default=0))
    if sum(shared[index] > 0 for index in likely) * 2 <= len(likely):
        return [_NO_ORDER] * len(keys)
    initials = Counter(keys[index][:1] for index in likely)
    usual = {initial for initial, count in initials.items() if count >= _USUAL_INITIAL_SHARE * len(likely)}
    return [
        min(length, _MOST_LETTERS_SCORED) * _PER_LETTER + _USUAL_INITIAL * (key[:1] in usual)
        if length
        else _OUT_OF_ORDER
        for key, length in zip(keys, shared, strict=True)
    ]


def intruders(keys: Sequence[str]) -> set[int]:
    """The indices of keys that stand, with another initial, among keys with the initial of most."""
    initials = [key[:1] for key in keys]
    usual = {initial for initial, count in Counter(initials).items() if 2 * count > len(keys)}
    return {
        at
        for at, initial in enumerate(initials)
        if (usual - {initial}).intersection(
            initials[max(at - _NEIGHBOURS, 0) : at], initials[at + 1 : at + _NEIGHBOURS + 1]
        )
    }
