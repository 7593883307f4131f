"""A page's fields from its typography, in the markers that this dictionary uses."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from dictionary.markup import Style
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import headwords
from ml_backend.labelling.typography.cursor import Conventions, Guess
from ml_backend.labelling.typography.entries import entry_starts
from ml_backend.labelling.typography.fields import read_entry
from ml_backend.labelling.typography.matching import RuleMatcher
from ml_backend.labelling.typography.words import GLOSS_OPENERS, PARTS_OF_SPEECH

_STAND_INS = {
    "ge": ("de", "gn", "dn", "gr", "dr", "gv", "dv"),
    "gn": ("dn", "gr", "dr", "ge", "de", "gv", "dv"),
    "xe": ("xn", "xr"),
    "xn": ("xr", "xe"),
    "ps": ("pn",),
    "sy": ("cf",),
    "an": ("cf",),
}
_LEAST_RECURRING = 3
_LONGEST_LABEL = 4
"""In letters."""
_ITALIC_SHARE = 0.7


def draft(page: Sequence[Token], settings: Settings, rules: ParseRules) -> list[Guess]:
    """The fields of a page's body tokens. `rules` are those in force.

    Unless a rule says otherwise, meanings in Latin letters are `ge` and others `gn`.
    """
    guesses = _read(page, rules, _fitting(rules, national=False))
    only_national = set(settings.languages) - {"vernacular", "modern"} == {"national"}
    if only_national and not any(guess.marker == "gn" and not guess.rule for guess in guesses):
        return _read(page, rules, _fitting(rules, national=True))
    return guesses


def _fitting(rules: ParseRules, *, national: bool) -> Callable[[str], str]:
    """A marker that the rules do not list gives way to its nearest kin that they do, or else to a note."""
    listed = {rule.marker for rule in rules.markers}

    def fitted(marker: str) -> str:
        if marker in ("ge", "xe") and national:
            marker = marker[0] + "n"
        if not listed or marker == "lx":
            return marker
        return next((code for code in (marker, *_STAND_INS.get(marker, ()), "nt") if code in listed), marker)

    return fitted


def _read(page: Sequence[Token], rules: ParseRules, fitted: Callable[[str], str]) -> list[Guess]:
    starts = entry_starts(page, rules.entries)
    bounds = list(pairwise([*(start.first for start in starts), len(page)]))
    entries = [page[first:last] for first, last in bounds]
    heads = headwords.find(entries, [start.word - start.first for start in starts])
    rests = [entry[head.end :] for entry, head in zip(entries, heads, strict=True)]
    conventions = Conventions(_labels(rests), _meanings_are_italic(rests), fitted, RuleMatcher(rules))
    guesses = read_entry(page[: starts[0].first if starts else len(page)], conventions)
    for entry, head, start in zip(entries, heads, starts, strict=True):
        guesses += read_entry(entry, conventions, head, start.rule)
    return guesses


def _labels(entries: Sequence[Sequence[Token]]) -> frozenset[str]:
    """The parts of speech. A short word that follows many headwords is one, whatever the book calls it."""
    firsts = (next((token.text for token in entry if not token.is_sign), "") for entry in entries)
    counts = Counter(word for word in firsts if word.islower() and len(word) <= _LONGEST_LABEL)
    recurring = {word for word, count in counts.items() if count >= _LEAST_RECURRING}
    return frozenset(recurring - GLOSS_OPENERS) | frozenset(PARTS_OF_SPEECH)


def _meanings_are_italic(entries: Sequence[Sequence[Token]]) -> bool:
    """Whether most entries have their first long word in lower case in italics, and end in italics."""
    words = [
        [t for t in entry if t.is_word and t.text.islower() and len(t.text) > _LONGEST_LABEL]
        for entry in entries
    ]
    italic = [one[0].style == one[-1].style == Style.ITALIC for one in words if one]
    return len(italic) >= _LEAST_RECURRING and sum(italic) >= _ITALIC_SHARE * len(italic)
