"""A labelled book of two pages. On the scans each line has a shade of its own, to tell what a file shows."""

from dataclasses import replace

from PIL import Image, ImageDraw

from converters.page_folder import write_page
from dictionary.book import join
from dictionary.geometry import Geometry, PrintedLine
from dictionary.page import RESTRICTED, Origin, Page, Span
from dictionary.transcript import Transcript

PAGES = {
    "p1": (
        "7 ABA-ZUMBU",
        [["<b>abá</b> dog & hound", "<b>ŋulu</b> to swim"], ["far away", "<b>zumbu</b> sacred rite"]],
    ),
    "p2": ("8 ZUMBU", [["of initiation", "<b>zɛ</b> eel"], ["<b>zo</b> canoe"]]),
}
SECRETS = ("zumbu", "sacred", "initiation")
SIZE = 600, 300


def shade(page, line):
    return 20 * line + 10 * list(PAGES).index(page)


def shades(image):
    """Those that fill much of a line."""
    return {
        value
        for value, count in enumerate(image.convert("L").histogram())
        if count > 500 and value in range(0, 120, 10)
    }


def labelled(folder, page_id, restricted):
    header, columns = PAGES[page_id]
    transcript = Transcript.of(map("\n".join, columns), header)
    boxes = [PrintedLine(200, 10, 400, 30)] + [
        PrintedLine(20 + 300 * column, 60 + 30 * row, 270 + 300 * column, 80 + 30 * row)
        for column, lines in enumerate(columns)
        for row in range(len(lines))
    ]
    image = Image.new("L", SIZE, 255)
    for line, box in enumerate(boxes):
        ImageDraw.Draw(image).rectangle(
            (box.left, box.top, box.right - 1, box.bottom - 1), shade(page_id, line)
        )
    (folder / "images").mkdir(parents=True, exist_ok=True)
    image.save(scan := folder / "images" / f"{page_id}.png")
    spans = []
    for start, tagged, line in zip(
        transcript.line_starts, transcript.body, transcript.text.split("\n"), strict=True
    ):
        word = line.index(" ") if tagged.startswith("<b>") else -1
        spans += [Span(start, start + word, "lx", f"h{start}")] * (word > 0)
        spans.append(Span(start + word + 1, start + len(line), "ge", f"g{start}"))
    if restricted and (at := transcript.text.find(restricted)) >= 0:
        spans.append(Span(at, at + len(restricted), RESTRICTED, "r"))
    origin = Origin("local", corrected=True, url="http://localhost:8080/tasks/1")
    geometry = Geometry(*SIZE, tuple(boxes))
    return Page(
        page_id,
        transcript,
        spans=tuple(spans),
        image=str(scan),
        geometry=geometry,
        stage1=origin,
        stage2=origin,
    )


def page_folder(folder, restricted="", **changes):
    """`restricted` is text to mark. `changes` replace attributes of the page that they are named after."""
    pages = [replace(labelled(folder, page, restricted), **changes.get(page, {})) for page in PAGES]
    for page in join(pages):
        write_page(folder, page)
    return folder
