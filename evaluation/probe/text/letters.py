"""Random words, for a script or an alphabet of which there is no text."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

import regex
from fontTools import unicodedata as tables

from dictionary.scripts import dominant_script, script_of
from evaluation.probe.text.sentences import SHORTEST

# Unicode has 1,400 Latin letters and 100,000 Han. A national character set, or its first level, says
# which are in daily use: (codec, first code, last code).
_HANGUL, _HAN = ("euc_kr", 0xB0A1, 0xC8FE), ("gb2312", 0xB0A1, 0xD7F9)
_EVERYDAY = {
    "Latn": ("ascii", 0x61, 0x7A),
    "Cyrl": ("cp1251", 0xE0, 0xFF),
    "Grek": ("iso8859_7", 0xE1, 0xF9),
    "Arab": ("iso8859_6", 0xC7, 0xEA),
    "Hebr": ("iso8859_8", 0xE0, 0xFA),
    "Hang": _HANGUL,
    "Kore": _HANGUL,
    "Hani": _HAN,
    "Hans": _HAN,
    "Hant": ("big5", 0xA440, 0xC67E),
    "Jpan": ("euc_jp", 0xB0A1, 0xCFD3),
}
_LETTER = regex.compile(r"[\p{Ll}\p{Lu}\p{Lo}]")
_CONSONANT = regex.compile(r"\p{InSC=Consonant}")
_VOWEL_SIGN = regex.compile(r"\p{InSC=Vowel_Dependent}")
_WRITTEN_FIRST = regex.compile(r"\p{Logical_Order_Exception}")
_ALPHABET_ITEM = regex.compile(r"\p{L}\p{M}*|\p{M}")
_ENOUGH_LETTERS = 20


def script_letters(script: str) -> list[str]:
    """The core letters and vowel signs, less the forms that only end a word."""
    if script in _EVERYDAY:
        letters = _character_set(*_EVERYDAY[script])
    else:
        characters = _characters(script)
        signs = [c for c in characters if _VOWEL_SIGN.match(c)]
        letters = _core([c for c in characters if _LETTER.match(c) and c not in signs] or characters)
        letters += _oldest(signs, 1)
    if script == "Jpan":
        letters += script_letters("Hira") * 40 + script_letters("Kana") * 8
    return [letter for letter in letters if " FINAL " not in tables.name(letter, "")]


def alphabet_letters(alphabet: str) -> dict[str, list[str]]:
    """The letters and marks of a free text, by script. Those of no script go with the commonest."""
    items = dict.fromkeys(_ALPHABET_ITEM.findall(unicodedata.normalize("NFC", alphabet)))
    groups = defaultdict(list)
    main = dominant_script("".join(items))
    for item in items:
        script = script_of(item) or main
        if script and (item.lower() == item or item.lower() not in items):
            groups[script].append(item)
    return dict(groups)


def random_sentences(letters: Sequence[str], random: Random) -> Iterator[str]:
    """Endless, unless there are only marks. Vowel signs go on consonants, and other marks on any letter."""
    marks = [letter for letter in letters if _VOWEL_SIGN.match(letter) or _is_mark(letter)]
    bases = [letter for letter in letters if letter not in marks]
    consonants = [letter for letter in bases if _CONSONANT.match(letter)]
    share = min(0.6, 3 * len(marks) / max(len(bases), 1))

    def syllable(first: bool) -> str:
        if random.random() >= share:
            return random.choice(bases if first else consonants or bases)
        base, mark = random.choice(consonants or bases), random.choice(marks)
        return mark + base if _WRITTEN_FIRST.match(mark) else base + mark

    while bases:
        words: list[str] = []
        length = random.randint(SHORTEST, 2 * SHORTEST)
        while len(" ".join(words)) < length:
            words.append(
                "".join(syllable(not place) for place in range(random.randint(2, 4 if consonants else 7)))
            )
        yield unicodedata.normalize("NFC", " ".join(words))


def _is_mark(letter: str) -> bool:
    return bool(tables.category(letter[0]).startswith("M"))


def _character_set(codec: str, first: int, last: int) -> list[str]:
    wanted = (code.to_bytes(1 + (code > 0xFF)).decode(codec, "replace") for code in range(first, last + 1))
    return [letter for letter in wanted if _LETTER.fullmatch(letter)]


@cache
def _characters(script: str) -> list[str]:
    """Without ligatures and other forms that stand for plainer characters."""
    starts = tables.Scripts.RANGES
    characters = (
        chr(point)
        for start, end, code in zip(starts, starts[1:], tables.Scripts.VALUES, strict=False)
        if code == script
        for point in range(start, end)
    )
    return [character for character in characters if unicodedata.is_normalized("NFKC", character)]


def _core(letters: list[str]) -> list[str]:
    """The script's first full set of letters in one block and case; lower case if it has both."""
    groups = defaultdict(list)
    for letter in _oldest(letters, _ENOUGH_LETTERS):
        groups[tables.block(letter), letter.isupper()].append(letter)
    block, upper = max(groups, key=lambda key: min(len(groups[key]), _ENOUGH_LETTERS))
    lower = groups[block, False]
    return lower if len(lower) >= _ENOUGH_LETTERS else groups[block, upper]


def _oldest(characters: list[str], enough: int) -> list[str]:
    """What Unicode added to a script after version 3.2 is nearly all rare."""
    old = [character for character in characters if unicodedata.ucd_3_2_0.category(character) != "Cn"]
    return old if len(old) >= enough else characters
