"""Finding one entry's fields within its stretch of the page, in whatever order they were given.

The fields come from MDF, usually a model's reply, which may have respelled, reordered or merged what is
printed. So both sides are compared as bare letters, without case, accents, spaces or punctuation, and every
position here counts the characters of `Letters.key`, not those of the transcript.
"""

from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from dictionary.entry import Field
from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.numbers import NUMBER_MARKERS, ROMAN
from dictionary.placing.edges import PLACEHOLDERS
from dictionary.placing.letters import Letters

Stretch = tuple[int, int]
"""A start and an end among the page's bare letters."""

_CLOSE = 0.8
"""A value this similar to the print has altered letters. Below it, only left-over text may match."""
_LOOSE, _LOOSE_IF_TINY, _LOOSE_OUT_OF_ORDER = 0.6, 0.5, 0.65
"""The least similarity to left-over text: where it is expected, there for a tiny value, and elsewhere."""
_LEAST_PERCENT_ALIKE = 55
"""Of a rough match, for the word ends around it to be tried."""
# In letters: a value that may occur by chance; a page's footer; how far off an altered value is sought.
_SHORT, _FOOTER, _REACH = 8, 12, 1500
# The costs of a place where a value's letters occur.
_OUT_OF_ORDER, _OTHER_SPELLING, _INSIDE_A_WORD, _AT_A_HYPHEN = 2.0, 0.5, 3.0, 0.75
_NEVER_PRINTED = frozenset({"re", "rn", "rr", "we", "wn", "wr"})
"""The markers of reversals and word glosses, which repeat a printed gloss."""


@dataclass(eq=False)
class Sought:
    """A field of a reply, its bare letters, and the stretches of the page where they were found."""

    field: Field
    key: str
    """Its value's bare letters."""
    found: list[Stretch]
    ending: Stretch | None = None
    """The end of the page, if the value starts with it and runs on."""

    @property
    def cut(self) -> int:
        """How many of its letters the page holds, if the rest runs on."""
        return self.ending[1] - self.ending[0] if self.ending else 0

    @classmethod
    def of(cls, item: Field) -> "Sought":
        return cls(item, fold(item.value), [])


def _precedence(item: Sought) -> tuple[int, bool]:
    """A sort key: longer values first, and a gloss before its copy for the index."""
    return -(item.cut or len(item.key)), item.field.marker in _NEVER_PRINTED


