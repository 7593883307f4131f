"""A sentence as lines of glyphs: a font for each script in it, directions, and wrapping."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from random import Random

import regex
from fontTools import unicodedata as tables

from dictionary.scripts import dominant_script, graphemes, script_of
from evaluation.probe.drawing import bidi
from evaluation.probe.drawing.font_files import Font
from evaluation.probe.drawing.fonts import Fonts, covers, shapes
from evaluation.probe.drawing.glyphs import Glyph, shape

LINE_WIDTH = 920

_TRIES = 4
# Thai and Lao write some vowels before their consonant.
_UNBREAKABLE = regex.compile(r"\p{Logical_Order_Exception}?\X")


@dataclass(frozen=True)
class _Run:
    """Characters that are shaped together."""

    start: int
    text: str
    script: str
    level: int
    font: Font

    def glyphs(self) -> list[Glyph]:
        return shape(self.font, self.text, self.script, self.level % 2 == 1, self.start)

    def within(self, start: int, end: int) -> "_Run":
        first = max(start, self.start)
        return replace(self, start=first, text=self.text[first - self.start : max(end - self.start, 0)])


@dataclass(frozen=True)
class Layout:
    """Every character of `text` is drawn."""

    text: str
    breaks: tuple[tuple[int, int], ...]
    """Where each line starts and ends."""
    right_to_left: bool
    runs: tuple[_Run, ...]

    @property
    def lines(self) -> list[str]:
        return [self.text[start:end] for start, end in self.breaks]

    @property
    def fonts(self) -> list[str]:
        return list(dict.fromkeys(run.font.name for run in self.runs))

    def glyphs(self) -> list[list[Glyph]]:
        """Each line from left to right."""
        lines = []
        for start, end in self.breaks:
            runs = [part for run in self.runs if (part := run.within(start, end)).text]
            order = bidi.visual_order([run.level for run in runs])
            lines.append([glyph for index in order for glyph in runs[index].glyphs()])
        return lines


def lay_out(text: str, fonts: Fonts, random: Random) -> Layout:
    """Raises Undrawable unless fonts are found for all of the text."""
    main = dominant_script(text) or "Latn"
    right_to_left = _is_right_to_left(main)
    for _ in range(_TRIES):  # A font that was picked for its letters may fail on the punctuation.
        runs = _runs(text, fonts, random, main)
        faulty = [run for run in runs if not shapes(run.font, run.text, run.script, run.level % 2 == 1)]
        if not faulty:
            return Layout(text, _wrapped(text, runs), right_to_left, runs)
    raise fonts.refusal(faulty[0].script, faulty[0].text)


def _is_right_to_left(script: str) -> bool:
    return bool(tables.script_horizontal_direction(script, "LTR") == "RTL")


def _runs(text: str, fonts: Fonts, random: Random, main: str) -> tuple[_Run, ...]:
    """Punctuation and digits take the script before them, and its font if that has them."""
    clusters = graphemes(text)
    chosen = _fonts_by_script(clusters, fonts, random)
    levels = bidi.levels(text, _is_right_to_left(main))
    used = list(chosen.values())
    keyed, script = [], next(filter(None, map(script_of, clusters)), main)
    for cluster, start in zip(clusters, accumulate(map(len, clusters), initial=0), strict=False):
        script = script_of(cluster) or script
        font = chosen.get(script)
        if font is None or not covers(font, cluster):
            font = _font_for(None, cluster, used, fonts, random)
            used.append(font)
        keyed.append(((script, levels[start], font), start, cluster))
    groups = ((key, list(group)) for key, group in groupby(keyed, key=lambda item: item[0]))
    return tuple(_Run(group[0][1], "".join(item[2] for item in group), *key) for key, group in groups)


def _fonts_by_script(clusters: list[str], fonts: Fonts, random: Random) -> dict[str, Font]:
    chosen: dict[str, Font] = {}
    for script, _ in Counter(filter(None, map(script_of, clusters))).most_common():
        own = "".join(cluster if script_of(cluster) == script else " " for cluster in clusters)
        chosen[script] = _font_for(script, own, list(chosen.values()), fonts, random)
    return chosen


def _font_for(script: str | None, text: str, used: list[Font], fonts: Fonts, random: Random) -> Font:
    """One that the sentence has already, if it will do."""
    at_hand = [font for font in used if font in fonts.declaring(script) and covers(font, text)]
    right_to_left = _is_right_to_left(script or "Zyyy")
    for group in (at_hand, fonts.candidates(script, text, random)):
        for font in group:
            if shapes(font, text, script or "Zyyy", right_to_left):
                return font
    raise fonts.refusal(script, text)


def _wrapped(text: str, runs: tuple[_Run, ...]) -> tuple[tuple[int, int], ...]:
    """Lines end at spaces, or else between clusters."""
    advances = [0.0] * len(text)
    cluster_starts = set()
    for glyph in (glyph for run in runs for glyph in run.glyphs()):
        advances[glyph.cluster] += glyph.advance
        cluster_starts.add(glyph.cluster)
    position = list(accumulate(advances, initial=0.0))
    ends = {found.end() for found in _UNBREAKABLE.finditer(text)}
    stops = sorted(cluster_starts & ends | {len(text)})
    breaks, start = [], 0
    while start < len(text):
        later = [stop for stop in stops if stop > start]
        fitting = [stop for stop in later if position[stop] - position[start] <= LINE_WIDTH] or later[:1]
        end = max((stop for stop in fitting if text[stop : stop + 1] in ("", " ")), default=fitting[-1])
        breaks.append((start, end))
        start = end + (text[end : end + 1] == " " and end + 1 in stops)
    return tuple(breaks)
