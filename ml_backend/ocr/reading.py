"""A whole page, read with either recogniser, as the reply of an engine."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from dictionary.errors import HeadwordError
from dictionary.geometry import Geometry
from dictionary.outcomes import NoteKind, Outcome
from dictionary.page import Flag
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request
from ml_backend.ocr.faces import default_styles, tagged, weigh
from ml_backend.ocr.layout import Block, find_layout, written_lines
from ml_backend.ocr.line_boxes import geometry_of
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

Measured = list[tuple[Word, Strokes]]


def answer(
    request: Request, recogniser: Recogniser, settings: Settings, *, text_layer: bool = False
) -> Reply:
    """With `text_layer`, a born-digital page's own text is taken in place of OCR."""
    scans = [part for part in request.parts if isinstance(part, Scan)]
    if request.task != "transcript" or not scans:
        raise HeadwordError("An OCR engine only transcribes page images. Name an LLM for this step.")
    if text_layer and (own := read_text_layer(scans[-1], settings, recogniser)):
        page = _page(own.parts, own.geometry, own.notes, own.flags)
    else:
        page = _from_ink(scans[-1], recogniser, settings)
    return Reply(json.dumps(page, ensure_ascii=False, separators=(",", ":")))


def _from_ink(scan: Scan, recogniser: Recogniser, settings: Settings) -> dict[str, Any]:
    marks = find_marks(darkness(decode(scan, MOST_PIXELS)))
    parts, printed = [], []
    for part in find_layout(marks.boxes, marks.rules, marks.size, marks.dark.shape, settings).parts:
        read = [(_read(pieces, marks, recogniser), pieces) for pieces in written_lines(part)]
        read = [(words, pieces) for words, pieces in read if not _is_dirt(words, pieces, marks.size)]
        parts.append([words for words, _ in read])
        printed += [pieces for _, pieces in read]
    lines = [line for part in parts for line in part]
    words = [pair for line in lines for pair in line]
    styles = iter(default_styles(weigh([word.text for word, _ in words], [strokes for _, strokes in words])))

    def written(line: Measured) -> str:
        return tagged([word.text for word, _ in line], list(islice(styles, len(line)))) or UNREAD

    geometry = geometry_of(scan, printed, marks.dark.shape[1])
    page = _page([list(map(written, part)) for part in parts], geometry, _notes(words, recogniser))
    return page | {"words": [[[word.text, *strokes] for word, strokes in line] for line in lines]}


def _page(
    parts: list[list[str]], geometry: Geometry, notes: list[Outcome], flags: Sequence[Flag] = ()
) -> dict[str, Any]:
    header, *columns, footer = parts
    columns = [column for column in columns if column]
    said = [note.to_data() for note in notes]
    return {
        "header": header,
        "columns": columns,
        "footer": footer,
        "notes": said,
        "flags": [vars(flag) | {"reason": flag.reason.to_data()} for flag in flags],
        "geometry": asdict(geometry),
    }


def _read(pieces: list[tuple[Line, Block]], marks: Marks, recogniser: Recogniser) -> Measured:
    measured: Measured = []
    for line, block in pieces:
        found: Measured = []
        for phrase in line.phrases()[:: block.frame.direction]:
            strip = cut_strip(marks, phrase, block.frame)
            words = recogniser.read(strip)
            if not words and len(strip.boxes.letters(strip.size)) and strip.boxes.span > 2 * strip.size:
                words = [Word(UNREAD, 0, strip.dark.shape[1], 0)]
            indent = block.indent(phrase.boxes) / marks.size
            found += zip(words, measure(strip, words, indent), strict=True)
        measured += reading_order(found, [word.text for word, _ in found], block.frame.direction < 0)
    return measured


def _is_dirt(words: Measured, pieces: list[tuple[Line, Block]], size: float) -> bool:
    """No more ink than a letter or two, in which the recogniser finds nothing that it believes in."""
    area = sum(float(line.boxes.width @ line.boxes.height) for line, _ in pieces)
    believed = any(word.confidence > (0.4 if any(map(str.isalnum, word.text)) else 0.9) for word, _ in words)
    return area < 2.5 * size * size and not believed


def _notes(words: Measured, recogniser: Recogniser) -> list[Outcome]:
    """Letters of a script that the recogniser lacks come out doubtful, or not at all."""
    poor = [each for word, each in words if word.confidence < recogniser.doubtful or UNREAD in word.text]
    share = sum(each.width for each in poor) / max(sum(each.width for _, each in words), 1)
    if share < POOR_SHARE:
        return []
    percent = round(share * 20) * 5
    return [NoteKind.POORLY_READ(percent=percent), NoteKind.UNKNOWN_TO_ENGINE(advice=recogniser.advice)]
