"""Letters and words that a reader always gets wrong in the same surroundings."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

from dictionary.scripts import script_of
from ml_backend.learning.fixes.evidence import LOSS_WEIGHT, Pair, Tally, most_on_a_page
from ml_backend.learning.styled_text import Edit, StyledText, disjoint, in_word, is_mark, widened, word_around

MARK, DIGIT, EDGE, SMALL = "mark", "digit", "edge", "small"
"""Kinds of character that a fix can ask for beside it. The code of a script stands for its letters."""
_LETTER = "letter"
MOST_WITHHELD = 5
"""So many of the places at which one fix was withheld are reported, to be flagged."""
MAX_CONTEXTS = 6000
"""The most that are tried for one reader."""
MAX_WORDS = 1000
"""The most whole-word fixes that are tried for one reader."""
_LONGEST_WORD = 60


class Side(NamedTuple):
    """What must stand on one side: this text, and beyond it a character of this kind."""

    text: str = ""
    kind: str = ""

    @property
    def narrowness(self) -> int:
        return 2 * len(self.text) + bool(self.kind)


class Fix(NamedTuple):
    """Write `printed` in place of `read`, where these stand on each side of it."""

    read: str
    printed: str
    before: Side = Side()
    after: Side = Side()

    def places(self, text: str) -> Iterator[int]:
        """Where it applies in the text. A letter that carries a further mark is another letter."""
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


def apply(fixes: Mapping[Fix, Tally], styled: StyledText) -> tuple[StyledText, list[Edit]]:
    """The text after the fixes, and the edits that were withheld because no corrected page backs them.

    All are made at once, so that no fix acts on another's result. Of two that overlap, the earlier wins.
    """
    made: list[Edit] = []
    withheld: list[Edit] = []
    for fix, tally in fixes.items():
        edits = [Edit(at, at + len(fix.read), fix.printed) for at in fix.places(styled.text)]
        backed = [edit for edit in edits if _has_known_neighbours(styled.text, edit, tally)]
        if len(backed) > most_on_a_page(tally.wins.total() + tally.related_wins):
            backed = []
        made += backed
        withheld += sorted({*edits} - {*backed})[:MOST_WITHHELD]
    return styled.edited(disjoint(made)), withheld


def _has_known_neighbours(text: str, edit: Edit, tally: Tally) -> bool:
    if tally.neighbours is None:
        return True
    before, after = tally.neighbours
    return _class_of(text[edit.start - 1]) in before and _class_of(text[edit.end]) in after


def _neighbours(text: str, fix: Fix, places: Collection[int]) -> tuple[set[str], set[str]] | None:
    """The classes of character on each side of these places, for a fix of a space, punctuation or a digit.

    A letter is misread by its own shape, wherever it stands. Whether a space or a sign belongs depends on
    what stands beside it: a space that was wrong within words says nothing of one after a quotation mark.
    """
    if all(_class_of(character) == _LETTER for character in fix.read or fix.printed):
        return None
    return {_class_of(text[at - 1]) for at in places}, {_class_of(text[at + len(fix.read)]) for at in places}


def _class_of(character: str) -> str:
    """A letter, a digit, white space, or the punctuation mark itself."""
    if in_word(character):
        return DIGIT if character.isdigit() else _LETTER
    return " " if character.isspace() else character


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
                if LOSS_WEIGHT * losses >= len(corrected_at):
                    break
        return Tally(Counter(self.pages(won)), losses, _neighbours(self.text, fix, won)), won


def learn_letters(pairs: Sequence[Pair]) -> dict[Fix, Tally]:
    """Fixes of letters: for each confusion, the widest surroundings in which changing it wins."""
    corpus = _Corpus(pairs)
    confusions: dict[tuple[str, str], list[int]] = defaultdict(list)
    for pair, offset in zip(pairs, corpus.starts, strict=False):
        for start, end, printed in pair.misreadings:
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
    """Fixes of whole words that were corrected in the same way on several pages, the latest first.

    They hardly lower a book's error rate. They are here so that nobody corrects one word on page after page.
    """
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
    for edit in widened(text, pair.edits, word_around):
        if 0 < edit.end - edit.start <= _LONGEST_WORD and "\n" not in text[edit.start : edit.end]:
            yield edit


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
    """All conditions that these characters meet. They are given from the fix outwards."""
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
    """Chooses the option that wins most, then each that still wins on the places that are left."""
    tried = [(fix, *corpus.tally(fix, places)) for fix, places in options]
    chosen: dict[Fix, Tally] = {}
    covered: set[int] = set()
    for fix, tally, won in sorted(tried, key=lambda item: (-item[1].margin, _narrowness(item[0]))):
        added = replace(tally, wins=Counter(corpus.pages(won - covered)))
        if added.margin > 0:
            chosen[fix] = added
            covered |= won
    return chosen
