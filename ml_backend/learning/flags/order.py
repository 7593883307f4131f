"""Headwords out of the book's order. Both what a headword looks like and the order come from the book."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from dictionary.markup import Style
from dictionary.outcomes import FlagKind
from dictionary.scripts import graphemes, script_of
from ml_backend.learning.flags.marks import Mark, shortened
from ml_backend.learning.sheet import FOOTER, HEADER, Sheet

Look = tuple[int, str | None, bool, str, str]
"""Of a line's first word: style, script, capital, how the line before ends, and any sign before it."""

_FIRST_WORD = regex.compile(r"[^\p{L}\s(\[]{0,3}(\p{L}[\p{L}\p{M}'’-]*)")
_NOT_SORTED = regex.compile(r"[-'’]")
_ALPHABET_ITEM = regex.compile(r"[\p{L}\p{M}'’]+")
_FEWEST = 4
_SAME_INITIAL = 0.7
_MOST_PAIRS = 800
"""Bounds the work in a script with thousands of characters."""
_USUAL_ORDER = 0.8
_FEW_STRAYS = 0.02
_MOST_OUT_OF_ORDER = 0.2


class _Word(NamedTuple):
    start: int
    end: int
    text: str
    look: Look


class Order:
    def __init__(self, alphabet: str, corrected: Sequence[Sheet]) -> None:
        pages = [list(_first_words(sheet)) for sheet in corrected]
        self._looks = _headword_looks(pages)
        self._is_learned = sum(map(len, pages)) >= 10 * _FEWEST
        letters = _letters_of(alphabet)
        longer = sorted((letter for letter in letters if len(graphemes(letter)) > 1), key=len, reverse=True)
        self._letter = regex.compile("|".join([*map(regex.escape, longer), r"\X"]))
        headwords = [[word for word in page if word.look in self._looks] for page in pages]
        pairs = [(a.text, b.text) for page in headwords for a, b in pairwise(page)]
        # In some books a cross-reference at the start of a line looks just like a headword.
        strays = sum(len(page) - len(_without_strays(page)) for page in headwords)
        self._has_strays = strays > _FEW_STRAYS * len(pairs)
        # Books differ in whether accents count, so both ways are learned and a flag needs both.
        self._later = {
            bare: _ranked(
                [self._difference(*pair, bare) for pair in pairs],
                list(dict.fromkeys(_bare(letter) if bare else letter for letter in letters)),
            )
            for bare in (False, True)
        }

    def marks(self, sheet: Sheet) -> list[Mark]:
        words = list(_first_words(sheet))
        looks = self._looks
        if not self._is_learned:
            looks = looks | _headword_looks([words]) | {one.look for one in words if _is_bold_start(one.look)}
        words = [word for word in words if word.look in looks]
        words = _without_strays(words) if self._has_strays else words
        marks = []
        for index, (word, following) in enumerate(pairwise(words)):
            if not self._descends(word, following):
                continue
            if any(self._descends(word, next_one) for next_one in words[index + 2 : index + 3]) and not (
                index and self._descends(words[index - 1], following)
            ):
                marks.append(Mark(word.start, word.end, FlagKind.TOO_EARLY(word=shortened(following.text))))
            else:
                marks.append(
                    Mark(following.start, following.end, FlagKind.TOO_LATE(word=shortened(word.text)))
                )
        # A page with so many is sorted in some other way.
        return marks if len(marks) <= max(1, _MOST_OUT_OF_ORDER * len(words)) else []

    def _descends(self, one: _Word, other: _Word) -> bool:
        verdicts = []
        for bare, later in self._later.items():
            first, second = self._difference(one.text, other.text, bare)
            verdicts.append(first in later.get(second, ()))
            # Where two words first differ in an accent, only knowing its place settles their order.
            if second in later.get(first, ()) or (_bare(first) == _bare(second) and not verdicts[-1]):
                return False
        return any(verdicts)

    def _difference(self, one: str, other: str, bare: bool) -> tuple[str, str]:
        """The first letters in which two words differ; empty if one is the start of the other."""
        keys = (_NOT_SORTED.sub("", _bare(word) if bare else word).lower() for word in (one, other))
        pairs = zip(*map(self._letter.findall, keys), strict=False)
        return next(((a, b) for a, b in pairs if a != b), ("", ""))


