"""The books: their drafts from the scans, their true entry starts, and their true fields.

`lacombe.model-labelled.json` has the fields and italics of Lacombe's pp. 289-291, as offsets into their human
transcription. A language model labelled them from the images, before any rule was written.
"""

import json
from dataclasses import replace
from pathlib import Path

import regex
from lxml import etree
from rapidfuzz import fuzz

from benchmarks.fields import BORN_DIGITAL, gold
from converters.page_folder import read_folder
from converters.text_files import read_text
from dictionary import markup
from dictionary.book import join
from dictionary.letters import fold
from dictionary.line_pairing import with_geometry
from dictionary.page import Page
from dictionary.placing import place_entries
from dictionary.settings import Order, Settings
from dictionary.span_ids import by_headword
from dictionary.transcript import Transcript
from headword import transcribe

SCANS = {
    "lacombe": ("books/lacombe/scans", None),
    "lanman": ("scans/lanman/lanman-p140-145.pdf", None),
    "apte": ("books/apte/scans", "1-3"),
    "bopp": ("books/bopp/scans", "1-2"),
    "foochow": ("scans/foochow/p073.png", None),
    "yuanga": ("born-digital/yuanga/yuanga.pdf", None),
    "japhug": ("born-digital/japhug/japhug.pdf", None),
    "kluge-lutz": ("born-digital/retro-dict/kluge-lutz.pdf", None),
    "uhlenbeck": ("born-digital/retro-dict/uhlenbeck.pdf", None),
}


def drafts(data: Path, cache: Path, name: str) -> list[Page]:
    """The book as the default engine reads it. The reading is kept in `cache`."""
    if not (cache / name).exists():
        source, pages = SCANS[name]
        order = Order.ROWS if name == "foochow" else Order.COLUMNS
        transcribe(data / source, cache / name, Settings(order=order), pages=pages)
    return read_folder(cache / name)


def with_fields(data: Path, name: str) -> list[Page]:
    """The true transcripts, with their spans and their entries."""
    if name != "lacombe":
        return place_entries(gold(data, name))
    pages = []
    for page_id, labels in json.loads(
        read_text(Path(__file__).with_name("lacombe.model-labelled.json"))
    ).items():
        text = _transcript(data / f"books/lacombe/gold/{page_id}.txt").text
        styles = [markup.Style.PLAIN] * len(text)
        for start, end in regex.findall(r"(\d+)-(\d+)", labels["italic"]):
            styles[int(start) : int(end)] = [markup.Style.ITALIC] * (int(end) - int(start))
        lines = (markup.styled(line[0], styles[slice(*line.span())]) for line in regex.finditer(r".+", text))
        marks = [
            (int(s), int(e), code) for s, e, code in regex.findall(r"(\d+)-(\d+) (\w+)", labels["fields"])
        ]
        pages.append(Page(page_id, Transcript.of(["\n".join(lines)]), spans=by_headword(text, marks)))
    return join(pages)


def with_print(pages: list[Page], drafted: list[Page]) -> list[Page]:
    """True transcripts with the geometry of their drafts, as corrected pages have it."""
    return [with_geometry(page, [draft]) for page, draft in zip(pages, drafted, strict=False)]


def entry_lines(data: Path, name: str, drafted: list[Page]) -> list[tuple[Page, set[int]]]:
    """Each true transcript, and the lines of it on which an entry starts."""
    if name == "lacombe":
        pages = [
            Page(path.stem, _transcript(path)) for path in sorted((data / "books/lacombe/gold").iterdir())
        ]
        # Its few entries with no sign are in capitals after the end of a sentence.
        opening = regex.compile(
            r"^[«x] |(?<=\A|[.!]\n)(?<!\n[^\n]*\([^)\n]*\n)\p{Lu}{3,}[,! ](?! ?\p{Lu}{3})", regex.MULTILINE
        )
        return [
            (
                page,
                {page.transcript.line_at(found.start()) for found in opening.finditer(page.transcript.text)},
            )
            for page in pages
        ]
    if name in (*BORN_DIGITAL, "foochow"):
        return [
            (page, {page.transcript.line_at(span.start) for span in page.spans or () if span.marker == "lx"})
            for page in with_fields(data, name)
        ]
    if name in ("kluge-lutz", "uhlenbeck"):
        return _tei_entries(data / f"born-digital/retro-dict/{name}.tei.xml", drafted)
    return [_cologne_page(path) for path in sorted((data / "scans" / name).glob("*.source.txt"))]


def _transcript(path: Path) -> Transcript:
    return Transcript.of([read_text(path)])


def _cologne_page(source: Path) -> tuple[Page, set[int]]:
    """In Cologne's files a record starts with `<L>`, and other lines that start with a tag are not print."""
    transcript = _transcript(source.with_name(source.name.replace("source", "gold")))
    lines = [
        line
        for line in read_text(source).splitlines()
        if line and not line.startswith(("<LEND", "[Page", "<H>"))
    ]
    records = [number for number, line in enumerate(lines) if line.startswith("<L>")]
    printed, starts = transcript.text.split("\n"), set()
    for before, number in enumerate(records):
        wanted, at = fold(regex.sub(r"<.*?>", "", lines[number + 1])), number - before
        # On some pages the print has one line more.
        spare = len(printed) - (len(lines) - len(records))
        starts.add(max(range(at, at + spare + 1), key=lambda line: fuzz.ratio(wanted, fold(printed[line]))))
    return Page(source.stem, transcript), starts


def _tei_entries(tei: Path, drafted: list[Page]) -> list[tuple[Page, set[int]]]:
    """The PDFs were set from these paragraphs: an entry starts on a line that opens as one of them does."""
    paragraphs = [
        fold("".join(map(str, one.itertext()))) for one in etree.parse(tei).iterfind(".//{*}body//{*}p")
    ]
    found = []
    for page in drafted:
        lines = [fold(line)[:25] for line in page.transcript.text.split("\n")]
        starts = {
            at
            for at, line in enumerate(lines)
            if len(line) > 8 and any(p.startswith(line) for p in paragraphs)
        }
        found.append((replace(page, spans=None), starts))
    return found
