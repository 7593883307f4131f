"""Flags headwords that are out of order. Both their appearance and the order are learned from the book."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from dictionary.markup import Style
from dictionary.outcomes import FlagKind
from dictionary.scripts import graphemes, script_of
from ml_backend.learning.flags.spans import FlagSpan, shortened
from ml_backend.learning.styled_text import FOOTER, HEADER, StyledText

Appearance = tuple[int, str | None, bool, str, str]
"""Of a line's first word: style, script, capital, how the line before ends, and any sign before it."""

_FIRST_WORD = regex.compile(r"[^\p{L}\s(\[]{0,3}(\p{L}[\p{L}\p{M}'’-]*)")
_NOT_SORTED = regex.compile(r"[-'’]")
_ALPHABET_ITEM = regex.compile(r"[\p{L}\p{M}'’]+")
_FEWEST = 4
"""So many words of one appearance must follow another before it can be a headword's."""
_SAME_INITIAL = 0.7
"""And this share of them must begin with the same letter as the one before."""
_MOST_PAIRS = 800
"""Pairs of letters whose order is learned. It bounds the work in a script with thousands of characters."""
_USUAL_ORDER = 0.8
"""A book keeps Unicode's order if this share of its neighbouring headwords do."""
_FEW_STRAYS = 0.02
"""If a larger share of the headwords begin like neither neighbour, such words are cross-references."""
_MOST_OUT_OF_ORDER = 0.2
"""A page with a larger share of its headwords out of order is sorted in some other way, and gets no flag."""


class _Word(NamedTuple):
    start: int
    end: int
    text: str
    appearance: Appearance


class HeadwordOrder:
    """The order of the letters, from the alphabet and from the headwords of the corrected pages."""

    def __init__(self, alphabet: str, corrected: Sequence[StyledText]) -> None:
        pages = [list(_first_words(styled)) for styled in corrected]
        self._appearances = _headword_appearances(pages)
        self._is_learned = sum(map(len, pages)) >= 10 * _FEWEST
        letters = _letters_of(alphabet)
        longer = sorted((letter for letter in letters if len(graphemes(letter)) > 1), key=len, reverse=True)
        self._letter = regex.compile("|".join([*map(regex.escape, longer), r"\X"]))
        headwords = [[word for word in page if word.appearance in self._appearances] for page in pages]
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

    def flags(self, styled: StyledText) -> list[FlagSpan]:
        words = list(_first_words(styled))
        appearances = self._appearances
        if not self._is_learned:
            appearances = (
                appearances
                | _headword_appearances([words])
                | {one.appearance for one in words if _is_bold_start(one.appearance)}
            )
        words = [word for word in words if word.appearance in appearances]
        words = _without_strays(words) if self._has_strays else words
        spans = []
        for index, (word, following) in enumerate(pairwise(words)):
            if not self._descends(word, following):
                continue
            if any(self._descends(word, next_one) for next_one in words[index + 2 : index + 3]) and not (
                index and self._descends(words[index - 1], following)
            ):
                spans.append(
                    FlagSpan(word.start, word.end, FlagKind.TOO_EARLY(word=shortened(following.text)))
                )
            else:
                spans.append(
                    FlagSpan(following.start, following.end, FlagKind.TOO_LATE(word=shortened(word.text)))
                )
        return spans if len(spans) <= max(1, _MOST_OUT_OF_ORDER * len(words)) else []

    def _descends(self, one: _Word, other: _Word) -> bool:
        descents = []
        for bare, later in self._later.items():
            first, second = self._difference(one.text, other.text, bare)
            descents.append(first in later.get(second, ()))
            # Where two words first differ in an accent, only knowing its place settles their order.
            if second in later.get(first, ()) or (_bare(first) == _bare(second) and not descents[-1]):
                return False
        return any(descents)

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


def _is_bold_start(appearance: Appearance) -> bool:
    return bool(appearance[0] & Style.BOLD) and appearance[3] != "open" and not appearance[4]


def _first_words(styled: StyledText) -> Iterator[_Word]:
    for start, end in styled.lines:
        found = _FIRST_WORD.match(styled.text, start, end)
        if found and styled.parts[start] not in (HEADER, FOOTER) and styled.text[start] not in "-–—~":
            first = found.start(1)
            last = styled.text[start - 2] if start > 1 else "."
            ending = "open" if last in "-,;:(+=" else "word" if last.isalnum() else "closed"
            sign = regex.sub(r"[\s\p{N}]", "", styled.text[start:first])
            appearance = styled.styles[first], script_of(found[1]), found[1][0].isupper(), ending, sign
            yield _Word(first, found.end(1), found[1], appearance)


def _headword_appearances(pages: Iterable[Sequence[_Word]]) -> set[Appearance]:
    """The appearances of headwords: those whose words mostly begin like the one before them."""
    same: dict[Appearance, list[bool]] = defaultdict(list)
    for page in pages:
        initials: dict[Appearance, str] = {}
        for word in page:
            initial = _initial(word)
            if word.appearance in initials:
                same[word.appearance].append(initials[word.appearance] == initial)
            initials[word.appearance] = initial
    return {
        appearance
        for appearance, seen in same.items()
        if len(seen) >= _FEWEST and sum(seen) >= _SAME_INITIAL * len(seen)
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
