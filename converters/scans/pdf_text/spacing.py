"""Where words end. Gaps are in ems."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median, median_low

import numpy as np
import regex

from converters.scans.pdf_text.clusters import Cluster
from converters.scans.pdf_text.rows import Row

SPACE = 0.11
"""The least gap between words. TeX writes no spaces, and squeezes them to little more than this."""
ARABIC_SPACE = 0.06
"""Its fonts have narrow spaces, and it is never letter-spaced."""
WIDEST_OVERHANG = 0.14
TRACKING = 0.04
"""The least gap between the letters of a letter-spaced word, and how much kerning widens one."""
WIDEST_TRACKING = 0.7
SET_OFF = (0.2, 0.5)
"""Gaps as wide as a space lie within a word if those around it are this much wider. A quad is wider still."""
NARROWEST_USUAL_SPACE = 0.2
STANDS_OUT = 0.15
"""Chinese lines are justified by spreading their characters. A gap this much wider than theirs is a space."""
WIDEST_ROOM = 0.3
"""Between Chinese and other letters, in a line that is not justified."""
SAME_MARGIN = 1.5
"""In points."""
ALIKE = 0.012
"""The spaces of a line differ by no more."""
EXACTLY = 0.003
"""Those that TeX sets, by no more than this."""
TOUCHING = 0.03
MOST_LONE_LETTERS = 2
"""Gaps between so many words of one letter may follow one another."""
WRITTEN = 100.0
"""Stands for the gap at a space that the PDF writes."""
LEAST_WRITTEN = 0.06
"""A page that writes its spaces has more than this many for each letter."""
LONGEST_WORD = 40

_SPREAD = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\uff01-\uff65]")
_WIDE_SIGN = regex.compile(r"[\u3001-\u303f\uff01-\uff65]")
"""These have blank room of their own, which is squeezed."""
_IN_A_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]")
_ARABIC = regex.compile(r"[\p{Arabic}\p{Syriac}]")

Word = list[Cluster]


def words_of(rows: list[Row]) -> list[Word]:
    """Cuts the rows into words, each from left to right."""
    written = sum(cluster.text == " " for row in rows for cluster in row)
    writes_spaces = written > LEAST_WRITTEN * sum(map(len, rows))
    ends = np.array(
        [max((cluster.right for cluster in row if cluster.text != " "), default=0) for row in rows]
    )
    ordered = np.sort(ends)
    is_full = np.searchsorted(ordered, ends + SAME_MARGIN) - np.searchsorted(ordered, ends - SAME_MARGIN) > 1
    return [
        word
        for row, full in zip(rows, is_full, strict=True)
        for word in _Spacing(row, writes_spaces, full).words()
    ]


class _Spacing:
    """A row's letters, and the gap after each but the last."""

    def __init__(self, row: Row, writes_spaces: bool, is_full: bool) -> None:
        """A row `is_full` if it ends where another does, and so may be justified."""
        self._writes_spaces, self._is_full = writes_spaces, is_full
        self._letters: list[Cluster] = []
        self._gaps: list[float] = []
        is_written, right, narrowed = False, row[0].left, {}
        for cluster in row:
            if cluster.text == " ":
                is_written = True
                continue
            if self._letters:
                last = self._letters[-1]
                whole = (cluster.left - right) / max(last.pen.size, cluster.pen.size)
                if (gap := _without_overhang(whole, last, cluster)) < whole and not is_written:
                    narrowed[len(self._gaps)] = whole
                # A space that the letters around it leave no room for is not printed.
                is_printed = is_written and gap > (ALIKE if writes_spaces else SPACE - self._tightness())
                self._gaps.append(WRITTEN if is_printed else gap)
            is_written, right = False, max(right, cluster.right)
            self._letters.append(cluster)
        for at, whole in narrowed.items():
            if self._is_a_space_elsewhere(whole, EXACTLY):
                self._gaps[at] = whole

    def _tightness(self) -> float:
        """By how much each of the last letters overlaps the next, in type that is set tight."""
        return max(0, -max(self._gaps[-2:], default=0))

    def words(self) -> list[Word]:
        wide = [at for at, gap in enumerate(self._gaps) if gap > ARABIC_SPACE]
        ends = [at + 1 for at in wide if self._is_space(at)]
        return [self._letters[a:b] for a, b in pairwise([0, *ends, len(self._letters)]) if a < b]

    def _is_space(self, at: int) -> bool:
        gap, (one, other) = self._gaps[at], self._letters[at : at + 2]
        if gap == WRITTEN:
            return True
        if not (one.text.isascii() and other.text.isascii()):
            if _ARABIC.match(one.text) or _ARABIC.match(other.text):
                # The strokes that lengthen a letter of a justified line need not fill their room.
                return gap > (WIDEST_TRACKING if self._is_full else SPACE) or not self._writes_spaces
            if self._is_spread(at) and self._writes_spaces and not self._is_full:
                return gap > WIDEST_ROOM
            if self._is_spread(at):
                return self._stands_out(at) or (gap > WIDEST_TRACKING and not self._is_stretch(at))
        if not self._writes_spaces and one.base.word and other.base.word:
            # XeTeX, which writes no spaces, may give an ActualText for each word.
            return gap > SPACE and one.base.word is not other.base.word
        if gap <= SPACE or gap > WIDEST_TRACKING:
            return gap > SPACE
        if not self._writes_spaces and gap < NARROWEST_USUAL_SPACE:
            return not self._is_narrow_tracking(at)
        return not self._is_tracking(at)

    def _is_narrow_tracking(self, at: int) -> bool:
        """Whether a narrow gap lies within a letter-spaced word.

        TeX may squeeze the spaces around a letter-spaced word until they are no wider than its gaps. What
        still tells them apart is that a space lies beside letters that touch.
        """
        gaps = self._gaps
        if self._touch(at - 1) or self._touch(at + 1):
            return False
        start, end = at, at + 1
        while start and TOUCHING < gaps[start - 1] < NARROWEST_USUAL_SPACE and not self._touch(start - 2):
            start -= 1
        while end < len(gaps) and TOUCHING < gaps[end] < NARROWEST_USUAL_SPACE and not self._touch(end + 1):
            end += 1
        is_even = abs(gaps[at] - median(gaps[start:end])) < EXACTLY
        is_long_word = end - start > MOST_LONE_LETTERS * (1 if is_even else 2)
        if is_long_word or self._is_a_space_elsewhere(gaps[at], EXACTLY):
            return is_long_word
        return all(letter.text[0].isalnum() for letter in self._letters[at : at + 2])

    def _touch(self, at: int) -> bool:
        """Whether a gap lies between two letters of an ordinary word."""
        is_tight = 0 <= at < len(self._gaps) and self._gaps[at] <= TOUCHING
        return is_tight and all(_IN_A_WORD.match(letter.text) for letter in self._letters[at : at + 2])

    def _is_spread(self, at: int) -> bool:
        """Whether a gap is beside Chinese or the like, which is justified by spreading it.

        Word processors also put a little room between Chinese and other letters.
        """
        sides = [_SPREAD.match(letter.text) for letter in self._letters[at : at + 2]]
        return self._gaps[at] < WRITTEN and (any(sides) if self._writes_spaces else all(sides))

    def _is_stretch(self, at: int) -> bool:
        """Whether a very wide gap only justifies its line, on a page that would have written a space."""
        alike = sum(abs(gap - self._gaps[at]) < TRACKING for gap in self._gaps)
        return self._writes_spaces and (alike > 1 or all(map(_SPREAD.match, self._pair(at))))

    def _pair(self, at: int) -> str:
        return self._letters[at].text + self._letters[at + 1].text

    def _stands_out(self, at: int) -> bool:
        """Whether a gap in spread text is wide enough, among the others, to be a space."""
        gap, pair = self._gaps[at], self._letters[at : at + 2]
        if not all(letter.text.isalpha() for letter in pair):
            return not self._writes_spaces and pair[1].text in "【〔" and gap > SPACE
        # TeX stretches a space further than the gap between two Han letters.
        if (
            not self._writes_spaces
            and gap > STANDS_OUT
            and any(STANDS_OUT < each < gap + ALIKE for each in self._spaces())
        ):
            return True
        others = [
            gap
            for each, gap in enumerate(self._gaps)
            if each != at and self._is_spread(each) and not _WIDE_SIGN.search(self._pair(each))
        ]
        usual = median_low(others) if others else gap
        return gap > max(usual, 0) + STANDS_OUT * (1 if all(_SPREAD.match(c.text) for c in pair) else 2)

    def _is_tracking(self, at: int) -> bool:
        """Whether a gap lies within a letter-spaced word: one whose letters are all about as far apart, and
        which wider gaps set off."""
        letters, gaps, gap = self._letters, self._gaps, self._gaps[at]
        if at and at + 1 < len(gaps) and max(gaps[at - 1], gaps[at + 1]) < TRACKING:
            return False  # Nearly every space: the letters on both sides touch their neighbours.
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
        if self._writes_spaces:
            return len(inner) > 2 or all(letter.text[0].isalnum() for letter in letters[at : at + 2])
        around = [gaps[each] - gap for each in (start - 1, end) if 0 <= each < len(gaps)]
        if not around or len(inner) < 2:
            return False
        is_a_word = all(letter.text[0].isalpha() for letter in letters[start + 1 : end])
        is_set_off = is_a_word and all(SET_OFF[0] < each < SET_OFF[1] for each in around)
        return is_set_off or not self._is_a_space_elsewhere(gap)

    def _is_a_space_elsewhere(self, gap: float, slack: float = ALIKE) -> bool:
        return any(abs(space - gap) < slack for space in self._spaces())

    def _spaces(self) -> Iterator[float]:
        """The widths of a line's sure spaces: those with letters that touch on both sides."""
        gaps = self._gaps
        for at in range(1, len(gaps) - 1):
            if max(gaps[at - 1], gaps[at + 1]) < TRACKING < gaps[at] and not _SPREAD.search(self._pair(at)):
                yield gaps[at]


def _without_overhang(gap: float, last: Cluster, following: Cluster) -> float:
    """A gap, less the room left for a letter's overhang where the font changes or a box starts."""
    if gap <= SPACE or (last.pen == following.pen and gap > WIDEST_OVERHANG):
        return gap
    is_tight = gap < NARROWEST_USUAL_SPACE or following.line_size or following.text[0] in ")]},.;:!?’”"
    return gap - max(0.0, last.base.bounds.right - last.right) / last.pen.size if is_tight else gap
