"""Glyphs that are one letter together: a base and its marks, or whatever a PDF gives one text for."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter

import regex

from converters.scans.pdf_text.painting import UNNAMED, Glyph, Pen
from converters.scans.pdf_text.shapes.repertoire import ABOVE, BELOW, THROUGH
from converters.scans.pdf_text.spelling import SPACING_ACCENTS, characters, marked_for_reordering
from dictionary.markup import Style
from dictionary.scan import Doubt
from dictionary.scripts import has_right_to_left

REACH = 1.2
"""In ems: how far from its letter's origin a mark's may be."""
KERNED = 0.1
"""In ems: a stop on the baseline that is this far past a letter's middle is only kerned under it."""
SQUEEZED, SIDE_BEARING = 0.2, 0.05
"""In ems: how far narrow letters in full-width boxes overlap at least, and their own room on each side."""
SLANT = 0.22
"""The slope of italic type, in which an accent stands to the right of its letter's middle."""
TIE = "\u0361"
TIE_START = 0.2
"""The share of a tie's width, from its left, at which it lies over the first of its two letters."""
NEIGHBOURS = 3
"""How many glyphs may be painted between an accent and its letter."""

_INDIC = regex.compile(r"\P{InSC=Other}")
_CIRCLES = ("\u20dd", "○", "◯")
_CIRCLED = {
    unicodedata.normalize("NFKC", sign): sign
    for sign in map(chr, [*range(0x2460, 0x2469), *range(0x24B6, 0x24EA)])
}
_STROKES = {"-": "\u0335", "–": "\u0335", "/": "\u0338", "~": "\u0334"}
_STRUCK = {
    **{f"{letter}\u0335": struck for letter, struck in zip("bdghiluoDI", "ƀđǥħɨƚʉɵĐƗ", strict=True)},
    **{"l\u0338": "ł", "L\u0338": "Ł", "o\u0338": "ø", "O\u0338": "Ø", "l\u0334": "ɫ"},
}
"""Unicode does not compose these."""


@dataclass(slots=True, eq=False)
class Cluster:
    text: str
    """A space for one that is painted as such."""
    left: float
    right: float
    y: float
    pen: Pen
    style: Style
    base: Glyph
    doubts: list[Glyph] = field(default_factory=list)
    """Its glyphs that are in doubt."""
    doubt: Doubt = Doubt.NONE
    """About the cluster as a whole."""
    line_size: float = 0.0
    """Where it is raised or lowered, the size of the type that it stands beside."""

    @classmethod
    def of(cls, glyph: Glyph) -> "Cluster":
        doubts = [glyph] if glyph.doubt else []
        return cls(
            glyph.text, glyph.x, glyph.x + glyph.advance, glyph.y, glyph.pen, glyph.style, glyph, doubts
        )

    def add(self, mark: Glyph, text: str, at: int | None = None) -> None:
        before, after = self.text[:at], self.text[at:] if at else ""
        if before in ("ı", "ȷ") and unicodedata.combining(text[0]) == 230:
            before = "i" if before == "ı" else "j"
        self.text = _STRUCK.get(before + text, before + text) + after
        if mark.doubt:
            mark.text = text
            self.doubts.append(mark)
        if mark.advance and (_INDIC.match(text) or (text == UNNAMED and mark.x > _middle(self))):
            self.right = max(self.right, mark.x + mark.advance)


def clusters_of(glyphs: list[Glyph]) -> list[Cluster]:
    """Joins glyphs into letters with their marks, in the order in which they are painted."""
    painted = list(_painted(glyphs))
    _narrow_full_width_letters(painted)
    marks = {at for at, cluster in enumerate(painted) if not cluster.text.isascii() and _is_mark(cluster)}
    overprints = {at for at, cluster in enumerate(painted) if _may_overprint(cluster)} - marks
    overprints |= {at for at in marks if painted[at].base.doubt is Doubt.MISNAMED}
    joined = _join_marks(painted, marks - overprints) | _join_overprints(painted, overprints, marks)
    return [cluster for at, cluster in enumerate(painted) if at not in joined]


