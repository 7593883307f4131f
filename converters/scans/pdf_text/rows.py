"""Clusters that share a baseline. Raised and lowered ones join the row that they stand beside."""

from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

import numpy as np

from converters.scans.pdf_text.clusters import Cluster
from converters.scans.pdf_text.raising import LOWERED, RAISED
from converters.scans.pdf_text.visibility import Array
from dictionary.scan import Doubt

Row = list[Cluster]

SAME_BASELINE = 0.15
SAME_ROW = 0.8
"""In points: a browser rounds each baseline to a pixel. Other lengths are in ems of the larger type."""
WIDEST_SPACE = 1.5
"""A row ends at a wider gap."""
BESIDE = 0.6
"""How far from a letter its raised or lowered one may start."""
HIGHEST = 0.62
LOWEST = 0.42
RAISE = 0.15
"""Small type counts as raised from this far above the baseline, and as lowered from `DROP` below it."""
DROP = 0.06
FULL_SIZE_RAISE = 0.2
"""The same both ways, for type that is not smaller."""
SMALLER = 0.9
"""Small type has less than this share of the size."""
SMALLEST = 0.4
"""Type with less than this share is not beside a letter but beside a drop capital or a heading."""
FEWEST_IN_A_LINE = 8
"""So many letters of the page's usual size on one baseline are a line, and are never raised."""


def rows_of(clusters: list[Cluster]) -> list[Row]:
    """Sorts clusters into rows: from the top down, each from left to right."""
    pieces = [piece for row in _rows(clusters, SAME_BASELINE, BESIDE) for piece in _by_size(row)]
    for piece, host in _hosts(pieces):
        _shift(piece, host)
    for cluster in clusters:
        if not cluster.line_size and cluster.text.isalnum() and cluster.text.isascii():
            _shift_by_ink(cluster)
    return list(_rows(clusters, SAME_ROW, WIDEST_SPACE))


def _rows(clusters: list[Cluster], step: float, widest_gap: float) -> Iterator[Row]:
    levels: list[Row] = []
    for cluster in sorted(clusters, key=attrgetter("y")):
        if not levels or cluster.y - levels[-1][-1].y > step:
            levels.append([])
        levels[-1].append(cluster)
    for level in levels:
        level.sort(key=attrgetter("left"))
        start = 0
        for at, (one, other) in enumerate(pairwise(level), 1):
            if other.left - one.right > widest_gap * other.pen.size:
                yield level[start:at]
                start = at
        yield level[start:]


def _by_size(row: Row) -> Iterator[Row]:
    cuts = [at for at, (one, other) in enumerate(pairwise(row), 1) if one.pen.size != other.pen.size]
    return (row[start:end] for start, end in pairwise([0, *cuts, len(row)]))


def _hosts(pieces: list[Row]) -> Iterator[tuple[Row, Row]]:
    """Each piece that is off the baseline of a larger or a longer one beside it, with that one."""
    if not pieces:
        return
    facts = [(p[0].left, p[-1].right, p[0].y, p[0].pen.size, sum(c.text != " " for c in p)) for p in pieces]
    left, right, y, size, count = np.array(facts).T
    # On a baseline that many letters share, a short piece is still a host.
    levels = np.unique(np.round(y, 1), return_inverse=True)[1]
    weight = np.bincount(levels, count)[levels]
    is_text = _is_running_text(pieces, size, levels)
    window = HIGHEST * size.max()
    starts, ends = np.searchsorted(y, y - window), np.searchsorted(y, y + window)
    for at in np.lexsort((-weight, -size)):
        near = slice(starts[at], ends[at])
        gap = np.maximum(left[near] - right[at], left[at] - right[near]) / size[near]
        rise, share = (y[near] - y[at]) / size[near], size[at] / size[near]
        is_smaller = (share < SMALLER) & (share > SMALLEST) & (gap < BESIDE) & ~is_text[at]
        is_shorter = (abs(share - 1) <= 0.25) & (weight[near] > weight[at]) & (gap < BESIDE) & (gap > -0.3)
        fits = (is_smaller | is_shorter) & (rise > -LOWEST) & (rise < HIGHEST) & (count[near] > 0)
        if fits.any():
            best = starts[at] + int(
                np.where(fits, np.maximum(gap, 0) + abs(rise) / 10 + share, np.inf).argmin()
            )
            if abs(pieces[best][0].y - y[at]) > SAME_BASELINE:
                yield pieces[at], pieces[best]


def _is_running_text(pieces: list[Row], size: Array, levels: Array) -> Array:
    """Which pieces lie in a full line of the page's usual type, and so are never raised or lowered.

    Digits do not count, since a line may have as many tone numbers as letters.
    """
    letters = np.array([sum(cluster.text[0].isalpha() for cluster in piece) for piece in pieces])
    if not letters.any():
        return np.zeros(len(pieces), bool)
    is_usual = size > SMALLER * np.median(np.repeat(size, letters))
    is_long = np.bincount(levels, letters * is_usual)[levels] >= FEWEST_IN_A_LINE
    return np.asarray(is_usual & is_long)


def _shift(piece: Row, host: Row) -> None:
    """Moves a piece onto its host's baseline, and writes it raised or lowered where it was so printed."""
    size = max(host[0].line_size, host[0].pen.size)
    rise, is_smaller = (host[0].y - piece[0].y) / size, piece[0].pen.size < SMALLER * size
    up, down = (RAISE, DROP) if is_smaller else (FULL_SIZE_RAISE, FULL_SIZE_RAISE)
    touches = max(host[0].left - piece[-1].right, piece[0].left - host[-1].right) < 0.1 * size
    forms = (RAISED if rise > up else LOWERED if rise < -down else None) if is_smaller or touches else None
    # A raised comma or hyphen stays what it is, unless it stands between raised letters or digits.
    if forms and any(cluster.text[0].isalnum() for cluster in piece):
        for cluster in piece:
            _respell(cluster, forms)
    for cluster in piece:
        cluster.y, cluster.line_size = host[0].y, size


def _shift_by_ink(cluster: Cluster) -> None:
    """Writes a glyph raised or lowered if its ink is.

    A font's own raised and lowered glyphs stand on the baseline, and are often named as the plain ones.
    """
    ink = cluster.base.ink
    if ink and not cluster.base.actual and ink.height < 0.55:
        if ink.bottom > FULL_SIZE_RAISE:
            _respell(cluster, RAISED)
        elif cluster.text.isdigit() and ink.bottom < -DROP and ink.top < 0.4:
            _respell(cluster, LOWERED)


def _respell(cluster: Cluster, forms: dict[str, str]) -> None:
    """Puts each letter in its raised or lowered form. One that has none is put in doubt."""
    if any(
        letter.isalnum() and letter not in forms and letter not in forms.values() for letter in cluster.text
    ):
        cluster.doubt = Doubt.OFF_THE_LINE
    cluster.text = "".join(forms.get(letter, letter) for letter in cluster.text)
