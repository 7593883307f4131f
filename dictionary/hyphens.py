"""Rejoining printed lines. The book's own words decide whether a line-end hyphen is part of the word."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cached_property

import regex

HYPHENS = "-\u2010\u2011\u2e17\u00ac\u00ad"
_NEVER_REAL = "\u00ac\u00ad"
_DASHES = "\u2013\u2014"
_LETTER = r"[\p{L}\p{M}]"
_WORD = regex.compile(rf"{_LETTER}+(?:-\n?{_LETTER}+)*")
_LAST_PART = regex.compile(rf"(?r){_LETTER}*")
_FIRST_PART = regex.compile(rf"{_LETTER}*")

UNSPACED = (
    r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Yi}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    r"\p{Tibetan}\p{Tai_Tham}\p{New_Tai_Lue}\p{Tai_Le}\p{Javanese}\p{Balinese}]"
)
"""The characters of scripts that put no space between words."""
_UNSPACED_LETTER = regex.compile(rf"(?=\p{{L}}){UNSPACED}")
_WIDE_PUNCTUATION = regex.compile(r"(?=\p{P})[\u3000-\u303f\uff00-\uff65]")
_LAST_LETTER = regex.compile(r"(?r)\p{L}")
_ANY_LETTER = regex.compile(r"\p{L}")


class _Words:
    """The words that one text prints within a line, cut at their hyphens into parts."""

    def __init__(self, text: str) -> None:
        self.parts: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        self.prefixes: Counter[str] = Counter()
        self.suffixes: Counter[str] = Counter()
        for word, count in Counter(_WORD.findall(_uniform(text))).items():
            parts = word.split("-")
            for part, following in zip(parts, [*parts[1:], ""], strict=True):
                broken_before, broken_after = part.startswith("\n"), following.startswith("\n")
                if not broken_before and not broken_after:
                    self.parts[part] += count
                if following and not broken_after:
                    self.pairs[part.lstrip("\n"), following] += count
                    self.prefixes[part.lstrip("\n")] += count
                    self.suffixes[following] += count


class Hyphens:
    """Judges line-end hyphens by how one book spells its words."""

    def __init__(self, book: str = "", by_marker: Mapping[str, str] | None = None) -> None:
        """`book` is all the text, and `by_marker` the text of each marker's fields, with line breaks."""
        self._book = book
        self._by_marker = by_marker or {}
        self._odds: dict[str, float] = {}

    def rejoin(self, text: str, marker: str = "") -> str:
        """One line from several."""
        lines = [line for line in map(str.strip, text.split("\n")) if line]
        for index in range(len(lines) - 1):
            lines[index] = self._ending(lines[index], lines[index + 1], marker)
        return "".join(lines)

    def _ending(self, line: str, following: str, marker: str) -> str:
        """The line, ending as it must for the next one to be appended."""
        attached = len(line) > 1 and not line[-2].isspace()
        if attached and line[-1] in HYPHENS:
            # Some books print the hyphen again at the start of the next line.
            real = line[-1] not in _NEVER_REAL and following[0] not in HYPHENS
            return line if real and self._is_real(line[:-1], following, marker) else line[:-1]
        return line if (attached and line[-1] in _DASHES) or _needs_no_space(line, following) else line + " "

    def _is_real(self, before: str, after: str, marker: str) -> bool:
        ending, opening = _LAST_PART.match(before), _FIRST_PART.match(after)
        left, right = ending[0] if ending else "", opening[0] if opening else ""
        if not left or not right:
            return True
        words, capital = self._words, left[-1].islower() and right[0].isupper()
        left, right = left.lower(), right.lower()
        hyphenated, solid = words.pairs[left, right], words.parts[left + right]
        if hyphenated != solid:
            return hyphenated > solid
        return capital or self._prior(marker) + self._evidence(left, right) > 0

    def _evidence(self, left: str, right: str) -> float:
        """Log odds from the two halves: a real hyphen joins parts that the book prints elsewhere too."""
        words = self._words
        odds = 0.0
        for part, affixes in ((left, words.prefixes), (right, words.suffixes)):
            seen, attached = words.parts[part], affixes[part]
            if attached and attached * 5 >= seen:
                odds += 1.5 + min(math.log(attached), 1.5)
            elif seen and len(part) > 2:
                odds += 1.0
            else:
                odds -= 1.0
        return odds

    def _prior(self, marker: str) -> float:
        """Log odds from the marker. Lines break at real hyphens about as readily as at spaces, so the
        hyphens within its lines tell how many of those at its line ends are real."""
        if marker not in self._odds:
            text = _uniform(self._by_marker.get(marker, self._book))
            at_ends = text.count("-\n")
            within = text.count("-") - at_ends - text.count(" -") - text.count("- ")
            expected = (text.count("\n") - at_ends + 1) * max(within, 0) / (text.count(" ") + 1)
            share = min((expected + 0.3) / (at_ends + 1), 0.8)
            self._odds[marker] = max(math.log(share / (1 - share)), -2.5)
        return self._odds[marker]

    @cached_property
    def _words(self) -> _Words:
        return _Words(self._book)


def _uniform(text: str) -> str:
    for hyphen in HYPHENS[1:]:
        text = text.replace(hyphen, "-")
    return text.lower()


def _needs_no_space(line: str, following: str) -> bool:
    if line.isascii() and following.isascii():
        return False
    if _WIDE_PUNCTUATION.match(line[-1]) or _WIDE_PUNCTUATION.match(following):
        return True
    letters = [found[0] for found in (_LAST_LETTER.search(line), _ANY_LETTER.search(following)) if found]
    return bool(letters) and all(map(_UNSPACED_LETTER.match, letters))
