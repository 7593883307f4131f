"""The printed lines of one column. They may bend, and their letters may touch the next line's."""

from dataclasses import dataclass, replace

import numpy as np

from ml_backend.ocr.boxes import SHORTEST_LETTER, Array, Boxes, Grid, groups

# Lengths are in letter sizes.
_PHRASE_GAP = 4
_ACCENT_DROP = 0.1  # small marks are taken to lie this much lower
_PAST_THE_END = 6  # a mark further beyond a line's end counts as `_PAST_THE_END_COST` further from it
_PAST_THE_END_COST = 0.4
_FURTHEST_MARK = 1.5  # from the middle of its line
_FURTHEST_LETTER = 1.0  # from a mark; a letter beyond this says nothing of the mark's line
_TALLEST_ORDINARY = 2.2  # taller letters are initials, and are chained apart
_SLIGHT_LENGTH = 2.5  # a piece shorter than this and lower than `_SLIGHT_HEIGHT` is slight
_SLIGHT_HEIGHT = 0.9
_WIDEST_SIGN = 1.5  # a wider mark is a short word whose letters touch
_OWN_LINE_IF_SLIGHT = 1.25
_OWN_LINE = 0.9  # a piece this far from every track starts a new one
_SAME_LINE = 0.6  # a piece this near a track extends it
_OTHER_TYPE_SIZE = 1.7  # a line of larger type has a size of its own
_MIDDLE_SHARE = 0.3  # of a letter's height: the band by which letters are chained
_TALLEST_MIDDLE = 0.4
_STACKED_INK = 1.1  # times its length: a chain with so much ink, at `_STACKED_OFFSET` from its middle, is two
_STACKED_OFFSET = 0.55
_LETTERS_TO_A_KNOT = 10  # a track bends at its knots
_FULL_TRACK = 5  # a track with more ink is surely a line, unless it is sparse
_STRAY_IF_SLIGHT = 1.7
_STRAY_OF_PITCH = 0.7  # of the distance between lines
_BETWEEN_LINES = 0.55  # of that distance: tall scripts are set so far apart that their signs reach further
_SPARSE = 0.5  # of its length: the most ink of a sparse track
_STRAY = 1.45  # a faint track this near a full one is part of it
_FAINTER = 3  # a track is faint beside one with so many times its ink
_PITCH_PERCENTILE = 30  # of the steps between lines: below the median, since paragraphs only widen them
_MOST_STEPS_UNMEASURED = 4  # with no more steps than this, lines are taken to be two letter sizes apart


@dataclass(frozen=True)
class Line:
    boxes: Boxes
    """From left to right."""
    size: float
    """The page's letter size, or the line's own where that is clearly another."""
    continues: bool = False
    """It is written after the line before it, as the next cell of a row is."""

    def parted(self, gap: float) -> Array:
        """For each box, how many gaps wider than this many letter sizes come before it."""
        gaps = self.boxes.left[1:] - np.maximum.accumulate(self.boxes.right)[:-1]
        return np.cumsum(np.r_[0, gaps > gap * self.size])

    def phrases(self) -> list["Line"]:
        """Its parts between very wide gaps, such as those of a running head. Stray specks are left out."""
        parts = [replace(self, boxes=self.boxes[members]) for members in groups(self.parted(_PHRASE_GAP))]
        return [
            part for part in parts if np.maximum(part.boxes.width, part.boxes.height).max() > self.size / 2
        ]


@dataclass
class _Track:
    """Where a line's middle runs."""

    x: Array
    y: Array
    size: float
    ink: float
    """The width of its letters together."""
    slight: bool
    """It holds only small marks that stand alone."""

    @property
    def is_sparse(self) -> bool:
        return bool(self.ink < _SPARSE * (self.x[-1] - self.x[0]))

    def distance(self, x: Array, y: Array) -> Array:
        return np.asarray(np.abs(np.interp(x, self.x, self.y) - y))


