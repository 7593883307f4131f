"""Where on a page each entry of a reply starts."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from dictionary.entry import Entry
from dictionary.letters import fold
from dictionary.markers import is_derived
from dictionary.markup import Style
from dictionary.placing.letters import Letters

# In letters: what is compared at a line's start; what identifies an entry; what is compared after a headword.
_OPENING_LETTERS, _UNIQUE_LETTERS, _FOLLOWING_LETTERS = 48, 16, 200
_LEAST_FIELD_LETTERS = 8
_MOST_OCCURRENCES, _MOST_SIMILAR_LINES, _LEAST_PERCENT_ALIKE = 200, 4, 55
# An anchor's score adds up how alike the headword is, how alike the fields are, and where it stands.
_HEADWORD_WEIGHT, _FIELDS_WEIGHT, _POSITION_WEIGHT = 1.5, 2.0, 0.3
_LEAST_SCORE, _SURE_SCORE, _SCORE_TIE = 1.6, 3.9, 0.25
# Similarities from 0 to 1.
_ALIKE_HEADWORD, _CLOSE_HEADWORD, _ALIKE_FIELDS, _CLOSE_FIELDS, _BY_CHANCE = 0.5, 0.75, 0.4, 0.8, 0.2


class Anchor(NamedTuple):
    """A place where an entry may start, as positions among the page's letters."""

    start: int
    end: int
    """Of the headword; the same as `start` where only the entry's other fields were recognised."""
    entry: int
    score: float


class _Chain(NamedTuple):
    total: float
    last: Anchor | None
    rest: "_Chain | None"


def anchors(letters: Letters, entries: Sequence[Entry]) -> list[Anchor]:
    """Where each entry starts, in printed order. An entry that is not on the page has no anchor."""
    openings = [letters.key[start : start + _OPENING_LETTERS] for start in letters.line_starts]
    candidates = [_candidates(letters, openings, entry, index) for index, entry in enumerate(entries)]
    # An entry that is given twice is on the page twice only if it fits a second place as well as the first.
    copies = Counter(_wording(entry) for entry in entries)
    for entry, options in zip(entries, candidates, strict=True):
        if options and copies[_wording(entry)] > 1:
            least = max(anchor.score for anchor in options) - _SCORE_TIE
            options[:] = [anchor for anchor in options if anchor.score >= least]
    chosen = _best_in_order(candidates)
    found = {anchor.entry for anchor in chosen}
    # A model may read the columns in another order than the transcript has them.
    for index, options in enumerate(candidates):
        best = max(options, key=lambda anchor: anchor.score, default=None)
        if best and index not in found and best.score >= _SURE_SCORE:
            free = all(best.end <= other.start or other.end <= best.start != other.start for other in chosen)
            chosen += [best] if free else []
    return sorted(chosen)


def _wording(entry: Entry) -> tuple[str, ...]:
    return tuple(item.value for item in entry.fields)


def _candidates(letters: Letters, openings: list[str], entry: Entry, index: int) -> list[Anchor]:
    headword = fold(entry.headword)
    values = [
        fold(field.value) for field in entry.fields if field.marker != "lx" and not is_derived(field.marker)
    ]
    exact = _occurrences(letters, headword)
    # Most entries are printed letter for letter, at one line's start.
    every = headword + "".join(values)
    verbatim = [at for at in exact if letters.key.startswith(every, at)]
    if (
        len(every) >= _UNIQUE_LETTERS
        and len(verbatim) == 1
        and letters.line_start(verbatim[0]) == verbatim[0]
    ):
        return [_scored(letters, verbatim[0], headword, values, index)]
    starts = set(exact)
    # Lines that open as the entry does, or as its headword does.
    for wanted in (every[:_OPENING_LETTERS], headword):
        cut = [opening[: len(wanted)] for opening in openings]
        similar = (
            process.extract(
                wanted, cut, scorer=fuzz.ratio, limit=_MOST_SIMILAR_LINES, score_cutoff=_LEAST_PERCENT_ALIKE
            )
            if wanted
            else []
        )
        starts.update(letters.line_starts[line] for _, _, line in similar)
    scored = (_scored(letters, start, headword, values, index) for start in sorted(starts))
    # A stretch that is similar only because it holds the headword takes in a neighbouring field.
    return [a for a in scored if a.score >= _LEAST_SCORE and not any(a.start < at < a.end for at in exact)]


