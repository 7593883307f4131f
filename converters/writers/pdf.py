"""The scans as a PDF, with each line's text lying unseen on its print, to be searched and copied."""

import re
from collections.abc import Iterator
from io import BytesIO

from bidi import get_display  # type: ignore[import-untyped]
from PIL import Image

from converters.public.publication import Publication
from converters.public.scan_files import public_scan
from converters.writers import line_outlines
from converters.writers.pdf_file import PdfFile, text_string
from converters.writers.pdf_font import ADVANCE_EMS, InvisibleFont
from dictionary import markup
from dictionary.page import Page

_POINTS_PER_INCH = 72
_USUAL_DPI = 300
_MIN_DPI = 100
"""A file that claims less has only its format's default."""
_SPARE_SHARE = 0.04
"""The part of a page's height, at its foot, that takes the lines whose print is not known."""
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


def write(book: Publication) -> Iterator[bytes]:
    pages = [page for page in book.pages if page.image]
    pdf = PdfFile()
    catalog, tree, info = (pdf.reserve() for _ in range(3))
    font = InvisibleFont(pdf)
    numbers = [pdf.reserve() for _ in pages]
    yield pdf.start()
    for number, page in zip(numbers, pages, strict=True):
        image, content, scan = pdf.reserve(), pdf.reserve(), public_scan(book, page)
        width, height = _size_in_points(scan)
        text = "".join(_text(page, width, height, font, book.settings.right_to_left))
        yield pdf.image(image, scan)
        yield pdf.stream(
            content, f"q {width} 0 0 {height} 0 0 cm /Scan Do Q\nBT 3 Tr /Text 1 Tf\n{text}ET".encode()
        )
        yield pdf.value(
            number,
            f"<</Type/Page/Parent {tree} 0 R/MediaBox[0 0 {width} {height}]/Contents {content} 0 R"
            f"/Resources<</XObject<</Scan {image} 0 R>>/Font<</Text {font.number} 0 R>>>>>>",
        )
    yield from font.objects()
    kids = " ".join(f"{number} 0 R" for number in numbers)
    labels = " ".join(
        f"{index}<</P{text_string(page.transcript.printed_number or page.id)}>>"
        for index, page in enumerate(pages)
    )
    yield pdf.value(tree, f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>")
    yield pdf.value(catalog, f"<</Type/Catalog/Pages {tree} 0 R/PageLabels<</Nums[{labels}]>>>>")
    yield pdf.value(info, _info(book))
    yield pdf.end(catalog, info)


def _info(book: Publication) -> str:
    drafts = [page.id for page in book.pages if page.image and page.stage1 and not page.stage1.corrected]
    subject = [*book.facts, *([f"No person reviewed the text of: {', '.join(drafts)}"] if drafts else [])]
    values = {"Title": book.title, "Author": book.settings.about.author, "Subject": "\n".join(subject)}
    return (
        "<</Producer(Headword)" + "".join(f"/{key}{text_string(text)}" for key, text in values.items()) + ">>"
    )


def _size_in_points(scan: bytes) -> tuple[float, float]:
    with Image.open(BytesIO(scan)) as image:
        claimed = float(image.info.get("dpi", (0, 0))[0])
        scale = _POINTS_PER_INCH / (claimed if claimed >= _MIN_DPI else _USUAL_DPI)
        return round(image.width * scale, 2), round(image.height * scale, 2)


def _text(page: Page, width: float, height: float, font: InvisibleFont, right_to_left: bool) -> Iterator[str]:
    """The operators that set each line along its baseline, stretched to the length of its print."""

    def shown(line: str, x: float, y: float, run: float, rise: float, size: float) -> str:
        text = markup.plain(line)
        if _RIGHT_TO_LEFT.search(text):  # A PDF holds letters in the order in which they are seen.
            text = get_display(text, base_dir="R" if right_to_left else "L")
        ems = len(text) * ADVANCE_EMS
        return f"{run / ems:.4f} {rise / ems:.4f} 0 {size:.3f} {x:.2f} {y:.3f} Tm{font.encode(text)}Tj\n"

    geometry, lines = page.geometry, page.transcript.lines
    unplaced = [line for index, line in enumerate(lines) if not (geometry and geometry.lines[index])]
    if geometry:
        across, down = width / geometry.width, height / geometry.height
        for line in (line for region in line_outlines.regions(page, geometry) for line in region.lines):
            (left, start), (right, end) = line.baseline
            size = max(1, line.outline[3][1] - line.outline[0][1]) * down
            run, rise = max(1, right - left) * across, (start - end) * down
            yield shown(line.text, left * across, height - start * down, run, rise, size)
    room = height if len(unplaced) == len(lines) else height * _SPARE_SHARE
    for index, text in enumerate(unplaced):
        size = room / (len(unplaced) + 1)
        yield shown(text, 0, room - (index + 1) * size, min(width, len(text) * size * ADVANCE_EMS), 0, size)
