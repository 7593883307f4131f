"""How far an entry's headword reaches, and whether a number at it is a homograph number or a tone."""

from collections.abc import Sequence
from typing import NamedTuple

from dictionary.hyphens import HYPHENS
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography.words import BEFORE_HEADWORD, PARTS_OF_SPEECH

_LEAST_TONED = 3
_TONED_SHARE = 0.8
"""Of a page's headwords. Homographs are never so many."""


class Head(NamedTuple):
    """Stretches of an entry's tokens, each from its first index to the one after its last."""

    headword: tuple[int, int]
    number: tuple[int, int] | None

    @property
    def end(self) -> int:
        return max(self.headword[1], self.number[1] if self.number else 0)


def find(entries: Sequence[Sequence[Token]], words: Sequence[int]) -> list[Head]:
    """The head of each entry of a page. `words` has the index of each one's first word."""
    toned = _has_tones(
        [entry[word : _glued_end(entry, word)] for entry, word in zip(entries, words, strict=True)]
    )
    return [head(entry, word, toned=toned) for entry, word in zip(entries, words, strict=True)]


def head(tokens: Sequence[Token], word: int, *, toned: bool = False) -> Head:
    start = word
    while (start and tokens[start - 1].text in BEFORE_HEADWORD) or _numbers_root(tokens, start - 1):
        start -= 1
    number = next(((at, at + 1) for at in range(start) if tokens[at].is_number), None)
    reach = _reach(tokens, word)
    end = next((at for at in range(word + 1, reach) if _ends_headword(tokens[at], toned=toned)), reach)
    while toned and end < len(tokens) and tokens[end].is_number and not tokens[end].spaced:
        end = _glued_end(tokens, end)
    following = tokens[end + 1].text if end + 1 < len(tokens) else ""
    if end < len(tokens) and tokens[end].is_number and following not in (".", ")") and not number:
        raised = not tokens[end].text.isdecimal() and tokens[end].text < "\u2460"
        if raised or following.lower() in (*PARTS_OF_SPEECH, "/", "[") or end < reach:
            number = end, end + 1
    return Head((start, end), number)


def _numbers_root(tokens: Sequence[Token], at: int) -> bool:
    """Whether a number stands between a sign of the headword and its word, as in √1kṛ."""
    return at > 0 and tokens[at].is_number and tokens[at - 1].text in BEFORE_HEADWORD


def _reach(tokens: Sequence[Token], word: int) -> int:
    """The end of the headword's run of bold or, if it is not bold, of its first word."""
    first, at = tokens[word], word + 1
    while at < len(tokens):
        token = tokens[at]
        if first.bold:
            goes_on = token.text in BEFORE_HEADWORD or token.bold
        else:
            wraps = token.opens_line and tokens[at - 1].text in HYPHENS and token.text.isupper()
            goes_on = (not token.spaced or wraps) and token.script in (None, first.script)
        if not goes_on:
            break
        at += 1
    return at


def _ends_headword(token: Token, *, toned: bool) -> bool:
    if token.is_number:
        return token.spaced or not toned
    return token.text in ",:;[" or (token.text == "(" and token.spaced)


def _glued_end(tokens: Sequence[Token], at: int) -> int:
    """The end of the letters, digits and hyphens that follow a token with no space."""
    at += 1
    while (
        at < len(tokens) and not tokens[at].spaced and (not tokens[at].is_sign or tokens[at].text in HYPHENS)
    ):
        at += 1
    return at


def _has_tones(headwords: Sequence[Sequence[Token]]) -> bool:
    """Whether numbers stand inside several headwords or have two digits, or nearly every headword has one."""
    numbered = [word for word in headwords if any(token.is_number for token in word)]
    telling = [
        word
        for word in numbered
        if any(token.is_number and (len(token.text) > 1 or token is not word[-1]) for token in word)
    ]
    if len(telling) >= _LEAST_TONED or 0 < len(telling) * 2 > len(headwords):
        return True
    different = {word[0].text for word in numbered}
    return len(different) >= _LEAST_TONED and len(numbered) >= _TONED_SHARE * len(headwords)