def _bare(text: str) -> str:
    return regex.sub(r"\p{Diacritic}(?<=\p{Mn})", "", unicodedata.normalize("NFD", text))


def _initial(word: _Word) -> str:
    return _bare(word.text)[:1].lower()


def _without_strays(words: Sequence[_Word]) -> list[_Word]:
    """Leave out the words that begin like neither neighbour."""
    initials = ["", *map(_initial, words), ""]
    return [word for at, word in enumerate(words) if initials[at + 1] in (initials[at], initials[at + 2])]


def _is_bold_start(look: Look) -> bool:
    return bool(look[0] & Style.BOLD) and look[3] != "open" and not look[4]


def _first_words(sheet: Sheet) -> Iterator[_Word]:
    for start, end in sheet.lines:
        found = _FIRST_WORD.match(sheet.text, start, end)
        if found and sheet.parts[start] not in (HEADER, FOOTER) and sheet.text[start] not in "-–—~":
            first = found.start(1)
            last = sheet.text[start - 2] if start > 1 else "."
            ending = "open" if last in "-,;:(+=" else "word" if last.isalnum() else "closed"
            sign = regex.sub(r"[\s\p{N}]", "", sheet.text[start:first])
            look = sheet.styles[first], script_of(found[1]), found[1][0].isupper(), ending, sign
            yield _Word(first, found.end(1), found[1], look)


def _headword_looks(pages: Iterable[Sequence[_Word]]) -> set[Look]:
    """Headwords are the words that begin like the one before them, whatever the order of the letters."""
    same: dict[Look, list[bool]] = defaultdict(list)
    for page in pages:
        initials: dict[Look, str] = {}
        for word in page:
            initial = _initial(word)
            if word.look in initials:
                same[word.look].append(initials[word.look] == initial)
            initials[word.look] = initial
    return {
        look for look, seen in same.items() if len(seen) >= _FEWEST and sum(seen) >= _SAME_INITIAL * len(seen)
    }


def _letters_of(alphabet: str) -> list[str]:
    """The longest run of letters in a free text, if it is long enough to be an alphabet."""
    runs: list[list[str]] = [[]]
    for item in _ALPHABET_ITEM.findall(alphabet.replace(":", " colon ")):
        letters = graphemes(item.lower())
        half = len(letters) // 2
        if letters[:half] == letters[half:]:  # Aa
            letters = letters[:half]
        if len(letters) <= 3:
            runs[-1].append(_NOT_SORTED.sub("", "".join(letters)))
        else:
            runs += [letters if len(set(letters)) == len(letters) > 12 else [], []]
    run = max(runs, key=len)
    longest = [letter for letter in dict.fromkeys(run) if letter]
    return longest if len(longest) >= 10 else []


def _ranked(differences: Iterable[tuple[str, str]], alphabet: Sequence[str]) -> dict[str, set[str]]:
    """For each letter, those known to come later. The strongest evidence goes first and is never undone."""
    seen = Counter(pair for pair in differences if pair[0])
    strength = {(a, b): count - 2 * seen[b, a] for (a, b), count in seen.items()}
    ranked = sorted(strength, key=lambda pair: -strength[pair])
    strong = [pair for pair in ranked if strength[pair] > 1]
    # One sighting may be a slip. Where the book mostly keeps Unicode's order, it must not go against that.
    is_usual = sum(count for (a, b), count in seen.items() if a < b) >= _USUAL_ORDER * seen.total()
    weak = [(a, b) for a, b in ranked if strength[a, b] == 1 and (a < b or not is_usual)]
    later: dict[str, set[str]] = defaultdict(set)
    for first, second in [*strong, *pairwise(alphabet), *weak][:_MOST_PAIRS]:
        if first not in later[second] and second not in later[first]:
            added = {second} | later[second]
            for letter, after in later.items():
                if letter == first or first in after:
                    after |= added
    return dict(later)
