"""hOCR, as Tesseract, Kraken and OCRopus write it."""

import re
from collections.abc import Iterator

from converters.readers import xml_text
from converters.readers.blocks import Block, arrange
from converters.readers.xml_text import Element
from dictionary import markup
from dictionary.markup import Run, Style
from dictionary.transcript import Transcript

# Tesseract calls any heading line `ocr_header`, so that class does not make a running head.
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_BLOCKS = {"ocr_par", "ocr_carea", "ocrx_block", "ocr_pageno"}
_STYLES = {"b": Style.BOLD, "strong": Style.BOLD, "i": Style.ITALIC, "em": Style.ITALIC}
_BOX = re.compile(r"bbox\s+(-?\d{1,9})\s+(-?\d{1,9})\s+(-?\d{1,9})\s+(-?\d{1,9})")


def parse(text: str, source: str) -> list[Transcript]:
    root = xml_text.parse(text, source, html=True)
    pages = [element for element in root.iter("div") if "ocr_page" in _classes(element)]
    return [arrange(_blocks(page, "")) for page in pages or [root]]


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _blocks(element: Element, kind: str) -> Iterator[Block]:
    classes = _classes(element)
    if "ocr_pageno" in classes or (element.tag == "div" and classes & {"ocr_header", "ocr_footer"}):
        kind = "page_number" if "ocr_pageno" in classes else "header" if "ocr_header" in classes else "footer"
    if classes & (_LINES | _BLOCKS) and not any(
        _classes(inner) & _LINES for inner in element.iterdescendants()
    ):
        box = _BOX.search(element.get("title", ""))
        place = (float(box[1]), float(box[2]), float(box[3]), float(box[4])) if box else None
        yield Block(_text(element), place, kind)
    else:
        for child in element:
            yield from _blocks(child, kind)


def _text(line: Element) -> str:
    words = [element for element in line.iter() if _classes(element) & {"ocrx_word", "ocr_word"}]
    texts = [markup.write(_runs(word, Style.PLAIN)) for word in words or [line]]
    # Kraken gives each letter, and each space, as a word.
    spelled = " " in texts or (len(texts) > 3 and all(len(text) == 1 for text in texts))
    joined = re.sub(r"[ \t\n]+", " ", ("" if spelled else " ").join(texts))
    return joined.replace("</b> <b>", " ").replace("</i> <i>", " ")


def _runs(element: Element, style: Style) -> Iterator[Run]:
    style |= _STYLES.get(element.tag, Style.PLAIN)
    # With character boxes, the white space between a word's letters is only the file's indentation.
    lettered = any("ocrx_cinfo" in _classes(child) for child in element)
    yield Run((element.text or "").strip() if lettered else element.text or "", style)
    for child in element:
        if child.tag != "del" and not child.get("id", "").startswith(("lstm_choices", "timestep")):
            yield from _runs(child, style)
        yield Run((child.tail or "").strip() if lettered else child.tail or "", style)
