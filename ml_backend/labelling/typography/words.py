"""Labels that dictionaries in many languages share, in lower case and without their full stops."""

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
