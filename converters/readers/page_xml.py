"""PAGE XML, as Transkribus, eScriptorium and OCR-D write it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from converters.readers.alto import style_of
from converters.readers.blocks import Block, around, arrange
from converters.readers.xml_text import Element
from dictionary import markup
from dictionary.markup import Style
from dictionary.transcript import Transcript

_POINT = re.compile(r"(-?\d{1,9}),(-?\d{1,9})")
_STYLED = re.compile(r"textStyle\s*\{\s*offset:(\d{1,9});\s*length:(\d{1,9});([^{}]*)\}")
_ORDER = re.compile(r"readingOrder\s*\{\s*index:\s*(\d+)")
_STRUCTURE = re.compile(r"structure\s*\{\s*type:([\w-]+)")


def parse(root: Element) -> list[Transcript]:
    return [arrange(map(_block, _regions(page))) for page in root.iter("Page")]


def _regions(page: Element) -> list[Element]:
    """In the file's reading order; those it does not list come last."""
    order = [name for element in page.findall("ReadingOrder") for name in _references(element)]
    rank = {name: position for position, name in enumerate(order)}

    def position(region: Element) -> int:
        names = (element.get("id", "") for element in (region, *region.iterancestors()))
        return next((rank[name] for name in names if name in rank), len(rank))

    return sorted(page.iter("TextRegion", "TableCell"), key=position)


def _index(element: Element) -> int:
    """An element's place in the reading order, by its attribute or Transkribus's; 0 if it has none."""
    custom = _ORDER.search(element.get("custom", ""))
    index = element.get("index", custom[1] if custom else "")
    return int(index) if index.isdecimal() and len(index) < 10 else 0


def _references(group: Element) -> Iterator[str]:
    for child in sorted(group, key=_index):
        if name := child.get("regionRef"):
            yield name
        yield from _references(child)


def _lines(region: Element) -> list[Element]:
    """In the order of the region's own text, if that has them all; else by their indexes; else as listed."""
    lines = sorted(region.findall("TextLine"), key=_index)
    places: dict[str, list[int]] = defaultdict(list)
    for place, text in reversed(list(enumerate(_own_text(region).splitlines()))):
        places["".join(text.split())].append(place)
    texts = ["".join(markup.plain(_line(line)).split()) for line in lines]
    found = [
        (places[text].pop(), line) for text, line in zip(texts, lines, strict=True) if text and places[text]
    ]
    if len(found) < sum(map(bool, texts)):
        return lines
    return [line for _, line in sorted(found, key=lambda pair: pair[0])]


def _block(region: Element) -> Block:
    text = "\n".join(map(_line, _lines(region)))
    if not text.strip() and region.find("TextRegion") is None:
        text = _own_text(region)
    points = [
        point for coords in region.findall("Coords") for point in _POINT.findall(coords.get("points", ""))
    ]
    structure = _STRUCTURE.search(region.get("custom", ""))
    box = around((float(x), float(y), float(x), float(y)) for x, y in points)
    return Block(text, box, structure[1] if structure else region.get("type", ""))


def _own_text(element: Element) -> str:
    readings = element.findall("TextEquiv")
    return min(readings, key=_index).findtext("Unicode") or "" if readings else ""


def _own_style(element: Element) -> Style:
    names = (
        name for style in element.findall("TextStyle") for name, on in style.items() if on in ("true", "1")
    )
    return style_of(" ".join(map(str, names)))


def _line(line: Element) -> str:
    words = [(_own_text(word), _own_style(word)) for word in line.findall("Word")]
    text = _own_text(line) or " ".join(word for word, _ in words)
    styles = [_own_style(line)] * len(text)
    stretches = [
        (int(start), int(length), style_of(" ".join(re.findall(r"(bold|italic):\s*true", properties))))
        for start, length, properties in _STYLED.findall(line.get("custom", ""))
    ]
    reached = 0
    for word, style in words:
        if (start := text.find(word, reached)) >= 0:
            stretches.append((start, len(word), style))
            reached = start + len(word)
    for start, length, style in stretches:
        styles[start : start + length] = [old | style for old in styles[start : start + length]]
    return markup.styled(text, styles)
