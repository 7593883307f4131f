"""Page ids: their order, their numbers, and which follows which."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile, zip_longest

_NUMBER = re.compile(r"(\d+)")


@lru_cache(maxsize=100_000)
def natural_key(page_id: str) -> tuple[tuple[str | int, ...], str]:
    """Sorts `p2` before `p10`."""
    parts = _NUMBER.split(page_id.casefold())
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts)), page_id


def number(page_id: str) -> int | None:
    """The last number in an id."""
    numbers = _numbers(page_id)
    return numbers[-1] if numbers else None


def follows(before: str, after: str) -> bool:
    """Whether, of two neighbours in natural order, the numbers leave no room for a page between them.

    `p233` is followed by `p234`, `p232-233` by `p234-235`, `p12a` by `p12b`, and `scan-7-2` by `scan-8-1`.
    """
    pairs = zip_longest(_numbers(before), _numbers(after))
    differing = list(dropwhile(lambda pair: pair[0] == pair[1], pairs))
    old = [first for first, _ in differing if first is not None]
    new = [second for _, second in differing if second is not None]
    if not old or not new:
        return True
    restarts = all(second <= 1 or second == first for first, second in zip(old[1:], new[1:], strict=False))
    return new[0] == old[-1] + 1 or (new[0] == old[0] + 1 and restarts)


def _numbers(page_id: str) -> list[int]:
    return [int(digits) for digits in _NUMBER.findall(page_id)]


def pair_ids(ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """Each of our ids with its match: the same id, or else the same number where that is unambiguous."""
    same = set(ours) & set(theirs)
    ours_by_number, theirs_by_number = _by_number(ours), _by_number(theirs)
    pairs = {}
    for page_id in ours:
        key = number(page_id)
        matches = [other for other in theirs_by_number.get(key, ()) if other not in same]
        if page_id in same:
            pairs[page_id] = page_id
        elif key is not None and len(matches) == len(ours_by_number[key]) == 1:
            pairs[page_id] = matches[0]
    return pairs


def _by_number(page_ids: Sequence[str]) -> dict[int | None, list[str]]:
    groups: dict[int | None, list[str]] = {}
    for page_id in page_ids:
        groups.setdefault(number(page_id), []).append(page_id)
    return groups
