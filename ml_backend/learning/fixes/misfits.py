"""Letters that cannot be right in this book: a capital after a small letter, or one amid another script.

A reader tends to make these all over one page and on no other, so no single confusion is seen twice.
What is tested on other pages is therefore the class: that letters which misfit them do get corrected.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ml_backend.learning.fixes.contexts import SMALL, Fix, Side, kind_of
from ml_backend.learning.fixes.evidence import HARM, Pair, Tally
from ml_backend.learning.sheet import WORD

FEWEST_WORDS = 2
"""The different words in which a misfit must have been corrected to the same letter."""


class _Misfit(NamedTuple):
    letter: str
    before: Side
    after: Side


class _Case(NamedTuple):
    page: int
    word: str
    printed: str | None
    """None where more than this letter was changed."""


def learn(pairs: Sequence[Pair], left: Sequence[Pair]) -> dict[Fix, Tally]:
    """`left` are the same pages after the other letter fixes, of which these take up the remainder."""
    printed = [{misfit for _, _, misfit in _misfits(pair.corrected.text)} for pair in pairs]
    pages = Counter(misfit for own in printed for misfit in own)
    all_misfits = Tally()
    for misfit, cases in _cases(pairs).items():
        for case in cases:
            if pages[misfit] > (misfit in printed[case.page]):
                continue
            if case.printed == misfit.letter:
                all_misfits.losses += 1
            else:
                all_misfits.wins[case.page] += 1
    if all_misfits.margin <= 0:
        return {}
    learned: dict[Fix, Tally] = {}
    for misfit, cases in _cases(left).items():
        if not pages[misfit]:
            learned |= _usual_correction(misfit, cases)
    return learned


def _usual_correction(misfit: _Misfit, cases: Sequence[_Case]) -> dict[Fix, Tally]:
    made = Counter(case.printed for case in cases if case.printed)
    for printed, count in made.most_common(1):
        won = [case for case in cases if case.printed == printed]
        fewest = 1 if printed == misfit.letter.lower() else FEWEST_WORDS
        if len({case.word for case in won}) >= fewest and count > HARM * (made.total() - count):
            fix = Fix(misfit.letter, printed, misfit.before, misfit.after)
            return {fix: Tally.of((case.page for case in won), made.total() - count)}
    return {}


def _cases(pairs: Sequence[Pair]) -> dict[_Misfit, list[_Case]]:
    cases = defaultdict(list)
    for page, pair in enumerate(pairs):
        slips = {start: new for start, end, new in pair.slips if end - start == len(new) == 1}
        for at, word, misfit in _misfits(pair.draft.text):
            cases[misfit].append(_Case(page, word, slips.get(at) if pair.wrong[at] else misfit.letter))
    return cases


def _misfits(text: str) -> Iterator[tuple[int, str, _Misfit]]:
    """Each with its place and word. Where two scripts meet, it is the letter of the page's rarer one."""
    scripts = Counter(map(kind_of, text))
    for word in WORD.finditer(text):
        for at, (one, other) in enumerate(pairwise(word[0]), word.start()):
            if not (one.isalpha() and other.isalpha()):
                continue
            if scripts[kind_of(one)] < scripts[kind_of(other)]:
                yield at, word[0], _Misfit(one, Side(), Side(kind=kind_of(other)))
            elif kind_of(one) != kind_of(other):
                yield at + 1, word[0], _Misfit(other, Side(kind=kind_of(one)), Side())
            elif one.islower() and other.isupper():
                yield at + 1, word[0], _Misfit(other, Side(kind=SMALL), Side())
