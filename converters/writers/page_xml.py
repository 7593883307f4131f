"""PAGE XML (2019): a file for each page, with each line's outline, baseline and text."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import PurePosixPath

from converters.public.publication import Publication
from converters.public.scan_files import Files
from converters.writers import line_outlines
from converters.writers.line_outlines import Line, Point, Region
from converters.writers.xml_escape import DECLARATION, element, escape
from dictionary import markup
from dictionary.geometry import Geometry
from dictionary.markup import Style
from dictionary.page import Page

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_STYLES = {
    Style.BOLD: "bold",
    Style.ITALIC: "italic",
    Style.SMALL_CAPS: "smallCaps",
    Style.UNDERLINE: "underlined",
}


def files(book: Publication, folder: PurePosixPath, scans: PurePosixPath | None = None) -> Files:
    return line_outlines.page_files(book, folder, scans, _page)


def _page(book: Publication, page: Page, geometry: Geometry, image: str) -> Iterator[str]:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    comments = element("Comments", "\n".join([line_outlines.review_note(page), *book.facts]))
    direction = ' readingDirection="right-to-left"' if book.settings.right_to_left else ""
    regions = list(line_outlines.regions(page, geometry))
    order = "".join(
        f'<RegionRefIndexed index="{index}" regionRef="region{index}"/>' for index in range(len(regions))
    )
    yield (
        f'{DECLARATION}<PcGts xmlns="{_NAMESPACE}">\n<Metadata><Creator>Headword</Creator>'
        f"<Created>{now}</Created><LastChange>{now}</LastChange>{comments}</Metadata>\n"
        f'<Page imageFilename="{escape(image)}" imageWidth="{geometry.width}" '
        f'imageHeight="{geometry.height}"{direction}>\n'
        f'<ReadingOrder><OrderedGroup id="order">{order}</OrderedGroup></ReadingOrder>\n'
    )
    yield from (_region(region, index) for index, region in enumerate(regions))
    yield "</Page>\n</PcGts>\n"


def _region(region: Region, index: int) -> str:
    left, top, right, bottom = region.box
    corners = _points(((left, top), (right, top), (right, bottom), (left, bottom)))
    lines = "".join(_line(line, index, count) for count, line in enumerate(region.lines))
    text = _text("\n".join(line.text for line in region.lines))
    return (
        f'<TextRegion id="region{index}" type="{region.kind}"><Coords points="{corners}"/>\n'
        f"{lines}{text}</TextRegion>\n"
    )


def _line(line: Line, region: int, index: int) -> str:
    """Styles go in `custom`, as Transkribus writes them."""
    custom, offset = f"readingOrder {{index:{index};}}", 0
    for text, style in markup.runs(line.text):
        names = " ".join(f"{name}:true;" for one, name in _STYLES.items() if one in style)
        custom += f" textStyle {{offset:{offset}; length:{len(text)}; {names}}}" if style else ""
        offset += len(text)
    return (
        f'<TextLine id="line{region}-{index}" custom="{custom}"><Coords points="{_points(line.outline)}"/>'
        f'<Baseline points="{_points(line.baseline)}"/>{_text(line.text)}</TextLine>\n'
    )


def _text(tagged: str) -> str:
    return f"<TextEquiv>{element('Unicode', markup.plain(tagged))}</TextEquiv>"


def _points(points: tuple[Point, ...]) -> str:
    return " ".join(f"{max(0, x)},{max(0, y)}" for x, y in points)
