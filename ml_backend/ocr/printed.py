"""A born-digital page's own words, put in lines and columns."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from dictionary import markup
from dictionary.geometry import Geometry, PrintedLine, TypeRun
from dictionary.markup import Style
from dictionary.outcomes import FlagKind, NoteKind, Outcome
from dictionary.page import Flag
from dictionary.scan import Doubt, Scan, TextBox
from dictionary.settings import Settings
from ml_backend.ocr.boxes import Boxes
from ml_backend.ocr.direction import in_typed_order
from ml_backend.ocr.gaps import with_gaps_read
from ml_backend.ocr.layout import find_layout, written_lines
from ml_backend.ocr.line_boxes import find_print, geometry_of
from ml_backend.ocr.lines import Line
from ml_backend.ocr.pixels import dimensions
from ml_backend.ocr.words import Recogniser

LEAST_SHARE = 0.6
"""Of a page's printed lines that its own text must hold. Other letters may be drawn as outlines."""
ACCENTS, DESCENDERS = 0.3, 0.36
"""How far they reach above and below a word's box, in its heights."""

_REASONS = {
    Doubt.MISNAMED: FlagKind.READ_FROM_IMAGE,
    Doubt.OFF_THE_LINE: FlagKind.OFF_THE_LINE,
    Doubt.OVERPRINTED: FlagKind.OVERPRINTED,
    Doubt.UNKNOWN: FlagKind.UNKNOWN_GLYPH,
}
_SPACE = TextBox(" ", 0, 0, 0, 0)


@dataclass(frozen=True)
class PrintedPage:
    parts: list[list[str]]
    """The lines of the header, each column and the footer."""
    geometry: Geometry
    flags: list[Flag]
    notes: list[Outcome]


def read_text_layer(scan: Scan, settings: Settings, recogniser: Recogniser) -> PrintedPage | None:
    """A page from its PDF's own text, or None if it must be read as an image.

    The recogniser reads the letters that the PDF lacks.
    """
    if not scan.text_layer or not settings.pdf_text:
        return None
    words = with_gaps_read(_whole_words(scan.text_layer), scan, recogniser)
    left, top, right, bottom = np.array([_corners(word) for word in words]).T
    boxes = Boxes.of(left, top, np.maximum(right - left, 1), np.maximum(bottom - top, 1))
    layout = find_layout(
        boxes, boxes[boxes.ids[:0]], boxes.letter_size(), dimensions(scan)[::-1], settings, exact=True
    )
    parts = [written_lines(part) for part in layout.parts]
    printed = [line for part in parts for line in part]
    drawings = [box for box in scan.text_layer if not box.text]
    inked = len(find_print(scan, settings).unpaired) if drawings else 0
    if len(printed) < LEAST_SHARE * inked and any(box.doubt for box in drawings):
        return None
    lines = [_typed([piece for piece, _ in line], words, settings) for line in printed]
    geometry = geometry_of(scan, printed)
    typed = (_with_type(own, line, geometry) for own, line in zip(geometry.lines, lines, strict=True) if own)
    texts = iter(markup.write((box.text, box.style) for box in line) for line in lines)
    return PrintedPage(
        [[next(texts) for _ in part] for part in parts],
        replace(geometry, lines=tuple(typed)),
        [flag for index, line in enumerate(lines) for flag in _flags(index, line)],
        [NoteKind.TOO_FEW_LINES(written=len(lines), printed=inked)] * (inked > len(lines)),
    )


def _with_type(printed: PrintedLine, line: list[TextBox], page: Geometry) -> PrintedLine:
    """The printed line with its runs of type, and a box that holds its descenders and accents too."""
    height = max(box.bottom - box.top for box in line)
    top, bottom = round(printed.top - ACCENTS * height), round(printed.bottom + DESCENDERS * height)
    return replace(printed, top=max(0, top), bottom=min(page.height, bottom), runs=_runs(line))


def _whole_words(layer: tuple[TextBox, ...]) -> list[list[TextBox]]:
    words: list[list[TextBox]] = [[]]
    for box in layer:
        if text := box.text.strip():
            words[-1].append(box._replace(text=text))
        if box.text.endswith(" "):
            words.append([])
    return [word for word in words if word]


def _corners(word: list[TextBox]) -> tuple[float, float, float, float]:
    """A word's box. Its largest part gives the height, so a raised number does not lift it off its line."""
    largest = max(word, key=lambda box: box.bottom - box.top)
    return min(box.left for box in word), largest.top, max(box.right for box in word), largest.bottom


def _typed(pieces: list[Line], words: list[list[TextBox]], settings: Settings) -> list[TextBox]:
    """A line's boxes and spaces in the order of its text, in NFC and in the styles that the book keeps."""
    boxes: list[TextBox] = []
    for piece in pieces:
        on_page = sorted((words[index] for index in piece.boxes.ids), key=lambda word: word[0].left)
        spaced = [box for word in on_page for box in (_SPACE, *word)][1:]
        boxes += [_SPACE, *in_typed_order(spaced, settings.right_to_left)]
    line: list[TextBox] = []
    kept = settings.kept_styles
    for box in boxes[1:]:
        text, style = box.text, box.style & kept if box.style else Style.PLAIN
        text = unicodedata.normalize("NFC", text.lower() if style and Style.SMALL_CAPS in style else text)
        if line and line[-1] is _SPACE:
            line[-1] = _space_between(line[-2], box._replace(style=style))
        line.append(box if (text, style) == (box.text, box.style) else box._replace(text=text, style=style))
    return line


def _space_between(before: TextBox, after: TextBox) -> TextBox:
    """A space, in the type of the word before it. It has a style only where both words have it."""
    style = before.style if before.style == after.style else Style.PLAIN
    return TextBox(" ", 0, 0, 0, 0, style, before.font, before.size, before.colour)


def _offsets(line: Sequence[TextBox]) -> list[int]:
    """Where each box starts, and where the last one ends."""
    texts = [box.text for box in line]
    if unicodedata.is_normalized("NFC", "".join(texts)):
        return [0, *accumulate(map(len, texts))]
    return [0, *(len(unicodedata.normalize("NFC", start)) for start in accumulate(texts))]


def _runs(line: list[TextBox]) -> tuple[TypeRun, ...]:
    """A line's stretches of one font, size and colour. There are none on a page stored by version 0.2.0."""
    runs: list[tuple[int, tuple[str, float, str, tuple[tuple[str, str], ...]]]] = []
    offsets = _offsets(line)
    for start, box in zip(offsets, line, strict=False):
        if not runs or box.glyphs or runs[-1][1] != (box.font, box.size, box.colour, ()):
            runs.append((start, (box.font, box.size, box.colour, box.glyphs)))
    ends = [start for start, _ in runs[1:]] + offsets[-1:]
    return tuple(TypeRun(start, end, *kind) for (start, kind), end in zip(runs, ends, strict=True) if kind[1])


def _flags(index: int, line: list[TextBox]) -> list[Flag]:
    """A flag for each word with a doubt, which names its gravest."""
    if not any(box.doubt for box in line):
        return []
    offsets, flags, start = _offsets(line), [], 0
    for end in [*(at for at, box in enumerate(line) if box.text == " "), len(line)]:
        if doubt := max((box.doubt for box in line[start:end]), default=Doubt.NONE):
            flags.append(Flag(index, offsets[start], offsets[end], _REASONS[doubt]()))
        start = end + 1
    return flags
