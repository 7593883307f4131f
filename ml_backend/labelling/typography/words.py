"""Labels and signs that dictionaries in many languages share. Labels are lower case, with no stops."""

from collections.abc import Sequence

from dictionary.hyphens import HYPHENS
from ml_backend.labelling.tokens import Token

PARTS_OF_SPEECH = {
    "n": "noun",
    "s": "substantive",
    "v": "verb",
    "vb": "verb",
    "vt": "transitive verb",
    "vi": "intransitive verb",
    "tr": "transitive",
    "intr": "intransitive",
    "adj": "adjective",
    "adv": "adverb",
    "pron": "pronoun",
    "prep": "preposition",
    "postp": "postposition",
    "conj": "conjunction",
    "interj": "interjection",
    "num": "numeral",
    "m": "masculine",
    "f": "feminine",
    "сущ": "noun",
    "гл": "verb",
    "прил": "adjective",
    "нареч": "adverb",
}

LABELS = frozenset(PARTS_OF_SPEECH) | {
    *("noun", "verb", "adjective", "adverb", "pronoun", "interjection", "nom", "verbe", "subst", "vs", "vtr"),
    *(
        "intj",
        "excl",
        "clf",
        "ideo",
        "idph",
        "ptcl",
        "aux",
        "dem",
        "det",
        "poss",
        "pref",
        "suff",
        "pfx",
        "sfx",
    ),
}
"""Words that are taken for a part of speech before the first meaning."""
DERIVATIONS = frozenset({"caus", "pass", "apass", "antip", "refl", "recip", "appl", "freq", "iter", "dimin"})

GLOSS_OPENERS = frozenset(
    {"", "a", "an", "the", "to", "of", "be", "un", "une", "le", "la", "el", "se", "ein", "de"}
)
"""Short words that start many glosses and are no part of speech."""

_JAPANESE = ("Hani", "Hira", "Kana")
MIXED_WITH: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_JAPANESE, _JAPANESE),
    "Latn": ("Grek",),
    "Grek": ("Latn",),
}
"""Scripts that one field may hold together."""

BEFORE_HEADWORD = "*†√°=~’'‘ˈ" + HYPHENS
"""Signs that are part of the headword that they stand before."""
TYPED_LETTERS = ("!", "?", "7")
"""What typists write for a click or a glottal stop."""

OPENING_QUOTES = ("“", "„", "«", "‘", '"', "'")
_LONGEST_ABBREVIATION = 5
"""In letters."""

EXAMPLE_BULLETS = "¶§•·|‖"
SUBENTRY_BULLETS = "■▪●►▶"


def word_count(tokens: Sequence[Token]) -> int:
    """How many words the spaces make of these tokens. One that a line's end breaks counts once."""
    words = [""]
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before and token.spaced and not (token.opens_line and before.text in HYPHENS):
            words.append("")
        words[-1] += "" if token.is_sign and token.text != "~" else token.text
    return sum(map(bool, words))


def is_reference(tokens: Sequence[Token]) -> bool:
    """Whether these are only numbers of pages or paragraphs, such as "53³N." or "1157, cf. 955a"."""
    short = all(len(token.text) <= len("and") for token in tokens if token.is_word)
    return short and tokens[0].text.isdecimal() and not (tokens[-1].is_word and tokens[-1].spaced)


def is_abbreviated(tokens: Sequence[Token]) -> bool:
    short = all(len(token.text) <= _LONGEST_ABBREVIATION for token in tokens if token.is_word)
    return short and any(token.text == "." for token in tokens[-2:])


def is_bullet(text: str) -> bool:
    """Whether a token is a sign that sets fields apart. A white circle stands for an unknown character."""
    return text in EXAMPLE_BULLETS or ("\u25a0" <= text <= "\u27bf" and text != "○" and not text.isnumeric())


REPEATING_WORDS = ("idem", "id", "ditto", "dito", "ídem", "desgl", "то же", "同上")
"""Words for "the same as before"."""
