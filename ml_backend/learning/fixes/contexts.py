"""Letters and words that a reader always gets wrong in the same surroundings."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

from dictionary.scripts import script_of
from ml_backend.learning.fixes.evidence import HARM, Pair, Tally
from ml_backend.learning.sheet import Edit, Sheet, apart, in_word, is_mark, rewritten, word_around

MARK, DIGIT, EDGE, SMALL = "mark", "digit", "edge", "small"
MAX_CONTEXTS = 6000
"""The most that are tried for one reader."""
MAX_WORDS = 1000
_LONGEST_WORD = 60


class Side(NamedTuple):
    """What must stand on one side: this text, and beyond it a character of this kind."""

    text: str = ""
    kind: str = ""

    @property
    def narrowness(self) -> int:
        return 2 * len(self.text) + bool(self.kind)


class Fix(NamedTuple):
    read: str
    printed: str
    before: Side = Side()
    after: Side = Side()

    def places(self, text: str) -> Iterator[int]:
        """Where it applies in a sheet's text. A letter that carries a further mark is another letter."""
        wanted = self.before.text + self.read + self.after.text
        at = text.find(wanted)
        while at >= 0:
            start, end = at + len(self.before.text), at + len(wanted)
            if (
                (not self.before.kind or (at > 0 and _is_a(self.before.kind, text[at - 1])))
                and (not self.after.kind or (end < len(text) and _is_a(self.after.kind, text[end])))
                and 0 < start < len(text)
                and (self.after.text or not is_mark(text[start + len(self.read)]))
            ):
                yield start
            at = text.find(wanted, at + 1)


def apply(fixes: Iterable[Fix], sheet: Sheet) -> Sheet:
    """All at once, so that no fix acts on another's result. Of two that overlap, the earlier wins."""
    edits = (Edit(at, at + len(fix.read), fix.printed) for fix in fixes for at in fix.places(sheet.text))
    return sheet.edited(apart(edits))


@cache
def kind_of(character: str) -> str:
    """A letter's kind is its script."""
    if not in_word(character):
        return EDGE
    return DIGIT if character.isdigit() else script_of(character) or MARK


def _is_a(kind: str, character: str) -> bool:
    return character.islower() if kind == SMALL else kind_of(character) == kind