class Search:
    """Finds fields within a window of the page. Long values go first, so no short one takes their words.

    A stretch is taken by one field, and is otherwise free. Each `_find_…` is one way to look in free text.
    """

    def __init__(self, letters: Letters, window: Stretch, sought: Sequence[Sought]) -> None:
        self._letters, self._window, self._sought = letters, window, sought
        self._taken = sorted(stretch for item in sought for stretch in item.found)
        self._rank = {item: index for index, item in enumerate(sought)}

    def run(self) -> None:
        """Fills in `found` of every field that is there, trying the surest ways first."""
        if self._window[1] == len(self._letters.key):  # the page's last entry may run on to the next
            for item in self._pending():
                item.ending = self._page_end_in(item)
        for item in sorted(self._pending(), key=_precedence):
            ways = self._find_ending, self._find_exact, self._find_with_sign, self._find_close
            self._take(item, next(filter(None, (find(item) for find in ways)), None))
        for find in (self._find_exact, self._find_loose, self._find_abbreviated):
            for item in sorted(self._pending(), key=lambda item: -len(item.key)):
                self._take(item, find(item))
        for item in self._sought:
            partial = len(item.key) > sum(end - start for start, end in item.found)
            if partial and not item.cut:
                self._gather(item)
        for item in self._sought:
            item.found = [self._whole_words(stretch) for stretch in item.found]

    def _pending(self) -> list[Sought]:
        return [item for item in self._sought if item.key and not item.found]

    def _take(self, item: Sought, stretch: Stretch | None) -> None:
        if stretch:
            item.found.append(stretch)
            insort(self._taken, stretch)

    def _free(self, within: Stretch | None = None) -> Iterator[Stretch]:
        reached, limit = within or self._window
        for start, end in [*self._taken, (limit, limit)]:
            if min(start, limit) > reached:
                yield reached, min(start, limit)
            reached = max(reached, end)

    def _expected(self, item: Sought) -> Stretch:
        """Where it would lie if the reply kept the printed order: between its placed neighbours."""
        index = self._rank[item]
        before = (self._sought[at] for at in range(index - 1, -1, -1))
        after = (self._sought[at] for at in range(index + 1, len(self._sought)))
        start = next((other.found[0][1] for other in before if other.found), self._window[0])
        end = next((other.found[0][0] for other in after if other.found), self._window[1])
        return start, end if end >= start else self._window[1]

    def _near(self, item: Sought) -> Stretch:
        """As far as an altered value is sought, which keeps a very long entry quick."""
        start, reach = self._expected(item)[0], _REACH + len(item.key)
        return max(start - reach, self._window[0]), min(start + reach, self._window[1])

    def _find_exact(self, item: Sought) -> Stretch | None:
        """Finds a value letter for letter, at its likeliest place. A short one must be whole words."""
        key, breaks = self._letters.key, self._letters.is_break
        spellings = [item.key]
        if item.field.marker in NUMBER_MARKERS and item.key in ROMAN:
            spellings.append(ROMAN[item.key])
        options = []
        for start, end in self._free():
            for spelling in spellings:
                at = key.find(spelling, start, end)
                while at >= 0:
                    stop = at + len(spelling)
                    if len(spelling) >= _SHORT or (
                        (at in breaks or at == start) and (stop in breaks or stop == end)
                    ):
                        options.append((at, stop))
                    at = key.find(spelling, at + 1, end)
        if len(options) < 2:
            return options[0] if options else None
        expected = self._expected(item)
        return min(options, key=lambda option: self._cost(item, option, expected))

    def _cost(self, item: Sought, option: Stretch, expected: Stretch) -> tuple[float, int]:
        letters, (start, end) = self._letters, option
        printed = letters.text[slice(*letters.stretch(start, end))]
        cost = 0.0 if expected[0] <= start and end <= expected[1] else _OUT_OF_ORDER
        cost += _OTHER_SPELLING * (printed not in item.field.value)
        for edge in option:
            gap = letters.gap_before(edge)
            cost += (
                _INSIDE_A_WORD
                if edge not in letters.is_break
                else _AT_A_HYPHEN * (gap.rstrip("\n") in tuple(HYPHENS))
            )
        return cost, start

    def _find_with_sign(self, item: Sought) -> Stretch | None:
        """Finds a value in which the model wrote the headword where the book has a sign for it."""
        headword = self._sought[0].key if self._sought[0].field.marker == "lx" else ""
        shortened = Sought(item.field, item.key.replace(headword, ""), [])
        if shortened.key in ("", item.key):
            return None
        self._rank[shortened] = self._rank[item]
        if match := self._find_exact(shortened):
            start, end = self._letters.stretch(*match)
            if any(sign in self._letters.text[max(start - 2, 0) : end + 2] for sign in PLACEHOLDERS):
                return match
        return None

    def _find_close(self, item: Sought) -> Stretch | None:
        """Finds a long value with a few letters altered, unless another field fits that print better."""
        match = self._similar(item.key, self._near(item), _CLOSE) if len(item.key) >= _SHORT else None
        if not match:
            return None
        printed = self._letters.key[slice(*match)]
        similarity = fuzz.ratio(item.key, printed)
        for other in self._pending():
            if fuzz.ratio(other.key, printed, score_cutoff=similarity) > similarity or self._straddles(
                other, match
            ):
                return None
        return match

    def _straddles(self, item: Sought, stretch: Stretch) -> bool:
        """Whether a value is printed, letter for letter, across an end of this stretch."""
        reach = len(item.key) - 1
        around = (self._letters.key[max(edge - reach, 0) : edge + reach] for edge in stretch)
        return len(item.key) >= _SHORT and any(item.key in text for text in around)

    def _find_loose(self, item: Sought) -> Stretch | None:
        """Finds a much altered value in the text that the other fields have left."""
        if item.field.marker in NUMBER_MARKERS:
            return None
        near, expected = self._near(item), self._expected(item)
        in_order = self._similar(
            item.key,
            (expected[0], min(expected[1], near[1])),
            _LOOSE if len(item.key) > 3 else _LOOSE_IF_TINY,
        )
        return in_order or self._similar(item.key, near, _LOOSE_OUT_OF_ORDER)

    def _similar(self, wanted: str, within: Stretch, least: float) -> Stretch | None:
        """The whole words of free text that are fewest edits away from a value."""
        key, best = self._letters.key, None
        allowed = int(len(wanted) * (1 - least) + 1e-9)
        for free in self._free(within):
            if free[1] - free[0] < len(wanted) - allowed:
                continue
            for start, end in self._candidates(wanted, free, allowed):
                distance = Levenshtein.distance(wanted, key[start:end], score_cutoff=allowed)
                option = distance, abs(end - start - len(wanted)), start, end
                if distance <= allowed and (best is None or option < best):
                    best = option
        return best[2:] if best else None

    def _candidates(self, wanted: str, free: Stretch, allowed: int) -> list[Stretch]:
        """The stretches of whole words in `free` that may be within `allowed` edits of a value."""

        def edges(around: int, reach: int) -> list[int]:
            low, high = max(around - reach, free[0]), min(around + reach, free[1])
            return sorted(
                {*self._letters.breaks_within(low, high), *(at for at in free if low <= at <= high)}
            )

        if len(wanted) < _SHORT:
            starts = edges(free[0], free[1] - free[0])
            return [
                (start, end) for start in starts for end in edges(start + len(wanted), allowed) if start < end
            ]
        rough = fuzz.partial_ratio_alignment(
            wanted, self._letters.key[slice(*free)], score_cutoff=_LEAST_PERCENT_ALIKE
        )
        if rough is None:
            return []
        reach = min(allowed + 2, 12)
        starts, ends = edges(free[0] + rough.dest_start, reach), edges(free[0] + rough.dest_end, reach)
        return [(start, end) for start in starts for end in ends if start < end]

    def _find_abbreviated(self, item: Sought) -> Stretch | None:
        """Finds a value that the model spelled out, such as `noun` where the book has `n.`"""
        letters = self._letters
        for start, end in self._free(self._expected(item)):
            after = letters.stretch(start, end)[1]
            if item.key.startswith(letters.key[start:end]) and letters.text[after : after + 1] == ".":
                return start, end
        return None

    def _gather(self, item: Sought) -> None:
        """Takes the printed pieces of a value in which the model merged text or spelled out a sign."""
        rest = item.key  # what is found becomes a NUL, so that no piece matches across it
        for stretch in item.found:
            rest = rest.replace(self._letters.key[slice(*stretch)], "\0", 1)
        if item.found and "\0" not in rest:
            return
        letters = self._letters
        for start, end in list(self._free(self._near(item))):
            ends = letters.breaks_within(start + 1, min(end - 1, start + len(rest)))
            starts = letters.breaks_within(max(start + 1, end - len(rest)), end - 1)
            pieces = [(start, end), *((start, at) for at in ends[::-1]), *((at, end) for at in starts)]
            for piece in pieces:
                printed = letters.key[slice(*piece)]
                least = min(len(rest) // 4, 10) if piece == (start, end) else _SHORT
                if len(printed) >= max(least, 3) and printed in rest and self._may_continue(item, piece):
                    self._take(item, piece)
                    rest = rest.replace(printed, "\0", 1)
                    break

    def _may_continue(self, item: Sought, piece: Stretch) -> bool:
        """Whether a field may have this piece too. A headword may only where its cell wraps at a hyphen."""
        if item.field.marker != "lx":
            return True
        wraps = len(item.found) == 1 and self._letters.gap_before(item.found[0][1])[:1] in tuple(HYPHENS)
        return wraps and self._letters.line_start(piece[0]) == piece[0]

    def _page_end_in(self, item: Sought) -> Stretch | None:
        """The longest end of the page with which the value starts. A page number may stand below it."""
        letters, (low, size) = self._letters, self._window
        if letters.key.find(item.key, low) >= 0:
            return None
        options = []
        for end in [size, *(start for start in letters.line_starts[-2:] if size - start <= _FOOTER)]:
            for start in letters.breaks_within(
                max(low, end - len(item.key) + 1), end - (1 if end == size else 3)
            ):
                length = end - start
                distance = Levenshtein.distance(
                    letters.key[start:end], item.key[:length], score_cutoff=length // 8
                )
                options += [(length - 3 * distance, start, end)] if distance <= length // 8 else []
        if not options:
            return None
        _, start, end = max(options)
        whole = self._similar(item.key, (max(low, size - _REACH - len(item.key)), size), _CLOSE)
        return None if whole and whole[1] - whole[0] > end - start + 2 else (start, end)

    def _find_ending(self, item: Sought) -> Stretch | None:
        """Gives a value that runs on the end of the page, unless another field has taken some of that."""
        if item.ending and self._taken and self._taken[-1][1] > item.ending[0]:
            item.ending = None
        return item.ending

    def _whole_words(self, stretch: Stretch) -> Stretch:
        """A stretch widened to whole words, where no other field has the rest of them."""
        start, end = stretch
        starts, ends = {other[0] for other in self._taken}, {other[1] for other in self._taken}
        while start not in self._letters.is_break and start not in ends and start > self._window[0]:
            start -= 1
        while end not in self._letters.is_break and end not in starts and end < self._window[1]:
            end += 1
        self._taken[self._taken.index(stretch)] = start, end
        return start, end