def find_lines(boxes: Boxes, size: float, *, exact: bool = False) -> list[Line]:
    """The lines from top to bottom. Marks far from every line are left out, unless all are `exact` text."""
    letters = boxes if exact else boxes.letters(size)
    if not len(letters):
        return []
    tracks = sorted(_tracks(letters, size), key=lambda track: float(track.y.mean()))
    pitch = _pitch(tracks)
    tracks = tracks if exact else _without_strays(tracks, pitch)
    furthest = np.clip(_BETWEEN_LINES * pitch / tracks[0].size, _FURTHEST_MARK, 2 * _STRAY)
    distances = np.array([_distances(track, boxes, size) for track in tracks])
    nearest = distances.argmin(axis=0) if exact else _owners(distances, boxes, size)
    near = np.flatnonzero((distances.min(axis=0) < furthest) | exact)
    lines = []
    for members in groups(nearest[near]):
        chosen = near[members]
        lines.append(Line(boxes[chosen[np.argsort(boxes.x[chosen])]], tracks[nearest[chosen[0]]].size))
    return lines


def _distances(track: _Track, boxes: Boxes, size: float) -> Array:
    # Accents lie further above a line than anything lies below it.
    y = boxes.y + np.where(boxes.height < SHORTEST_LETTER * size, _ACCENT_DROP * size, 0)
    beyond = np.maximum(track.x[0] - boxes.x, boxes.x - track.x[-1]) > _PAST_THE_END * size
    return np.asarray(track.distance(boxes.x, y) / max(track.size, size) + _PAST_THE_END_COST * beyond)


def _owners(distances: Array, boxes: Boxes, size: float) -> Array:
    """Each mark's line. Between two lines, it also counts which of them has a letter next to the mark:
    a sign under a large headword may lie nearer to the middle of the line below."""
    nearest, best = distances.argmin(axis=0), distances.min(axis=0)
    sure = np.flatnonzero((best < _SAME_LINE) & (boxes.height >= SHORTEST_LETTER * size))
    between, letters = np.flatnonzero((best >= _SAME_LINE) & (best < _FURTHEST_MARK)), boxes[sure]
    marks = boxes[between]
    across = np.abs(marks.x[:, None] - letters.x) - letters.width / 2
    down = np.abs(marks.y[:, None] - letters.y) - (marks.height[:, None] + letters.height) / 2
    gaps = np.full((len(distances), len(marks)), _FURTHEST_LETTER)
    np.minimum.at(gaps, nearest[sure], np.hypot(across.clip(0), down.clip(0)).T / size)
    nearest[between] = (distances[:, between] + gaps).argmin(axis=0)
    return np.asarray(nearest)


def _tracks(letters: Boxes, size: float) -> list[_Track]:
    """Chain letters into pieces of line by their middles, then join the pieces, longest first."""
    ordinary = letters.height <= _TALLEST_ORDINARY * size
    pieces = _pieces(letters[ordinary], size) + _pieces(letters[~ordinary], size)
    pieces.sort(key=lambda piece: (piece.size > _TALLEST_ORDINARY * size, piece.x[0] - piece.x[-1]))
    tracks: list[_Track] = []
    levels = np.zeros(len(pieces))
    for piece in pieces:
        level = float(piece.y.mean())
        close = np.flatnonzero(np.abs(levels[: len(tracks)] - level) < 2 * max(size, piece.size))
        distances = [(float(tracks[index].distance(piece.x, piece.y).min()), index) for index in close]
        distance, index = min(distances, default=(np.inf, 0))
        slight = piece.x[-1] - piece.x[0] < _SLIGHT_LENGTH * size and piece.size < _SLIGHT_HEIGHT * size
        if distance > max((_OWN_LINE_IF_SLIGHT if slight else _OWN_LINE) * size, _SAME_LINE * piece.size):
            levels[len(tracks)] = level
            tracks.append(piece)
        elif distance < _SAME_LINE * size:
            _extend(tracks[index], piece)
    for track in tracks:
        track.size = track.size if track.size > _OTHER_TYPE_SIZE * size else size
    return tracks


