"""What people type for a letter that their keyboard lacks. The page's script gets the same tables."""

import re
import unicodedata
from collections.abc import Iterable

# Each letter with what is typed for it: in full, and then, if that differs, with one key or none.
_TYPED = {
    "ŋ": ("ng", "n"), "ɲ": ("ny", "n"), "ʃ": ("sh", "s"), "ʒ": ("zh", "z"), "ɕ": ("sh", "c"),
    "ʑ": ("zh", "z"), "ʂ": ("sh", "s"), "ʐ": ("zh", "z"), "θ": ("th", "t"), "þ": ("th", "t"),
    "ð": ("dh", "d"), "ɣ": ("gh", "g"), "χ": ("kh", "x"), "ɬ": ("lh", "l"), "ɮ": ("lh", "l"),
    "ʧ": ("ch", "c"), "ʤ": ("dj", "j"), "ʦ": ("ts", "c"), "ʣ": ("dz", "z"), "œ": ("oe", "e"),
    "æ": ("ae", "a"), "ß": ("ss", "s"), "ə": ("e", "a"), "ǝ": ("e", "a"), "ɯ": ("u", "w"), "ɤ": ("o", "e"),
    "ʌ": ("a", "u"), "ʋ": ("v", "u"), "ɸ": ("f", "p"), "ɟ": ("j", "d"), "ɥ": ("y", "h"), "ʎ": ("ly", "l"),
    "ʁ": ("r", "g"), "ʰ": ("h", ""), "ʷ": ("w", ""), "ʲ": ("y", "j"), "ⁿ": ("n", ""), "ᵐ": ("m", ""),
    "ᵑ": ("n", ""), "ʊ": ("u",), "ɩ": ("i",), "ɑ": ("a",), "ɒ": ("o", "a"), "ɜ": ("e",), "ε": ("e",),
    "β": ("b", "v"), "ς": ("σ",), "ǃ": ("",), "ǀ": ("",), "ǁ": ("",), "ǂ": ("",), "ʔ": ("",), "ɂ": ("",),
    "ʕ": ("",), "ꞌ": ("",), "ى": ("ي",), "ی": ("ي",), "ک": ("ك",), "ة": ("ه",),
}  # fmt: skip
_TONE_LETTERS = dict(zip("˥˦˧˨˩", "54321", strict=True))
_BASE_LETTER = re.compile(r"LATIN (?:[A-Z-]+ )*?([A-Z])(?: WITH .*| BAR)?")
# Accents and vowel points are optional. Vowel signs that are letters, as in Devanagari, are not.
_OPTIONAL_MARK = re.compile(
    "[\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u064b-\u065f\u0670\u1ab0-\u1aff\u1dc0-\u1dff]"
)

Table = dict[int, str]


def tables(characters: Iterable[str]) -> list[Table]:
    """Three ways to type lower-case NFD text: letters in full; one key each; in full with tone numbers."""
    known = {*unicodedata.normalize("NFD", "".join(characters).lower()), *_TYPED, *_TONE_LETTERS}
    ways = {ord(character): _ways(character) for character in sorted(known)}
    return [{point: typed[way] for point, typed in ways.items()} for way in range(3)]


def fold(text: str, table: Table) -> str:
    """The text as it is typed, with one space between its words."""
    return " ".join(unicodedata.normalize("NFD", text.lower()).translate(table).split())


def _ways(character: str) -> tuple[str, str, str]:
    category, plain = unicodedata.category(character), unicodedata.normalize("NFKD", character).lower()
    if character in _TYPED:
        return _TYPED[character][0], _TYPED[character][-1], _TYPED[character][0]
    if character in _TONE_LETTERS or (category == "No" and plain.isdigit()):
        return "", "", _TONE_LETTERS.get(character, plain)
    if category == "Nd":
        return (digit := str(unicodedata.digit(character))), "", digit
    if plain != character and category[0] == "L":
        full, short, numbered = map("".join, zip(*map(_ways, plain), strict=True))
        return full, short, numbered
    if _OPTIONAL_MARK.match(character) or category in ("Lm", "Sk", "Cf"):
        return "", "", ""
    base = _BASE_LETTER.fullmatch(unicodedata.name(character, ""))
    typed = base[1].lower() if base else character if category[0] in "LMN" or category == "Co" else " "
    return typed, typed, typed
