"""The matching blocks of `difflib.SequenceMatcher`, found with `str.find`: the same answers, sooner."""

from collections import Counter

Block = tuple[int, int, int]
"""Where it starts in the first string and in the second, and its length."""

_AUTOJUNK_FROM = 200


def matching_blocks(first: str, second: str) -> list[Block]:
    """In order. As in difflib, no block is sought on a character that is popular in a long `second`."""
    sought = _without_popular(first, second)
    blocks = []
    pending = [(0, len(first), 0, len(second))]
    while pending:
        low, high, second_low, second_high = pending.pop()
        at, size = _longest(sought, low, high, second[second_low:second_high])
        to = second.find(sought[at : at + size], second_low)
        while at > low and to > second_low and first[at - 1] == second[to - 1]:
            at, to, size = at - 1, to - 1, size + 1
        while at + size < high and to + size < second_high and first[at + size] == second[to + size]:
            size += 1
        if size:
            blocks.append((at, to, size))
            if low < at and second_low < to:
                pending.append((low, at, second_low, to))
            if at + size < high and to + size < second_high:
                pending.append((at + size, high, to + size, second_high))
    return sorted(blocks)


def ratio(first: str, second: str) -> float:
    if first == second:
        return 1.0
    return 2.0 * sum(size for _, _, size in matching_blocks(first, second)) / (len(first) + len(second))


def _without_popular(first: str, second: str) -> str:
    if len(second) < _AUTOJUNK_FROM:
        return first
    counts = Counter(second)
    absent = next(code for code in range(len(counts) + 1) if chr(code) not in counts)
    most = len(second) // 100 + 1
    return first.translate({ord(character): absent for character, count in counts.items() if count > most})


def _longest(text: str, low: int, high: int, other: str) -> tuple[int, int]:
    """The start and length of the earliest longest stretch of `text[low:high]` that `other` holds."""
    best = start = low
    size = 0
    for end in range(low + 1, high + 1):
        if text[start:end] in other:
            best, size = start, end - start
        else:
            start += 1
    return best, size
