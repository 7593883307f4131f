"""The shadow of a book's edge or fold, which breaks up into small marks. Lengths are in letter sizes."""

from dataclasses import replace

import numpy as np

from ml_backend.ocr.boxes import SHAPELY, Array, Boxes, Grid, groups
from ml_backend.ocr.skew import Frame

_WIDEST_SPACE = 1.5
_SHORTEST_LINE = 8
_FEWEST_LINES = 8
_AT_THE_BORDER = 2.5
_PAST_THE_TEXT = 4
_LETTERS_IN_A_SHADOW = 0.5  # at most this share of its marks
_MOST_MARKS_OF_NO_LINE = 3  # a line has more, however long they are


def without_edges(marks: Boxes, size: float, frame: Frame, shape: tuple[int, ...]) -> Boxes:
    """The marks without those of a shadow. They are in the frame of an image of this `shape`.

    A shadow lies beside the text, runs on above or below it, and reaches the image's border. Notes and
    headwords in the margin do not.
    """
    letters = marks.letters(size)
    lines = _long_lines(letters, size)
    if len(lines) < _FEWEST_LINES:
        return marks
    left, top, right, bottom = lines.T
    # One line may have run into the shadow.
    beside = np.flatnonzero((marks.right < np.sort(left)[1]) | (marks.left > np.sort(right)[-2]))
    if not len(beside):
        return marks
    x, y = frame.in_image(marks.x, marks.y)
    across = np.minimum(x, shape[1] - x) - marks.width / 2
    down = np.minimum(y, shape[0] - y) - marks.height / 2
    is_at_border = np.minimum(across, down) < _AT_THE_BORDER * size
    is_past = np.maximum(top.min() - marks.top, marks.bottom - bottom.max()) > _PAST_THE_TEXT * size
    is_shapely = np.isin(marks.ids, letters.ids) & (marks.height < SHAPELY * marks.width)
    keep = np.ones(len(marks), bool)
    for members in groups(Grid(replace(marks[beside], y=np.zeros(len(beside))), size / 4).clusters(size / 2)):
        strip = beside[members]
        keep[strip] = (
            not (is_at_border & is_past)[strip].any() or is_shapely[strip].mean() > _LETTERS_IN_A_SHADOW
        )
    return marks[keep]


def _long_lines(letters: Boxes, size: float) -> Array:
    """The left, top, right and bottom of each long run of letters."""
    if not len(letters):
        return np.empty((0, 4))
    middles = replace(letters, height=np.minimum(letters.height, size) / 3)
    runs = (letters[run] for run in groups(Grid(middles, size / 4).clusters(_WIDEST_SPACE * size)))
    return np.array(
        [
            (run.left.min(), run.top.min(), run.right.max(), run.bottom.max())
            for run in runs
            if len(run) > _MOST_MARKS_OF_NO_LINE and run.span > _SHORTEST_LINE * size
        ]
    )
