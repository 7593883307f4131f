"""Reading from the image the letters that a PDF's own text lacks."""

import numpy as np
import regex

from dictionary.scan import Doubt, Scan, TextBox
from ml_backend.ocr.lines import Line
from ml_backend.ocr.marks import find_marks
from ml_backend.ocr.pixels import darkness, decode
from ml_backend.ocr.skew import Frame
from ml_backend.ocr.strips import cut_strip
from ml_backend.ocr.words import UNREAD, Recogniser, Word

_MIDDLE, _REACH = 0.45, 0.8
"""In a word's heights: from its baseline up to its middle, and from there to the furthest of its marks."""


def with_gaps_read(words: list[list[TextBox]], scan: Scan, recogniser: Recogniser) -> list[list[TextBox]]:
    """The words with their missing letters read from the image.

    A reading counts only where the recogniser is sure, and agrees with the letters around the gap.
    """
    lacking = [at for at, word in enumerate(words) if _is_worth_reading(word)]
    if not lacking:
        return words
    marks, words = find_marks(darkness(decode(scan, np.inf))), list(words)
    for at in lacking:
        word, boxes = words[at], marks.boxes
        height = max(box.bottom - box.top for box in word)
        across = (word[0].left < boxes.x) & (boxes.x < word[-1].right)
        own = boxes[across & (np.abs(boxes.y - word[0].bottom + _MIDDLE * height) < _REACH * height)]
        if len(own):
            read = recogniser.read(cut_strip(marks, Line(own[np.argsort(own.x)], marks.size), Frame()))
            if all(each.confidence > recogniser.doubtful for each in read):
                words[at] = _filled(word, read)
    return words


def _is_lacking(box: TextBox) -> bool:
    """Whether a box needs reading. A private character does not: a community may have given it a meaning."""
    return box.text == UNREAD or (box.doubt is Doubt.UNKNOWN and box.text.isascii())


def _is_worth_reading(word: list[TextBox]) -> bool:
    """Whether a word has gaps that the recogniser may fill.

    One that is all strange shapes under Latin names is in a script that the recogniser lacks.
    """
    return any(box.text == UNREAD for box in word) or 0 < sum(map(_is_lacking, word)) < len(word)


def _filled(word: list[TextBox], read: list[Word]) -> list[TextBox]:
    """The word with its gaps filled from a reading of it. Unchanged if the two disagree elsewhere."""
    pattern = " ?".join(
        f"([^{UNREAD}]+?)" if _is_lacking(box) else f"({regex.escape(box.text)})" for box in word
    )
    # `re` takes twice as long for each further gap in a word that does not match.
    if not (match := regex.fullmatch(pattern, " ".join(each.text for each in read))):
        return word
    return [
        box._replace(text=text, doubt=Doubt.MISNAMED, glyphs=tuple((glyph, text) for glyph, _ in box.glyphs))
        if _is_lacking(box)
        else box
        for box, text in zip(word, match.groups(), strict=True)
    ]
