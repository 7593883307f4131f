"""A whole page, read with any recogniser, as the JSON of an engine's reply."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import accumulate, islice
from typing import Any

from dictionary import markup
from dictionary.geometry import Geometry
from dictionary.markup import Style
from dictionary.outcomes import FlagKind, NoteKind, Outcome
from dictionary.page import Flag
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.damage import find_damage
from ml_backend.ocr.damage.marking import ReadLine, damage_flags, with_damage
from ml_backend.ocr.faces import judge_styles, tagged
from ml_backend.ocr.line_boxes import geometry_of
from ml_backend.ocr.page_lines import CutLine, cut_page
from ml_backend.ocr.printed import read_text_layer
from ml_backend.ocr.strips import Strip
from ml_backend.ocr.strokes import measure
from ml_backend.ocr.words import UNREAD, Recogniser, Word

POOR_SHARE = 0.05
"""With more of its words doubtful than this, a page gets a note."""
FLAGGED_SHARE = 0.115
"""At most this share of a page's words are flagged for their confidence: people ignore more."""
SURE_WORD = 0.985
"""A word with this chance of being right is never flagged."""
EDITS_IN_A_WRONG_WORD = 1.4
DIRT_AREA = 2.5
"""In square letter sizes."""
BELIEVED_WORD, BELIEVED_SIGN = 0.4, 0.9
"""The confidence at which so little ink counts as print."""


def read_page(scan: Scan, recogniser: Recogniser, settings: Settings, *, text_layer: bool) -> dict[str, Any]:
    """With `text_layer`, a born-digital page's own text is taken in place of OCR."""
    if text_layer and (own := read_text_layer(scan, settings, recogniser)):
        return _page(own.parts, own.geometry, own.notes, own.flags)
    return _from_ink(scan, recogniser, settings)


def _from_ink(scan: Scan, recogniser: Recogniser, settings: Settings) -> dict[str, Any]:
    cut = cut_page(scan, settings)
    read = [(line, read_line(line.strips, recogniser)) for line in cut.lines]
    read = [(line, found) for line, found in read if not _is_dirt(line_words(found), line, cut.marks.size)]
    notes = _notes([word for _, found in read for word in line_words(found)], recogniser)
    if damage := find_damage(cut.grey, cut.marks, cut.blocks, settings):
        for at, (line, found) in enumerate(read):
            own = [one for one in damage if any(one.line is piece for piece, _ in line.pieces)]
            read[at] = line, with_damage(found, own, cut.marks, right_to_left=settings.right_to_left)
    parts: list[list[str]] = [[] for _ in range(cut.parts)]
    for (line, _), text in zip(read, written([found for _, found in read]), strict=True):
        parts[line.part].append(text)
    lines = [line_words(found) for _, found in read]
    words = [word for line in lines for word in line]
    geometry = geometry_of(scan, [line.pieces for line, _ in read], cut.marks.dark.shape[1])
    flags = list(damage_flags(lines))
    if not recogniser.version or not words:
        return _page(parts, geometry, notes, flags)
    edits = EDITS_IN_A_WRONG_WORD * sum(1 - word.confidence for word in words)
    error = round(edits / sum(len(word.text) + 1 for word in words), 4)
    return _page(parts, geometry, notes, flags + _flags(lines)) | {"error": error}


def read_line(strips: Sequence[Strip], recogniser: Recogniser) -> ReadLine:
    """Print in which nothing is found keeps its place as `UNREAD`."""

    def unread(strip: Strip) -> list[Word]:
        is_print = len(strip.boxes.letters(strip.size)) and strip.boxes.span > 2 * strip.size
        return [Word(UNREAD, 0, strip.dark.shape[1], 0)] if is_print else []

    return [(strip, recogniser.read(strip) or unread(strip)) for strip in strips]


def line_words(line: ReadLine) -> list[Word]:
    return [word for _, words in line for word in words]


def written(lines: Sequence[ReadLine]) -> list[str]:
    """The lines of a page with their tags."""
    words = [word for line in lines for word in line_words(line)]
    if any(word.styles for word in words):
        return [_styled(line_words(line)) or UNREAD for line in lines]
    strokes = [each for line in lines for strip, found in line for each in measure(strip, found)]
    styles = iter(judge_styles([word.text for word in words], strokes))
    texts = ([word.text for word in line_words(line)] for line in lines)
    return [tagged(line, list(islice(styles, len(line)))) or UNREAD for line in texts]


def _styled(words: Sequence[Word]) -> str:
    """A space has the style that the characters on its two sides share."""
    styles: list[Style] = []
    for word in words:
        own = [*word.styles, *[Style.PLAIN] * len(word.text)][: len(word.text)]
        styles += [styles[-1] & own[0], *own] if styles else own
    return markup.styled(" ".join(word.text for word in words), styles)


def _flags(lines: Sequence[Sequence[Word]]) -> list[Flag]:
    """On the page's least certain words."""
    places = [
        (word.confidence, number, start, start + len(word.text))
        for number, line in enumerate(lines)
        for word, start in zip(
            line, accumulate((len(word.text) + 1 for word in line), initial=0), strict=False
        )
        if not word.is_damaged
    ]
    return [
        Flag(number, start, end, FlagKind.UNSURE())
        for confidence, number, start, end in sorted(places)[: int(FLAGGED_SHARE * len(places))]
        if confidence < SURE_WORD
    ]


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


def _is_dirt(words: Sequence[Word], line: CutLine, size: float) -> bool:
    """No more ink than a letter or two, in which the recogniser finds nothing that it believes in."""
    area = sum(float(piece.boxes.width @ piece.boxes.height) for piece, _ in line.pieces)
    believed = any(
        word.confidence > (BELIEVED_WORD if any(map(str.isalnum, word.text)) else BELIEVED_SIGN)
        for word in words
    )
    return area < DIRT_AREA * size * size and not believed


def _notes(words: Sequence[Word], recogniser: Recogniser) -> list[Outcome]:
    """Letters of a script that the recogniser lacks come out doubtful, or not at all."""
    poor = [word for word in words if word.confidence < recogniser.doubtful or UNREAD in word.text]
    share = sum(word.right - word.left for word in poor) / max(
        sum(word.right - word.left for word in words), 1
    )
    if share < POOR_SHARE:
        return []
    percent = round(share * 20) * 5
    return [NoteKind.POORLY_READ(percent=percent), NoteKind.UNKNOWN_TO_ENGINE(advice=recogniser.advice)]
