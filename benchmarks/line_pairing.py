"""Whether each line of a transcript is paired with its print, by order and length alone.

python -m benchmarks.line_pairing [--data DIR]

A page counts only where the layout has as many body lines as the gold, and those are taken as the truth.
"""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import parser_with_data
from converters.scans import open_source
from converters.text_files import read_text
from dictionary import markup
from dictionary.geometry import Geometry
from dictionary.line_pairing import paired
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.layout import written_lines
from ml_backend.ocr.line_boxes import find_print
from ml_backend.ocr.survey import Survey

Numbered = list[tuple[int, str]]
"""Each text with the index of its printed line."""


def scans_with_gold(data: Path) -> Iterator[tuple[str, Path, Scan]]:
    for gold in sorted(data.glob("scans/*/*.gold.txt")):
        for image in gold.parent.glob(gold.name.replace("gold.txt", "[pj][np]g")):
            yield "scans and born-digital", gold, open_source(image)[0].load()
    for book in ("japhug", "yuanga"):
        golds = sorted(data.glob(f"born-digital/{book}/*.gold.txt"))
        pages = open_source(data / f"born-digital/{book}/{book}.pdf")
        for gold, page in zip(golds, pages, strict=True):
            yield "scans and born-digital", gold, page.load()
    for gold in sorted(data.glob("books/*/gold/*.txt")):
        yield "books", gold, open_source(gold.parents[1] / "scans" / f"{gold.stem}.pdf")[0].load()


def known_pages(data: Path) -> Iterator[tuple[str, Geometry, Numbered]]:
    for group, gold, scan in scans_with_gold(data):
        header, *columns, _ = (len(written_lines(part)) for part in Survey(scan, Settings()).layout.parts)
        lines = list(map(markup.plain, read_text(gold).splitlines()))
        if len(lines) == sum(columns):
            yield group, find_print(scan, Settings()), list(enumerate(lines, header))


def damaged(lines: Numbered) -> Numbered:
    """As a poor draft: one line in twenty is missing, and one letter in ten."""
    chance = random.Random(1)
    return [
        (index, "".join(letter for letter in text if chance.random() > 0.1))
        for index, text in lines
        if chance.random() > 0.05
    ]


def report(pages: Iterator[tuple[str, Geometry, Numbered]]) -> None:
    totals: dict[str, Counter[str]] = {}
    for group, geometry, gold in pages:
        total = totals.setdefault(group, Counter())
        total["pages"] += 1
        for name, lines in {"gold": gold, "damaged": damaged(gold), "begun": gold[:10]}.items():
            found = paired(geometry, (), [text for _, text in lines]).lines
            truth = [geometry.unpaired[index][1] for index, _ in lines]
            total[name] += sum(one == other for one, other in zip(found, truth, strict=True))
            total[f"of {name}"] += len(lines)
    for group, total in totals.items():
        shares = (f"{name} {total[name]}/{total[f'of {name}']}" for name in ("gold", "damaged", "begun"))
        print(f"{group}, {total['pages']} pages: {', '.join(shares)}")


if __name__ == "__main__":
    report(known_pages(parser_with_data(__doc__).parse_args().data))
