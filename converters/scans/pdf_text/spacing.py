"""Where words end. Gaps are in ems."""

from itertools import pairwise
from statistics import median, median_low

import regex

from converters.scans.pdf_text.clusters import Cluster
from converters.scans.pdf_text.rows import Row

SPACE = 0.11
"""The least gap between words. TeX writes no spaces, and squeezes them to little more than this."""
ARABIC_SPACE = 0.06
"""Its fonts have narrow spaces, and it is never letter-spaced."""
TRACKING = 0.04
"""The least gap between the letters of a letter-spaced word, and how much kerning widens one."""
WIDEST_TRACKING = 0.7
NARROWEST_USUAL_SPACE = 0.2
STANDS_OUT = 0.15
"""Chinese lines are justified by spreading their characters. A gap this much wider than theirs is a space."""
ALIKE = 0.012
"""The spaces of a line differ by no more."""
WRITTEN = 100.0
"""Stands for the gap at a space that the PDF writes."""
LEAST_WRITTEN = 0.06
"""A page that writes its spaces has more than this many for each letter."""
LONGEST_WORD = 40

_SPREAD = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\uff01-\uff65]")
_ARABIC = regex.compile(r"[\p{Arabic}\p{Syriac}]")

Word = list[Cluster]


def words_of(rows: list[Row]) -> list[Word]:
    """Row by row, from left to right."""
    written = sum(cluster.text == " " for row in rows for cluster in row)
    writes_spaces = written > LEAST_WRITTEN * sum(map(len, rows))
    return [word for row in rows for word in _Spacing(row, writes_spaces).words()]


class _Spacing:
    """A row's letters, and the gap after each but the last."""

    def __init__(self, row: Row, writes_spaces: bool) -> None:
        self._writes_spaces = writes_spaces
        self._letters: list[Cluster] = []
        self._gaps: list[float] = []
        is_written, right = False, row[0].left
        for cluster in row:
            if cluster.text == " ":
                is_written = True
                continue
            if self._letters:
                gap = _gap(self._letters[-1], right, cluster)
                # A space that the letters around it leave no room for is not printed.
                self._gaps.append(WRITTEN if is_written and gap > ALIKE else gap)
            is_written, right = False, max(right, cluster.right)
            self._letters.append(cluster)

    def words(self) -> list[Word]:
        wide = [at for at, gap in enumerate(self._gaps) if gap > ARABIC_SPACE]
        ends = [at + 1 for at in wide if self._gaps[at] > WIDEST_TRACKING or self._is_space(at)]
        return [self._letters[a:b] for a, b in pairwise([0, *ends, len(self._letters)]) if a < b]

    def _is_space(self, at: int) -> bool:
        gap, (one, other) = self._gaps[at], self._letters[at : at + 2]
        if not (one.text.isascii() and other.text.isascii()):
            if _ARABIC.match(one.text) or _ARABIC.match(other.text):
                return gap > SPACE or not self._writes_spaces
            if self._is_spread(at):
                return self._stands_out(at)
        return gap > SPACE and not self._is_tracking(at)

    def _is_spread(self, at: int) -> bool:
        """Word processors also put a little room between Chinese and other letters."""
        sides = [_SPREAD.match(letter.text) for letter in self._letters[at : at + 2]]
        return self._gaps[at] < WRITTEN and (any(sides) if self._writes_spaces else all(sides))

    def _stands_out(self, at: int) -> bool:
        gap, pair = self._gaps[at], self._letters[at : at + 2]
        if not all(letter.text.isalpha() for letter in pair):
            return not self._writes_spaces and pair[1].text in "【〔" and gap > SPACE
        if not self._writes_spaces and gap > STANDS_OUT and self._is_a_space_elsewhere(gap):
            return True
        others = [gap for each, gap in enumerate(self._gaps) if each != at and self._is_spread(each)]
        usual = median_low(others) if others else gap
        return gap > max(usual, 0) + STANDS_OUT * (1 if all(_SPREAD.match(c.text) for c in pair) else 2)

    def _is_tracking(self, at: int) -> bool:
        """Whether a gap lies within a letter-spaced word: one whose letters are all about as far apart, and
        which wider gaps set off."""
        letters, gaps, gap = self._letters, self._gaps, self._gaps[at]
        start, end = at, at + 1
        while start > max(0, at - LONGEST_WORD) and gaps[start - 1] < gap + TRACKING:
            start -= 1
        while end < min(len(gaps), at + LONGEST_WORD) and gaps[end] < gap + TRACKING:
            end += 1
        inner = [gaps[each] for each in range(start, end) if letters[each].pen == letters[each + 1].pen]
        if not inner or sum(each < TRACKING for each in inner) > len(inner) / 4:
            return False
        if gap > median(inner) + 1.5 * TRACKING:
            return False
        if self._writes_spaces or gap < NARROWEST_USUAL_SPACE:
            return len(inner) > 2 or all(letter.text[0].isalnum() for letter in letters[at : at + 2])
        is_set_off = start > 0 or end < len(gaps)
        return is_set_off and len(inner) > 1 and not self._is_a_space_elsewhere(gap)

    def _is_a_space_elsewhere(self, gap: float) -> bool:
        """Most of a line's spaces have letters that touch on both sides."""
        gaps, letters = self._gaps, self._letters
        return any(
            abs(gaps[at] - gap) < ALIKE
            and max(gaps[at - 1], gaps[at + 1]) < TRACKING
            and not _SPREAD.search(letters[at].text + letters[at + 1].text)
            for at in range(1, len(gaps) - 1)
        )


def _gap(last: Cluster, right: float, following: Cluster) -> float:
    """Without the room that is left for a letter's overhang where the font changes."""
    gap = (following.left - right) / max(last.pen.size, following.pen.size)
    if gap <= SPACE or last.pen == following.pen:
        return gap
    is_tight = gap < NARROWEST_USUAL_SPACE or following.line_size or following.text[0] in ")]},.;:!?’”"
    return gap - max(0.0, last.base.bounds.right - last.right) / last.pen.size if is_tight else gap
