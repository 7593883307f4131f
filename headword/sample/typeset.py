"""Typeset the sample dictionary into scan-like images: `python -m headword.sample.typeset FONT_FOLDER`.

The folder holds the four faces of Charis SIL. In `lexicon.txt` each line is an entry, and `|` marks where
a word may be hyphenated.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from converters.mdf import format_entries
from converters.text_files import read_text, write_file
from dictionary import markup
from dictionary.entry import Entry, Field
from dictionary.markup import Run, Style
from headword.sample import FOLDER

WIDTH, HEIGHT, MARGIN, GUTTER = 1300, 1300, 90, 60
COLUMN = (WIDTH - 2 * MARGIN - GUTTER) // 2
SIZE, LEADING, INDENT = 36, 50, 36
HEAD, TOP, FOOT = 110, 200, 1210
LINES = 19
FACES = {Style.PLAIN: "Regular", Style.BOLD: "Bold", Style.ITALIC: "Italic"}
PRINTED = {
    "lx": "<b>{}</b>",
    "hm": "<b>{}</b>",
    "ps": "<i>{}</i>",
    "sn": "<b>{}.</b>",
    "ge": "{}.",
    "xv": "<i>{}</i>",
    "xe": "{}",
    "cf": "See <b>{}</b>.",
}


@dataclass(frozen=True)
class Line:
    text: str
    first: bool
    entry: Entry


class Press:
    def __init__(self, fonts: Path) -> None:
        self.fonts = {
            style: ImageFont.truetype(fonts / f"CharisSIL-{face}.ttf", SIZE) for style, face in FACES.items()
        }

    def width(self, line: str) -> float:
        return sum(self.fonts[style].getlength(text) for text, style in markup.runs(line))

    def wrap(self, paragraph: str, width: int, indent: int = 0) -> Iterator[str]:
        text, styles = markup.plain(paragraph), markup.styles(paragraph)

        def line(start: int, end: int) -> str:
            letters = re.sub(r"\|$", "-", text[start:end])
            runs = (Run(*pair) for pair in zip(letters, styles[start:end], strict=True) if pair[0] != "|")
            return markup.clean(markup.write(runs))

        start, breaks = 0, [match.end() for match in re.finditer(r"[ |]|$", text)]
        while start < len(text):
            room = width - indent * bool(start)
            end = max(end for end in breaks if end > start and self.width(line(start, end)) <= room)
            yield line(start, end)
            start = end

    def draw(self, sheet: Image.Image, line: str, x: float, baseline: int) -> None:
        for text, style in markup.runs(line):
            ImageDraw.Draw(sheet).text((x, baseline), text, fill=0, font=self.fonts[style], anchor="ls")
            x += self.fonts[style].getlength(text)

    def centre(self, sheet: Image.Image, line: str, baseline: int) -> None:
        self.draw(sheet, line, (WIDTH - self.width(line)) / 2, baseline)


def typeset(fonts: Path, folder: Path = FOLDER) -> None:
    press = Press(fonts)
    lines = list(_lines(press))
    for number, start in enumerate(range(0, len(lines), 2 * LINES), 1):
        _page(press, number, lines[start : start + 2 * LINES], folder)
    _introduction(press, folder)


def _lines(press: Press) -> Iterator[Line]:
    for record in read_text(FOLDER / "lexicon.txt").splitlines():
        fields = [(marker, value.strip()) for marker, value in re.findall(r"\\(\w+) ([^\\]+)", record)]
        # The full stop after a gloss or a reference is the typesetter's, not part of the value.
        entry = Entry(tuple(Field(marker, value.replace("|", "")) for marker, value in fields))
        paragraph = " ".join(PRINTED[marker].format(value) for marker, value in fields)
        for index, text in enumerate(press.wrap(paragraph.replace("</b> <b>", " "), COLUMN, INDENT)):
            yield Line(text, index == 0, entry)


def _page(press: Press, number: int, lines: list[Line], folder: Path) -> None:
    sheet = Image.new("L", (WIDTH, HEIGHT), 255)
    entries = [line.entry for line in lines if line.first]
    first, last = (f"<b>{entry.headword}</b>" for entry in (entries[0], entries[-1]))
    press.draw(sheet, first, MARGIN, HEAD)
    press.draw(sheet, last, WIDTH - MARGIN - press.width(last), HEAD)
    ImageDraw.Draw(sheet).line((MARGIN, HEAD + 24, WIDTH - MARGIN, HEAD + 24), fill=0, width=2)
    depth = -(-len(lines) // 2)
    for index, line in enumerate(lines):
        column, row = divmod(index, depth)
        left = MARGIN + column * (COLUMN + GUTTER) + (0 if line.first else INDENT)
        press.draw(sheet, line.text, left, TOP + row * LEADING)
    press.centre(sheet, str(number), FOOT)
    name = f"page-{number:04}"
    _save(sheet, folder / "pages" / f"{name}.png", number)
    head = f"<b>{entries[0].headword} {entries[-1].headword}</b>"
    transcript = [head, *(line.text for line in lines), str(number)]
    write_file(folder / "gold" / f"{name}.txt", "\n".join(transcript) + "\n")
    write_file(folder / "gold" / f"{name}.mdf", format_entries(entries))


def _introduction(press: Press, folder: Path) -> None:
    sheet = Image.new("L", (WIDTH, HEIGHT), 255)
    press.centre(sheet, "<b>How to use this dictionary</b>", HEAD)
    baseline = TOP
    for paragraph in read_text(FOLDER / "introduction.txt").splitlines():
        for line in press.wrap(paragraph, WIDTH - 2 * MARGIN):
            press.draw(sheet, line, MARGIN, baseline)
            baseline += LEADING
        baseline += LEADING // 4
    _save(sheet, folder / "introduction" / "intro-0001.png", 0)


def _save(sheet: Image.Image, path: Path, seed: int) -> None:
    """Askew, soft and a little uneven, in few enough greys to stay small."""
    random = np.random.default_rng(seed)
    sheet = sheet.rotate(random.uniform(-0.6, 0.6), Image.Resampling.BICUBIC, fillcolor=255)
    ink = 1 - np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.7))) / 255
    ink = (ink * random.normal(1, 0.08, ink.shape)).clip(0, 1)
    scan = Image.fromarray(np.round(ink * 7).astype(np.uint8))
    scan.putpalette(np.linspace((246, 241, 229), (35, 31, 30), 8).astype(np.uint8).tobytes())
    path.parent.mkdir(parents=True, exist_ok=True)
    scan.save(path, optimize=True)


if __name__ == "__main__":
    typeset(Path(sys.argv[1]))