def _painted(glyphs: list[Glyph]) -> Iterator[Cluster]:
    """A cluster for each glyph, or for all the glyphs that share an ActualText."""
    for actual, members in groupby(glyphs, attrgetter("actual")):
        if not actual:
            for glyph in members:
                cluster = Cluster.of(glyph)
                if not glyph.text.isascii():
                    cluster.text = marked_for_reordering(glyph.text, glyph.has_width)
                yield cluster
        elif text := characters(actual.text).strip():
            own = list(members)
            wide = [glyph for glyph in own if glyph.has_width] or own
            base = max(wide, key=lambda glyph: (glyph.advance, glyph.text.isalpha()))
            left, right = min(glyph.x for glyph in wide), max(glyph.x + glyph.advance for glyph in wide)
            yield Cluster(text, left, right, base.y, base.pen, base.style, base)


def _narrow_full_width_letters(painted: list[Cluster]) -> None:
    """Turns full-width Latin letters into ordinary ones, in a font where they overlap.

    Chinese typesetters name ordinary letters as full-width ones, and overlap their blank sides.
    """
    wide = [cluster for cluster in painted if "\uff01" <= cluster.text <= "\uff5e" and cluster.base.ink]
    overlapping = {
        one.pen.font
        for one, other in pairwise(wide)
        if (one.text + other.text).isalnum()
        and one.left < other.left < one.right - SQUEEZED * one.pen.size
        and abs(one.y - other.y) < SQUEEZED * one.pen.size
    }
    for cluster in wide:
        if cluster.pen.font in overlapping:
            ink, side = cluster.base.bounds, SIDE_BEARING * cluster.pen.size
            cluster.text = unicodedata.normalize("NFKC", cluster.text)
            cluster.left, cluster.right = ink.left - side, ink.right + side


def _is_mark(cluster: Cluster) -> bool:
    is_combining = unicodedata.category(cluster.text[0]) in ("Mn", "Cf")
    if cluster.base.actual:
        return is_combining and not cluster.base.has_width
    return cluster.text not in _CIRCLES and (is_combining or not cluster.base.has_width)


def _join_marks(painted: list[Cluster], marks: set[int]) -> set[int]:
    """Adds each mark to its letter, and returns the indexes of those that it added.

    A mark is painted after its letter. Most programs paint right-to-left text backwards.
    """
    runs = []
    for _, members in groupby(enumerate(sorted(marks)), lambda pair: pair[1] - pair[0]):
        own = [at for _, at in members]
        before, after = (_base_at(painted, at, painted[own[0]]) for at in (own[0] - 1, own[-1] + 1))
        runs.append((own, before, after, _is_right_to_left(painted[own[0]], before, after)))
    votes = sum(
        1 if _away(painted[own[0]], after) < _away(painted[own[0]], before) else -1
        for own, before, after, is_turned in runs
        if is_turned and painted[own[0]].base.ink
    )
    joined = set()
    for own, before, after, is_turned in runs:
        backwards = is_turned and votes > 0
        if is_turned and before and after and not painted[own[0]].base.ink:
            backwards = before.left < after.left  # A joiner follows the letter to its right.
        if base := (after if backwards else before):
            for at in own[::-1] if backwards else own:
                base.add(
                    painted[at].base,
                    painted[at].text,
                    _within_ligature(painted[at], base) if is_turned else None,
                )
            joined.update(own)
    return joined


def _base_at(painted: list[Cluster], at: int, mark: Cluster) -> Cluster | None:
    if not 0 <= at < len(painted) or (base := painted[at]).text == " ":
        return None
    reach = REACH * base.pen.size
    return (
        base if abs(base.y - mark.y) < reach and base.left - reach < mark.left < base.right + reach else None
    )


def _is_right_to_left(mark: Cluster, before: Cluster | None, after: Cluster | None) -> bool:
    if "\u0590" <= mark.text[0] <= "\u08ff":
        return True
    nearer = min(before, after, key=lambda base: _away(mark, base))
    return nearer is not None and has_right_to_left(nearer.text)


