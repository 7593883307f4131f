"""Dictionaries of invented words in several scripts, set by MuPDF and aged.

Their fonts must not be installed, or the recogniser would draw its training lines in them.
"""

import random
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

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


def greek(chance: random.Random) -> str:
    onsets, vowels = (
        [*"βγδζθκλμνξπρστφχψ" + "κλμνπρτ", "στ", "πρ", "λλ"],
        [*"αεηιουω" + "αεο", "αι", "ου", "ει"],
    )
    syllables = [chance.choice(onsets) + chance.choice(vowels) for _ in range(chance.randint(1, 3))]
    if chance.random() < 0.4:
        syllables.insert(0, chance.choice(vowels) + chance.choice("\u0313\u0313\u0314"))
    at = chance.randrange(max(len(syllables) - 3, 0), len(syllables))
    is_long = syllables[at][-1] not in "εο\u0313\u0314"
    syllables[at] += chance.choice("\u0301\u0301\u0301\u0300" + "\u0342\u0342" * is_long)
    word = "".join(syllables) + chance.choice(["ς", "ν", "", "\u0345" * (syllables[-1][1] in "αηω")])
    return word.capitalize() if chance.random() < 0.06 else word


def syllabic(onsets: str, vowels: str, ends: str) -> Callable[[random.Random], str]:
    """Each is a list with spaces, the commonest first. In a vowel, `-` stands for the onset."""

    def word(chance: random.Random) -> str:
        def one(listed: str) -> str:
            return chance.choices(parts := listed.split(), [1 / (at + 3) for at in range(len(parts))])[0]

        syllables = (one(vowels).replace("-", one(onsets)) for _ in range(chance.randint(1, 3)))
        return "".join(syllables) + one(ends).strip("-")

    return word


def ethiopic(chance: random.Random) -> str:
    rows = chance.choices("ለመረሰበተነአከወየደገሀሐሠሸቀቸኘዘጀጠጨጸፈ", range(30, 4, -1), k=chance.randint(2, 5))
    return "".join(chr(ord(row) + chance.choices(range(7), [6, 2, 2, 4, 1, 7, 2])[0]) for row in rows)


tamil = syllabic(
    "க த ப ம வ ர ல ட ன ச ய ள ற ந ண க்க த்த ழ ப்ப ந்த ட்ட ங்க ஞ்ச ஜ ஸ ஷ",
    "- -ு -ி -ா -ை -ெ -ே -ொ -ோ -ீ -ூ -ௌ",
    "- ம் ல் ன் ர் ள்",
)
thai = syllabic(
    "ก น ร ม ส ต ล ว ท ค บ ป ด ห พ จ ช ข ย ง อ ผ ถ ซ ศ ฟ ธ ภ ญ ณ กร ปล ษ ฉ ฐ ฝ",
    "-า -ั เ- -ี -่า -ิ -้า แ- -ุ ไ- -ู โ- -ำ -ี่ -ะ เ-ีย -ื่อ ใ-้ เ-็ -ึ -้ำ -ั้ -ู่ -๊ -๋",
    "- น ง ม ก ด บ ย ร์",
)
burmese = syllabic(
    "က မ တ ပ သ လ န ရ စ ခ အ င ထ ဆ ည ဖ ယ ကြ ပြ ကျ ချ မြ ဘ ဝ ဟ မှ လွ ဒ ဂ ဇ က္က န္တ",
    "- -ာ -ို -ေ -ု -ိ -ား -ော -ီ -ူ -ဲ -ံ -ေး -ုံး -ဲ့ -င်္ဂ",
    "- င် က် န် တ် င်း ည် မ်း င့်",
)
khmer = syllabic(
    "ក រ ន ត ប ស ម ល ព ច ទ ង យ ដ វ គ ជ ប្រ ក្រ ត្រ ស្ត ខ្ល ម្ព ណ ភ ថ អ ស្រ ហ ញ ផ្ស ស្ត្រ",
    "- -ា -ិ -ុ -េ -ី -ំ -ោ -ែ -ូ -ើ -ួ -ាំ -ឹ -ះ -ៃ -ៅ -ឿ -ៀ",
    "- ន ង ក ត់ ម ល់",
)


