"""Labels and signs that dictionaries in many languages share. Labels are lower case, with no stops."""

from dictionary.hyphens import HYPHENS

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

BEFORE_HEADWORD = "*†√°=’'‘ˈ" + HYPHENS
"""Signs that are part of the headword that they stand before."""

EXAMPLE_BULLETS = "¶§•·|‖"
SUBENTRY_BULLETS = "■▪●►▶"


def is_bullet(text: str) -> bool:
    """Whether a token is a sign that sets fields apart. A white circle stands for an unknown character."""
    return text in EXAMPLE_BULLETS or ("\u25a0" <= text <= "\u27bf" and text != "○" and not text.isnumeric())


REPEATING_WORDS = ("idem", "id", "ditto", "do", "dito", "ídem", "dass", "desgl", "то же", "同上")
"""Words for "the same as before"."""
