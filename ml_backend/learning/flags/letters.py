"""Flags the words with a letter or a script that the book does not have."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import regex

from dictionary.markup import Style
from dictionary.outcomes import FlagKind, NoteKind, Outcome
from dictionary.scripts import dominant_script, script_counts, script_name, script_of
from dictionary.settings import Settings
from ml_backend.learning.flags.gloss_letters import gloss_letters
from ml_backend.learning.flags.spans import FlagSpan
from ml_backend.learning.styled_text import StyledText, is_mark

MOST_FLAGS = 5
"""With one reason on one page. A note counts the rest."""
_MOST_NOTES = 3
_FEW_WORDS = 3
"""More words than this with unknown letters of one script are taken for an undeclared gloss language."""
_ENOUGH_LETTERS = 300
"""So many corrected letters are needed before a letter or a script that they lack is flagged."""
_NEW_LETTER_CHANCE = 0.01
"""A script's letters count as all seen if at most this share of them occurred only once (Good-Turing)."""
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# Written without spaces, so that any other script may touch them.
_UNSPACED = frozenset(
    {"Hani", "Hira", "Kana", "Bopo", "Hang", "Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Yiii"}
)
_PHONETIC = "βγθχ"


class LetterInventory:
    """The book's letters, in lower case: those of its alphabet, gloss languages and corrected pages."""

    def __init__(self, settings: Settings, corrected: str) -> None:
        self._given = set("".join(_LETTERS.findall(settings.alphabet.lower())))
        self._words = set(_LETTERS.findall(corrected.lower()))
        self.counts = Counter(
            {letter: n for letter, n in Counter(corrected.lower()).items() if _LETTERS.match(letter)}
        )
        self._known = self._given | self.counts.keys() | gloss_letters(settings)
        self._given_scripts = set(script_counts("".join(self._given)))
        self._scripts = set(script_counts("".join(self._known)))
        self._has_enough_text = self.counts.total() >= _ENOUGH_LETTERS
        self._complete = _complete_scripts(self.counts)
        alphabets_script = _main_script("".join(sorted(self._given)))
        self._mixes = {
            *(pair for word in self._words for pair in _foreign_letters(word)),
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
        is_known = self._has_enough_text or bool(self._given_scripts)
        return is_known and script is not None and script not in self._scripts

    def check(self, styled: StyledText) -> tuple[list[FlagSpan], list[Outcome]]:
        """The flags, and a note for each reason that would have too many."""
        words = [(*found.span(), found[0].lower()) for found in _LETTERS.finditer(styled.text)]
        reasons = {word: self._reason(word) for word in {word for _, _, word in words}}
        found: dict[Outcome, list[FlagSpan]] = defaultdict(list)
        glosses = (
            set()
            if self._has_enough_text
            else self._undeclared_glosses(styled, [one for one in words if reasons[one[2]]])
        )
        for start, end, word in words:
            if (reason := reasons[word]) and start not in glosses:
                found[reason].append(FlagSpan(start, end, reason))
        notes = [
            NoteKind.MANY_FLAGS(reason=reason, count=len(spans))
            for reason, spans in found.items()
            if len(spans) > MOST_FLAGS
        ]
        return [span for spans in found.values() for span in spans[:MOST_FLAGS]], notes[:_MOST_NOTES]

    def _reason(self, word: str) -> Outcome | None:
        if word in self._words:
            return None
        main_script = _main_script(word)
        for letter, _ in _foreign_letters(word):
            if (letter, main_script) not in self._mixes:
                return FlagKind.MIXED_SCRIPTS(
                    letter=letter, script=_name(script_of(letter)), word_script=_name(main_script)
                )
        if self._lacks_script(main_script):
            return FlagKind.UNKNOWN_SCRIPT(script=_name(main_script))
        for letter in word:
            if self._lacks(letter, script_of(letter) or main_script):
                kind = FlagKind.NOT_IN_ALPHABET if self._given else FlagKind.NEW_LETTER
                return kind(letter=f"◌{letter}" if is_mark(letter) else letter)
        return None

    def _undeclared_glosses(self, styled: StyledText, odd: Sequence[tuple[int, int, str]]) -> set[int]:
        """The starts of the odd words that are probably glosses, since an alphabet is only one language's."""
        if self._given_scripts.isdisjoint(script_counts("".join(set(styled.text)))):
            return set()
        by_script: dict[str | None, list[int]] = defaultdict(list)
        for start, _, word in odd:
            is_foreign = word.isascii() or self._lacks_script(_main_script(word))
            if is_foreign and not _foreign_letters(word) and not styled.styles[start] & Style.BOLD:
                by_script[_main_script(word)].append(start)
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
def _main_script(word: str) -> str | None:
    """The script of most of a word. Phonetic spelling borrows letters, so those count only if alone."""
    if word.isascii():
        return "Latn" if word else None
    return dominant_script("".join(letter for letter in word if letter not in _PHONETIC)) or dominant_script(
        word
    )


@lru_cache(maxsize=50_000)
def _foreign_letters(word: str) -> tuple[tuple[str, str | None], ...]:
    """The letters of a word that are in another script than most of it, each with that script."""
    main_script = _main_script(word)
    if word.isascii() or main_script in _UNSPACED:
        return ()
    scripts = ((letter, script_of(letter)) for letter in word)
    return tuple(
        (letter, main_script) for letter, script in scripts if script not in (main_script, None, *_UNSPACED)
    )