def _middle(cluster: Cluster) -> float:
    bounds = cluster.base.bounds
    return (bounds.left + bounds.right) / 2


def _away(mark: Cluster, base: Cluster | None) -> float:
    return max(base.left - _middle(mark), _middle(mark) - base.right) if base else float("inf")


def _within_ligature(mark: Cluster, base: Cluster) -> int | None:
    """Where in a right-to-left ligature, such as lam and alef, the mark is typed."""
    letters = [at for at, letter in enumerate(base.text) if letter.isalpha()]
    return letters[1] if len(letters) == 2 and _middle(mark) > (base.left + base.right) / 2 else None


_OVERPRINTS = {*SPACING_ACCENTS, *_CIRCLES, *_STROKES, UNNAMED}


def _may_overprint(cluster: Cluster) -> bool:
    return cluster.text in _OVERPRINTS or bool(cluster.base.as_mark)


def _join_overprints(painted: list[Cluster], signs: set[int], marks: set[int]) -> set[int]:
    """Adds each sign to the letter that it is printed over, and returns the indexes of those.

    TeX and typewriters make an accented letter from two characters, one over the other.
    """
    pairs = []
    for at in signs:
        sign = painted[at]
        for near in range(max(0, at - NEIGHBOURS), min(len(painted), at + NEIGHBOURS + 1)):
            base = painted[near]
            if near not in signs and near not in marks and base.base.ink and _lies_over(sign, base):
                pairs.append((abs(sign.base.bounds.top - base.y + base.pen.size / 4), at, base))
                break
    joined = {at for _, at, base in sorted(pairs, key=lambda pair: pair[:2]) if _overprint(painted[at], base)}
    # An old font's mark that lies over no letter's middle follows its letter.
    return joined | _join_marks(painted, (signs & marks) - joined)


def _lies_over(sign: Cluster, base: Cluster) -> bool:
    """Whether a sign is printed over or under this letter. A tie belongs to the first of its two."""
    own = sign.base.bounds
    x = own.left + own.width * (TIE_START if TIE in sign.base.as_mark else 0.5)
    if Style.ITALIC in base.style:
        x -= SLANT * max(0, base.y - base.pen.size / 4 - own.bottom)
    return base.left < x < base.right


def _overprint(sign: Cluster, base: Cluster) -> bool:
    """Adds a sign to a letter as its accent, stroke or circle. False if it is none of those."""
    own, other, size = sign.base.bounds, base.base.bounds, base.pen.size
    if (
        own.bottom < other.top - (0.2 if sign.text in ".,_-" else 0.5) * size
        or own.top > other.bottom + 0.4 * size
    ):
        return False  # On another line.
    if sign.text in _CIRCLES:
        if base.text not in _CIRCLED:
            return False
        base.text, base.left, base.right = _CIRCLED[base.text], own.left, own.right
        return True
    if not base.text[0].isalpha():
        return False
    if sign.text in ".," and sign.y == base.y and _middle(sign) > _middle(base) + KERNED * size:
        return False
    middle = (own.top + own.bottom) / 2
    is_through, is_below = (
        other.top + 0.05 * size < middle < base.y + 0.02 * size,
        middle > base.y - 0.1 * size,
    )
    if sign.text in SPACING_ACCENTS and not is_through:
        base.add(sign.base, SPACING_ACCENTS[sign.text][is_below])
    elif sign.text in _STROKES and abs(_middle(sign) - _middle(base)) < 0.1 * size:
        base.add(sign.base, _STROKES[sign.text])
    elif sign.base.as_mark and (not is_through or sign.text == UNNAMED):
        sign.base.doubt = Doubt.MISNAMED
        base.add(sign.base, sign.base.as_mark[THROUGH if is_through else BELOW if is_below else ABOVE])
    elif sign.text == UNNAMED or unicodedata.category(sign.text[0]) == "Mn":
        base.add(sign.base, sign.text)
    else:
        return False
    return True
