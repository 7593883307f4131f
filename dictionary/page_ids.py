"""Page ids: their order, their numbers, and which follows which."""

import re
from itertools import dropwhile, zip_longest

_NUMBER = re.compile(r"(\d+)")


def natural_key(page_id: str) -> tuple[list[str | int], str]:
    """Sorts `p2` before `p10`."""
    parts = _NUMBER.split(page_id.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], page_id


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