def _pieces(letters: Boxes, size: float) -> list[_Track]:
    if not len(letters):
        return []
    middles = replace(letters, height=np.minimum(_MIDDLE_SHARE * letters.height, _TALLEST_MIDDLE * size))
    pieces = []
    chains = groups(Grid(middles, size / 5).clusters(2 * size))
    for members in (chain[part] for chain in chains for part in _unstacked(letters[chain], size)):
        members = members[np.argsort(letters.x[members])]
        x, y = letters.x[members], letters.y[members]
        ends = x[0] - letters.width[members[0]] / 2, x[-1] + letters.width[members[-1]] / 2
        cuts = np.linspace(0, len(x), 1 + max(1, len(x) // _LETTERS_TO_A_KNOT)).astype(int)
        knots_x, knots_y = (np.add.reduceat(values, cuts[:-1]) / np.diff(cuts) for values in (x, y))
        knots_x = np.concatenate(([ends[0]], knots_x, [ends[1]]))
        knots_y = np.concatenate((knots_y[:1], knots_y, knots_y[-1:]))
        height, ink = (
            float(np.sort(letters.height[members])[len(x) // 2]),
            float(letters.width[members].sum()),
        )
        is_slight = len(x) == 1 and height < size and ink < _WIDEST_SIGN * size
        pieces.append(_Track(knots_x, knots_y, height, ink, is_slight))
    return pieces


def _unstacked(chain: Boxes, size: float) -> list[Array]:
    """In tight print, commas may link two lines into one chain. Gives the places of each line's letters."""
    if chain.width.sum() > _STACKED_INK * chain.span > _PAST_THE_END * size:
        offsets = chain.y - np.polyval(np.polyfit(chain.x, chain.y, 1, w=np.sqrt(chain.width)), chain.x)
        if np.average(np.abs(offsets), weights=chain.width) > _STACKED_OFFSET * size:
            return groups(offsets > 0)
    return [np.arange(len(chain))]


def _extend(track: _Track, piece: _Track) -> None:
    track.ink += piece.ink
    track.slight &= piece.slight
    before, after = piece.x < track.x[0], piece.x > track.x[-1]
    track.x = np.concatenate((piece.x[before], track.x, piece.x[after]))
    track.y = np.concatenate((piece.y[before], track.y, piece.y[after]))


def _pitch(tracks: list[_Track]) -> float:
    """The distance from one line to the next, judged by tracks that are too full to be signs over a line."""
    most = max(track.ink for track in tracks)
    full = (track for track in tracks if track.ink > _FULL_TRACK * track.size)
    steps = np.diff([track.y.mean() for track in full if not track.is_sparse or track.ink > most / _FAINTER])
    is_measured = len(steps) > _MOST_STEPS_UNMEASURED
    return float(np.percentile(steps, _PITCH_PERCENTILE)) if is_measured else 2 * tracks[0].size


def _without_strays(tracks: list[_Track], pitch: float) -> list[_Track]:
    return [
        track
        for index, track in enumerate(tracks)
        if not any(_is_stray(track, other, pitch) for other in tracks[max(0, index - 1) : index + 2])
    ]


def _is_stray(track: _Track, other: _Track, pitch: float) -> bool:
    """Whether a track is only the large vowel signs above or below `other`: faint, and close to it."""
    if track.ink >= other.ink / _FAINTER or not other.x[0] < track.x.mean() < other.x[-1]:
        return False
    distances, reach = other.distance(track.x, track.y), _STRAY * track.size
    is_short = track.ink < _FULL_TRACK * track.size
    is_along = other.x[0] - track.size < track.x[0] and track.x[-1] < other.x[-1] + track.size
    if (is_short or (is_along and track.is_sparse)) and distances.min() < (
        _STRAY_IF_SLIGHT * track.size if track.slight else min(_STRAY_OF_PITCH * pitch, reach)
    ):
        return True
    return bool((is_short or track.is_sparse) and np.median(distances) < _BETWEEN_LINES * pitch < 2 * reach)
