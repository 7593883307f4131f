"""Counts what is wrong in a reading: its letters, and its bold and italic."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dictionary import markup

STYLE_COST = 0.2
"""A letter in the wrong style counts as this much of a wrong letter: people restyle a word at a time."""
WELL_READ = 0.005
"""Where the stock model's `Errors.cost` is below this, there is too little to learn."""


class Errors(NamedTuple):
    letters: int = 0
    """Edits."""
    styles: int = 0
    length: int = 0

    @property
    def rate(self) -> float:
        """The character error rate."""
        return self.letters / max(self.length, 1)

    @property
    def cost(self) -> float:
        """The work that is left to people, for each character."""
        return (self.letters + STYLE_COST * self.styles) / max(self.length, 1)


def count_errors(read: Sequence[str], true: Sequence[str]) -> Errors:
    """Both are lines with tags. They need not pair up."""
    one, other = ("\n".join(map(markup.plain, lines)) for lines in (read, true))
    styles = [[style for line in lines for style in (*markup.styles(line), None)] for lines in (read, true)]
    edits = Levenshtein.editops(one, other, score_hint=64)
    restyled = sum(
        styles[0][block.a + at] != styles[1][block.b + at] and one[block.a + at].isalnum()
        for block in edits.as_matching_blocks()
        for at in range(block.size)
    )
    return Errors(len(edits), restyled, len(other))
