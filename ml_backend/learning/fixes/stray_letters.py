"""Fixes of stray letters: a capital after a small letter, or a letter amid another script.

A reader tends to make these all over one page and on no other, so no single confusion is seen twice.
They are therefore tested as one class: do stray letters that the other pages lack get corrected?
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ml_backend.learning.fixes.contexts import SMALL, Fix, Side, kind_of
from ml_backend.learning.fixes.evidence import LOSS_WEIGHT, Pair, Tally
from ml_backend.learning.styled_text import WORD

FEWEST_WORDS = 2
"""The different words in which a stray must have been corrected to the same letter."""


class _Stray(NamedTuple):
    letter: str
    before: Side
    after: Side


class _Case(NamedTuple):
    page: int
    word: str
    printed: str | None
    """None where more than this letter was changed."""


def learn(pairs: Sequence[Pair], left: Sequence[Pair]) -> dict[Fix, Tally]:
    """Learns fixes of stray letters. `left` are the same pages after the other letter fixes."""
    printed = [{stray for _, _, stray in _strays(pair.corrected.text)} for pair in pairs]
    pages = Counter(stray for own in printed for stray in own)
    all_strays = Tally()
    for stray, cases in _cases(pairs).items():
        for case in cases:
            if pages[stray] > (stray in printed[case.page]):
                continue
            if case.printed == stray.letter:
                all_strays.losses += 1
            else:
                all_strays.wins[case.page] += 1
    if all_strays.margin <= 0:
        return {}
    learned: dict[Fix, Tally] = {}
    for stray, cases in _cases(left).items():
        if not pages[stray]:
            learned |= _usual_correction(stray, cases)
    wins = all_strays.wins.total()
    return {fix: replace(tally, related_wins=wins) for fix, tally in learned.items()}


def _usual_correction(stray: _Stray, cases: Sequence[_Case]) -> dict[Fix, Tally]:
    made = Counter(case.printed for case in cases if case.printed)
    for printed, count in made.most_common(1):
        won = [case for case in cases if case.printed == printed]
        fewest = 1 if printed == stray.letter.lower() else FEWEST_WORDS
        if len({case.word for case in won}) >= fewest and count > LOSS_WEIGHT * (made.total() - count):
            fix = Fix(stray.letter, printed, stray.before, stray.after)
            return {fix: Tally(Counter(case.page for case in won), made.total() - count)}
    return {}


def _cases(pairs: Sequence[Pair]) -> dict[_Stray, list[_Case]]:
    cases = defaultdict(list)
    for page, pair in enumerate(pairs):
        misreadings = {start: new for start, end, new in pair.misreadings if end - start == len(new) == 1}
        for at, word, stray in _strays(pair.draft.text):
            cases[stray].append(_Case(page, word, misreadings.get(at) if pair.wrong[at] else stray.letter))
    return cases


def _strays(text: str) -> Iterator[tuple[int, str, _Stray]]:
    """Each stray letter with its place and word. Where two scripts meet, it is that of the rarer one."""
    scripts = Counter(map(kind_of, text))
    for word in WORD.finditer(text):
        for at, (one, other) in enumerate(pairwise(word[0]), word.start()):
            if not (one.isalpha() and other.isalpha()):
                continue
            if scripts[kind_of(one)] < scripts[kind_of(other)]:
                yield at, word[0], _Stray(one, Side(), Side(kind=kind_of(other)))
            elif kind_of(one) != kind_of(other):
                yield at + 1, word[0], _Stray(other, Side(kind=kind_of(one)), Side())
            elif one.islower() and other.isupper():
                yield at + 1, word[0], _Stray(other, Side(kind=SMALL), Side())
