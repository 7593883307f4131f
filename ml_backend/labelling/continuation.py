"""Finding the field that runs on from one page into the next."""

from collections.abc import Sequence

from dictionary import looks
from dictionary.page import Page
from dictionary.span_ids import marks_of
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.tokens import Token

_CLOSING_SIGNS = ".!?;:)]”’»¶§•■◊【】"
_NEVER_LONG = ("lx", "hm", "ps", "sn", "pdl")


def unfinished_marker(previous: Page, page: Sequence[Token]) -> str:
    """The marker of a labelled page's last field, if that runs on in the same type into these tokens."""
    marks = marks_of(previous)
    if not marks or marks[-1][2] in _NEVER_LONG or not page or not page[0].is_word or page[0].text.istitle():
        return ""
    last = body_tokens(previous)[-2:]
    words = [token for token in last if token.is_word]
    if not words or marks[-1][1] < words[-1].end or last[-1].text in _CLOSING_SIGNS:
        return ""
    return marks[-1][2] if words[-1].look ^ page[0].look <= {looks.CAPITALS} else ""
