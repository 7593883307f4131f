"""The pages that are corrected: what is on them, and where each line is printed."""

from dataclasses import dataclass
from pathlib import Path

from converters import mdf
from converters.text_files import read_text
from dictionary.entry import Entry
from dictionary.transcript import Transcript
from tests import right_to_left

# The places on the two scans are model-labelled, in pixels of a copy 1,372 high. Lanman's lines are evenly
# spaced, and each is taken to be as wide as its column.
_LANMAN = [(left, 168 + 20 * row, right) for left, right in ((159, 481), (490, 811)) for row in range(50)]
_FOOCHOW_ROWS = (
    "154 181 207 233 259 285 312 338 364 391 417 443 470 495 522 548 575 601 628 654 681 707 740 761 784 "
    "811 837 869 902 928 955 984 1016 1043 1070 1134 1166 1184 1205 1239 1266"
)
_FOOCHOW = [(95, int(middle), 810) for middle in _FOOCHOW_ROWS.split()]


@dataclass(frozen=True)
class Book:
    name: str
    scan: Path
    options: list[str]
    transcript: Transcript
    entries: tuple[Entry, ...]
    places: list[tuple[float, float, float, float]]
    """Of each line of the body: left, top, right and bottom, as shares of the image."""


def books(work: Path, data: Path) -> list[Book]:
    page = right_to_left.page()
    (work / "p017.jpg").write_bytes(page.image)
    options = ["--right-to-left", "--model", "tesseract:heb+eng", "--fields-model", "local"]
    own = Book("Hebrew", work / "p017.jpg", options, page.transcript, page.entries, page.places)
    return [*(_third_party(data / "scans") if (data / "scans").is_dir() else []), own]


def _third_party(scans: Path) -> list[Book]:
    def entries(name):
        return tuple(mdf.parse(read_text(scans / name)).entries)

    def places(lines, width, pitch):
        return [
            (left / width, (y - pitch / 2) / 1372, right / width, (y + pitch / 2) / 1372)
            for left, y, right in lines
        ]

    lines = read_text(scans / "lanman/p140.gold.txt").splitlines()
    lanman = Transcript.of(["\n".join(lines[:50]), "\n".join(lines[50:])])
    foochow = Transcript.of([read_text(scans / "foochow/p073.model-labelled.txt")])
    return [
        Book(
            "Lanman",
            scans / "lanman/p140.png",
            [],
            lanman,
            entries("lanman/p140.model-labelled.mdf"),
            places(_LANMAN, 877, 20),
        ),
        Book(
            "Foochow",
            scans / "foochow/p073.png",
            ["--order", "rows"],
            foochow,
            entries("foochow/p073.model-labelled.mdf"),
            places(_FOOCHOW, 885, 26),
        ),
    ]