class Book(NamedTuple):
    invent: Callable[[random.Random], str]
    """Makes a word."""
    size: int
    """In points."""
    plain: str
    """The file of that face."""
    bold: str = ""
    comma: str = ","
    letters: int = 37
    """On a line, without combining marks."""
    leading: int = LEADING
    right_to_left: bool = False


BOOKS = {
    "hebrew": Book(hebrew, 11, "FrankRuehlCLM-Medium.*", "FrankRuehlCLM-Bold.*", right_to_left=True),
    "arabic": Book(arabic, 14, "Lateef-Regular.ttf", "Lateef-Bold.ttf", "،", right_to_left=True),
    "greek": Book(greek, 10, "GFSDidot.otf", "GFSDidotBold.otf", leading=13),
    "tamil": Book(tamil, 9, "Lohit-Tamil.ttf", letters=30, leading=14),
    "thai": Book(thai, 10, "Norasi.ttf", "Norasi-Bold.ttf", letters=42),
    "ethiopic": Book(ethiopic, 10, "AbyssinicaSIL-Regular.ttf", comma="፣", letters=30, leading=14),
    "burmese": Book(burmese, 10, "Padauk-Regular.ttf", "Padauk-Bold.ttf", "၊"),
    "khmer": Book(khmer, 8, "KhmerOScontent.ttf", leading=19),
}


def typeset(name: str, fonts: Path, folder: Path) -> None:
    """Writes `scans/` and `gold/` in the folder."""
    book = BOOKS[name]
    plain, bold = (next(fonts.rglob(pattern)) for pattern in (book.plain, book.bold or book.plain))
    css = (
        f"@font-face {{font-family: book; src: url({plain.name})}} "
        f"@font-face {{font-family: book; font-weight: bold; src: url({bold.name})}} "
        f"* {{font-family: book; font-size: {book.size}px; margin: 0}} "
        "i {font-family: serif; font-size: 10px}"
    )
    lines, archive = _lines(name), pymupdf.Archive(plain.parent)
    for part in ("scans", "gold"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number in range(1, PAGES + 1):
        page = pymupdf.open().new_page(width=2 * COLUMN + 100, height=LINES * book.leading + 90)
        gold = [next(lines) for _ in range(2 * LINES)]
        for place, line in enumerate(gold):
            start = 40 + place // LINES * (COLUMN + 20) + 10 * ("<i>" not in line)
            left = page.rect.width - start - 2 * COLUMN if book.right_to_left else start
            top, direction = 40 + place % LINES * book.leading, "rtl" if book.right_to_left else "ltr"
            box = (left, top, left + 2 * COLUMN, top + 3 * LEADING)
            page.insert_htmlbox(box, f'<div dir="{direction}">{line}</div>', css=css, archive=archive)
        cv2.imwrite(
            str(folder / "scans" / f"p{number}.jpg"), _aged(page, number), [cv2.IMWRITE_JPEG_QUALITY, 70]
        )
        (folder / "gold" / f"p{number}.txt").write_text("\n".join(gold) + "\n", "utf-8")


def _lines(name: str) -> Iterator[str]:
    """Entries with a bold headword, numbers, brackets and English glosses. Words follow Zipf's law."""
    book, chance = BOOKS[name], random.Random(name.capitalize())
    invent, comma, headword = book.invent, book.comma, "<b>{}</b>" if book.bold else "{}"
    vocabulary = [invent(chance) for _ in range(VOCABULARY)]
    weights = [1 / (rank + 10) for rank in range(VOCABULARY)]
    while True:
        words = [headword.format(invent(chance)), f"<i>{chance.choice(GLOSSES.split())}</i>"]
        for word in chance.choices(vocabulary, weights, k=chance.randint(4, 22)):
            shapes = (
                ["{}"] * 14 + ["{}" + comma] * 2 + ["{}.", "({})", "{}:", f"{{}} {chance.randint(2, 99)}"]
            )
            words.append(chance.choice(shapes).format(word))
        line = ""
        for word in words:
            if sum(not unicodedata.combining(letter) for letter in markup.plain(line + word)) > book.letters:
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
