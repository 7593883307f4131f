"""A Hebrew-English page of our own: two uneven columns under a running head, scanned askew."""

import math
import random
from dataclasses import dataclass

import pymupdf

from dictionary import markup
from dictionary.entry import Entry, Field
from dictionary.markup import Style
from dictionary.transcript import Transcript
from tests.sheets import Sheet, scanned

NOUNS = (
    "אבן stone, אדמה earth, אור light, אח brother, ארץ land, אש fire, באר well, בוקר morning, בית house, "
    "גג roof, גמל camel, גן garden, גשם rain, גשר bridge, דבש honey, דג fish, דלת door, דרך road, "
    "הר mountain, זאב wolf, זהב gold, זית olive, זרע seed, חבל rope, חול sand, חלב milk, חלון window, "
    "טל dew, יד hand, ילד child, ים sea, יער forest, ירח moon, כוכב star, כלב dog, כפר village, לב heart, "
    "לחם bread, מלח salt, נהר river, סוס horse, ספר book, ענן cloud, עץ tree"
)
ADJECTIVES = "גדול big, קטן small, ישן old, חדש new, טוב good, יפה fine"
SKEW, DPI, LEADING = 1.2, 250, 14
LATIN, HEBREW = pymupdf.Font("tiro"), pymupdf.Font(script=pymupdf.mupdf.UCDN_SCRIPT_HEBREW)


@dataclass(frozen=True)
class Printed:
    image: bytes
    transcript: Transcript
    entries: tuple[Entry, ...]
    places: list[tuple[float, float, float, float]]
    """Of each line of the body: left, top, right and bottom, as shares of the image."""


def page():
    sheet, entries, lines = Sheet(leading=LEADING), [], []
    for fields, printed in _entries(random.Random(2)):
        entries.append(Entry(tuple(Field(*field) for field in fields)))
        lines += printed
    columns, places = (lines[:35], lines[35:]), []
    _write(sheet, "<b>אבן</b>", 390, 40)
    sheet.centre(51, "17").rule(45, 58, 390, 58)
    for column, right in zip(columns, (390, 210), strict=True):
        for row, line in enumerate(column):
            start = right if line.startswith("<b>") else right - 10
            places.append(_turned(sheet, *_write(sheet, line, start, 66 + row * LEADING)))
    transcript = Transcript.of(map("\n".join, columns), header="<b>אבן</b> 17")
    return Printed(scanned(sheet.image(DPI, SKEW)).data, transcript, tuple(entries), places)


def _entries(chance):
    for noun, gloss in map(str.split, NOUNS.split(", ")):
        fields, lines = [("lx", noun), ("ps", "שם"), ("ge", gloss)], [f"<b>{noun}</b> <i>שם</i> {gloss}"]
        if chance.random() < 0.45:
            adjective, meaning = chance.choice(ADJECTIVES.split(", ")).split()
            fields += [("xv", f"זה {noun} {adjective}"), ("xe", f"this is the {meaning} {gloss}")]
            lines.append(f"<i>{fields[-2][1]}</i> {fields[-1][1]}")
        yield fields, lines


def _write(sheet, line, right, top):
    """Sets each run to the left of the last, and returns the line's box in points."""
    x, baseline = right, top + 10
    for text, style in markup.runs(line):
        if not (text := text.strip()):
            continue
        font, text = (LATIN, text) if text.isascii() else (HEBREW, text[::-1])
        x -= font.text_length(text, sheet.size)
        writer = pymupdf.TextWriter(sheet.page.rect)
        writer.append((x, baseline), text, font, sheet.size)
        slant = pymupdf.Matrix(1, 0, 0.2 * (style is Style.ITALIC), 1, 0, 0)
        for overprint in (0, 0.2, 0.2) if style is Style.BOLD else (0,):
            writer.write_text(
                sheet.page, morph=(pymupdf.Point(x, baseline), slant.pretranslate(overprint, 0))
            )
        x -= 4
    return x + 4, top, right, top + LEADING


def _turned(sheet, left, top, right, bottom):
    """Where a box lies once the sheet is turned about its centre."""
    width, height = sheet.page.rect.width, sheet.page.rect.height
    x, y, turn = (left + right - width) / 2, (top + bottom - height) / 2, math.radians(SKEW)
    dx, dy = y * math.sin(turn), -x * math.sin(turn)
    return (left + dx) / width, (top + dy) / height, (right + dx) / width, (bottom + dy) / height
