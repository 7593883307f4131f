"""Words as the boxes of a scan's text layer."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise

from converters.scans.pdf_text.clusters import Cluster
from converters.scans.pdf_text.painting import Colour
from converters.scans.pdf_text.spacing import Word
from converters.scans.pdf_text.spelling import as_written, needs_reordering
from dictionary.markup import Style
from dictionary.scan import Doubt, TextBox
from dictionary.scripts import has_right_to_left

BODY = 0.7
"""A box reaches from the baseline up this many ems. The heights that fonts declare overlap the next line."""
SHRUNK = (0.6, 0.88)
"""The share of the line's size at which capitals stand for small capitals."""
ALIKE_IN_BOTH_CASES = frozenset("cosuvwxz")
COLLISION = 0.6
COLLISION_OF_LETTERS = 0.45
"""Two glyphs are printed over each other where this share of the narrower lies within the other.
Signs are kerned more tightly than letters."""


def boxes_of(words: list[Word], scale: float) -> list[TextBox]:
    """The words as boxes of text. They are in pixels, at `scale` of them to a point."""
    is_mixed = has_right_to_left("".join(cluster.text for word in words for cluster in word))
    boxes: list[TextBox] = []
    for at, word in enumerate(words):
        _mark_small_capitals(word, words[max(0, at - 4) : at + 5])
        _mark_collisions(word)
        if boxes:
            boxes[-1] = boxes[-1]._replace(text=boxes[-1].text + " ")
        boxes += (_box(part, scale) for part in _parts(word, is_mixed))
    return boxes


def _mark_small_capitals(word: Word, around: list[Word]) -> None:
    """Gives a word's small capitals their style.

    A font's own are known by their shapes, but for a few letters. Word processors shrink the capitals.
    """
    letters = [cluster for cluster in word if cluster.text.isalpha()]
    if any(cluster.style is not Style.PLAIN and Style.SMALL_CAPS in cluster.style for cluster in letters):
        small = [
            cluster
            for cluster in letters
            if cluster.text in ALIKE_IN_BOTH_CASES or not cluster.text.isascii()
        ]
        small = [cluster for cluster in small if cluster.text.islower()]
    elif letters and letters[-1].text.isupper():
        size = max(each[0].pen.size for each in around if abs(each[0].y - word[0].y) < 1)
        small = [c for c in letters if c.text.isupper() and SHRUNK[0] < c.pen.size / size < SHRUNK[1]]
    else:
        return
    for cluster in small:
        if not cluster.line_size:
            cluster.style |= Style.SMALL_CAPS
    small = [cluster for cluster in letters if Style.SMALL_CAPS in cluster.style]
    if any(cluster.text.islower() for cluster in small):
        for cluster in small:  # A font may name some of them as capitals, and others as small letters.
            cluster.text = cluster.text.lower()


def _mark_collisions(word: Word) -> None:
    """Puts a doubt on each letter that is printed over the one before it."""
    for one, other in pairwise(word):
        overlap = min(one.right, other.right) - other.left
        narrower = min(one.right - one.left, other.right - other.left)
        pair = one.text + other.text
        most = COLLISION_OF_LETTERS if pair.isascii() and pair.isalnum() else COLLISION
        if overlap > most * narrower > 0 and max(one.text[0], other.text[0]) < "\u0590":
            other.doubt = Doubt.OVERPRINTED


def _parts(word: Word, is_mixed: bool) -> Iterator[Word]:
    """Cuts a word into stretches of one type and direction.

    A doubtful letter stands alone, unless its syllable must be reordered. Amid right-to-left text so does
    each sign, whose direction depends on its line.
    """
    may_cut = not any(needs_reordering(cluster.text) for cluster in word if not cluster.text.isascii())

    def kind(pair: tuple[int, Cluster]) -> object:
        at, cluster = pair
        if may_cut and (cluster.doubts or cluster.doubt):
            return at
        direction = _direction(word, at) if is_mixed else False
        return at if direction is None else (cluster.pen, cluster.style, direction)

    return ([cluster for _, cluster in part] for _, part in groupby(enumerate(word), kind))


def _direction(word: Word, at: int) -> bool | None:
    """True for right to left, and None for a sign. One between digits is part of their number."""
    text = word[at].text
    if has_right_to_left(text):
        return True
    in_number = 0 < at < len(word) - 1 and word[at - 1].text.isdigit() and word[at + 1].text.isdigit()
    return False if in_number or any(map(str.isalnum, text)) else None


def _box(part: Word, scale: float) -> TextBox:
    first, pen = part[0], part[0].pen
    is_turned = not first.text.isascii() and has_right_to_left(first.text)
    doubts = [glyph for cluster in part for glyph in cluster.doubts]
    return TextBox(
        as_written("".join([cluster.text for cluster in (part[::-1] if is_turned else part)])),
        round(first.left * scale, 1),
        round((first.y - BODY * (first.line_size or pen.size)) * scale, 1),
        round(max(cluster.right for cluster in part) * scale, 1),
        round(first.y * scale, 1),
        first.style,
        pen.font.name,
        round(pen.size, 1),
        _hexadecimal(pen.colour),
        max([cluster.doubt for cluster in part] + [glyph.doubt for glyph in doubts]),
        tuple((glyph.ink.id, glyph.text) for glyph in doubts if glyph.ink),
    )


@cache
def _hexadecimal(colour: Colour) -> str:
    """A colour as `#rrggbb`. It is empty for black, and a printer's black counts as that."""
    is_black = max(colour) < 0.16
    return "" if is_black else "#" + "".join(f"{round(255 * min(1, max(0, part))):02x}" for part in colour)
