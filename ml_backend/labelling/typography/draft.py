"""A page's fields from its typography, in the markers that this dictionary uses."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from dictionary.rules import ParseRules
from dictionary.settings import Settings
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import conventions, headwords
from ml_backend.labelling.typography.cursor import Guess
from ml_backend.labelling.typography.entries import entry_starts
from ml_backend.labelling.typography.fields import read_entry, read_rest
from ml_backend.labelling.typography.matching import RuleMatcher

_STAND_INS = {
    "ge": ("de", "gn", "dn", "gr", "dr", "gv", "dv"),
    "gn": ("dn", "gr", "dr", "ge", "de", "gv", "dv"),
    "gr": ("dr", "ge", "de", "gn", "dn", "gv", "dv"),
    "xe": ("xn", "xr"),
    "xr": ("xe", "xn"),
    "xn": ("xr", "xe"),
    "ps": ("pn",),
    "ec": ("et",),
    "pdv": ("va",),
    "mn": ("cf",),
    "sy": ("cf",),
    "an": ("cf",),
}


def draft(page: Sequence[Token], settings: Settings, rules: ParseRules, unfinished: str = "") -> list[Guess]:
    """The fields of a page's body tokens, under the rules in force.

    `unfinished` is the marker of a field that runs on from the page before.
    Unless a rule says otherwise, meanings in other scripts than Latin are `gn`, and the rest are `ge` or
    in the book's declared gloss language.
    """
    guesses = _read(page, rules, _fitting(rules, "e"), unfinished)
    has_other_script = any(guess.marker == "gn" and not guess.rule for guess in guesses)
    language = _latin_gloss_language(settings, has_other_script=has_other_script)
    return guesses if language == "e" else _read(page, rules, _fitting(rules, language), unfinished)


def _latin_gloss_language(settings: Settings, *, has_other_script: bool) -> str:
    """The last letter of the markers for meanings in Latin letters: English, national or regional."""
    declared = [slot for slot in ("national", "regional") if slot in settings.languages]
    left = declared[1:] if has_other_script else declared
    return left[0][0] if left and "english" not in settings.languages else "e"


def _fitting(rules: ParseRules, language: str) -> Callable[[str], str]:
    """A function from the marker that typography suggests to the one that this book uses.

    A marker that the rules do not list gives way to its nearest kin that they do, or else to a note.
    `language` takes the place of English in `ge` and `xe`.
    """
    listed = {rule.marker for rule in rules.markers}

    def fitted(marker: str) -> str:
        if marker in ("ge", "xe"):
            marker = marker[0] + language
        if not listed or marker == "lx":
            return marker
        return next((code for code in (marker, *_STAND_INS.get(marker, ()), "nt") if code in listed), marker)

    return fitted


def _read(
    page: Sequence[Token], rules: ParseRules, fitted: Callable[[str], str], unfinished: str
) -> list[Guess]:
    starts = entry_starts(page, rules.entries)
    bounds = list(pairwise([*(start.first for start in starts), len(page)]))
    entries = [page[first:last] for first, last in bounds]
    heads = headwords.find(entries, [start.word - start.first for start in starts])
    rests = [entry[head.end :] for entry, head in zip(entries, heads, strict=True)]
    usual = conventions.of(rests, fitted, RuleMatcher(rules))
    guesses = read_rest(page[: starts[0].first if starts else len(page)], usual, unfinished)
    for entry, head, start in zip(entries, heads, starts, strict=True):
        guesses += read_entry(entry, usual, head, start.rule)
    return guesses
