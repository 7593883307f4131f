"""Letters and scripts that the book does not have."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import regex

from dictionary.markup import Style
from dictionary.outcomes import FlagKind, NoteKind, Outcome
from dictionary.scripts import dominant_script, script_counts, script_name, script_of
from ml_backend.learning.flags.marks import Mark
from ml_backend.learning.sheet import Sheet, is_mark

MOST_FLAGS = 5
"""With one reason on one page. A note tells of the rest."""
_FEW_WORDS = 3
_ENOUGH_LETTERS = 300
_NEW_LETTER_CHANCE = 0.01
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# Written without spaces, so that any other script may touch them.
_UNSPACED = frozenset(
    {"Hani", "Hira", "Kana", "Bopo", "Hang", "Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Yiii"}
)
_PHONETIC = "βγθχ"


class Inventory:
    """The letters of the admin's alphabet and of the corrected pages, in lower case."""

    def __init__(self, alphabet: str, corrected: str) -> None:
        self._given = set("".join(_LETTERS.findall(alphabet.lower())))
        self._words = set(_LETTERS.findall(corrected.lower()))
        self.counts = Counter(
            {letter: n for letter, n in Counter(corrected.lower()).items() if _LETTERS.match(letter)}
        )
        self._known = self._given | self.counts.keys()
        self._given_scripts = set(script_counts("".join(self._given)))
        self._scripts = set(script_counts("".join(self._known)))
        self._is_read = self.counts.total() >= _ENOUGH_LETTERS
        self._complete = _complete_scripts(self.counts)
        alphabets_script = _host("".join(sorted(self._given)))
        self._mixes = {
            *(pair for word in self._words for pair in _strangers(word)),
            *((letter, "Latn") for letter in _PHONETIC),
            *((letter, alphabets_script) for letter in self._given),
        }

    def _lacks(self, letter: str, script: str | None) -> bool:
        """Whether a letter of a word in this script is, as far as can be told, not one of the book's."""
        if letter in self._known or script not in self._complete | self._given_scripts:
            return False
        # An alphabet may list its accents apart from its letters.
        base, *marks = list(unicodedata.normalize("NFD", letter))
        return not (marks and base in self._known and self._given.issuperset(marks))

    def _lacks_script(self, script: str | None) -> bool:
        is_known = self._is_read or bool(self._given_scripts)
        return is_known and script is not None and script not in self._scripts

    def check(self, sheet: Sheet) -> tuple[list[Mark], list[Outcome]]:
        """The flags, and a note for each reason that would have too many."""
        words = [(*found.span(), found[0].lower()) for found in _LETTERS.finditer(sheet.text)]
        reasons = {word: self._reason(word) for word in {word for _, _, word in words}}
        found: dict[Outcome, list[Mark]] = defaultdict(list)
        glosses = set() if self._is_read else self._glosses(sheet, [one for one in words if reasons[one[2]]])
        for start, end, word in words:
            if (reason := reasons[word]) and start not in glosses:
                found[reason].append(Mark(start, end, reason))
        notes = [
            NoteKind.MANY_FLAGS(reason=reason, count=len(marks))
            for reason, marks in found.items()
            if len(marks) > MOST_FLAGS
        ]
        return [mark for marks in found.values() for mark in marks[:MOST_FLAGS]], notes[:_FEW_WORDS]

    def _reason(self, word: str) -> Outcome | None:
        if word in self._words:
            return None
        host = _host(word)
        for letter, _ in _strangers(word):
            if (letter, host) not in self._mixes:
                return FlagKind.MIXED_SCRIPTS(
                    letter=letter, script=_name(script_of(letter)), word_script=_name(host)
                )
        if self._lacks_script(host):
            return FlagKind.UNKNOWN_SCRIPT(script=_name(host))
        for letter in word:
            if self._lacks(letter, script_of(letter) or host):
                kind = FlagKind.NOT_IN_ALPHABET if self._given else FlagKind.NEW_LETTER
                return kind(letter=f"◌{letter}" if is_mark(letter) else letter)
        return None

    def _glosses(self, sheet: Sheet, odd: Sequence[tuple[int, int, str]]) -> set[int]:
        """An alphabet is one language's. Until pages are corrected, many odd words are another language."""
        if self._given_scripts.isdisjoint(script_counts("".join(set(sheet.text)))):
            return set()
        by_script: dict[str | None, list[int]] = defaultdict(list)
        for start, _, word in odd:
            is_foreign = word.isascii() or self._lacks_script(_host(word))
            if is_foreign and not _strangers(word) and not sheet.styles[start] & Style.BOLD:
                by_script[_host(word)].append(start)
        return {start for starts in by_script.values() if len(starts) > _FEW_WORDS for start in starts}


def _name(script: str | None) -> str:
    return script_name(script or "").replace("_", " ")


def _complete_scripts(counts: Counter[str]) -> set[str]:
    """Scripts in which a new letter would be a surprise, by how many have been seen only once."""
    total: Counter[str] = Counter()
    once: Counter[str] = Counter()
    for letter, count in counts.items():
        if script := script_of(letter):
            total[script] += count
            once[script] += count == 1
    return {one for one, n in total.items() if n >= _ENOUGH_LETTERS and once[one] <= _NEW_LETTER_CHANCE * n}


@lru_cache(maxsize=50_000)
def _host(word: str) -> str | None:
    """The script of most of a word. Phonetic spelling borrows letters, so those count only if alone."""
    if word.isascii():
        return "Latn" if word else None
    return dominant_script("".join(letter for letter in word if letter not in _PHONETIC)) or dominant_script(
        word
    )


@lru_cache(maxsize=50_000)
def _strangers(word: str) -> tuple[tuple[str, str | None], ...]:
    """The letters of a word that are in another script than most of it, each with that script."""
    host = _host(word)
    if word.isascii() or host in _UNSPACED:
        return ()
    scripts = ((letter, script_of(letter)) for letter in word)
    return tuple((letter, host) for letter, script in scripts if script not in (host, None, *_UNSPACED))
