"""A whole page, read with either recogniser, as the reply of an engine."""

import json
from dataclasses import dataclass
from itertools import islice
from typing import Any

from dictionary.errors import HeadwordError
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request
from ml_backend.ocr.faces import default_styles, tagged, weigh
from ml_backend.ocr.ink import survey
from ml_backend.ocr.layout import Block, find_layout, written_lines
from ml_backend.ocr.lines import Line
from ml_backend.ocr.marks import Marks, find_marks
from ml_backend.ocr.measures import Strokes
from ml_backend.ocr.pixels import darkness, decode
from ml_backend.ocr.printed import read_text_layer
from ml_backend.ocr.strips import cut_strip
from ml_backend.ocr.strokes import measure
from ml_backend.ocr.words import UNREAD, Recogniser, Word, reading_order

MOST_PIXELS = 20_000_000
"""A larger image is read at half its resolution."""
POOR_SHARE = 0.05
"""With more of its words doubtful than this, a page gets a note."""


@dataclass(frozen=True)
class ReadLine:
    words: list[Word]
    strokes: list[Strokes]
    marks: int
    """How many letters the ink suggests."""


def answer(request: Request, recogniser: Recogniser, settings: Settings) -> Reply:
    scans = [part for part in request.parts if isinstance(part, Scan)]
    if request.task != "transcript" or not scans:
        raise HeadwordError("An OCR engine only transcribes page images. Name an LLM for this step.")
    scan = scans[-1]
    page = (_from_text_layer(scan, settings) if scan.text_layer else None) or _from_ink(
        scan, recogniser, settings
    )
    return Reply(json.dumps(page, ensure_ascii=False, separators=(",", ":")))


def _from_text_layer(scan: Scan, settings: Settings) -> dict[str, Any] | None:
    """None where much of the page is not in the layer, as when its letters are drawn as outlines."""
    parts, inked = read_text_layer(scan, settings), survey(scan, settings).lines
    return _page(parts, inked, []) if sum(map(len, parts)) >= 0.6 * inked else None


def _from_ink(scan: Scan, recogniser: Recogniser, settings: Settings) -> dict[str, Any]:
    marks = find_marks(darkness(decode(scan, MOST_PIXELS)))
    layout = find_layout(marks.boxes, marks.rules, marks.size, marks.dark.shape, settings)
    read = [
        [_read(line, marks, recogniser, settings) for line in written_lines(part)] for part in layout.parts
    ]
    parts = [[line for line in part if not _is_dirt(line)] for part in read]
    lines = [line for part in parts for line in part]
    texts = [word.text for line in lines for word in line.words]
    styles = iter(default_styles(weigh(texts, [each for line in lines for each in line.strokes])))
    written = [
        [
            tagged([word.text for word in line.words], list(islice(styles, len(line.words)))) or UNREAD
            for line in part
        ]
        for part in parts
    ]
    words = [
        [[word.text, *strokes] for word, strokes in zip(line.words, line.strokes, strict=True)]
        for line in lines
    ]
    return _page(written, len(lines), _notes(lines, recogniser)) | {"words": words}


def _page(parts: list[list[str]], ink_lines: int, notes: list[str]) -> dict[str, Any]:
    header, *columns, footer = parts
    columns = [column for column in columns if column]
    return {"header": header, "columns": columns, "footer": footer, "notes": notes, "ink_lines": ink_lines}


def _read(
    pieces: list[tuple[Line, Block]], marks: Marks, recogniser: Recogniser, settings: Settings
) -> ReadLine:
    pairs: list[tuple[Word, Strokes]] = []
    for line, block in pieces:
        found: list[tuple[Word, Strokes]] = []
        for phrase in line.phrases()[:: block.frame.direction]:
            strip = cut_strip(marks, phrase, block.frame)
            words = recogniser.read(strip)
            if not words and len(strip.boxes.letters(strip.size)) and strip.boxes.span > 2 * strip.size:
                words = [Word(UNREAD, 0, strip.dark.shape[1], 0)]
            indent = float(phrase.boxes.left.min() - block.margin) / marks.size
            found += zip(words, measure(strip, words, indent), strict=True)
        pairs += reading_order(found, [word.text for word, _ in found], settings.right_to_left)
    letters = sum(
        max(1.0, width / line.size) for line, _ in pieces for width in line.boxes.letters(line.size).width
    )
    return ReadLine([word for word, _ in pairs], [strokes for _, strokes in pairs], round(letters))


def _is_dirt(line: ReadLine) -> bool:
    """A few marks in which the recogniser finds no letter that it believes in."""
    believed = any(word.confidence > 0.4 and any(map(str.isalnum, word.text)) for word in line.words)
    return line.marks <= 2 and not believed


def _notes(lines: list[ReadLine], recogniser: Recogniser) -> list[str]:
    """Letters of a script that the recogniser lacks come out doubtful, or not at all."""
    words = [pair for line in lines for pair in zip(line.words, line.strokes, strict=True)]
    poor = [
        each.width for word, each in words if word.confidence < recogniser.doubtful or UNREAD in word.text
    ]
    share = sum(poor) / max(sum(each.width for _, each in words), 1)
    if share < POOR_SHARE:
        return []
    return [
        f"About {round(share * 20) * 5}% of this page could not be read with confidence ({UNREAD} marks what was "
        f"skipped). It may be in a script or typeface that the engine does not know. {recogniser.advice}"
    ]
