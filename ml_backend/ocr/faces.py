"""Bold and italic from the strokes of a page's words, before anything is known about the book."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from dictionary import markup
from dictionary.markup import Run, Style
from dictionary.scripts import dominant_script
from ml_backend.ocr.boxes import Array, groups
from ml_backend.ocr.strokes import Strokes

ITALIC_SLANT = 5.5
"""Degrees beyond the page's upright type."""
LEAST_BOLD = 0.08
"""The least by which a bold stroke is wider, as a logarithm."""
LONG_WORD = 3
"""Letters. Shorter words do not say what the page's ordinary type is."""
SHORT_WORD_MARGIN = 1.2
"""One or two letters say little, so their threshold of bold is this many times higher."""
_UPRIGHT_PERCENTILE, _ORDINARY_PERCENTILE = 30, 35
"""Of the slants and of the weights: below the median, since italic and bold only add to them."""
_MOST_LEAN = 3
"""Degrees by which upright type may seem to lean."""
_LIGHT_PERCENTILES, _LIGHT_DEVIATIONS = (8, 40), 1.15
"""Two weights among the ordinary words, and how many standard deviations lie between them."""
_LEAST_DEVIATION = 0.015
_OUTLIER, _SURELY_BOLD, _MAYBE_BOLD = 2.2, 4, 1.7
"""Standard deviations above the ordinary weight."""
_SECOND_WEIGHT = 0.06
"""A page has two weights if this share of its words are heavy outliers."""
_HEAVY_PER_LIGHT = 4
"""They must also outnumber the light outliers so many times."""
_FEWEST_LONG_WORDS, _FEWEST_TO_SPLIT = 3, 8
"""How many long words show a script's ordinary type, and whether a page has two weights."""
_SURE_BOLD_LIMITS = (2, 3.5)
"""Times `LEAST_BOLD`: the lowest and the highest threshold of bold on a page with one weight."""
_HEAVIEST_PERCENTILE = 98
"""Heavier words count as this one, so that a blot does not pass for the second weight."""
_THINNEST = 0.01
"""In letter sizes. It keeps the logarithm of an unmeasured stroke finite."""


def judge_styles(texts: Sequence[str], strokes: Sequence[Strokes]) -> list[Style]:
    """The style of each word of a page, by how it differs from the page's ordinary type."""
    weight, stem, slant = np.array(strokes, float).reshape(-1, len(Strokes._fields)).T
    letters = np.array([sum(map(str.isalnum, text)) for text in texts]) * (weight > 0)
    relative = np.log(np.maximum(np.column_stack([weight, stem]), _THINNEST))
    slanted = np.zeros(len(texts))
    # Scripts differ in weight and slant as much as faces do, so each is compared with itself.
    scripts = np.array([dominant_script(text) or "" for text in texts], str)
    common = max(
        set(scripts) - {""}, key=lambda script: (letters[scripts == script].sum(), script), default=""
    )
    scripts[scripts == ""] = common
    for members in groups(np.unique(scripts, return_inverse=True)[1]):
        long = members[letters[members] >= LONG_WORD]
        long = long if len(long) >= _FEWEST_LONG_WORDS else members
        upright = float(np.clip(np.percentile(slant[long], _UPRIGHT_PERCENTILE), -_MOST_LEAN, _MOST_LEAN))
        slanted[members] = (slant[members] - upright) / ITALIC_SLANT
        roman = long[slanted[long] < 1]
        relative[members] -= np.percentile(
            relative[roman if len(roman) else long], _ORDINARY_PERCENTILE, axis=0
        )
    slanted[[not any(map(str.isalpha, text)) for text in texts]] /= 2  # An upright 2 or 7 leans.
    relative[letters == 0] = slanted[letters == 0] = 0
    heavy = relative.mean(axis=1)
    threshold = _bold_threshold(heavy[(letters >= LONG_WORD) & (slanted < 1)])
    bold = heavy > threshold * np.where(letters < LONG_WORD, SHORT_WORD_MARGIN, 1)
    return [Style(int(value)) for value in bold * int(Style.BOLD) + (slanted > 1) * int(Style.ITALIC)]


def tagged(words: Sequence[str], styles: Sequence[Style]) -> str:
    """Joins words into a line with tags.

    A sign between two words of one face has that face, and an unpaired bracket has none.
    """
    styles = list(styles)
    for index in range(1, len(words) - 1):
        if not any(map(str.isalnum, words[index])) and styles[index - 1] == styles[index + 1]:
            styles[index] = styles[index - 1]
    runs = []
    for style, run in groupby(zip(words, styles, strict=True), key=lambda pair: pair[1]):
        text = " ".join(word for word, _ in run)
        start, end = _inside_brackets(text)
        runs += [
            Run(text[:start], Style.PLAIN),
            Run(text[start:end], style),
            Run(text[end:] + " ", Style.PLAIN),
        ]
    return markup.write(runs).strip()


def _inside_brackets(text: str) -> tuple[int, int]:
    kinds = [unicodedata.category(letter) for letter in text]
    start, end = 0, len(text)
    last = len(text.rstrip(".,;:")) - 1
    if last > 0 and kinds[last] == "Pe" and "Ps" not in kinds[1:]:
        end = last
    if end > 1 and kinds[0] == "Ps" and "Pe" not in kinds[:end]:
        start = 1
    return start, end


def _bold_threshold(heavy: Array) -> float:
    """The weight from which a word is bold: between a page's two weights, or well beyond its only one."""
    lowest, highest = (times * LEAST_BOLD for times in _SURE_BOLD_LIMITS)
    if len(heavy) < _FEWEST_TO_SPLIT:
        return lowest
    low, middle = np.percentile(heavy, _LIGHT_PERCENTILES).tolist()
    spread = max((middle - low) / _LIGHT_DEVIATIONS, _LEAST_DEVIATION)
    above, below = heavy[heavy > middle + _OUTLIER * spread], heavy[heavy < middle - _OUTLIER * spread]
    if len(above) < max(_SECOND_WEIGHT * len(heavy), _HEAVY_PER_LIGHT * len(below)):
        return float(np.clip(middle + _SURELY_BOLD * spread, lowest, highest))
    # Otsu's split, which passes over a second roman font that is only a little heavier.
    ordered = np.sort(np.minimum(heavy, np.percentile(heavy, _HEAVIEST_PERCENTILE)))
    lighter = np.arange(1, len(ordered))
    between = np.cumsum(ordered - ordered.mean())[:-1] ** 2 / (lighter * (len(ordered) - lighter))
    split = float(ordered[between.argmax() :][:2].mean())
    return max(LEAST_BOLD, middle + _MAYBE_BOLD * spread, split)
