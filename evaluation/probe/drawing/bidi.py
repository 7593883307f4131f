"""The direction of each character of a paragraph, and the order in which a line's runs are drawn."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

from bidi import get_display  # type: ignore[import-untyped]


def levels(text: str, right_to_left: bool) -> list[int]:
    """Each character's embedding level by Unicode's rules (UAX 9). Odd levels run from right to left."""
    # Shaping needs the levels, not the reordered text. python-bidi gives them only in its debug listing, one
    # for each byte of UTF-8, after the text. Its other, pure Python algorithm does not pair brackets.
    listing = str(get_display(text, base_dir="R" if right_to_left else "L", debug=True))
    by_byte = re.findall(r"\d+", listing.rpartition(" levels: [")[2].partition("]")[0])
    starts = accumulate((len(character.encode()) for character in text), initial=0)
    return [int(by_byte[start]) for start, _ in zip(starts, text, strict=False)]


def visual_order(run_levels: Sequence[int]) -> list[int]:
    """The indices of a line's runs from left to right (rule L2 of UAX 9)."""
    order = list(range(len(run_levels)))
    for level in range(max(run_levels, default=0), 0, -1):
        stretches = groupby(order, [own >= level for own in run_levels].__getitem__)
        order = [index for deep, runs in stretches for index in list(runs)[:: -1 if deep else 1]]
    return order
