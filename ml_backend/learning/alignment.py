"""How two readings of one page differ, whatever order their lines are in."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from ml_backend.learning.styled_text import Edit, StyledText

LONG = 5
"""An edit of this many characters is a dropped or invented stretch, not a misread letter."""
_CHANCE_MATCH = 3
_ANCHOR_LENGTH = 8
_ANCHOR_SIMILARITY = 65


def distance(one: str, other: str) -> int:
    return Levenshtein.distance(one, other, score_hint=64)


def differences(text: str, other: str) -> list[Edit]:
    """The edits that turn `text` into `other`, in order, none touching the next."""
    blocks: list[tuple[int, int, int, int]] = []
    for tag, start, end, other_start, other_end in Levenshtein.opcodes(text, other, score_hint=64).as_list():
        if tag == "equal":
            continue
        block = start, end, other_start, other_end
        while blocks and _belong_together(blocks[-1], block):
            before = blocks.pop()
            block = before[0], end, before[2], other_end
        blocks.append(block)
    return [_trimmed(text, start, end, other[a:b]) for start, end, a, b in blocks]


def letter_edits(edit: Edit, text: str) -> list[Edit]:
    """Neighbouring letters that were each misread are separate mistakes."""
    if edit.end - edit.start != len(edit.text) or len(edit.text) >= LONG:
        return [edit]
    return [Edit(at, at + 1, new) for at, new in enumerate(edit.text, edit.start) if text[at] != new]


def in_order_of(styled: StyledText, model: StyledText) -> StyledText:
    """The text with its lines in the model's order. A line with no clear match follows the one before it."""
    if not styled.lines or not model.lines:
        return styled
    lines = [styled.text[start:end] for start, end in styled.lines]
    similarity = process.cdist(lines, [model.text[a:b] for a, b in model.lines], scorer=fuzz.ratio)
    matches, matched_by = similarity.argmax(axis=1).tolist(), similarity.argmax(axis=0).tolist()
    places, place = [], -1
    for index, (line, match) in enumerate(zip(lines, matches, strict=True)):
        clear = len(line) >= _ANCHOR_LENGTH and similarity[index, match] >= _ANCHOR_SIMILARITY
        place = match if clear and matched_by[match] == index else place
        places.append(place)
    if places == sorted(places):
        return styled
    ordered = sorted(zip(places, styled.lines, strict=True))
    moved = styled.rearranged((start, end, styled.parts[start]) for _, (start, end) in ordered)
    return min(styled, moved, key=lambda option: distance(option.flat, model.flat))


class Offsets:
    """Where the places of a text lie once it has been edited."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = edits
        self._starts = [edit.start for edit in edits]
        self._shifts = list(accumulate((len(new) - (end - start) for start, end, new in edits), initial=0))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """A stretch, with the whole of any edit that it cuts and any insertion at its ends."""
        first = bisect_right(self._starts, start) - 1
        if first >= 0 and (self._edits[first].end > start or self._starts[first] == start):
            start = self._starts[first]
        else:
            first += 1
        last = bisect_right(self._starts, end) - 1
        if last >= 0 and self._starts[last] == end < self._edits[last].end:
            last -= 1
        if last >= 0:
            end = max(end, self._edits[last].end)
        return start + self._shifts[first], end + self._shifts[last + 1]


def _belong_together(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    """Within a long stretch that differs, a letter or two agree by chance."""
    between = after[0] - before[1]
    longest = max(before[1] - before[0], before[3] - before[2], after[1] - after[0], after[3] - after[2])
    return between == 0 or (between <= _CHANCE_MATCH and longest >= LONG)


def _trimmed(text: str, start: int, end: int, new: str) -> Edit:
    same = Prefix.similarity(text[start:end], new)
    start, new = start + same, new[same:]
    same = Postfix.similarity(text[start:end], new)
    return Edit(start, end - same, new[: len(new) - same])
