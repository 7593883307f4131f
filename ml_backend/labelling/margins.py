"""Lines that belong to no entry: section letters, and a plain text file's running head and page number."""

from itertools import groupby

from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.page import Page
from ml_backend.labelling.tokens import Token, tokens


def body_tokens(page: Page) -> list[Token]:
    """The page's tokens, without the lines that belong to no entry."""
    lines = [list(group) for _, group in groupby(tokens(page), key=lambda token: token.line)]
    if len(lines) > 1 and not page.transcript.footer and len(lines[-1]) == 1 and lines[-1][0].text.isdigit():
        lines.pop()
    if len(lines) > 1 and not page.transcript.header and _is_running_head(lines):
        lines.pop(0)
    following = [*lines[1:], []]
    return [
        token
        for line, below in zip(lines, following, strict=False)
        if not _opens_section(line, below)
        for token in line
    ]


def _is_running_head(lines: list[list[Token]]) -> bool:
    """A page number, perhaps with guide words of which the last starts a line further down."""
    words = [token for token in lines[0] if token.is_word]
    if len(words) > 2 or any(token.is_sign and token.text not in HYPHENS for token in lines[0]):
        return False
    openings = {line[0].text.lower() for line in lines[1:]}
    return not words or (words[0].style == words[-1].style and words[-1].text.lower() in openings)


def _opens_section(line: list[Token], below: list[Token]) -> bool:
    """A letter or its forms, in bold or capitals, above a word that starts with it."""
    first = next((token for token in below if token.is_word), None)
    letters = {fold(token.text) for token in line}
    if (
        first is None
        or len(line) > 8
        or len(letters) > 2
        or not all(0 < len(letter) <= 2 for letter in letters)
    ):
        return False
    set_off = all(token.is_word and (token.bold or token.text[0].isupper()) for token in line)
    return set_off and fold(first.text).startswith(tuple(letters))
