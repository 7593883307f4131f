"""Two right-to-left dictionaries of invented words, set by MuPDF and aged.

Their fonts must not be installed, or the recogniser would draw its training lines in them.
"""

import random
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pymupdf

from dictionary import markup

PAGES, LINES, LEADING, COLUMN, DPI = 6, 36, 17, 200, 300
VOCABULARY = 4000
GLOSSES = (
    "river stone carry garden small house water bird night sing path old green fish moon rain basket mother "
    "island quickly bring light young tree fire camel bread window justice zeal vex shepherd weave"
)


def hebrew(chance: random.Random) -> str:
    onsets = "א ב בּ ג ד דּ ה ו ז ח ט י כ כּ ל מ נ ס ע פ פּ צ ק ר שׁ שׂ ת תּ ל מ ר נ ה".split()  # noqa: SIM905
    vowels = [
        "\u05b8",
        "\u05b7",
        "\u05b5",
        "\u05b6",
        "\u05b4",
        "\u05b4י",
        "וֹ",
        "וּ",
        "\u05b0",
        "\u05b9",
        "\u05bb",
    ]
    weights = [9, 7, 3, 4, 4, 3, 3, 2, 6, 2, 1]
    syllables = (
        chance.choice(onsets) + chance.choices(vowels, weights)[0] for _ in range(chance.randint(1, 3))
    )
    return "".join(syllables) + chance.choice("הםןתרלדףץךבקחע")


def arabic(chance: random.Random) -> str:
    root = chance.choices("بتثجحخدذرزسشصضطظعغفقكلمنه" + "برلمنعدسقح", k=3)
    pattern = chance.choice(
        ["{}{}{}", "{}ا{}{}", "م{}{}و{}", "{}{}ي{}", "ت{}{}ي{}", "أ{}{}ا{}", "ي{}{}{}", "إ{}{}ا{}"]
    )
    return (
        chance.choice(["", "", "ال", "و"])
        + pattern.format(*root)
        + chance.choice(["", "", "ة", "ات", "ون", "ى"])
    )


BOOKS = {
    "Hebrew": (hebrew, ",", 11, "FrankRuehlCLM-Medium.*", "FrankRuehlCLM-Bold.*"),
    "Arabic": (arabic, "،", 14, "Lateef-Regular.ttf", "Lateef-Bold.ttf"),
}
"""What makes a word, the comma, the size in points, and the files of the plain and the bold face."""


def typeset(name: str, fonts: Path, folder: Path) -> None:
    """Writes `scans/` and `gold/` in the folder."""
    _, _, size, *patterns = BOOKS[name]
    plain, bold = (next(fonts.rglob(pattern)) for pattern in patterns)
    css = (
        f"@font-face {{font-family: book; src: url({plain.name})}} "
        f"@font-face {{font-family: book; font-weight: bold; src: url({bold.name})}} "
        f"* {{font-family: book; font-size: {size}px; margin: 0}} i {{font-family: serif; font-size: 10px}}"
    )
    lines, archive = _lines(name), pymupdf.Archive(plain.parent)
    for part in ("scans", "gold"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number in range(1, PAGES + 1):
        page = pymupdf.open().new_page(width=2 * COLUMN + 100, height=LINES * LEADING + 90)
        gold = [next(lines) for _ in range(2 * LINES)]
        for place, line in enumerate(gold):
            right, top = (2 * COLUMN + 60, COLUMN + 40)[place // LINES], 40 + place % LINES * LEADING
            box = (right - 2 * COLUMN, top, right - 10 * (not line.startswith("<b>")), top + 3 * LEADING)
            page.insert_htmlbox(box, f'<div dir="rtl">{line}</div>', css=css, archive=archive)
        cv2.imwrite(
            str(folder / "scans" / f"p{number}.jpg"), _aged(page, number), [cv2.IMWRITE_JPEG_QUALITY, 70]
        )
        (folder / "gold" / f"p{number}.txt").write_text("\n".join(gold) + "\n", "utf-8")


def _lines(name: str) -> Iterator[str]:
    """Entries with a bold headword, numbers, brackets and English glosses. Words follow Zipf's law."""
    invent, comma, *_ = BOOKS[name]
    chance = random.Random(name)
    vocabulary = [invent(chance) for _ in range(VOCABULARY)]
    weights = [1 / (rank + 10) for rank in range(VOCABULARY)]
    while True:
        words = [f"<b>{invent(chance)}</b>", f"<i>{chance.choice(GLOSSES.split())}</i>"]
        for word in chance.choices(vocabulary, weights, k=chance.randint(4, 22)):
            shapes = (
                ["{}"] * 14 + ["{}" + comma] * 2 + ["{}.", "({})", "{}:", f"{{}} {chance.randint(2, 99)}"]
            )
            words.append(chance.choice(shapes).format(word))
        line = ""
        for word in words:
            if sum(not unicodedata.combining(letter) for letter in markup.plain(line + word)) > 37:
                yield markup.clean(line)
                line = ""
            line += word + " "
        yield markup.clean(line)


def _aged(page: pymupdf.Page, seed: int) -> np.ndarray:
    """Uneven ink, rough edges, stained paper, blur, noise and a skew."""
    noise = np.random.default_rng(seed)
    pixels = page.get_pixmap(dpi=DPI, colorspace=pymupdf.csGRAY)
    ink = 1 - np.frombuffer(pixels.samples, np.uint8).reshape(pixels.height, -1).astype(np.float32) / 255
    size = pixels.width, pixels.height

    def spots(grain: int) -> np.ndarray:
        coarse = noise.standard_normal((size[1] // grain, size[0] // grain), np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)

    soft = cv2.GaussianBlur(ink, (0, 0), 1.0)
    ink = (3 * (soft * (1 + 0.12 * spots(3)) - 0.42 - 0.05 * spots(40)) + 0.5).clip(0, 1)
    grey = (215 + 7 * spots(200)) * (1 - 0.8 * cv2.GaussianBlur(ink, (0, 0), 0.7)) + 6 * spots(1)
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), noise.uniform(-1, 1), 1)
    return cv2.warpAffine(grey, turn, size, borderMode=cv2.BORDER_REPLICATE).clip(0, 255).astype(np.uint8)
