"""ALTO, versions 2 to 4."""

from converters.readers.blocks import Block, Box, arrange
from converters.readers.xml_text import Element
from dictionary import markup
from dictionary.hyphens import HYPHENS
from dictionary.markup import Run, Style
from dictionary.transcript import Transcript


def parse(root: Element) -> list[Transcript]:
    fonts = {style.get("ID", ""): style.get("FONTSTYLE", "") for style in root.iter("TextStyle")}
    return [arrange(_line(line, fonts) for line in page.iter("TextLine")) for page in root.iter("Page")]


def style_of(names: str) -> Style:
    """The style that a list of names such as `bold italics` gives."""
    return (Style.BOLD if "bold" in names else Style.PLAIN) | (
        Style.ITALIC if "italic" in names else Style.PLAIN
    )


def _line(line: Element, fonts: dict[str, str]) -> Block:
    inherited = next((refs for up in (line, *line.iterancestors()) if (refs := up.get("STYLEREFS"))), "")
    spaced = line.find("SP") is not None
    runs: list[Run] = []
    gap = False
    for part in line:
        last = runs[-1].style if runs else Style.PLAIN
        if part.tag == "String":
            references = part.get("STYLEREFS", inherited).split()
            style = style_of(part.get("STYLE", "") + "".join(fonts.get(name, "") for name in references))
            runs += [Run(" " if gap or not spaced else "", last & style), Run(part.get("CONTENT", ""), style)]
        elif part.tag == "HYP":
            runs.append(Run(_hyphen(part, runs[-1].text if runs else ""), last))
        gap = part.tag == "SP"
    margin = next((up.tag for up in line.iterancestors("TopMargin", "BottomMargin")), "")
    return Block(markup.write(runs), _box(line), margin)


def _hyphen(hyp: Element, word: str) -> str:
    """The hyphen that ends a line, unless the tool has also left it in the word. A number is its code."""
    written = hyp.get("CONTENT", "").replace("\xad", "")
    written = "-" if not written or written.isdigit() else written
    return "" if word.endswith((written, *HYPHENS)) else written


def _box(line: Element) -> Box | None:
    try:
        left, top, width, height = (float(line.get(name, "")) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    except ValueError:
        return None
    return left, top, left + width, top + height
