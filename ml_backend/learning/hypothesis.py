"""One reader's text of a page, ready to be voted on."""

from collections.abc import Sequence
from typing import NamedTuple

from ml_backend.learning.styled_text import Edit, StyledText


class Hypothesis(NamedTuple):
    reader: str
    styled: StyledText
    """The text after the reader's fixes."""
    weight: float
    """The reader's weight in a vote."""
    raw: StyledText
    """The text before its letters and words were fixed."""
    withheld: Sequence[Edit]
    """The fixes of `raw` that were not made, for lack of evidence."""
    left_out: Sequence[str]
    """The lines at the top or foot of the page of which words were left out."""
