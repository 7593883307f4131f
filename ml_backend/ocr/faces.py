"""Bold and italic from the strokes of a page's words, before anything is known about the book."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from dictionary import markup
from dictionary.markup import Run, Style
from dictionary.scripts import dominant_script
from ml_backend.ocr.boxes import Array, groups
from ml_backend.ocr.measures import Strokes

ITALIC_SLANT = 5.5
"""Degrees beyond the page's upright type."""
LEAST_BOLD = 0.08
"""The least by which a bold stroke is wider, as a logarithm."""


@dataclass(frozen=True)
class Evidence:
    """For each word of a page, how it differs from the page's ordinary type."""

    heavy: Array
    """Above 1 is bold."""
    slanted: Array
    """Above 1 is italic."""
    relative: Array
    """Weight, stem and darkness, as logarithms of their ratio to the ordinary."""
    letters: Array
    """How many letters and digits it has."""


def weigh(texts: Sequence[str], strokes: Sequence[Strokes]) -> Evidence:
    weight, stem, slant, darkness = np.array(strokes, float).reshape(-1, len(Strokes._fields)).T[:4]
    letters = np.array([sum(map(str.isalnum, text)) for text in texts]) * (weight > 0)
    relative = np.log(np.maximum(np.column_stack([weight, stem, darkness]), 0.01))
    slanted = np.zeros(len(texts))
    # Scripts differ in weight and slant as much as faces do, so each is compared with itself.
    scripts = np.array([dominant_script(text) or "" for text in texts], str)
    common = max(
        set(scripts) - {""}, key=lambda script: (letters[scripts == script].sum(), script), default=""
    )
    scripts[scripts == ""] = common
    for members in groups(np.unique(scripts, return_inverse=True)[1]):
        sound = members[letters[members] >= 3]
        sound = sound if len(sound) >= 3 else members
        upright = float(np.clip(np.percentile(slant[sound], 30), -3, 3))
        slanted[members] = (slant[members] - upright) / ITALIC_SLANT
        roman = sound[slanted[sound] < 1]
        relative[members] -= np.percentile(relative[roman if len(roman) else sound], 35, axis=0)
    slanted[[not any(map(str.isalpha, text)) for text in texts]] /= 2  # An upright 2 or 7 leans.
    relative[letters == 0] = slanted[letters == 0] = 0
    heavy = relative[:, :2].mean(axis=1)
    return Evidence(
        heavy / _bold_threshold(heavy[(letters >= 3) & (slanted < 1)]), slanted, relative, letters
    )


def default_styles(evidence: Evidence) -> list[Style]:
    # One or two letters say little, so they must say it more clearly.
    doubt = np.where(evidence.letters < 3, 1.2, 1)
    return styles_of(evidence.heavy > doubt, evidence.slanted > 1)


def styles_of(bold: Array, italic: Array) -> list[Style]:
    return [Style(int(value)) for value in bold * int(Style.BOLD) + italic * int(Style.ITALIC)]


def tagged(words: Sequence[str], styles: Sequence[Style]) -> str:
    """The line. A sign between two words of one face has that face, and an unpaired bracket has none."""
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
    """Between the two weights, where the page has two. Otherwise well beyond its ordinary words."""
    if len(heavy) < 8:
        return 2 * LEAST_BOLD
    low, middle = np.percentile(heavy, [8, 40]).tolist()
    spread = max((middle - low) / 1.15, 0.015)
    above, below = heavy[heavy > middle + 2.2 * spread], heavy[heavy < middle - 2.2 * spread]
    if len(above) < max(0.06 * len(heavy), 4 * len(below)):
        return float(np.clip(middle + 4 * spread, 2 * LEAST_BOLD, 3.5 * LEAST_BOLD))
    # Otsu's split, which passes over a second roman font that is only a little heavier.
    ordered = np.sort(np.minimum(heavy, np.percentile(heavy, 98)))
    lighter = np.arange(1, len(ordered))
    between = np.cumsum(ordered - ordered.mean())[:-1] ** 2 / (lighter * (len(ordered) - lighter))
    split = float(ordered[between.argmax() :][:2].mean())
    return max(LEAST_BOLD, middle + 1.7 * spread, split)
