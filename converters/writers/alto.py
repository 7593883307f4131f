"""ALTO 4.4: a file for each page, with each line's box, outline, baseline and text."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from converters.public.publication import Publication
from converters.public.regions import Box
from converters.public.scan_files import Files
from converters.writers import line_outlines
from converters.writers.line_outlines import Line, Point
from converters.writers.xml_escape import DECLARATION, element, escape
from dictionary import markup
from dictionary.geometry import Geometry
from dictionary.markup import Style
from dictionary.page import Page

_STYLES = {
    Style.BOLD: "bold",
    Style.ITALIC: "italics",
    Style.SMALL_CAPS: "smallcaps",
    Style.UNDERLINE: "underline",
}
_SPACES = re.compile("(?:<SP/>){2,}")
_AREAS = {"header": "TopMargin", "footer": "BottomMargin", "paragraph": "PrintSpace"}
"""In the schema's order, which is not the reading order."""


def files(book: Publication, folder: PurePosixPath, scans: PurePosixPath | None = None) -> Files:
    return line_outlines.page_files(book, folder, scans, _page)


def _page(book: Publication, page: Page, geometry: Geometry, image: str) -> Iterator[str]:
    about = "".join(
        element("processingStepDescription", line) for line in (line_outlines.review_note(page), *book.facts)
    )
    yield (
        f'{DECLARATION}<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">\n<Description>'
        f"<MeasurementUnit>pixel</MeasurementUnit><sourceImageInformation>{element('fileName', image)}"
        f'</sourceImageInformation><Processing ID="headword">{about}'
        "<processingSoftware><softwareName>Headword</softwareName></processingSoftware></Processing>"
        f'</Description>\n<Layout><Page ID="page" PHYSICAL_IMG_NR="{book.page_numbers[page.id]}" '
        f'WIDTH="{geometry.width}" HEIGHT="{geometry.height}">\n'
    )
    regions = list(enumerate(line_outlines.regions(page, geometry), 1))
    for kind, area in _AREAS.items():
        blocks = [
            f'<TextBlock ID="block{number}" {_place(region.box)}>\n'
            + "".join(_line(line, f"line{number}-{count}") for count, line in enumerate(region.lines, 1))
            + "</TextBlock>\n"
            for number, region in regions
            if region.kind == kind
        ]
        yield f"<{area}>\n{''.join(blocks)}</{area}>\n" if blocks else ""
    yield "</Page></Layout>\n</alto>\n"


def _line(line: Line, identity: str) -> str:
    return (
        f'<TextLine ID="{identity}" {_place(line.box)} BASELINE="{_points(line.baseline)}">'
        f'<Shape><Polygon POINTS="{_points(line.outline)}"/></Shape>{_strings(line.text)}</TextLine>\n'
    )


def _strings(text: str) -> str:
    """The line's words, cut again where the style changes. The geometry has no box for a word."""
    runs = markup.runs(text)
    if len(runs) > 1 and " " not in text:  # Without any `SP`, readers put a space between strings.
        runs = [markup.Run(markup.plain(text), Style.PLAIN)]
    parts = []
    for words, style in runs:
        names = " ".join(name for one, name in _STYLES.items() if one in style)
        styled = f' STYLE="{names}"' if style else ""
        strings = (word and f'<String CONTENT="{escape(word)}"{styled}/>' for word in words.split(" "))
        parts.append("<SP/>".join(strings))
    return _SPACES.sub("<SP/>", "".join(parts))


def _place(box: Box) -> str:
    return (
        f'HPOS="{box.left}" VPOS="{box.top}" WIDTH="{box.right - box.left}" HEIGHT="{box.bottom - box.top}"'
    )


def _points(points: tuple[Point, ...]) -> str:
    return " ".join(f"{x} {y}" for x, y in points)
