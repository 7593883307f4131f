"""How far an entry's headword reaches, and whether a number at it is a homograph number or a tone."""

from collections.abc import Sequence
from typing import NamedTuple

from dictionary.hyphens import HYPHENS
from dictionary.markup import Style
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography.words import BEFORE_HEADWORD, LABELS, TYPED_LETTERS, is_abbreviated

_MOST_WORDS = 4
_ROMAN_NUMBERS = ("I", "II", "III", "IV")
_LEAST_TONED = 3
_TONED_SHARE = 0.8
"""Of a page's headwords. Homographs are never so many."""
_LABEL_TOKENS = 3
"""So many tokens after a headword are examined for an abbreviated label."""


class Head(NamedTuple):
    """Stretches of an entry's tokens, each from its first index to the one after its last."""

    headword: tuple[int, int]
    number: tuple[int, int] | None
    variant: tuple[int, int] | None = None
    """A second form, after a slash."""

    @property
    def end(self) -> int:
        return max(stretch[1] for stretch in self if stretch)


def find(entries: Sequence[Sequence[Token]], words: Sequence[int]) -> list[Head]:
    """The head of each entry of a page. `words` has the index of each one's first word."""
    pairs = list(zip(entries, words, strict=True))
    glued = [entry[word : _glued_end(entry, word)] for entry, word in pairs]
    toned = _has_tones(glued)
    heads = [head(entry, word, toned=toned) for entry, word in pairs]
    # Where a colon marks long vowels, and does not follow every headword, one at the end is a letter too.
    colons = [at for at, one in enumerate(heads) if _has_colon(entries[at], one.headword[1])]
    is_letter = any(
        t.text == ":" for e, one in zip(entries, heads, strict=True) for t in e[slice(*one.headword)]
    )
    for at in colons if is_letter and 2 * len(colons) < len(heads) else ():
        heads[at] = heads[at]._replace(headword=(heads[at].headword[0], heads[at].headword[1] + 1))
    return heads


def _has_colon(tokens: Sequence[Token], at: int) -> bool:
    return at < len(tokens) and tokens[at].text == ":" and not tokens[at].spaced


def head(tokens: Sequence[Token], word: int, *, toned: bool = False) -> Head:
    start = word - (word > 0 and tokens[word - 1].text in TYPED_LETTERS and not tokens[word].spaced)
    while (start and tokens[start - 1].text in BEFORE_HEADWORD) or _numbers_root(tokens, start - 1):
        start -= 1
    numbers = (at for at in range(start) if tokens[at].is_number and len(tokens[at].text) == 1)
    number = next(((at, at + 1) for at in numbers), None)
    reach = _reach(tokens, word)
    end = next((at for at in range(word + 1, reach) if _ends_headword(tokens, at, toned=toned)), reach)
    while toned and end < len(tokens) and tokens[end].is_number and not tokens[end].spaced:
        end = _glued_end(tokens, end)
    if end + 1 < len(tokens) and tokens[end].text == "/" and not tokens[end].spaced:
        return Head((start, end), number, (end + 1, max(reach, end + 2)))
    following = tokens[end + 1].text if end + 1 < len(tokens) else ""
    if end < len(tokens) and tokens[end].is_number and following not in (".", ")") and not number:
        raised = not tokens[end].text.isdecimal() and tokens[end].text < "\u2460"
        if raised or following.lower() in (*LABELS, "/", "[", "(", ",") or end < reach:
            number = end, end + 1
    elif end < len(tokens) and tokens[end].text in _ROMAN_NUMBERS and (end < reach or following in LABELS):
        number = end, end + 1
    return Head((start, end), number)


def _numbers_root(tokens: Sequence[Token], at: int) -> bool:
    """Whether a number stands between a sign of the headword and its word, as in √1kṛ."""
    return at > 0 and tokens[at].is_number and tokens[at - 1].text in BEFORE_HEADWORD


def _reach(tokens: Sequence[Token], word: int) -> int:
    """The end of the headword's run of bold or, if it is not bold, of its last word."""
    first, at = tokens[word], word + 1
    if first.bold:
        while at < len(tokens) and (tokens[at].bold or tokens[at].text in BEFORE_HEADWORD):
            at += 1
        return at
    ends = [at := _word_end(tokens, word)]
    while len(ends) < _MOST_WORDS and at < len(tokens) and _is_like(tokens[at], first):
        ends.append(at := _word_end(tokens, at))
    # Words in the headword's type belong to it if something sets them off from what follows.
    is_set_off = first.text.isupper() or (at < len(tokens) and _is_label(tokens[at:], first))
    return at if is_set_off else ends[0]


def _word_end(tokens: Sequence[Token], start: int) -> int:
    at = start + 1
    while at < len(tokens) and tokens[at].script in (None, tokens[start].script):
        wraps = tokens[at].opens_line and tokens[at - 1].text in HYPHENS and tokens[at].text.isupper()
        if (tokens[at].spaced and not wraps) or tokens[at].text == ",":
            break
        at += 1
    return at


def _is_like(token: Token, first: Token) -> bool:
    return (
        token.is_word
        and token.text.lower() not in LABELS
        and token.text not in _ROMAN_NUMBERS
        and (token.look, token.line) == (first.look, first.line)
    )


def _is_label(rest: Sequence[Token], first: Token) -> bool:
    token = rest[1] if rest[0].text in "(," and len(rest) > 1 else rest[0]
    retyped = (token.type.colour, token.type.font) != (first.type.colour, first.type.font)
    is_listed = token.text.lower() in LABELS and (token.style == Style.ITALIC or rest[0].text == "(")
    turns_italic = token.style == Style.ITALIC != first.style
    is_listed = is_listed or (turns_italic and is_abbreviated(rest[:_LABEL_TOKENS]))
    return token.line == first.line and (
        token.text in "[—–" or is_listed or (retyped and token.script == first.script)
    )


def _ends_headword(tokens: Sequence[Token], at: int, *, toned: bool) -> bool:
    token, after = tokens[at], tokens[min(at + 1, len(tokens) - 1)]
    if not token.spaced and after.is_word and not after.spaced and (token.text == ":" or token.is_number):
        return after.style != tokens[at - 1].style
    if token.text == "[" and not token.spaced and token.bold:
        return False
    if token.text in _ROMAN_NUMBERS and token.spaced and not tokens[at - 1].text.isupper():
        return not (after.is_word and after.bold and after is not token)
    if token.is_number:
        return token.spaced or not toned
    return token.text in ",:;[" or token.text == ("(" if token.spaced else "/")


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
