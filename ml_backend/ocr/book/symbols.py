"""Text as the recogniser sees it: symbols in the order in which they are printed, from left to right.

A symbol is one code point of NFD, so that a mark learned on one letter is read on any other. The repha, which
is more, is the one exception.
"""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate, permutations

import regex
from fontTools import unicodedata as tables

from dictionary import markup
from dictionary.markup import Style
from dictionary.scripts import has_right_to_left
from evaluation.probe.drawing import bidi

_REPHA = "र्|র্|ર્|ର୍|င်္"
"""An r that starts a cluster is a hook over the cluster's end, in Devanagari, Bengali, Gujarati and Odia.
So is the ng of Burmese."""
_LEFT_VOWEL = r"\p{InPC=Left}"
_JOINER = r"[\p{InSC=Virama}\p{InSC=Invisible_Stacker}]"
_CONSONANT = r"[\p{InSC=Consonant}\p{InSC=Vowel_Independent}◌][\p{InSC=Nukta}\p{InSC=Register_Shifter}]?"
"""Or whatever else may bear a vowel sign, as the independent vowel `အ` does in Burmese."""
# Tamil and Sinhala print their virama, and start a new cluster after it.
_CONSONANTS = rf"(?:{_CONSONANT}(?![\u0bcd\u0dca]){_JOINER}\u200d?)*{_CONSONANT}\p{{InSC=Consonant_Medial}}*"
_SPELLED = regex.compile(
    rf"(?P<repha>{_REPHA})?(?P<base>{_CONSONANTS})(?P<left>{_LEFT_VOWEL})?"
    r"(?P<right>\p{InSC=Vowel_Dependent}*)"
)
_REPHA_SIGN = "\uffff"
_PRINTED = regex.compile(
    rf"(?P<left>{_LEFT_VOWEL})?(?P<base>{_CONSONANTS})"
    rf"(?P<right>(?:(?!{_LEFT_VOWEL})\p{{InSC=Vowel_Dependent}})*)(?P<repha>{_REPHA_SIGN})?"
)
_BUILT_VOWELS = {
    "आ": "अा",
    "ओ": "अो",
    "औ": "अौ",
    "ऐ": "एे",
    "আ": "অা",
    "આ": "અા",
    "ઓ": "અો",
    "ଆ": "ଅା",
    "ਆ": "ਅਾ",
}
"""Letters that are printed as another with a vowel sign, and must never be spelled so."""
_SPLIT_VOWELS = {"ោ": "េា", "ើ": "េី", "ឿ": "េឿ", "ៀ": "េៀ", "ៅ": "េៅ"}
"""Khmer prints these on both sides of the consonant, and NFD leaves them whole."""
_APART = str.maketrans(_BUILT_VOWELS | _SPLIT_VOWELS)
_BUILT_SIGNS = {"ो": "ेा", "ौ": "ैा", "ો": "ેા", "ૌ": "ૈા"}
"""Vowel signs that look like two others, which no word has together. Any two of the three are one."""
_WHOLE = {parts: letter for letter, parts in (_BUILT_VOWELS | _SPLIT_VOWELS).items()} | {
    "".join(pair): sign for sign, parts in _BUILT_SIGNS.items() for pair in permutations(sign + parts, 2)
}
_CLUSTER = regex.compile(r"\X")
_IDEOGRAPH = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
ANY_IDEOGRAPH = "〇"
_INKLESS = regex.compile(r"[\p{Bidi_Control}\u00ad\u200b\ufeff]")


def to_print(line: str, right_to_left: bool) -> tuple[list[str], list[Style]]:
    """The symbols of a line with tags, and the style of each."""
    letters = [
        (letter, style)
        for text, style in markup.runs(line)
        for letter in unicodedata.normalize("NFD", regex.sub(r"\s", " ", _INKLESS.sub("", text))).translate(
            _APART
        )
    ]
    text = "".join(letter for letter, _ in letters)
    symbols, order = list(text), list(range(len(text)))
    for found in _SPELLED.finditer(text):
        parts = [place for part in ("left", "base", "right") for place in range(*found.span(part))]
        if found["repha"]:
            symbols[slice(*found.span("repha"))] = [found["repha"], *[""] * (len(found["repha"]) - 1)]
        order[slice(*found.span())] = [*parts, *range(*found.span("repha"))]
    order = [at for at in order if symbols[at] and not (at and text[at - 1 : at + 1] == "  ")]
    turned = _turned([symbols[at] for at in order], right_to_left)
    return [symbol for _, symbol in turned], [letters[order[place]][1] for place, _ in turned]


def to_spelling(symbols: Sequence[str], right_to_left: bool) -> list[tuple[int, str]]:
    """The reverse of `to_print`: the symbols in the order of spelling, each with its place in `symbols`."""
    turned = _turned(symbols, right_to_left)
    text = "".join(symbol if len(symbol) == 1 else _REPHA_SIGN for _, symbol in turned)
    for found in _PRINTED.finditer(text):
        parts = ("repha", "base", "left", "right")
        turned[slice(*found.span())] = [turned[place] for part in parts for place in range(*found.span(part))]
    spelled = turned[:1]
    for place, symbol in turned[1:]:
        if whole := _WHOLE.get(spelled[-1][1] + symbol):
            spelled[-1] = spelled[-1][0], whole
        else:
            spelled.append((place, symbol))
    return spelled


def _turned(symbols: Sequence[str], right_to_left: bool) -> list[tuple[int, str]]:
    """Reverses what runs from right to left, and mirrors its brackets. Marks stay after their letters."""
    text = "".join(symbol[0] for symbol in symbols)
    if not right_to_left and not has_right_to_left(text):
        return list(enumerate(symbols))
    clusters = _CLUSTER.findall(text)
    starts = list(accumulate(map(len, clusters), initial=0))
    levels = bidi.levels(text, right_to_left)
    return [
        (at, _mirrored(symbols[at]) if levels[starts[index]] % 2 else symbols[at])
        for index in bidi.visual_order([levels[start] for start in starts[:-1]])
        for at in range(starts[index], starts[index + 1])
    ]


def _mirrored(symbol: str) -> str:
    twin = tables.mirrored(ord(symbol[0]))
    return chr(twin) if twin else symbol


def is_ideograph(letter: str) -> bool:
    """Han and kana are too many to learn from a few pages, and the stock model knows them."""
    return _IDEOGRAPH.match(letter) is not None


def is_rare_letter(letter: str) -> bool:
    """A letter or mark beyond those of western Europe and Han, which the stock model reads well."""
    is_western = letter <= "ÿ" or letter in "œŒ"
    return unicodedata.category(letter)[0] in "LM" and not is_western and not is_ideograph(letter)


def without_ideographs(text: str) -> str:
    """With `ANY_IDEOGRAPH` for each, as the head reads them."""
    return _IDEOGRAPH.sub(ANY_IDEOGRAPH, text)
