"""The pages that a recogniser learns from: their printed lines, each paired with its text."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dictionary import markup
from dictionary.line_pairing import pair_lines
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.book.images import LineImage, line_image
from ml_backend.ocr.book.symbols import without_ideographs
from ml_backend.ocr.page_lines import cut_page
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.words import UNREAD

HELD_OUT = 10
"""One line in so many is never learned from, and judges the models."""
LEAST_JUDGES = 3
"""With fewer lines held out, nothing shows that one model is better than another."""
WORST_MATCH = 0.6
"""The share of edits beyond which a text is not that of the print, by a model that has begun to learn."""


class TrainingPage(NamedTuple):
    scan: Scan
    lines: Sequence[str] = ()
    """Its transcript with tags; none for a page that nobody has read."""
    is_corrected: bool = False
    """By a person. Otherwise the lines are an LLM's draft."""


@dataclass(eq=False)
class Line:
    strips: list[Strip]
    """In reading order."""
    right_to_left: bool
    is_corrected: bool
    text: str = ""
    """With tags; empty while it has none."""
    stock_reading: str = ""

    @cached_property
    def images(self) -> list[LineImage]:
        """From left to right."""
        images = [line_image(strip.dark, strip.page_spread) for strip in self.strips]
        return images[::-1] if self.right_to_left else images

    @property
    def width(self) -> float:
        return sum(image.width for image in self.images)

    @property
    def is_held_out(self) -> bool:
        return bool(self.text) and is_held_out(self.text)


def is_held_out(text: str) -> bool:
    """It depends on the text alone, so no earlier model of the book has learned the line either."""
    return zlib.crc32(markup.plain(text).encode()) % HELD_OUT == 0


def can_be_judged(texts: Iterable[str]) -> bool:
    return sum(map(is_held_out, set(texts))) >= LEAST_JUDGES


@dataclass(eq=False)
class PairedPage:
    texts: Sequence[str]
    is_corrected: bool
    lines: list[Line] = field(default_factory=list)

    @classmethod
    def of(cls, page: TrainingPage, settings: Settings) -> "PairedPage":
        cut = cut_page(page.scan, settings).lines
        lines = [Line(line.strips, settings.right_to_left, page.is_corrected) for line in cut if line.strips]
        return cls(page.lines, page.is_corrected, lines)

    def pair(self, readings: Sequence[str], *, strict: bool = False) -> None:
        """Gives each line its text. With `strict`, only where the reading bears it out."""
        plain = [without_ideographs(markup.plain(text)) for text in self.texts]
        readings = list(map(without_ideographs, readings))
        partners = pair_lines(plain, [line.width for line in self.lines], readings)
        for line in self.lines:
            line.text = ""
        for text, bare, at in zip(self.texts, plain, partners, strict=True):
            if at is None or UNREAD in bare:
                continue
            if not strict or Levenshtein.normalized_distance(bare, readings[at]) <= WORST_MATCH:
                self.lines[at].text = text
