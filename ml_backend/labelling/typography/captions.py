"""Captions that many books share, such as "Cf." and "e.g.", among an entry's tokens."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from dictionary.captions import CAPTIONS
from dictionary.letters import fold
from dictionary.markup import Style
from ml_backend.labelling.tokens import Token

_EXAMPLE_CAPTIONS = frozenset({"as", "eg", "vg", "ex", "pex", "zb", "bsp", "ej", "pej", "mis", "напр", "例"})
"""Without their stops."""
_WHOLE_WORDS = frozenset({"see", "compare", "voir", "lihat", "variant", "synonym", "antonym"})
"""Captions that end a sentence if they have a full stop."""
_ALSO_WORDS = _WHOLE_WORDS | {"ver", "ant", "var", "lit", "pl", "opp", "син"}
"""Captions that a sentence may hold as ordinary words."""
_SEQUELS: dict[tuple[str, ...], str] = {
    **{(word,): "cf" for word in ("also", "under", "aussi", "también", "auch", "juga", "также")},
    ("main", "entry"): "mn",
}
"""Words that go on from "see", and the marker that the whole announces."""
STEM_LETTERS = 4
"""How many of a headword's first letters show it in an example."""
_MOST_EXAMPLE_TOKENS, _MOST_LABEL_TOKENS = 20, 4
_ENDS_CLAUSE = ".;:([【)!?’”»"
_MOST_SEQUEL_TOKENS = 3
"""The longest of `_SEQUELS`, and the token that must follow it."""
_EXAMPLE_TOKENS_AHEAD, _EXAMPLE_TOKENS_BEHIND = 7, 3
"""How far from the start of an example's caption the words around it are sought."""


class Caption(NamedTuple):
    marker: str
    """The one that it announces."""
    end: int
    """The index after its last word."""
    name: str


def at(tokens: Sequence[Token], start: int, stem: str) -> Caption | None:
    """The caption that starts at a token, if it is set off from the sentence and something follows it."""
    token, word = tokens[start], tokens[start].text.lower()
    if word not in CAPTIONS:
        return _of_example(tokens, start, stem) if token.is_word and len(word) <= len("напр") else None
    if token.bold or start + 1 == len(tokens):
        return None
    texts = tuple(one.text.lower() for one in tokens[start + 1 : start + 1 + _MOST_SEQUEL_TOKENS])
    for words, marker in _SEQUELS.items():
        if CAPTIONS[word] == "cf" and texts[:-1][: len(words)] == words:
            return Caption(marker, start + 1 + len(words), word)
    before, after = tokens[start - 1] if start else token, tokens[start + 1]
    if ends_meaning(token, after):
        return None
    retyped = (before.style, before.type.colour) != (token.style, token.type.colour)
    opens = not start or before.text in _ENDS_CLAUSE or token.opens_line or token.style == Style.ITALIC
    stopped = after.text in (".", ":", "】") and start + 2 < len(tokens)
    is_titled = token.text.istitle() and any(one.bold for one in tokens[start + 1 : start + 2 + stopped])
    opens = opens or retyped or (stopped and word not in _ALSO_WORDS) or is_titled
    set_off = stopped or after.bold or (token.text.istitle() and (before.text in ".;" or after.style))
    set_off = set_off or (before.text == "(" and CAPTIONS[word] == "cf")
    return Caption(CAPTIONS[word], start + 1, word) if token.is_sign or (opens and set_off) else None


def ends_meaning(word: Token, after: Token) -> bool:
    """Whether what could be a caption is a meaning's last word, as in "to see." or "red ant."."""
    return after.text == "." and (
        word.text.lower() in _WHOLE_WORDS or (word.text == "ant" and not word.style)
    )


def opens_example(tokens: Sequence[Token], start: int, stem: str) -> bool:
    """Whether the words up to the next comma hold the headword's `stem`, and more words follow."""
    clause = list(
        takewhile(lambda token: token.text not in ",;:.", tokens[start : start + _MOST_EXAMPLE_TOKENS])
    )
    end = start + len(clause)
    if len(stem) < STEM_LETTERS or end + 1 >= len(tokens) or tokens[end].text != ",":
        return False
    return stem in fold("".join(token.text for token in clause))


def label_at(tokens: Sequence[Token], start: int) -> Caption | None:
    """A few words and a colon that open a clause, such as "Usage:". They are a caption if they recur."""
    opens = start > 0 and (tokens[start - 1].text in ".([" or tokens[start - 1].style != tokens[start].style)
    near = range(start + 1, min(start + _MOST_LABEL_TOKENS + 1, len(tokens) - 1))
    end = next((at for at in near if tokens[at].text == ":"), None) if opens else None
    if end is None or not tokens[start].is_word or tokens[start].bold or not tokens[end + 1].spaced:
        return None
    is_form_label = end == start + 1 and len(tokens[start].text) <= len("perf")
    return None if is_form_label else Caption("nt", end, "".join(one.text for one in tokens[start:end]))


def _of_example(tokens: Sequence[Token], start: int, stem: str) -> Caption | None:
    """An example's caption: "e.g." before a change of type or the headword, or a label such as "Ex:"."""
    rest = tokens[start : start + _EXAMPLE_TOKENS_AHEAD]
    texts = [token.text.lower() for token in rest]
    has_two_words = texts[1:2] == ["."] and "".join(texts[:3:2]) in _EXAMPLE_CAPTIONS
    length = 3 if has_two_words and len(texts) > 2 else 1
    name, signs = "".join(texts[:length:2]), texts[length : length + 2]
    following = next((token for token in rest[length:] if token.is_word), None)
    if name not in _EXAMPLE_CAPTIONS or following is None or signs[0] not in ".,:】":
        return None
    behind = tokens[max(start - _EXAMPLE_TOKENS_BEHIND, 0) : start]
    around = (rest[0], *[token for token in behind if token.is_word][-1:])
    retyped = any((t.style, t.script) != (following.style, following.script) for t in around)
    is_label = "】" in signs or (":" in signs and rest[0].text.istitle())
    is_caption = retyped or is_label or opens_example(tokens, start + rest.index(following), stem)
    if name == "as":
        is_caption = is_caption and signs[0] == "," and tokens[start - 1].text in ",;:" and not rest[0].style
    return Caption("xv", start + length, name) if is_caption else None
