"""Text reduced to its bare letters, for comparing it whatever its case, diacritics and punctuation."""

import unicodedata
from functools import cache, lru_cache

from dictionary.numbers import digits
from dictionary.scripts import script_of


@cache
def folded_character(character: str) -> str:
    """A character's bare letters. Empty for what is not compared: spaces, punctuation and diacritics."""
    category = unicodedata.category(character)
    if category[0] == "N":
        return digits(character) if category != "Nl" else unicodedata.normalize("NFKD", character).lower()
    # A vowel sign is a letter of its script, not an accent.
    if category == "Mc" or (category == "Mn" and not unicodedata.combining(character)):
        return character
    if category[0] != "L" and category != "Co" and not (category == "So" and script_of(character)):
        return ""
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(part for part in parts if part.isalnum()) or character


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    return "".join(map(folded_character, unicodedata.normalize("NFC", text)))