class _Corpus:
    """A reader's drafts end to end."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.text = "".join(pair.draft.text for pair in pairs)
        self.wrong = b"".join(pair.wrong for pair in pairs)
        self.starts = list(accumulate((len(pair.draft.text) for pair in pairs), initial=0))

    def pages(self, places: Iterable[int]) -> list[int]:
        return [bisect_right(self.starts, place) for place in places]

    def tally(self, fix: Fix, corrected_at: set[int]) -> tuple[Tally, set[int]]:
        """How a fix fares, and where it wins. Counting stops once it cannot come out ahead."""
        won, losses = set(), 0
        for at in fix.places(self.text):
            if at in corrected_at:
                won.add(at)
            elif len(fix.read) != len(fix.printed) or not all(self.wrong[at : at + len(fix.read)]):
                losses += 1
                if HARM * losses >= len(corrected_at):
                    break
        return Tally.of(self.pages(won), losses), won


def learn_letters(pairs: Sequence[Pair]) -> dict[Fix, Tally]:
    """For each confusion, the widest surroundings in which it wins; then the same for what they leave."""
    corpus = _Corpus(pairs)
    confusions: dict[tuple[str, str], list[int]] = defaultdict(list)
    for pair, offset in zip(pairs, corpus.starts, strict=False):
        for start, end, printed in pair.slips:
            confusions[pair.draft.text[start:end], printed].append(offset + start)
    letters = set().union(*(pair.corrected.text for pair in pairs))
    repeated = {key: places for key, places in confusions.items() if len(set(corpus.pages(places))) > 1}
    learned: dict[Fix, Tally] = {}
    for (read, printed), places in sorted(repeated.items(), key=lambda item: -len(item[1])):
        foreign = any(character not in letters and not character.isdigit() for character in read)
        options = _options(corpus, read, printed, places, foreign)[: MAX_CONTEXTS // len(repeated) + 1]
        learned |= _cover(corpus, options)
    return learned


def learn_words(pairs: Sequence[Pair]) -> dict[Fix, Tally]:
    """Whole words that were corrected in the same way on several pages, the latest first."""
    corpus = _Corpus(pairs)
    found: dict[Fix, set[int]] = defaultdict(set)
    for pair, offset in zip(pairs, corpus.starts, strict=False):
        for start, end, printed in _word_edits(pair):
            fix = Fix(pair.draft.text[start:end], printed, Side(kind=EDGE), Side(kind=EDGE))
            found[fix].add(offset + start)
    repeated = [fix for fix, places in found.items() if len(places) > 1 < len(set(corpus.pages(places)))]
    repeated.sort(key=lambda fix: -max(found[fix]))
    tallies = {fix: corpus.tally(fix, found[fix])[0] for fix in repeated[:MAX_WORDS]}
    return {fix: tally for fix, tally in tallies.items() if tally.margin > 0}


def _word_edits(pair: Pair) -> Iterator[Edit]:
    text = pair.draft.text
    words: list[tuple[int, int, list[Edit]]] = []
    for edit in pair.edits:
        start, end = word_around(text, edit.start, edit.end)
        if words and start <= words[-1][1]:
            words[-1] = words[-1][0], end, [*words[-1][2], edit]
        else:
            words.append((start, end, [edit]))
    for start, end, edits in words:
        if 0 < end - start <= _LONGEST_WORD and "\n" not in text[start:end]:
            yield Edit(start, end, rewritten(text, start, end, edits))


def _options(
    corpus: _Corpus, read: str, printed: str, places: list[int], foreign: bool
) -> list[tuple[Fix, set[int]]]:
    """Surroundings in which the confusion was corrected on several pages, with the places of each."""
    text = corpus.text
    found: dict[tuple[Side, Side], set[int]] = defaultdict(set)
    words = {}
    for at in places:
        end = at + len(read)
        words[at] = text[slice(*word_around(text, at, end))]
        before = [Side(side[::-1], kind) for side, kind in _sides(text[max(at - 3, 0) : at][::-1])]
        for sides in product(before, _sides(text[end : end + 3])):
            found[sides].add(at)
    options = [
        (Fix(read, printed, before, after), won)
        for (before, after), won in found.items()
        if len(won) > 1
        and (read or before.text or after.text)
        # One word says nothing about others, unless the book never has what was read.
        and (foreign or len({words[at] for at in won}) > 1)
        and len(set(corpus.pages(won))) > 1
    ]
    return sorted(options, key=lambda item: (-len(item[1]), _narrowness(item[0])))


@cache
def _sides(outwards: str) -> list[Side]:
    sides = [Side()]
    for length, character in enumerate(outwards):
        if length == 0 or (kind_of(character) == EDGE and in_word(outwards[length - 1])):
            sides.append(Side(outwards[:length], kind_of(character)))
        if length < 2:
            sides.append(Side(outwards[: length + 1]))
        if character == "\n":
            break
    return sides


def _narrowness(fix: Fix) -> int:
    return fix.before.narrowness + fix.after.narrowness


def _cover(corpus: _Corpus, options: list[tuple[Fix, set[int]]]) -> dict[Fix, Tally]:
    tried = [(fix, *corpus.tally(fix, places)) for fix, places in options]
    chosen: dict[Fix, Tally] = {}
    covered: set[int] = set()
    for fix, tally, won in sorted(tried, key=lambda item: (-item[1].margin, _narrowness(item[0]))):
        added = Tally.of(corpus.pages(won - covered), tally.losses)
        if added.margin > 0:
            chosen[fix] = added
            covered |= won
    return chosen
