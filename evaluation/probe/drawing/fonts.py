"""Which fonts may draw a text: those that declare its script, cover it and really shape it."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from random import Random

import regex
from fontTools import unicodedata as tables

from dictionary.errors import HeadwordError
from dictionary.scripts import script_name
from evaluation.probe.drawing.font_files import Font, find_fonts, system_folders
from evaluation.probe.drawing.glyphs import bitmap, hides_a_mark, shape, stamp

_DOTTED_CIRCLE = "\u25cc"
_UNINKED = regex.compile(r"[\s\p{DI}]")
_JOINS_OR_STACKS = regex.compile(
    r"\p{Joining_Type=Dual_Joining}\p{L}|\p{InSC=Invisible_Stacker}|\p{InSC=Virama}\p{L}"
)
_EAST_ASIAN = {"Hani", "Hira", "Kana", "Hang", "Bopo"}


class Undrawable(HeadwordError):
    """No font draws this text as it is written."""


class Fonts:
    def __init__(self, place: Path | None = None) -> None:
        """The fonts of a folder or file, or else the system's."""
        self._place = place
        found = find_fonts([place] if place else system_folders())
        self._all = [font for font in found if not font.is_for_signs]
        self._for_signs = [font for font in found if font.is_for_signs]
        self._declaring: dict[str, list[Font]] = {}
        if place and not self._all:
            raise HeadwordError(f"{place} holds no text font that can be read (.ttf, .otf or .ttc).")

    def declaring(self, script: str | None) -> list[Font]:
        """Any font may serve for punctuation and digits, which have no script."""
        if script is None:
            return self._all
        if script not in self._declaring:
            self._declaring[script] = [font for font in self._all if font.declares(script)]
        return self._declaring[script]

    def candidates(self, script: str | None, text: str, random: Random) -> Iterator[Font]:
        """The fonts that cover the text, in random order, upright book faces first and symbol fonts last."""
        fonts = self.declaring(script)
        shuffled = sorted(random.sample(fonts, len(fonts)), key=lambda font: not font.regular)
        return (font for font in shuffled + ([] if script else self._for_signs) if covers(font, text))

    def refusal(self, script: str | None, text: str) -> Undrawable:
        """Why no font would do, and what to install."""
        fonts = self.declaring(script)
        where = f"in {self._place}" if self._place else "on this machine"
        if script and not fonts:
            return Undrawable(f"No font {where} is made for {script_name(script)}. {_advice(script)}")
        if lacking := [c for c in text if not any(covers(font, c) for font in fonts)]:
            letter = f"U+{ord(lacking[0]):04X} {tables.name(lacking[0], '')}".strip()
            return Undrawable(f"No font {where} has {letter}. {_advice(script)}")
        return Undrawable(
            f"No one font {where} has all its letters and shapes them: a mark may have no letter "
            f"to sit on, or the font no rules for joining and stacking. {_advice(script)}"
        )


def covers(font: Font, text: str) -> bool:
    return font.covers(_UNINKED.sub("", text))


def shapes(font: Font, text: str, script: str, right_to_left: bool) -> bool:
    """No box, no added dotted circle, no letter without ink, no hidden mark, no letters left unjoined."""
    if _JOINS_OR_STACKS.search(text) and not font.has_rules_for(script):
        return False
    glyphs = shape(font, text, script, right_to_left)
    circle = font.shaper.get_nominal_glyph(ord(_DOTTED_CIRCLE))
    if sum(glyph.id == circle for glyph in glyphs) > text.count(_DOTTED_CIRCLE):
        return False
    if not all(glyph.id and bitmap(font, glyph.id) for glyph in glyphs):
        return False
    clusters = (tuple(group) for _, group in groupby(glyphs, key=lambda glyph: glyph.cluster))
    if any(hides_a_mark(cluster) for cluster in clusters if len(cluster) > 1):
        return False
    inked = {glyph.cluster for glyph in glyphs if stamp(glyph).ink.size}
    return all(glyph.cluster in inked or _UNINKED.match(text, glyph.cluster) for glyph in glyphs)


def _advice(script: str | None) -> str:
    if script in _EAST_ASIAN:
        font, package = "Noto Sans CJK", "fonts-noto-cjk"
    else:
        suffix = "" if script in (None, "Latn", "Cyrl", "Grek") else f" {script_name(script or '')}"
        font, package = f"Noto Sans{suffix}", "fonts-noto-core"
    return (
        f"Install a current {font} or Noto Serif from fonts.google.com/noto (Debian and Ubuntu keep most "
        f"in {package}), or give a folder of your own fonts with --fonts."
    )
