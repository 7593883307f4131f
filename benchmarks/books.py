"""Invented books of any length: dense two-column pages, with no headword twice.

Every scan shows the sample's three pages stacked, at 300 dpi, so a stand-in has to give the text.
"""

import io
import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pymupdf
from PIL import Image

from dictionary import markup
from dictionary.entry import Entry, Field
from dictionary.markup import Run, Style
from dictionary.page import Page
from dictionary.transcript import Transcript
from headword import sample
from tests.providers import jpeg

ENTRIES_PER_PAGE = 40
_WIDTH = 48
_SYLLABLES = [consonant + vowel for consonant in "bdhklmnñŋprsštṭwy" for vowel in "aāeēiīɨoōuū"]
_ENGLISH = [
    first + rest for first in "bcdfghlmprstw" for rest in ("and", "ore", "ill", "ather", "ing", "est")
]
_STYLES = {"lx": Style.BOLD, "cf": Style.BOLD, "sn": Style.BOLD, "ps": Style.ITALIC, "xv": Style.ITALIC}


def invented_pages(count: int) -> list[Page]:
    """Each with its lines and its entries. A few words are common and most are rare, as in a real book."""
    chance, words = random.Random(count), set[str]()
    while len(words) < count * ENTRIES_PER_PAGE:
        words.add("".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))))
    headwords = sorted(words)
    by_frequency = chance.sample(headwords, len(headwords))
    weights = list(accumulate(1 / rank for rank in range(1, len(headwords) + 1)))

    def english(length: int) -> str:
        return " ".join(chance.choices(["the", "of", "a", *_ENGLISH], [25, 15, 10, *[1] * 78], k=length))

    def fields(headword: str) -> Iterator[Field]:
        yield from (Field("lx", headword), Field("ps", chance.choice(["n.", "n.", "v.", "adj."])))
        for sense in chance.choice([[""], [""], [""], ["1", "2"]]):
            yield from [Field("sn", sense)] if sense else []
            yield Field("ge", english(chance.randint(2, 6)))
            if chance.random() < 0.7:
                example = " ".join(chance.choices(by_frequency, cum_weights=weights, k=3))
                yield from (
                    Field("xv", f"{example.capitalize()}."),
                    Field("xe", f"{english(6).capitalize()}."),
                )

    pages = []
    for number in range(1, count + 1):
        own = headwords[(number - 1) * ENTRIES_PER_PAGE : number * ENTRIES_PER_PAGE]
        entries = tuple(Entry(tuple(fields(headword))) for headword in own)
        lines = [line for entry in entries for line in _set(entry)]
        columns = "\n".join(lines[: len(lines) // 2]), "\n".join(lines[len(lines) // 2 :])
        transcript = Transcript.of(columns, f"<b>{own[0]} {own[-1]}</b>", str(number))
        pages.append(Page(f"page-{number:04}", transcript, entries=entries))
    return pages


def misread(page: Page, reader: int) -> Page:
    """With a habit of the reader's own, and a random slip in every tenth line."""
    chance, (printed, read) = random.Random(f"{page.id} {reader}"), ("ŋn", "ñn", "ṭt")[reader]

    def line(text: str) -> str:
        text = text.replace(printed, read).replace("the ", "tlie " if reader == 0 else "the ")
        return text.replace(*chance.choice(["ec", "lI", "oc", "aä"]), 1) if chance.random() < 0.1 else text

    columns = tuple(tuple(map(line, column)) for column in page.transcript.columns)
    return Page(page.id, replace(page.transcript, columns=columns))


def scanned_book(path: Path, count: int) -> Path:
    """A PDF with a JPEG on each page, which carries the page's number as a comment."""
    parts = [Image.open(file).convert("L") for file in sorted((sample.FOLDER / "pages").iterdir())]
    width, height = parts[0].size
    sheet = Image.new("L", (width, 3 * height))
    for index, part in enumerate(parts):
        sheet.paste(part, (0, index * height))
    data = jpeg(sheet, quality=85, comment="<page 0000>")
    with pymupdf.open() as book:
        for number in range(1, count + 1):
            leaf = book.new_page(width=width * 72 / 300, height=3 * height * 72 / 300)
            leaf.insert_image(
                leaf.rect, stream=io.BytesIO(data.replace(b"<page 0000>", b"<page %04d>" % number))
            )
        book.save(path)
    return path


def _set(entry: Entry) -> Iterator[str]:
    words = [
        Run(word, _STYLES.get(marker, Style.PLAIN))
        for marker, value, _ in entry.fields
        for word in (value + "." * (marker in ("ge", "sn"))).split()
    ]
    line: list[Run] = []
    for word in words:
        if sum(len(run.text) for run in line) + len(word.text) > _WIDTH:
            yield markup.write(line)
            line = []
        line += [Run(" ", word.style & line[-1].style), word] if line else [word]
    yield markup.write(line)