def _occurrences(letters: Letters, headword: str) -> list[int]:
    found: list[int] = []
    at = letters.key.find(headword) if headword else -1
    while at >= 0 and len(found) < _MOST_OCCURRENCES:
        found += [at] if at in letters.is_break and at + len(headword) in letters.is_break else []
        at = letters.key.find(headword, at + 1)
    return found


def _scored(letters: Letters, start: int, headword: str, values: list[str], index: int) -> Anchor:
    ends = letters.breaks_within(start + 1, start + len(headword) * 2 + 1)
    similarity, end = max(
        ((Levenshtein.normalized_similarity(headword, letters.key[start:end]), -end) for end in ends),
        default=(0.0, -start),
    )
    end = -end if similarity >= _ALIKE_HEADWORD else start
    offset = letters.offsets[start]
    before = letters.text[letters.text.rfind("\n", 0, offset) + 1 : offset]
    opens_line = not any(map(str.isalpha, before))
    position = _POSITION_WEIGHT * (opens_line + (not before) + bool(letters.styles[offset] & Style.BOLD))
    support = _support(letters, end, values, len(headword) if end == start else 0)
    if support is None:
        return Anchor(
            start, end, index, (_FIELDS_WEIGHT + position) * (similarity >= _CLOSE_HEADWORD) * similarity
        )
    # Neither a like headword alone, nor like fields in the middle of a line, show that an entry is there.
    credible = (similarity == 1 and (support or opens_line)) or (
        similarity >= _ALIKE_HEADWORD and support >= _ALIKE_FIELDS
    )
    credible = credible or (support >= _CLOSE_FIELDS and sum(map(len, values)) >= _LEAST_FIELD_LETTERS)
    return Anchor(
        start,
        end,
        index,
        (_HEADWORD_WEIGHT * similarity**2 + _FIELDS_WEIGHT * support + position) * bool(credible),
    )


def _support(letters: Letters, start: int, values: list[str], slack: int) -> float | None:
    """How much of what follows a headword is in the entry's fields, in any order. None if it has none."""
    joined = "".join(values)
    start += slack
    following = letters.key[start : start + min(len(joined), _FOLLOWING_LETTERS)]
    if not following:
        return None
    if len(following) > 2 and joined.startswith(following):
        return 1.0
    covered: set[int] = set()
    for at in range(len(following) - 2):
        if following[at : at + 3] in joined:
            covered.update((at, at + 1, at + 2))
    short = {value for value in values if len(value) < 3}
    for left, right in pairwise(letters.breaks_within(start, start + len(following))):
        if letters.key[left:right] in short:
            covered.update(range(left - start, right - start))
    near = sum(at < _OPENING_LETTERS for at in covered) / min(len(following), _OPENING_LETTERS)
    altered = fuzz.ratio(following, joined[:_FOLLOWING_LETTERS]) / 100 - _BY_CHANCE
    return max((near + len(covered) / len(following)) / 2, altered)


def _best_in_order(candidates: list[list[Anchor]]) -> list[Anchor]:
    """The rising sequence with the highest total, at most one anchor for each entry."""
    positions, chains = [0], [_Chain(0.0, None, None)]
    for options in candidates:
        extended = [(anchor, chains[bisect_right(positions, anchor.start) - 1]) for anchor in options]
        for anchor, rest in extended:
            position, total = max(anchor.end, anchor.start + 1), rest.total + anchor.score
            if total > chains[bisect_right(positions, position) - 1].total:
                first = last = bisect_left(positions, position)
                while last < len(chains) and chains[last].total <= total:
                    last += 1
                positions[first:last], chains[first:last] = [position], [_Chain(total, anchor, rest)]
    chosen = []
    chain: _Chain | None = chains[-1]
    while chain and chain.last:
        chosen.append(chain.last)
        chain = chain.rest
    return chosen[::-1]
