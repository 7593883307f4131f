"""Whether the script pairs each line with its print, on every page that has a gold transcript.

The true places come from the OCR engine's layout, which shares nothing with the script. A page counts only
where that layout has as many lines as the gold.
"""

import random
from base64 import b64encode
from collections import Counter

import numpy as np

from converters.scans import open_source
from converters.text_files import read_text
from dictionary import markup
from dictionary.settings import Settings
from ml_backend.ocr.layout import rough_layout

_MATCH = """async ([source, texts]) => {
  const { findPrint } = await import("/headword/print.js"), { match } = await import("/headword/match.js");
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  const print = findPrint(await createImageBitmap(image));
  return [print.pitch, texts.map((columns) => match(columns, print, false).flat())];
}"""


def scans_with_gold(data):
    for gold in sorted(data.glob("scans/*/*.gold.txt")):
        for image in gold.parent.glob(gold.name.replace("gold.txt", "[pj][np]g")):
            yield gold, open_source(image)[0].load()
    for book in ("japhug", "yuanga"):
        golds = sorted(data.glob(f"born-digital/{book}/*.gold.txt"))
        if golds:
            pages = open_source(golds[0].with_name(f"{book}.pdf"))
            yield from ((gold, page.load()) for gold, page in zip(golds, pages, strict=True))


def known_pages(data):
    """Each page's book, its scan, and its columns of (text, x, y), as shares of the scan's width."""
    known = []
    for gold, scan in scans_with_gold(data):
        layout, width = rough_layout(scan, Settings())
        columns = [
            [_middle(line, block) / width for block in each for line in block.lines]
            for each in layout.columns
        ]
        lines = list(map(markup.plain, read_text(gold).splitlines()))
        if len(lines) == sum(map(len, columns)):
            rest = iter(lines)
            placed = [[(next(rest), *map(float, middle)) for middle in column] for column in columns]
            known.append((gold.parent.name, scan, placed))
    return known


def report(annotator, known):
    totals: dict[str, Counter] = {}
    for book, scan, columns in known:
        texts = {"gold": columns, "damaged": _damaged(columns), "begun": [columns[0][:10]]}
        source = f"data:{scan.media_type};base64,{b64encode(scan.data).decode()}"
        lines = [[[text for text, *_ in column] for column in each] for each in texts.values()]
        pitch, found = annotator.page.evaluate(_MATCH, [source, lines])
        total = totals.setdefault(book, Counter())
        total["pages"] += 1
        for (name, each), printed in zip(texts.items(), found, strict=True):
            truth = [line for column in each for line in column]
            for (_, x, y), line in zip(truth, printed, strict=True):
                total[name] += line["left"] <= x <= line["right"] and abs(line["y"] - y) < pitch / 2
                total[f"of {name}"] += 1
    for book, total in [*totals.items(), ("all", sum(totals.values(), Counter()))]:
        shares = (f"{name} {total[name]}/{total[f'of {name}']}" for name in ("gold", "damaged", "begun"))
        print(f"{book}, {total['pages']} pages: {', '.join(shares)}")


def _middle(line, block):
    return np.array(block.frame.in_image(np.median(line.boxes.x), np.median(line.boxes.y)))


def _damaged(columns):
    """As a poor draft: one line in twenty is missing, and one letter in ten."""
    chance = random.Random(1)
    return [
        [
            ("".join(letter for letter in text if chance.random() > 0.1), x, y)
            for text, x, y in column
            if chance.random() > 0.05
        ]
        for column in columns
    ]
