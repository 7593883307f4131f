"""Showing in a reading where the print is damaged."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dictionary import markup
from dictionary.geometry import Geometry, PrintedLine
from dictionary.outcomes import FlagKind
from dictionary.page import Flag
from ml_backend.ocr.damage.places import Damage
from ml_backend.ocr.marks import Marks
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import UNREAD, Word

BESIDE = 0.5
"""In letter sizes. A word this near to the damage may have lost a letter to it."""
UNEVEN_LETTERS = 2
"""How many characters a place in a line may be off, where it is guessed from the line's length."""

ReadLine = list[tuple[Strip, list[Word]]]


def with_damage(line: ReadLine, damage: Sequence[Damage], marks: Marks, *, right_to_left: bool) -> ReadLine:
    """An `UNREAD` word where letters are hidden, and the words at the damage marked as such."""
    line = [(strip, list(words)) for strip, words in line]
    for one in damage:
        reach, middle, placed = BESIDE * marks.size, (one.left + one.right) / 2, []
        for strip, words in line:
            origin = marks.boxes.x[np.searchsorted(marks.boxes.ids, strip.boxes.ids[0])] - strip.boxes.x[0]
            for at, word in enumerate(words):
                left, right = origin + word.left, origin + word.right
                if left < one.right + reach and one.left - reach < right:
                    # A blot itself is read as some sign.
                    is_blot = one.left < (left + right) / 2 < one.right and not any(
                        map(str.isalnum, word.text)
                    )
                    text = UNREAD if is_blot and one.hides_letters else word.text
                    words[at] = replace(word, text=text, is_damaged=True)
                placed.append(((left + right) / 2 - middle, words, at))
        marked = any(word.is_damaged and UNREAD in word.text for _, words in line for word in words)
        if placed and one.hides_letters and not marked:
            offset, words, at = min(placed, key=lambda each: abs(each[0]))
            edge = words[at].right if offset < 0 else words[at].left
            sign = Word(UNREAD, max(0, edge - 1), edge, 0, is_damaged=True)
            words.insert(at + ((offset < 0) != right_to_left), sign)
    return line


def damage_flags(lines: Sequence[Sequence[Word]]) -> Iterator[Flag]:
    """One for each stretch of damaged words."""
    for number, words in enumerate(lines):
        pattern = " ".join(("x" if word.is_damaged else "-") * len(word.text) for word in words)
        for stretch in re.finditer("x(?:[x ]*x)?", pattern):
            yield Flag(number, *stretch.span(), FlagKind.DAMAGED())


def guessed_damage_flags(
    lines: Sequence[str], geometry: Geometry, damage: Sequence[Damage], *, right_to_left: bool
) -> Iterator[Flag]:
    """For a reading that does not say where its words are, and that may have filled the gaps by guessing."""
    for number, (line, printed) in enumerate(zip(map(markup.plain, lines), geometry.lines, strict=True)):
        places = [found.span() for found in re.finditer(UNREAD, line)]
        for one in damage if printed and not places else ():
            if printed and _is_in(one, printed):
                left, right = min(printed.left, one.left), max(printed.right, one.right)
                shares = [(edge - left) / (right - left) for edge in (one.left, one.right)]
                start, end = sorted(len(line) * (1 - share if right_to_left else share) for share in shares)
                places.append((round(start) - UNEVEN_LETTERS, round(end) + UNEVEN_LETTERS))
        for start, end in places:
            words = [word for word in re.finditer(r"\S+", line) if word.start() < end and start < word.end()]
            if words:
                reason = FlagKind.UNSURE() if UNREAD in line and not damage else FlagKind.DAMAGED()
                yield Flag(number, words[0].start(), words[-1].end(), reason)


def _is_in(damage: Damage, line: PrintedLine) -> bool:
    """It may also lie just beyond either end. A skewed line's box overlaps its neighbours'."""
    height = line.bottom - line.top - abs(line.slope) * (line.right - line.left)
    level = (line.top + line.bottom + line.slope * (damage.left + damage.right - line.left - line.right)) / 2
    is_level = abs(damage.middle - level) < height / 2
    return is_level and damage.left - height / 2 < line.right and line.left < damage.right + height / 2
